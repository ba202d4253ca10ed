//===- Preamble.cpp - LibTorch's headers, parsed once ---------------------===//

#include "libtorch-tidy/Parse/Preamble.h"
#include "Frontend.h"
#include "libtorch-tidy/Project/Includes.h"
#include "libtorch-tidy/Project/Torch.h"
#include "libtorch-tidy/Support/Paths.h"
#include "libtorch-tidy/Support/Text.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/WithColor.h"

using namespace clang;
using llvm::sys::fs::exists;

namespace torchtidy::driver {
namespace {

/// The errors of a build that count.
struct BuildErrors : DiagnosticConsumer {
  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    if (Level < DiagnosticsEngine::Error)
      return;
    const SourceLocation Loc = Info.getLocation();
    if (HasCode && Level == DiagnosticsEngine::Error && Loc.isValid() &&
        Info.getSourceManager().isWrittenInMainFile(
            Info.getSourceManager().getFileLoc(Loc)))
      return;
    ++NumErrors;
    IsInHeader |= Loc.isValid();
    SmallString<128> Message;
    Info.FormatDiagnostic(Message);
    Missed.wantNamedIn(Message);
    if (First.empty())
      First = (Loc.isValid() ? Loc.printToString(Info.getSourceManager()) + ": "
                             : "") +
              Message.str().str();
  }

  /// The source has code beside its includes.
  bool HasCode = false;
  /// An error in no header, such as a full disk, may not happen again.
  bool IsInHeader = false;
  std::string First;
  OperatorHeaders Missed;
};

/// Runs just before the header is written.
class Finisher : public LibraryPruner {
  void InitializeSema(Sema &S) override {
    LibraryPruner::InitializeSema(S);
    Analyser = &S;
  }
  void HandleTranslationUnit(ASTContext &Context) override {
    // Each CUDA file would load and check them all again.
    Analyser->DeclsToCheckForDeferredDiags.clear();
    // Each file would load these classes to mark their virtual functions used.
    // It does so anyway for those that it constructs.
    Analyser->VTableUses.clear();
    if (DiagnosticsEngine &Errors = Context.getDiagnostics();
        !Errors.getClient()->getNumErrors())
      Errors.Reset(/*soft=*/true);
  }

  Sema *Analyser = nullptr;
};

struct StandInWatcher : PPCallbacks {
  StandInWatcher(const SourceManager &SM, bool &Met) : SM(SM), Met(Met) {}
  void InclusionDirective(SourceLocation Hash, const Token &, StringRef, bool,
                          CharSourceRange, OptionalFileEntryRef File, StringRef,
                          StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    Met |= isStandIn(File, SM.getFilename(Hash));
  }

  const SourceManager &SM;
  bool &Met;
};

class BuildAction : public GeneratePCHAction {
public:
  BuildAction(std::string Output, const Cache &Store, Entry &Manifest,
              std::vector<uint64_t> &Identifiers, bool &LacksHeader)
      : Output(std::move(Output)), Store(Store), Manifest(Manifest),
        Identifiers(Identifiers), LacksHeader(LacksHeader) {}

private:
  bool BeginInvocation(CompilerInstance &CI) override {
    CI.getFrontendOpts().OutputFile = Output;
    CI.getFrontendOpts().SkipFunctionBodies = true;
    CI.getFrontendOpts().IncludeTimestamps = false;
    CI.getFrontendOpts().DisableFree = true;
    // Otherwise each file does again what the headers have left pending.
    CI.getLangOpts().PCHInstantiateTemplates = true;
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &CI,
                                                 StringRef File) override {
    recordTestedFiles(CI.getPreprocessor(), Manifest.Dependencies);
    takeForLibraries(CI.getPreprocessor(), [](FileEntryRef Header) {
      return !isInMemory(Header.getName());
    });
    CI.getPreprocessor().addPPCallbacks(
        std::make_unique<StandInWatcher>(CI.getSourceManager(), LacksHeader));
    std::vector<std::unique_ptr<ASTConsumer>> Both;
    Both.push_back(std::make_unique<Finisher>());
    Both.push_back(GeneratePCHAction::CreateASTConsumer(CI, File));
    if (!Both.back())
      return nullptr;
    return std::make_unique<MultiplexConsumer>(std::move(Both));
  }

  void EndSourceFileAction() override {
    CompilerInstance &CI = getCompilerInstance();
    for (const auto &Identifier : CI.getPreprocessor().getIdentifierTable())
      Identifiers.push_back(hashContents(Identifier.getKey()));
    forEachFileRead(CI.getSourceManager(), [&](StringRef Path, StringRef) {
      Manifest.Dependencies.push_back(Store.snapshot(Path));
    });
  }

