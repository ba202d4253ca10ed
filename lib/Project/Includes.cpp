//===- Includes.cpp - Following includes without parsing ------------------===//

#include "libtorch-tidy/Project/Includes.h"
#include "libtorch-tidy/Lex/RawTokens.h"
#include "libtorch-tidy/Project/Modules.h"
#include "libtorch-tidy/Project/Resources.h"
#include "libtorch-tidy/Project/Tree.h"
#include "libtorch-tidy/Support/Files.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace torchtidy::driver {

bool isTorchInclude(StringRef Spelling) {
  return is_contained({"torch", "ATen", "c10"}, Spelling.split('/').first) &&
         Spelling.contains('/');
}

/// For a text that starts with `<a.h>` or `"a.h"`.
static std::optional<IncludeScanner::Directive> headerIn(StringRef Text) {
  const bool Angled = Text.starts_with("<");
  if (!Angled && !Text.starts_with("\""))
    return std::nullopt;
  return {{Text.drop_front().split(Angled ? '>' : '"').first.str(), Angled}};
}

static void addDirectives(StringRef Text, IncludeScanner::File &Into) {
  // The tokens of the directive so far.
  SmallVector<StringRef> Line;
  // An include guard does not count.
  int Depth = 0;
  size_t Tokens = 0;
  forEachToken(Text, [&](const RawToken &T) {
    ++Tokens;
    if (T.StartsLine)
      Line.clear();
    if (!T.InDirective || Line.size() > 3)
      return;
    Line.push_back(T.Text);
    if (Line.size() == 2 && Tokens > 2)
      Depth = std::max(0, Depth + int{T.Text.starts_with("if")} -
                              int{T == "endif"});
    // A header's name is not made of tokens.
    const auto Header = [&] {
      return headerIn(
          Text.substr(T.Text.begin() - Text.begin()).take_until([](char C) {
            return C == '\n' || C == '\r';
          }));
    };
    if (Line.size() == 3 && Line[1] == "include") {
      if (const auto D = Header())
        Into.Directives.push_back({D->Spelling, D->Angled, Depth > 0});
      else if (isAlpha(T.Text.front()))
        Into.IncludedMacros.push_back(T.Text.str());
    } else if (Line.size() == 4 && Line[1] == "define") {
      if (const auto D = Header())
        Into.HeaderMacros[Line[2]] = *D;
    }
  });
}

void IncludeScanner::provide(StringRef Path, StringRef Text) {
  if (!Provided.try_emplace(Path.str(), Text).second)
    return;
  Existing[Path] = true;
  Files.erase(Path);
}

const IncludeScanner::File &IncludeScanner::read(StringRef Path) {
  const auto [It, New] = Files.try_emplace(Path);
  File &F = It->second;
  if (!New)
    return F;
  std::string Contents;
  if (const auto Made = Provided.find(Path.str()); Made != Provided.end())
    Contents = Made->second;
  else if (Error E = readStart(Path, MaxSourceBytes + 1).moveInto(Contents))
    F.Unreadable = toString(std::move(E));
  F.TooLarge = Contents.size() > MaxSourceBytes;
  F.IsUtf16 = hasUTF16ByteOrderMark({Contents.data(), Contents.size()});
  // Clang rejects UTF-16, which must then be reported rather than passed over.
  erase(Contents, '\0');
  const StringRef Text = StringRef(Contents).drop_front(F.IsUtf16 ? 2 : 0);
  F.Names = mentionsIn(Text);
  F.Bytes = Text.size();
  F.Launches = (Text.contains("<<<") && Text.contains(">>>")) ||
               Text.contains("LaunchKernel");
  if (std::optional<ModuleUnit> Unit = readModuleUnit(Text)) {
    F.UsesModules = true;
    F.Provides = std::move(Unit->Provides);
    F.Imports = std::move(Unit->Imports);
    for (const std::string &Header : Unit->Headers)
      F.Directives.push_back(*headerIn(Header));
  }
  addDirectives(Text, F);
  return F;
}

