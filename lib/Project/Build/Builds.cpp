//===- Builds.cpp - Flags from a project's build files --------------------===//

#include "Builds.h"
#include "CMakeTemplates.h"
#include "libtorch-tidy/Project/Cuda.h"
#include "libtorch-tidy/Project/Flags.h"
#include "libtorch-tidy/Project/Tree.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace llvm;

namespace torchtidy::driver {

using sys::path::parent_path;

/// The folders from `Root` down to `File` that have a file called `Name`.
static SmallVector<StringRef> foldersWith(StringRef Name, StringRef File,
                                          StringRef Root,
                                          IncludeScanner &Scanner) {
  SmallVector<StringRef> Folders;
  for (StringRef Dir = parent_path(File);
       Dir.size() >= std::max<size_t>(Root.size(), 2); Dir = parent_path(Dir))
    if (Scanner.exists(Dir + "/" + Name))
      Folders.insert(Folders.begin(), Dir);
  return Folders;
}

CMakeProject &Builds::cmakeAt(StringRef Dir) {
  return CMakes.try_emplace(Dir.str(), Dir.str(), Files).first->second;
}

SetupScript &Builds::setupAt(StringRef Dir) {
  return Setups.try_emplace(Dir.str(), Dir.str() + "/setup.py", Files)
      .first->second;
}

std::vector<CMakeProject *> Builds::cmakeAbove(StringRef File) {
  std::vector<CMakeProject *> Above;
  for (const StringRef Dir :
       foldersWith("CMakeLists.txt", File, Files.Root, Scanner))
    if (!isVendored(Dir.str() + "/", Files.Root) &&
        none_of(Above, [&](CMakeProject *P) { return P->reaches(Dir); }))
      Above.push_back(&cmakeAt(Dir));
  return Above;
}

/// A project that we did not see another add may still get that one's flags.
static void inherit(DeclaredFlags &Flags, ArrayRef<CMakeProject *> Outer,
                    StringRef File) {
  for (const CMakeProject *P : reverse(Outer)) {
    const std::vector<std::string> Words =
        P->byDefault().folderFlags(File).Words;
    Flags.Words.insert(Flags.Words.begin(), Words.begin(), Words.end());
  }
}

std::vector<DeclaredFlags> Builds::listings(StringRef File) {
  std::vector<DeclaredFlags> All;
  const std::vector<CMakeProject *> Above = cmakeAbove(File);
  for (size_t I = 0; I < Above.size() && All.empty(); ++I)
    for (DeclaredFlags &Flags : All = Above[I]->flagsFor(File))
      inherit(Flags, ArrayRef(Above).take_front(I), File);
  for (const StringRef Dir : foldersWith("setup.py", File, Files.Root, Scanner))
    append_range(All, setupAt(Dir).flagsFor(File));
  return All;
}

/// As when `python/setup.py` builds `../csrc`.
std::vector<DeclaredFlags> Builds::listingsElsewhere(StringRef File) {
  constexpr size_t MaxProjects = 64;
  for (const std::string &Script : AllScripts()) {
    const StringRef Dir = parent_path(Script);
    if (isBelow(File, Dir) || isVendored(Script, Files.Root))
      continue;
    std::vector<DeclaredFlags> Found;
    if (sys::path::filename(Script) == "setup.py") {
      if (Setups.size() < MaxProjects || Setups.count(Dir))
        Found = setupAt(Dir).flagsFor(File);
    } else if (foldersWith("CMakeLists.txt", Script, Files.Root, Scanner)
                       .size() == 1 &&
               (CMakes.size() < MaxProjects || CMakes.count(Dir))) {
      Found = cmakeAt(Dir).flagsFor(File);
    }
    if (!Found.empty())
      return Found;
  }
  return {};
}

DeclaredFlags Builds::neighbours(StringRef File, bool MayBorrow) {
  DeclaredFlags Flags{{}, Files.Root};
  if (const std::vector<CMakeProject *> Above = cmakeAbove(File);
      !Above.empty()) {
    const CMakeModel &Model = Above.back()->byDefault();
    Flags = MayBorrow ? Model.flagsNear(File) : Model.folderFlags(File);
    inherit(Flags, ArrayRef(Above).drop_back(), File);
    if (!Model.Targets.empty())
      return Flags;
  }
  const auto Folders = foldersWith("setup.py", File, Files.Root, Scanner);
  for (const StringRef Dir : reverse(Folders))
    if (auto Near = MayBorrow ? setupAt(Dir).flagsNear(File) : std::nullopt)
      return std::move(*Near);
  return Flags;
}

/// Keeps the last word on each macro, unless that is undecided.
static void addMacros(ArrayRef<std::string> Flags, Command &To) {
  StringSet<> Seen;
  for (const std::string &Given : reverse(Flags)) {
    const std::string Flag = settleStrings(Given);
    const StringRef Name = macroName(Flag);
    // The standard library's modes would only cost a preamble.
    if (!Seen.insert(Name).second || !isDecided(Flag) || Flag[1] != 'D' ||
        Name.empty() || Name.starts_with("_GLIBCXX") ||
        !all_of(Name, [](char C) { return isAlnum(C) || C == '_'; }) ||
        isDigit(Name[0]))
      continue;
    if (isLibraryMacro(Name))
      To.Deferred.push_back({Flag, {Name.str()}});
    else
      To.Macros.insert(To.Macros.begin(), Flag);
  }
}

Command Builds::commandFrom(const DeclaredFlags &Flags,
                            const std::string &File) {
  Command Whole{File, Flags.Directory};
  std::vector<std::string> Words{isCudaFile(File) ? "nvcc" : "c++"};
  append_range(Words, Flags.Words);
  addBuildFlags(Whole, Words, BuildMachine());

  Command C{File, Flags.Directory};
  addMacros(Whole.Macros, C);
  copy_if(Whole.Forced, std::back_inserter(C.Forced), isDecided);
  if (Flags.Generated)
    for (const auto &[Path, Text] : *Flags.Generated)
      if (!sys::fs::exists(Path))
        Scanner.provide(Path, C.Generated[Path] = Text);
  for (const IncludeDir &Dir : Whole.Includes) {
    const bool HasGenerated = any_of(C.Generated, [&](const auto &Header) {
      return isBelow(Header.first, Dir.Path);
    });
    // Which LibTorch to use is not decided by a path that a build file guesses.
    if ((!HasGenerated && !sys::fs::is_directory(Dir.Path)) ||
        Scanner.exists(Dir.Path + "/ATen/ATen.h") ||
        Scanner.exists(Dir.Path + "/torch/torch.h") ||
        Dir.Path == "/usr/local/include")
      continue;
    const bool IsLibrary =
        isSystemFolder(Dir.Path) && !isBelow(Dir.Path + "/", Files.Root);
    C.addInclude(HasGenerated ? "-I"
                 : IsLibrary  ? "-isystem"
                              : Dir.Flag,
                 Dir.Path);
  }
  return C;
}

std::vector<Command> Builds::commandsFor(const std::string &File,
                                         bool MayBorrow) {
  constexpr size_t MaxCommands = 16;
  std::vector<DeclaredFlags> Listed;
  if (isSourceFile(File) && (Listed = listings(File)).empty() &&
      !isVendored(File, Files.Root))
    Listed = listingsElsewhere(File);
  std::vector<Command> All;
  std::set<std::vector<std::string>> Seen;
  for (const DeclaredFlags &Flags : Listed)
    if (All.size() < MaxCommands && Seen.insert(Flags.Words).second)
      All.push_back(commandFrom(Flags, File));
  // Another file's precompiled header would make this one use LibTorch.
  if (All.empty())
    All.emplace_back(commandFrom(neighbours(File, MayBorrow), File))
        .Forced.clear();
  return All;
}

} // namespace torchtidy::driver