  std::string Output;
  const Cache &Store;
  Entry &Manifest;
  std::vector<uint64_t> &Identifiers;
  bool &LacksHeader;
};

} // namespace

static StringRef widestOf(ArrayRef<std::string> Headers) {
  for (const StringRef Header :
       {"torch/extension.h", "torch/torch.h", "torch/all.h", "torch/script.h",
        "torch/nn.h", "torch/types.h", "ATen/ATen.h", "ATen/Functions.h",
        "ATen/TensorIndexing.h"})
    if (llvm::is_contained(Headers, Header))
      return Header;
  // ATen's others need most of this one, if not all.
  const auto Has = [&](StringRef Folder) {
    return llvm::any_of(
        Headers, [&](StringRef Header) { return Header.starts_with(Folder); });
  };
  return Has("ATen/") && !Has("torch/csrc/stable/") ? "ATen/core/TensorBody.h"
                                                    : "";
}

/// The widest of the usual entry headers that `C` includes, itself or through
/// the first few of LibTorch's. Any others are parsed on top of it.
static StringRef entryHeader(const Command &C) {
  constexpr size_t MaxRead = 24;
  static IncludeScanner Scanner;
  std::vector<std::string> Headers = C.TorchHeaders;
  // These have all the operators, which are most of the work.
  const auto IsWide = [](StringRef Header) {
    return Header.starts_with("torch/") || Header == "ATen/ATen.h";
  };
  for (size_t I = 0;
       I < std::min(Headers.size(), MaxRead) && !IsWide(widestOf(Headers)); ++I)
    for (const IncludeDir &Dir : C.Includes)
      if (const std::string Path = Dir.Path + "/" + Headers[I];
          Dir.Flag == "-isystem" && Scanner.exists(Path)) {
        for (const IncludeScanner::Directive &D : Scanner.read(Path).Directives)
          if (isTorchInclude(D.Spelling) && !D.IsConditional &&
              !llvm::is_contained(Headers, D.Spelling))
            Headers.push_back(D.Spelling);
        break;
      }
  return widestOf(Headers);
}

/// `C` without what differs from file to file and means nothing to LibTorch.
/// A layer has other libraries too.
static Command sharedPart(const Command &C, bool ForLayer = false) {
  Command Shared = C;
  Shared.Forced.clear();
  Shared.Generated.clear();
  Shared.Carried.clear();
  llvm::erase_if(Shared.Macros, [&](StringRef Flag) {
    return !isLibraryMacro(macroName(Flag)) ||
           (macroName(Flag) == ExtensionMacro &&
            entryHeader(C) == "torch/extension.h");
  });
  // Otherwise LibTorch's entry headers include none of the toolkit's.
  const bool ForGpu =
      C.isCuda() || llvm::any_of(Shared.Macros, [](StringRef Flag) {
        return macroName(Flag) == "__CUDACC__";
      });
  llvm::erase_if(Shared.Includes, [&](const IncludeDir &Dir) {
    if (ForLayer && Dir.Flag != "-I" && Dir.Flag != "-iquote")
      return false;
    const auto Has = [&](StringRef Header) {
      return exists(Dir.Path + "/" + Header);
    };
    return Dir.Flag == "-iquote" ||
           !((ForGpu && (Has("cuda.h") || Has("thrust/complex.h"))) ||
             llvm::any_of(
                 std::initializer_list<StringRef>{
                     "ATen/ATen.h", "torch/torch.h", "fmt/format.h",
                     "pybind11/pybind11.h", "Python.h", "glog/logging.h",
                     "gflags/gflags.h", "stdlib.h", "cstdlib"},
                 Has));
  });
  return Shared;
}

std::string Preamble::family(const Command &C) {
  std::vector<std::string> Parts = sharedPart(C).identity();
  Parts.push_back(entryHeader(C).str());
  return Cache::nameFor(Parts, "");
}

std::vector<Directive> Directive::flagsOf(const Command &C) {
  std::vector<Directive> All;
  for (const StringRef Flag : C.Macros) {
    const auto [Head, Body] = Flag.drop_front(2).split('=');
    if (!isLibraryMacro(macroName(Flag)) && Flag.starts_with("-D"))
      All.push_back({macroName(Flag).str(), ("#define " + Head + " " +
                                             (Flag.contains('=') ? Body : "1"))
                                                .str()});
  }
  return All;
}

std::vector<std::string> Preamble::arguments() const {
  if (Path.empty())
    return {};
  // The cache has checked it, and by contents rather than by times.
  return {"-Xclang", "-include-pch", "-Xclang",
          Path,      "-Xclang",      "-fno-validate-pch"};
}

