//===- Project.cpp - Deciding which files to parse, and how ---------------===//

#include "libtorch-tidy/Project/Project.h"
#include "Build/Builds.h"
#include "Build/Imports.h"
#include "BuildFiles.h"
#include "Carried.h"
#include "libtorch-tidy/Lex/RawTokens.h"
#include "libtorch-tidy/Project/Cuda.h"
#include "libtorch-tidy/Project/Flags.h"
#include "libtorch-tidy/Support/Files.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace llvm;
using sys::path::parent_path;

namespace torchtidy::driver {

/// A parse with each of the other macros on and off stands in for the rest.
static constexpr size_t MaxTargetsPerFile = 4;

Project::Project(const Request &Asked, FlagsByFile ExtraFor)
    : Inferred(Scanner,
               [this]() -> const Tree & { return treeAt(projectRoot(Root)); }),
      Asked(Asked), ExtraFor(std::move(ExtraFor)) {}

Project::~Project() = default;

const Tree &Project::treeAt(const std::string &Dir) {
  const auto [It, New] = Trees.try_emplace(Dir);
  if (New)
    It->second.scan(Dir);
  return It->second;
}

Builds &Project::builds() {
  const std::string Top = projectRoot(Root);
  const auto Scripts = [this, Top] { return ArrayRef(treeAt(Top).Scripts); };
  std::unique_ptr<Builds> &Known = BuildFiles[Top];
  if (!Known)
    Known = std::make_unique<Builds>(Top, Scripts, Scanner);
  return *Known;
}

void Project::addOnce(std::vector<std::string> &Messages, std::string Message) {
  if (!is_contained(Messages, Message))
    Messages.push_back(std::move(Message));
}

Expected<TorchInstall> Project::torchFor(const Command &C, const Database *DB) {
  if (Asked.Torch.empty())
    if (std::optional<TorchInstall> Own = torchIn(C))
      return *Own;
  if (!DefaultTorch) {
    std::vector<std::string> BuildDirs = usualBuildDirs(C.File);
    if (DB)
      BuildDirs.insert(BuildDirs.begin(), parent_path(DB->path()).str());
    append_range(BuildDirs, treeAt(Root).BuildDirs);
    if (Error E = findTorch(BuildDirs, treeAt(Root).TorchCopies)
                      .moveInto(DefaultTorch))
      return E;
  }
  return *DefaultTorch;
}

/// Adds the flags of the nearest `compile_flags.txt`, as clangd would.
static void addListedFlags(Command &C, StringRef File) {
  for (StringRef Dir = parent_path(File); !Dir.empty(); Dir = parent_path(Dir))
    if (const std::string List = (Dir + "/compile_flags.txt").str();
        sys::fs::exists(List)) {
      Expected<std::string> Text = readInput(List);
      std::vector<std::string> Flags;
      if (!Text)
        C.Unread.push_back("cannot read '" + List +
                           "': " + toString(Text.takeError()));
      else
        for (const StringRef Line : split(*Text, '\n'))
          if (!Line.trim().empty())
            Flags.push_back(Line.trim().str());
      C.Directory = Dir;
      C.FlagFiles.push_back(List);
      addUserFlags(C, Flags);
      return;
    }
}

std::vector<Command> Project::commandsFor(const std::string &File,
                                          const Database *DB) {
  std::vector<Command> All;
  if (DB)
    All = DB->commands(present(File), Scanner);
  if (All.empty())
    All.push_back({File, absolutePath(".")});
  if (!Asked.Flags && !DB)
    addListedFlags(All.front(), present(File));
  if (!Asked.Flags && !(DB && DB->lists(present(File)))) {
    const Command Borrowed = All.front();
    All.clear();
    for (Command &Declared : builds().commandsFor(File, /*MayBorrow=*/!DB)) {
      // A snapshot's folder in a string would make the base differ.
      if (Earlier) {
        for (std::string &Flag : Declared.Macros)
          Flag = Earlier->restore(Flag);
        for (auto &[Path, Text] : Declared.Generated)
          Text = Earlier->restore(Text);
      }
      All.emplace_back(Borrowed).prepend(Declared);
    }
  }
  const ExtraFlags Extra = ExtraFor(File);
  for (Command &C : All) {
    Command Before{File, C.Directory};
    addUserFlags(Before, Extra.Before);
    C.prepend(Before);
    if (Asked.Flags)
      addUserFlags(C, *Asked.Flags);
    addUserFlags(C, Extra.After);
    C.File = File;
    C.Exact = DB || Asked.Flags;
    if (Earlier)
      Earlier->locate(C);
  }
  return All;
}

/// Passes on the deferred flags whose macros the user's code names.
static void settleDeferred(Command &C, const IncludeScanner::Closure &Reached,
                           IncludeScanner &Scanner) {
  // The headers of the stable ABI declare more or less by the build's macros.
  const bool IsStable = any_of(Reached.TorchHeaders, [](StringRef Header) {
    return Header.contains("/stable/") || Header.contains("/aoti_torch/");
  });
  Command Needed;
  for (const DeferredFlag &D : std::exchange(C.Deferred, {}))
    if (any_of(D.Macros, [&](StringRef Macro) {
          return Scanner.mentions(C, Reached, Macro) ||
                 (IsStable &&
                  (Macro.starts_with("USE_") || Macro.starts_with("TORCH_")));
        }))
      (StringRef(D.Flag).starts_with("-D") ? Needed.Macros : Needed.Language)
          .push_back(D.Flag);
  C.prepend(Needed);
}

/// Keeps the generated headers that are reached, so that another's template
/// does not cost a parse.
static void settleGenerated(Command &C, const IncludeScanner::Closure &Reached,
                            const IncludeScanner &Scanner) {
  const auto Own = std::exchange(C.Generated, {});
  for (const auto &[Path, Text] : Scanner.provided())
    if (Reached.Headers.contains(Path))
      C.Generated[Path] = Own.count(Path) ? Own.at(Path) : Text;
}

IncludeScanner::Closure Project::reach(Command &C,
                                       IncludeScanner::Resolver Infer) {
  IncludeScanner::Closure Reached = Scanner.closure(C, Infer);
  if (!Reached.Imports.empty()) {
    const std::string Top = projectRoot(Root);
    std::unique_ptr<ModuleIndex> &Index = Modules[Top];
    if (!Index)
      Index = std::make_unique<ModuleIndex>(treeAt(Top).Sources, Scanner);
    while (Index->import(Reached.Imports, C))
      Reached = Scanner.closure(C, Infer);
  }
  C.UsesModules = Reached.UsesModules;
  return Reached;
}

Project::Survey Project::survey(Command &C, const Database *DB, bool Named) {
  const bool Listed = DB && DB->lists(present(C.File));
  // Another machine's folders for libraries need not be this one's.
  const bool HasItsFolders =
      Listed && !DB->machine().isElsewhere() && C.Unread.empty();
  const auto Infer = [&](const IncludeScanner::Directive &D,
                         StringRef Includer) {
    return HasItsFolders ? "" : Inferred.include(C, D, Includer);
  };
  Survey S{reach(C, Infer)};
  // A header that nobody asked for may rely on what its includers declare.
  const bool StandsAlone = Named || isSourceFile(C.File);
  S.Relevant = S.UsesTorch = !S.Reached.TorchHeaders.empty() ||
                             (S.Reached.MentionsTorch && StandsAlone);
  if (S.UsesTorch)
    return S;

  const IncludeScanner::Beyond Rest = Scanner.beyond(C, S.Reached);
  S.UsesTorch = Rest.ReachesTorch;
  S.Missing = Rest.Missing;
  S.HasTensor = Rest.BareTensor || Rest.QualifiedTensor;
  const bool LacksHeader = !Rest.Missing.empty();
  // A folder may hold other libraries' code, so it takes a clearer sign there.
  const bool Doubtful =
      Named ? Rest.IncludesByMacro || (S.HasTensor && LacksHeader) ||
                  (!S.Reached.Problem.empty() && !Scanner.read(C.File).IsUtf16)
            : (Rest.IncludesByMacro && S.HasTensor) ||
                  (Rest.BareTensor && LacksHeader);
  // Vendored libraries have tensors of their own, and headers that are absent.
  if (!Named && !S.UsesTorch && isBelow(C.File, Root) &&
      isVendored(C.File, Root))
    S.HasTensor = false;
  else
    S.Relevant = S.UsesTorch || (Doubtful && StandsAlone);
  return S;
}

/// `Standard` is 17 or later.
static bool isOlderStandard(StringRef Flag, unsigned Standard) {
  const StringRef Year =
      Flag.starts_with("-std=") ? Flag.split("++").second : "";
  return is_contained({"98", "03", "0x", "11", "1y", "14"}, Year) ||
         (Standard > 17 && is_contained({"1z", "17"}, Year));
}

Expected<Project::Survey> Project::complete(Command &C, const Database *DB,
                                            bool Named) {
  const bool Listed = DB && DB->lists(present(C.File));
  // Another file's precompiled header is no reason to fail an unrelated one.
  if (DB && !Listed && !C.Forced.empty()) {
    Command Alone = C;
    Alone.Forced.clear();
    if (const Survey S = survey(Alone, DB, Named);
        !S.Relevant && !S.HasTensor && !S.Missing.empty() &&
        !S.Reached.MentionsTorch)
      C.Forced.clear();
  }
  Survey S = survey(C, DB, Named);
  C.TorchHeaders = S.Reached.TorchHeaders;
  C.Problem = S.Reached.Problem;

  unsigned Standard = C.UsesModules ? 20 : 17;
  std::string TorchInclude;
  if (S.UsesTorch) {
    Expected<TorchInstall> Torch = torchFor(C, DB);
    if (!Torch)
      return Torch.takeError();
    Torch->applyTo(C);
    Standard = std::max(Standard, Torch->languageStandard());
    // The file whose flags it has borrowed may have nothing to do with
    // LibTorch.
    if (DB && !Listed)
      erase_if(C.Language, [&](StringRef Flag) {
        return isOlderStandard(Flag, Standard) || Flag == "-fno-rtti" ||
               Flag == "-fno-exceptions";
      });
    TorchInclude = Torch->Include;
    Torches.try_emplace(Torch->Include, *Torch);
  }
  Inferred.extension(C, Listed);
  settleGenerated(C, S.Reached, Scanner);
  settleDeferred(C, S.Reached, Scanner);
  markCarriedLibraries(C, S.Reached, Scanner);
  applyCuda(C, TorchInclude);
  if (!C.hasStandard())
    C.Language.push_back("-std=c++" + std::to_string(std::max(
                                          Standard, declaredStandard(C.File))));
  return S;
}

/// What of a command can change the user's own code. Two targets that differ
/// only in something else need one parse.
static std::vector<std::string> essence(const Command &C,
                                        const IncludeScanner::Closure &Reached,
                                        IncludeScanner &Scanner) {
  std::vector<std::string> Parts = C.Forced;
  for (const std::string &Flag : C.Macros)
    if (macroName(Flag) != "TORCH_EXTENSION_NAME" &&
        Scanner.mentions(C, Reached, macroName(Flag)))
      Parts.push_back(Flag);
  for (const StringRef Header : Reached.Headers.keys())
    Parts.push_back(Header.str());
  sort(Parts);
  return Parts;
}

Error Project::addFile(const std::string &File, const Database *DB,
                       bool Named) {
  if (!Added.insert(realPath(File)).second)
    return Error::success();
  if (const std::string &Why = Scanner.read(File).Unreadable; !Why.empty()) {
    Problems.push_back("cannot read '" + File + "': " + Why);
    return Error::success();
  }
  std::vector<Command> Distinct;
  std::vector<Survey> Surveys;
  std::set<std::vector<std::string>> Seen;
  const bool Listed = DB && DB->lists(present(File));
  std::vector<Command> All = commandsFor(File, DB);
  for (Command &C : All) {
    if (!Listed && Distinct.size() == MaxTargetsPerFile)
      break;
    Expected<Survey> S = complete(C, DB, Named);
    if (!S)
      return S.takeError();
    if (All.size() == 1 ||
        Seen.insert(Listed ? C.arguments() : essence(C, S->Reached, Scanner))
            .second) {
      Distinct.push_back(std::move(C));
      Surveys.push_back(std::move(*S));
    }
  }

  if (none_of(Surveys, [](const Survey &S) { return S.Relevant; })) {
    if (Named)
      PassedOver.push_back(File);
    if (const Survey &S = Surveys.front();
        !S.Missing.empty() && (Named || S.HasTensor))
      Warnings.push_back("'" + displayPath(File) +
                         "' shows no use of LibTorch and is passed over, but "
                         "its header '" +
                         S.Missing + "' was not found");
    for (Command &C : Distinct) {
      C.Supporting = true;
      // The gaps in a CUDA file are reported, so it must be needed.
      if (isSourceFile(File))
        (Named && !isCudaFile(File) ? Companions : Others)
            .push_back(std::move(C));
    }
    return Error::success();
  }
  for (const Survey &S : Surveys)
    for (const StringRef Header : S.Reached.Headers.keys())
      if (Headers.insert(Header).second)
        Included.insert(realPath(Header));
  InferredCount += !(DB && DB->lists(File));
  for (Command &C : Distinct) {
    for (const std::string &Why : C.Unread)
      addOnce(Problems, Why);
    Commands.push_back(std::move(C));
  }
  return Error::success();
}

/// A fragment is seldom valid alone, so it is read through a file that has it.
Error Project::addFragment(const std::string &File, const Database *DB) {
  const Tree &Files = treeAt(projectRoot(Root));
  const std::string Real = realPath(File);
  if (Included.contains(Real))
    return Error::success();
  for (const std::string &Other :
       concat<const std::string>(Files.Sources, Files.Headers)) {
    Command C = commandsFor(Other, DB).front();
    const Survey S = survey(C, DB, /*Named=*/false);
    if (S.Relevant && any_of(S.Reached.Headers.keys(), [&](StringRef Header) {
          return sys::path::filename(Header) == sys::path::filename(File) &&
                 realPath(Header) == Real;
        }))
      return addFile(Other, DB, /*Named=*/false);
  }
  return addFile(File, DB, /*Named=*/true);
}

Error Project::addFolder(const std::string &Dir, const Database *DB) {
  const Tree &Files = treeAt(Dir);
  for (const std::string &Reason : Files.Unreadable)
    Problems.push_back("cannot list " + Reason);
  for (const std::string &Link : Files.Oversized)
    Warnings.push_back("the link '" + displayPath(Link) +
                       "' leads to too many files and is not followed; name it "
                       "if it has sources");
  for (const std::string &File : Files.Sources)
    if (Error E = addFile(File, DB, /*Named=*/false))
      return E;
  // A header that no source includes would otherwise go unchecked.
  for (const std::string &Header : Files.Headers)
    if (Error E = Included.contains(realPath(Header))
                      ? Error::success()
                      : addFile(Header, DB, /*Named=*/false))
      return E;
  // Its includer may be outside the folder.
  for (const std::string &Fragment : Files.Fragments)
    if (Error E =
            Scanner.read(Fragment).Names.Torch && !isVendored(Fragment, Dir)
                ? addFragment(Fragment, DB)
                : Error::success())
      return E;
  return Error::success();
}

Error Project::plan() {
  if (!Asked.Torch.empty() && !(DefaultTorch = torchAt(Asked.Torch, "--torch")))
    return createStringError(
        "--torch: there is no LibTorch in '" + Asked.Torch +
        "'; it should hold include/ATen and include/torch");
  if (Asked.namesOnlyADatabase()) {
    Expected<const Database *> DB = databaseFor({});
    if (!DB)
      return DB.takeError();
    Root = parent_path((*DB)->path()).str();
    for (const std::string &File : (*DB)->files())
      if (!sys::path::filename(File).starts_with("cmake_pch"))
        if (Error E = addFile(Earlier ? Earlier->before(File) : File, *DB,
                              /*Named=*/false))
          return E;
    return Error::success();
  }
  // By their project and database.
  MapVector<std::pair<std::string, const Database *>, std::vector<std::string>,
            std::map<std::pair<std::string, const Database *>, unsigned>>
      Named;
  for (const std::string &Given :
       Asked.Paths.empty() ? std::vector<std::string>{"."} : Asked.Paths) {
    const std::string Path = absolutePath(Given);
    const bool IsFolder = sys::fs::is_directory(Path);
    Root = IsFolder  ? Path
           : Earlier ? Earlier->before(widestRoot(present(Path)))
                     : widestRoot(Path);
    Expected<const Database *> DB = databaseFor(present(Path));
    if (!DB)
      return DB.takeError();
    if (!IsFolder)
      Named[{Root, *DB}].push_back(Path);
    if (Error E = IsFolder             ? addFolder(Path, *DB)
                  : isSourceFile(Path) ? addFile(Path, *DB, /*Named=*/true)
                                       : Error::success())
      return E;
  }
  for (const auto &[Home, Files] : Named) {
    Root = Home.first;
    if (Error E = addSurroundings(Files, Home.second))
      return E;
  }
  if (!Commands.empty())
    append_range(Commands, Companions);
  return Error::success();
}

Expected<Command> Project::commandFor(const std::string &File) {
  Root = widestRoot(File, Asked.Folder);
  Expected<const Database *> DB = databaseFor(File);
  if (!DB)
    return DB.takeError();
  Command C = commandsFor(File, *DB).front();
  if (const std::optional<TorchInstall> Torch =
          expectedToOptional(torchFor(C, *DB))) {
    Torch->applyTo(C);
    if (!C.hasStandard())
      C.Language.push_back("-std=c++" +
                           std::to_string(std::max(Torch->languageStandard(),
                                                   declaredStandard(File))));
  }
  // With no LibTorch, the project's own folders are still of use.
  consumeError(complete(C, *DB, /*Named=*/true).takeError());
  return C;
}

/// Whether `Text` has one of `Names` followed by a parameter list and a body.
static bool seemsToDefine(StringRef Text, const StringSet<> &Names) {
  RawToken Last;
  bool InHead = false, Defines = false;
  forEachToken(Text, [&](const RawToken &T) {
    InHead = T != ";" &&
             (InHead || (T == "(" && Last.IsWord && Names.contains(Last.Text)));
    Defines |= InHead && T == "{";
    Last = T;
  });
  return Defines;
}

std::vector<Command> Project::definers(const StringSet<> &Names) {
  std::vector<Command> Found;
  erase_if(Others, [&](const Command &C) {
    if (Names.empty() || !seemsToDefine(readFile(C.File), Names))
      return false;
    Found.push_back(C);
    return true;
  });
  return Found;
}

} // namespace torchtidy::driver