bool IncludeScanner::exists(const Twine &Path) {
  const auto [It, New] = Existing.try_emplace(Path.str());
  if (sys::fs::file_status Status; New)
    It->second =
        !sys::fs::status(It->first(), Status) && !sys::fs::is_directory(Status);
  return It->second;
}

std::optional<IncludeScanner::Header>
IncludeScanner::locate(ArrayRef<IncludeDir> Dirs, const Directive &D,
                       StringRef Includer) {
  const StringRef Beside = sys::path::parent_path(Includer);
  if (sys::path::is_absolute(D.Spelling))
    return exists(D.Spelling) ? std::optional(Header{D.Spelling})
                              : std::nullopt;
  if (!D.Angled && exists(Beside + "/" + D.Spelling))
    return Header{absolutePath(D.Spelling, Beside)};
  for (const IncludeDir &Dir : Dirs)
    if ((!D.Angled || Dir.Flag != "-iquote") &&
        exists(Dir.Path + "/" + D.Spelling))
      return Header{absolutePath(D.Spelling, Dir.Path),
                    Dir.Flag != "-I" && Dir.Flag != "-iquote"};
  return std::nullopt;
}

IncludeScanner::Closure IncludeScanner::closure(const Command &C,
                                                Resolver Missing) {
  Closure Found;
  std::vector<std::string> Pending{C.File};
  const std::vector<IncludeDir> FromEnvironment = C.environmentIncludes();
  const auto Follow = [&](const Directive &D, StringRef Includer) {
    std::optional<Header> Located = locate(C.Includes, D, Includer);
    if (!Located)
      Located = locate(FromEnvironment, D, Includer);
    // A project may keep headers of its own in a folder named torch.
    const bool Own =
        Located && !Located->IsSystem &&
        !exists(StringRef(Located->Path).drop_back(D.Spelling.size()) +
                "ATen/ATen.h") &&
        !StringRef(Located->Path).contains("/torch/csrc/api/include/");
    if (isTorchInclude(D.Spelling) && !Own) {
      if (!is_contained(Found.TorchHeaders, D.Spelling))
        Found.TorchHeaders.push_back(D.Spelling);
      return;
    }
    if (Located ? Located->IsSystem : !Missing)
      return;
    const std::string Path = Located ? Located->Path : Missing(D, Includer);
    if (!Path.empty() && Found.Headers.insert(Path).second)
      Pending.push_back(Path);
  };
  StringMap<Directive> HeaderMacros;
  for (const StringRef Flag : C.Macros)
    if (const auto D = headerIn(Flag.split('=').second))
      HeaderMacros[macroName(Flag)] = *D;
  // Each macro that an include names, and the file that has that.
  std::vector<std::pair<std::string, std::string>> ByMacro;
  // Clang reports such a header, but Clang 22 crashes on such a source.
  if (read(C.File).IsUtf16)
    Found.Problem = "it is in UTF-16; save it as UTF-8";
  for (const std::string &Forced : C.Forced)
    Follow({Forced, false}, C.File);
  for (size_t I = 0; I < Pending.size(); ++I) {
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): it grows.
    const std::string Path = Pending[I];
    const File &F = read(Path);
    Found.MentionsTorch |= F.Names.Torch;
    Found.UsesModules |= F.UsesModules;
    append_range(Found.Imports, F.Imports);
    // Clang would wait on a pipe, and fill the memory from a device.
    const bool MayNotEnd = !F.Unreadable.empty() && exists(Path) &&
                           !sys::fs::is_regular_file(Path);
    if (Found.Problem.empty() && (F.TooLarge || MayNotEnd))
      Found.Problem =
          "cannot read '" + Path + "': " +
          (F.TooLarge ? toString(tooLarge(MaxSourceBytes)) : F.Unreadable);
    for (const Directive &D : F.Directives)
      Follow(D, Path);
    for (const auto &[Name, D] : F.HeaderMacros)
      HeaderMacros.try_emplace(Name, D);
    for (const std::string &Name : F.IncludedMacros)
      ByMacro.emplace_back(Name, Path);
    // The macro may be defined in a header that has not been read yet.
    if (I + 1 == Pending.size())
      erase_if(ByMacro, [&](const auto &Include) {
        const auto Known = HeaderMacros.find(Include.first);
        if (Known != HeaderMacros.end())
          Follow(Known->second, Include.second);
        return Known != HeaderMacros.end();
      });
  }
  return Found;
}

