//===- Project.cpp - Deciding which files to parse, and how ---------------===//

#include "Project.h"
#include "BuildFiles.h"
#include "Cuda.h"
#include "ExtensionBuild.h"
#include "libtorch-tidy/Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using sys::path::parent_path;

namespace torchtidy::driver {

Project::Project(const Options &Opts, Configuration &Config)
    : Inferred(Scanner,
               [this] { return ArrayRef(treeAt(projectRoot(Root)).Headers); }),
      Opts(Opts), Config(Config) {}

const Tree &Project::treeAt(const std::string &Dir) {
  const auto [It, New] = Trees.try_emplace(Dir);
  if (New)
    It->second.scan(Dir);
  return It->second;
}

Expected<const Database *> Project::databaseFor(StringRef Path) {
  if (Opts.Flags)
    return nullptr;
  const auto Load = [&](StringRef Where) -> Expected<const Database *> {
    std::unique_ptr<Database> &Known = Databases[Where.str()];
    if (!Known)
      if (Error E = Database::load(Where).moveInto(Known))
        return E;
    return Known.get();
  };
  if (!Opts.BuildPath.empty())
    return Load(Opts.BuildPath);
  for (const std::string &Dir : usualBuildDirs(Path)) {
    if (!sys::fs::exists(Dir + "/compile_commands.json") &&
        !extensionCommands(Dir))
      continue;
    // One that lists nothing here belongs to another project, or was moved.
    Expected<const Database *> DB = Load(Dir);
    const StringRef Near =
        sys::fs::is_directory(Path) ? Path : parent_path(Path);
    if (!DB || (*DB)->listsAnyBelow(Near))
      return DB;
    Databases.erase(Dir);
  }
  return nullptr;
}

Expected<TorchInstall> Project::torchFor(const Command &C, const Database *DB) {
  if (Opts.Torch.empty())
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

Error Project::addFile(const std::string &File, const Database *DB,
                       bool Named) {
  if (!Added.insert(realPath(File)).second)
    return Error::success();
  if (const std::string &Why = Scanner.read(File).Unreadable; !Why.empty()) {
    Problems.push_back("cannot read '" + File + "': " + Why);
    return Error::success();
  }
  Command Blank;
  Blank.File = File;
  Blank.Directory = absolutePath(".");
  Command C = DB ? DB->command(File, Scanner).value_or(Blank) : Blank;
  const Configuration::Flags Extra = Config.flagsFor(File);
  Blank.Directory = C.Directory;
  Blank.add(Extra.Before, /*PassUnknown=*/true);
  C.Language.insert(C.Language.begin(), Blank.Language.begin(),
                    Blank.Language.end());
  C.Macros.insert(C.Macros.begin(), Blank.Macros.begin(), Blank.Macros.end());
  C.Includes.insert(C.Includes.begin(), Blank.Includes.begin(),
                    Blank.Includes.end());
  C.Forced.insert(C.Forced.begin(), Blank.Forced.begin(), Blank.Forced.end());
  C.add(Opts.Flags.value_or(std::vector<std::string>()), /*PassUnknown=*/true);
  C.add(Extra.After, /*PassUnknown=*/true);

  const bool Infers = !(DB && DB->lists(File));
  const auto Infer = [&](const IncludeScanner::Directive &D,
                         StringRef Includer) {
    return Infers ? Inferred.include(C, D, Includer) : "";
  };
  const IncludeScanner::Closure Reached = Scanner.closure(C, Infer);
  C.TorchHeaders = Reached.TorchHeaders;
  C.Problem = Reached.Problem;
  const bool UsesTorch =
      !C.TorchHeaders.empty() || (Reached.MentionsTorch && isSourceFile(File));
  unsigned Standard = 17;
  std::string TorchInclude;
  if (UsesTorch) {
    Expected<TorchInstall> Torch = torchFor(C, DB);
    if (!Torch)
      return Torch.takeError();
    Torch->applyTo(C);
    Standard = Torch->languageStandard();
    TorchInclude = Torch->Include;
    Torches.try_emplace(Torch->Include, *Torch);
  }
  Inferred.extension(C, /*Listed=*/!Infers);
  if (Infers && !Opts.Flags)
    Inferred.macros(C, Reached.Headers);
  applyCuda(C, TorchInclude);
  if (!C.hasStandard())
    C.Language.push_back("-std=c++" + std::to_string(std::max(
                                          Standard, declaredStandard(File))));

  if (!UsesTorch && !Named) {
    if (isSourceFile(File))
      Others.push_back(std::move(C));
    return Error::success();
  }
  for (const StringRef Header : Reached.Headers.keys())
    if (Headers.insert(Header).second)
      Included.insert(realPath(Header));
  InferredCount += Infers;
  Commands.push_back(std::move(C));
  return Error::success();
}

Error Project::addFolder(const std::string &Dir, const Database *DB) {
  const Tree &Files = treeAt(Dir);
  for (const std::string &Reason : Files.Unreadable)
    Problems.push_back("cannot list " + Reason);
  for (const std::string &File : Files.Sources)
    if (Error E = addFile(File, DB, /*Named=*/false))
      return E;
  // A header that no source includes would otherwise go unchecked.
  for (const std::string &Header : Files.Headers)
    if (Error E = Included.contains(realPath(Header))
                      ? Error::success()
                      : addFile(Header, DB, /*Named=*/false))
      return E;
  return Error::success();
}

Error Project::plan() {
  if (!Opts.Torch.empty() && !(DefaultTorch = torchAt(Opts.Torch, "--torch")))
    return createStringError(
        "--torch: there is no LibTorch in '" + Opts.Torch +
        "'; it should hold include/ATen and include/torch");
  if (Opts.Paths.empty() && !Opts.BuildPath.empty() && !Opts.Flags) {
    Expected<const Database *> DB = databaseFor({});
    if (!DB)
      return DB.takeError();
    Root = parent_path((*DB)->path()).str();
    for (const std::string &File : (*DB)->files())
      if (!sys::path::filename(File).starts_with("cmake_pch"))
        if (Error E = addFile(File, *DB, /*Named=*/false))
          return E;
    return Error::success();
  }
  for (const std::string &Given :
       Opts.Paths.empty() ? std::vector<std::string>{"."} : Opts.Paths) {
    const std::string Path = absolutePath(Given);
    const bool IsFolder = sys::fs::is_directory(Path);
    Root = IsFolder ? Path : projectRoot(Path);
    Expected<const Database *> DB = databaseFor(Path);
    if (!DB)
      return DB.takeError();
    if (Error E = IsFolder ? addFolder(Path, *DB)
                           : addFile(Path, *DB, /*Named=*/true))
      return E;
  }
  return Error::success();
}

/// Whether `Text` has one of `Names` followed by a parameter list and a body.
static bool seemsToDefine(StringRef Text, const StringSet<> &Names) {
  const auto InName = [](char C) { return isAlnum(C) || C == '_'; };
  while (!(Text = Text.drop_until(InName)).empty()) {
    const StringRef Word = Text.take_while(InName);
    Text = Text.drop_front(Word.size());
    if (Names.contains(Word) && Text.ltrim().starts_with("(") &&
        Text.find('{') < Text.find(';'))
      return true;
  }
  return false;
}

std::vector<Command> Project::definers(const StringSet<> &Names) {
  std::vector<Command> Found;
  erase_if(Others, [&](const Command &C) {
    if (Names.empty() || !seemsToDefine(readFile(C.File), Names))
      return false;
    Found.emplace_back(C).Supporting = true;
    return true;
  });
  return Found;
}

} // namespace torchtidy::driver
