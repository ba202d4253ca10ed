//===- Symbols.cpp - From return addresses to the user's lines ------------===//

#include "Symbols.h"
#include "DebugInfo.h"
#include "libtorch-tidy/Runtime/UserCode.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/DebugInfo/Symbolize/Symbolize.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace torchtidy::confirm {
namespace {

/// The qualified name alone, as findings spell it.
std::string functionName(StringRef Symbol) {
  // GCC names its clones `f.constprop.0` and `f.cold`.
  std::string Mangled = Symbol.split('.').first.str();
  ItaniumPartialDemangler Demangler;
  if (Demangler.partialDemangle(Mangled.c_str()) || !Demangler.isFunction())
    return Mangled;
  std::unique_ptr<char, void (*)(void *)> Name(
      Demangler.getFunctionName(nullptr, nullptr), std::free);
  return Name ? Name.get() : Mangled;
}

bool isSameBuild(const DebugInfo &Info, StringRef Path,
                 const TraceModule &Module) {
  if (!Module.BuildId.empty())
    return Info.buildId() == Module.BuildId;
  // Copying changes a file's time, so that only counts for the original.
  sys::fs::file_status Status;
  return !sys::fs::status(Path, Status) &&
         static_cast<int64_t>(Status.getSize()) == Module.Size &&
         (Path != Module.Path ||
          sys::toTimeT(Status.getLastModificationTime()) == Module.Modified);
}

/// What `S` assigns to or declares. It is null if the source is not here.
std::string nameOfResult(const Statement *S, unsigned Line,
                         std::vector<DebugInfo::Local> Locals) {
  if (std::string Target = S ? S->target() : ""; !Target.empty()) {
    erase_if(Locals, [&](const auto &L) { return L.Name != Target; });
    return !Locals.empty() &&
                   all_of(Locals, [](const auto &L) { return L.IsNumber; })
               ? ""
               : Target;
  }
  std::set<StringRef> Declared;
  for (const DebugInfo::Local &L : Locals)
    if (!L.IsNumber && L.Line == (S ? S->First : Line) &&
        (!S || S->declares(L.Name)))
      Declared.insert(L.Name);
  return Declared.size() == 1 ? Declared.begin()->str() : "";
}

} // namespace

Symbols::Symbols(std::vector<std::string> SearchFolders)
    : SearchFolders(std::move(SearchFolders)) {
  symbolize::LLVMSymbolizer::Options Options;
  Options.Demangle = false;
  Symbolizer = std::make_unique<symbolize::LLVMSymbolizer>(Options);
}

Symbols::~Symbols() = default;

Symbols::Binary &Symbols::binaryFor(const Trace &T, const TraceModule &Module) {
  auto [It, IsNew] = Binaries.try_emplace(Module.Path + '\n' + Module.BuildId);
  Binary &B = It->second;
  if (!IsNew)
    return B;

  std::string Name = "/" + sys::path::filename(Module.Path).str();
  std::vector<std::string> Candidates{
      Module.Path, sys::path::parent_path(canonicalPath(T.Path)).str() + Name};
  for (const std::string &Folder : SearchFolders)
    Candidates.push_back(Folder + Name);
  for (const std::string &Path : Candidates)
    if (auto Info = DebugInfo::open(Path);
        Info && isSameBuild(*Info, Path, Module)) {
      B.Path = Path;
      B.Info = std::move(Info);
      return B;
    }
  B.Path = Module.Path;
  B.Problem =
      (sys::fs::exists(Module.Path) ? "has been rebuilt since the run"
                                    : "is not here") +
      std::string(", so its lines are unknown; put the binary that ran "
                  "beside the trace, or name its folder with --binaries");
  return B;
}

const DIInliningInfo &Symbols::functionsAt(Binary &In, uint64_t Address) {
  auto [It, IsNew] = In.Functions.try_emplace(Address);
  DIInliningInfo &Inlined = It->second;
  if (IsNew && In.Info)
    Inlined =
        expectedToOptional(
            Symbolizer->symbolizeInlinedCode(
                In.Path, {Address, object::SectionedAddress::UndefSection}))
            .value_or(DIInliningInfo());
  if (Inlined.getNumberOfFrames() == 0)
    Inlined.addFrame({});
  return Inlined;
}

std::vector<SourceFrame> Symbols::symbolise(Binary &In, uint64_t Address) {
  std::vector<SourceFrame> Frames;
  const DIInliningInfo &Inlined = functionsAt(In, Address);
  for (uint32_t I = 0; I < Inlined.getNumberOfFrames(); ++I) {
    const DILineInfo &Info = Inlined.getFrame(I);
    // The symbol table also gives file names, but no lines.
    bool HasSource = Info.Line || Info.StartLine;
    if (HasSource ? isLibrarySource(Info.FileName)
                  : isLibrarySymbol(Info.FunctionName))
      continue;
    SourceFrame &Frame = Frames.emplace_back();
    // Code that the optimiser merged has line 0; its function is still right.
    Frame.Where = HasSource ? Position{canonicalPath(Info.FileName),
                                       Info.Line ? Info.Line : Info.StartLine,
                                       Info.Column}
                            : Position{In.Path, 0, 0};
    Frame.Function = Info.FunctionName == DILineInfo::BadString
                         ? "0x" + utohexstr(Address, /*LowerCase=*/true)
                         : functionName(Info.FunctionName);
    Frame.Binary = In.Info.get();
    Frame.Address = Address;
    In.HasLines |= HasSource;
  }
  return Frames;
}