bool Preamble::mentions(StringRef Identifier) const {
  if (!Identifiers)
    return false;
  const ArrayRef Hashes(
      reinterpret_cast<const uint64_t *>(Identifiers->getBufferStart()),
      Identifiers->getBufferSize() / sizeof(uint64_t));
  return llvm::binary_search(Hashes, hashContents(Identifier));
}

namespace {

/// One precompiled header in the cache. Its manifest lists what it was made
/// from. The payload is a digest of that and then a list, or nothing if the
/// build fails, which stands until a header changes.
class Build {
public:
  Build(const Command &Shared, const Preamble &Below, std::string Source,
        std::string Text, Cache &Store)
      : Run{Shared.arguments(), Shared.Directory, Below.Sources}, Below(Below),
        Source(std::move(Source)), Store(Store) {
    std::vector<std::string> Parts = Shared.identity();
    Parts.insert(Parts.end(), {Text, Below.Path});
    Name = Cache::nameFor(Parts, "");
    Run.MemoryFiles[this->Source] = std::move(Text);
    llvm::append_range(Run.Arguments, Below.arguments());
    Run.Arguments.push_back(this->Source);
  }

  /// Loads it, or else calls `Make`. Gives the list.
  std::optional<Preamble> get(llvm::function_ref<void()> Make,
                              std::vector<std::string> &List);
  /// Runs Clang, and returns whether it wrote the header.
  bool compile(BuildErrors &Errors);
  void keep(ArrayRef<std::string> List);
  void rememberFailure();

  Invocation Run;
  std::vector<uint64_t> Identifiers;
  bool LacksHeader = false;

private:
  const Preamble &Below;
  const std::string Source;
  Cache &Store;
  std::string Name;
  Entry Manifest;
};

} // namespace

bool Build::compile(BuildErrors &Errors) {
  Manifest = {};
  Identifiers.clear();
  if (!Below.Path.empty())
    Manifest.Dependencies = {Below.Manifest, Below.Bytes};
  return Run.run(std::make_unique<BuildAction>(Store.path(Name + ".pch"), Store,
                                               Manifest, Identifiers,
                                               LacksHeader),
                 Errors);
}

void Build::rememberFailure() {
  llvm::append_range(Manifest.Dependencies, Run.searches());
  Store.store(Name + ".preamble", Manifest);
}

void Build::keep(ArrayRef<std::string> List) {
  llvm::sort(Identifiers);
  if (llvm::Error E = llvm::writeToOutput(
          Store.path(Name + ".names"), [&](raw_ostream &OS) {
            OS.write(reinterpret_cast<const char *>(Identifiers.data()),
                     Identifiers.size() * sizeof(uint64_t));
            return llvm::Error::success();
          })) {
    return llvm::consumeError(std::move(E));
  }
  uint64_t Digest = 0;
  for (const Dependency &D : Manifest.Dependencies)
    if (D.Path != Below.Bytes.Path)
      Digest += hashContents(D.Path + std::to_string(D.Hash));
  llvm::append_range(Manifest.Dependencies, Run.searches());
  Manifest.Payload = std::to_string(Digest) + "\n" + llvm::join(List, "\n");
  for (const char *Extension : {".names", ".pch"})
    Manifest.Dependencies.push_back(Store.snapshot(Name + Extension));
  Store.store(Name + ".preamble", Manifest);
}

std::optional<Preamble> Build::get(llvm::function_ref<void()> Make,
                                   std::vector<std::string> &List) {
  const std::string Text = Run.MemoryFiles[Source];
  std::optional<Entry> Found = Store.load(Name + ".preamble");
  if (!Found)
    Store.exclusively(Name, [&] {
      if ((Found = Store.load(Name + ".preamble")))
        return;
      Make();
      Found = Manifest;
    });
  auto Names =
      llvm::MemoryBuffer::getFile(Store.path(Name + ".names"), false, false);
  if (Found->Payload.empty() || !Names)
    return std::nullopt;
  Preamble P = Below;
  P.Path = Store.path(Name + ".pch");
  P.Sources[Source] = Text;
  P.Manifest = {Name + ".preamble", hashContents(Found->Payload), 0};
  P.Bytes = Found->Dependencies.back();
  P.Identifiers = std::move(*Names);
  List.clear();
  for (const StringRef Line :
       llvm::drop_begin(llvm::split(Found->Payload, '\n')))
    if (!Line.empty())
      List.push_back(Line.str());
  return P;
}