/// Where Clang looks by itself, apart from the C++ library's folders.
static ArrayRef<IncludeDir> defaultFolders() {
  static const std::vector<IncludeDir> Dirs = [] {
    std::vector<IncludeDir> All{{"-isystem", clangResourceDir() + "/include"},
                                {"-isystem", "/usr/local/include"},
                                {"-isystem", "/usr/include"}};
    for (const std::string &Sub : subfolders("/usr/include"))
      if (StringRef(Sub).contains("-linux-"))
        All.push_back({"-isystem", Sub});
    if (!fallbackSysroot().empty())
      All.push_back({"-isystem", fallbackSysroot() + "/usr/include"});
    return All;
  }();
  return Dirs;
}

IncludeScanner::Beyond IncludeScanner::beyond(const Command &C,
                                              const Closure &Reached) {
  std::vector<IncludeDir> Dirs = C.Includes;
  append_range(Dirs, C.environmentIncludes());
  append_range(Dirs, defaultFolders());
  Beyond Found;
  std::vector<std::string> Pending{C.File};
  for (const StringRef Header : Reached.Headers.keys())
    Pending.push_back(Header.str());
  std::sort(Pending.begin() + 1, Pending.end());
  const size_t OwnCount = Pending.size();
  StringSet<> Seen;
  for (const std::string &Path : Pending) {
    Seen.insert(Path);
    const File &F = read(Path);
    Found.IncludesByMacro |= !F.IncludedMacros.empty();
    Found.BareTensor |= F.Names.BareTensor;
    Found.QualifiedTensor |= F.Names.QualifiedTensor;
  }

  // Most of a project's files include the same libraries.
  std::string IncludePath;
  for (const IncludeDir &Dir : Dirs)
    IncludePath += Dir.Flag + Dir.Path + '\n';
  StringSet<> &Cleared = WithoutTorch[IncludePath];
  const auto Follow = [&](const Directive &D, StringRef Includer, bool Own) {
    const std::optional<Header> Located = locate(Dirs, D, Includer);
    Found.ReachesTorch |= !Own && isTorchInclude(D.Spelling);
    if (Located &&
        (Found.BareTensor || Found.QualifiedTensor ||
         !Cleared.contains(Located->Path)) &&
        Seen.insert(Located->Path).second)
      Pending.push_back(Located->Path);
    // A name with no dot is the standard library's.
    if (!Located && Own && Found.Missing.empty() &&
        StringRef(D.Spelling).contains('.') && D.Spelling != "omp.h")
      Found.Missing = D.Spelling;
  };
  for (const std::string &Forced : C.Forced)
    Follow({Forced, false}, C.File, /*Own=*/true);
  for (size_t I = 0; I < Pending.size() && !Found.ReachesTorch; ++I) {
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): it grows.
    const std::string Path = Pending[I];
    const File &F = read(Path);
    Found.BareTensor &= !F.Names.DeclaresTensor;
    Found.QualifiedTensor &= !F.Names.DefinesTensor;
    for (const Directive &D : F.Directives)
      Follow(D, Path, I < OwnCount);
  }
  if (!Found.ReachesTorch)
    for (const std::string &Path : drop_begin(Pending, OwnCount))
      Cleared.insert(Path);
  return Found;
}

bool IncludeScanner::mentions(const Command &C, const Closure &Reached,
                              StringRef Text) {
  StringMap<bool> &ByFile = Mentioned[Text];
  const auto Has = [&](StringRef Path) {
    const auto [It, New] = ByFile.try_emplace(Path);
    if (const auto Made = Provided.find(Path.str()); Made != Provided.end())
      return StringRef(Made->second).contains(Text);
    if (New)
      It->second = StringRef(readFile(Path)).contains(Text);
    return It->second;
  };
  return Has(C.File) || any_of(Reached.Headers.keys(), Has);
}

} // namespace torchtidy::driver