/// GCC puts the calls in an aggregate's braces, as in `push_back({f(), 1})`,
/// at the closing brace of the function. The code around them has the real
/// line.
void Symbols::repairPosition(Binary &In, SourceFrame &Frame) {
  constexpr uint64_t Reach = 384;
  constexpr uint64_t Stride = 3;
  if (!Sources.isBareBrace(Frame.Where.File, Frame.Where.Line))
    return;
  for (uint64_t Away = Stride; Away < Reach; Away += Stride)
    for (uint64_t Address : {Frame.Address + Away, Frame.Address - Away})
      for (const SourceFrame &Near : symbolise(In, Address)) {
        const Statement *S =
            Sources.statementAt(Near.Where.File, Near.Where.Line);
        if (Near.Function == Frame.Function && S &&
            is_contained(S->Tokens, "{")) {
          Frame.Where = Near.Where;
          return;
        }
      }
}

const std::vector<SourceFrame> &Symbols::framesAt(Binary &In,
                                                  uint64_t Address) {
  auto [It, IsNew] = In.Frames.try_emplace(Address);
  if (IsNew) {
    It->second = symbolise(In, Address);
    for (SourceFrame &Frame : It->second)
      repairPosition(In, Frame);
  }
  return It->second;
}

std::vector<SourceFrame> Symbols::userFrames(const Trace &T,
                                             const TraceSite &Site) {
  std::vector<SourceFrame> Frames;
  const TraceFrame *Inner = nullptr;
  for (const TraceFrame &F : Site.Frames) {
    Binary &In = binaryFor(T, T.Modules.at(F.Module));
    bool WasEmpty = Frames.empty();
    uint64_t InnerAddress =
        Inner && Inner->Module == F.Module ? Inner->ReturnAddress - 1 : 0;
    if (In.Info)
      if (auto Jump =
              In.Info->tailCallBelow(F.ReturnAddress, InnerAddress, Site.Op))
        append_range(Frames, framesAt(In, *Jump));
    // The call is the instruction before the return address.
    append_range(Frames, framesAt(In, F.ReturnAddress - 1));
    In.IsInnermost |= WasEmpty && !Frames.empty();
    Inner = &F;
  }
  // A line further out is worth more than a name in someone else's library.
  auto HasLine = [](const SourceFrame &F) { return F.Where.Line != 0; };
  if (any_of(Frames, HasLine))
    erase_if(Frames, std::not_fn(HasLine));
  return Frames;
}

std::optional<std::vector<Position>>
Symbols::headerLines(const Trace &T, const TraceSite &Site) {
  std::vector<Position> Lines;
  for (const TraceFrame &F : Site.Frames) {
    const DIInliningInfo &Inlined =
        functionsAt(binaryFor(T, T.Modules.at(F.Module)), F.ReturnAddress - 1);
    for (uint32_t I = 0; I < Inlined.getNumberOfFrames(); ++I) {
      const DILineInfo &Info = Inlined.getFrame(I);
      if (!Info.Line && !Info.StartLine)
        return std::nullopt;
      if (!isLibrarySource(Info.FileName))
        return Lines;
      Lines.push_back({Info.FileName, Info.Line, Info.Column});
    }
  }
  return std::nullopt;
}

const SourceFrame *Symbols::receiver(ArrayRef<SourceFrame> Frames) {
  StringRef Returning;
  for (const SourceFrame &F : Frames) {
    if (!F.Where.Line)
      break;
    const Statement *S = Sources.statementAt(F.Where);
    // A returned value is named by the caller, unless it is only an argument.
    if (!Returning.empty() && (!S || !S->takesResultOf(Returning)))
      break;
    if (!S || !S->isReturn())
      return &F;
    Returning = F.shortName();
  }
  return nullptr;
}

std::string Symbols::variableFor(ArrayRef<SourceFrame> Frames) {
  const SourceFrame *F = receiver(Frames);
  if (!F)
    return "";
  const Statement *S = Sources.statementAt(F->Where);
  if (S ? S->hasSeveralTargets() || S->storesNumber()
        : Sources.statementAt(F->Where.File, F->Where.Line) != nullptr)
    return "";
  std::vector<DebugInfo::Local> Locals =
      F->Binary->localsAt(F->Address, F->Where.File);
  std::string Name = nameOfResult(S, F->Where.Line, Locals);
  if (!S || Name.empty())
    return Name;
  if (const char *At = Sources.textAt(F->Where))
    return S->precedes(At, Name) ? "" : Name;
  // With no column, it may as well be a variable that a macro declares.
  return any_of(Locals,
                [&](const DebugInfo::Local &L) {
                  return !L.IsNumber && S->First <= L.Line &&
                         L.Line <= S->Last && !is_contained(S->Tokens, L.Name);
                })
             ? ""
             : Name;
}

bool Symbols::inserts(ArrayRef<SourceFrame> Frames) {
  const SourceFrame *F = receiver(Frames);
  const Statement *S = F ? Sources.statementAt(F->Where) : nullptr;
  return S && S->isInsertion();
}

std::vector<std::string> Symbols::warnings() const {
  std::vector<std::string> Result;
  for (const auto &[Key, B] : Binaries)
    if (B.IsInnermost && !B.HasLines)
      Result.push_back("'" + B.Path + "' " +
                       (B.Problem.empty()
                            ? "has no debug information; build it with -g to "
                              "get lines and variable names"
                            : B.Problem));
  return Result;
}

} // namespace torchtidy::confirm