static std::string textOf(ArrayRef<Directive> Steps) {
  std::string Text;
  for (const Directive &D : Steps)
    Text += D.Line + "\n";
  // The file defines them again when it gets there.
  for (const Directive &D : Steps)
    if (!D.isInclude())
      Text += "#undef " + D.Macro + "\n";
  return Text;
}

std::optional<Preamble>
Preamble::obtain(const Command &C, ArrayRef<Directive> Early, Cache &Store) {
  const StringRef Header = entryHeader(C);
  // Under this macro, each of the entry headers is an error.
  const StringRef NoTensor = "TORCH_ASSERT_NO_OPERATORS";
  if (Header.empty() ||
      llvm::is_contained(llvm::map_range(C.Macros, macroName), NoTensor) ||
      llvm::any_of(Early,
                   [&](const Directive &D) { return D.Macro == NoTensor; }))
    return Preamble();
  const Preamble Nothing;
  OperatorHeaders Wanted = OperatorHeaders::essential();
  for (const Directive &D : Early)
    Wanted.want(D.Macro);
  std::vector<Directive> Steps = Early;
  Steps.push_back(Directive::include(Header));
  Build B(sharedPart(C), Nothing, PreambleSource.str(), textOf(Steps), Store);
  HeaderList Omitted;
  const auto Make = [&] {
    B.Run.Rewrite = [&](StringRef Path, StringRef Text) {
      return Wanted.thin(Path, Text, Omitted);
    };
    for (BuildErrors Errors; !B.compile(Errors); Errors = BuildErrors()) {
      if (!B.Run.Rewrite || Errors.Missed.includes(Omitted).empty()) {
        llvm::WithColor::warning(llvm::errs(), "libtorch-tidy")
            << "LibTorch's headers cannot be precompiled for '"
            << displayPath(C.File) << "', so parsing is slow: " << Errors.First
            << '\n';
        return Errors.IsInHeader ? B.rememberFailure() : void();
      }
      // An error may hide others, so the second build leaves nothing out.
      B.Run.Rewrite = nullptr;
      Omitted.clear();
    }
    for (const StringRef Left : Omitted)
      B.Identifiers.push_back(hashContents(OperatorHeaders::nameOf(Left)));
    B.keep(Omitted);
  };
  std::optional<Preamble> P = B.get(Make, Omitted);
  if (P)
    P->Omitted = std::move(Omitted);
  return P;
}

std::optional<Preamble> Preamble::withStandard(const Command &C,
                                               ArrayRef<StringRef> Headers,
                                               Cache &Store) const {
  std::string Text;
  for (const StringRef Header : Headers)
    Text += llvm::formatv("#if __has_include(<{0}>)\n#include <{0}>\n#endif\n",
                          Header);
  Build B(sharedPart(C), *this, StandardSource.str(), Text, Store);
  const auto Make = [&] {
    BuildErrors Errors;
    if (B.compile(Errors))
      B.keep({});
    else if (Errors.IsInHeader)
      B.rememberFailure();
  };
  std::vector<std::string> Nothing;
  return B.get(Make, Nothing);
}

std::optional<Preamble> Preamble::extend(const Command &C,
                                         ArrayRef<Directive> Steps,
                                         StringRef Code, Cache &Store,
                                         bool MayBuild) const {
  constexpr unsigned MaxRounds = 4;
  // LibTorch's templates may name operators that the preamble left out.
  const std::string Operators =
      (MemoryFolder + "operators-" + Twine(Sources.size())).str();
  Build B(sharedPart(C, /*ForLayer=*/true), *this,
          (LayerSources + Twine(Sources.size())).str(),
          "#include \"" + Operators + "\"\n" + textOf(Steps) + Code.str(),
          Store);
  const auto Make = [&] {
    std::string &Lines = B.Run.MemoryFiles[Operators];
    for (unsigned Round = 1; MayBuild; ++Round) {
      BuildErrors Errors;
      Errors.HasCode = !Code.empty();
      if (B.compile(Errors))
        return B.keep({B.LacksHeader ? "partial" : "whole", Lines});
      const std::string More = Errors.Missed.includes(Omitted);
      if (More.empty() || Round == MaxRounds)
        return Errors.IsInHeader ? B.rememberFailure() : void();
      Lines += More;
    }
  };
  std::vector<std::string> Lines;
  std::optional<Preamble> P = B.get(Make, Lines);
  if (!P)
    return P;
  std::string &Text = P->Sources[Operators];
  P->LacksHeader |= Lines.front() == "partial";
  for (const std::string &Line : llvm::drop_begin(Lines))
    Text += Line + "\n";
  for (const Directive &D : Steps)
    if (D.isInclude())
      P->Layered.push_back(D.Line);
  return P;
}

} // namespace torchtidy::driver
