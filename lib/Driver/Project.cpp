//===- Project.cpp - Deciding which files to parse, and how ---------------===//

#include "Project.h"
#include "BuildFiles.h"
#include "Cuda.h"
#include "ExtensionBuild.h"
#include "libtorch-tidy/Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;
using sys::path::parent_path;

namespace torchtidy::driver {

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

/// Empty for a header that the compiler finds by itself. Packages such as
/// OpenCV, Eigen and Python put theirs one folder down.
std::optional<std::string> Project::systemFolder(StringRef Spelling) {
  const auto [It, New] = SystemFolders.try_emplace(Spelling);
  if (!New)
    return It->second;
  std::vector<std::string> Roots{"/usr/include", "/usr/local/include"};
  const bool Standard = !Spelling.contains('.') && !Spelling.contains('/');
  if (Standard || any_of(Roots, [&](StringRef Dir) {
        return Scanner.exists(Dir + "/" + Spelling);
      }))
    return It->second = "";
  if (const auto Conda = sys::Process::GetEnv("CONDA_PREFIX"))
    Roots.insert(Roots.begin(), *Conda + "/include");
  if (const auto &Toolkit = findCudaToolkit())
    Roots.push_back(*Toolkit + "/include");
  // A bare name could be any package's private header.
  const bool Distinctive = Spelling.contains('/') || Spelling == "Python.h";
  for (const std::string &Dir : Roots) {
    if (Scanner.exists(Dir + "/" + Spelling))
      return It->second = Dir;
    for (const std::string &Sub :
         Distinctive ? subfolders(Dir) : std::vector<std::string>())
      if (Scanner.exists(Sub + "/" + Spelling))
        return It->second = StringRef(Sub).contains("-linux-") ? "" : Sub;
  }
  if (Spelling == "Python.h")
    if (std::string Dir =
            askPython("import sysconfig; print(sysconfig.get_path('include'))");
        !Dir.empty())
      return It->second = Dir;
  return std::nullopt;
}

std::string Project::inferInclude(Command &C,
                                  const IncludeScanner::Directive &D,
                                  StringRef Includer) {
  const auto FromSystem = [&] {
    const std::optional<std::string> Dir = systemFolder(D.Spelling);
    if (Dir && !Dir->empty())
      C.addInclude("-isystem", *Dir);
    return Dir.has_value();
  };
  // pybind11 is no use without Python, whose headers are in no default folder.
  if (StringRef(D.Spelling).starts_with("pybind11/"))
    inferInclude(C, {"Python.h", true}, Includer);
  if (D.Angled && FromSystem())
    return {};
  // Of the project's headers with this name, the one nearest to the includer.
  StringRef Best;
  const auto Shared = [&](StringRef Path) {
    const StringRef Common =
        Path.take_front(std::mismatch(Path.begin(), Path.end(),
                                      Includer.begin(), Includer.end())
                            .first -
                        Path.begin());
    return std::pair<int64_t, int64_t>(Common.count('/'),
                                       -static_cast<int64_t>(Path.count('/')));
  };
  const std::string Suffix = "/" + D.Spelling;
  for (const std::string &Header : treeAt(projectRoot(Root)).Headers)
    if (StringRef(Header).ends_with(Suffix) &&
        (Best.empty() || Shared(Header) > Shared(Best)))
      Best = Header;
  if (!Best.empty())
    C.addInclude(D.Angled ? "-I" : "-iquote", Best.drop_back(Suffix.size()));
  else if (!FromSystem())
    MissingHeaders.try_emplace(D.Spelling, Includer);
  return Best.str();
}

static bool hasMacro(const Command &C, StringRef Name) {
  return any_of(C.Macros,
                [&](StringRef Flag) { return macroName(Flag) == Name; });
}

/// A macro that none of the user's files mentions is left out, so that units
/// still share a preamble.
static void inferMacros(Command &C, const StringSet<> &Headers) {
  for (std::string &Flag : declaredMacros(C.File)) {
    const StringRef Name = macroName(Flag);
    const auto Mentions = [&](StringRef File) {
      return StringRef(readFile(File)).contains(Name);
    };
    if (!hasMacro(C, Name) &&
        (Mentions(C.File) || any_of(Headers.keys(), Mentions)))
      C.Macros.push_back(std::move(Flag));
  }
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
    return Infers ? inferInclude(C, D, Includer) : "";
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
  // A build's own Python may be on another machine.
  const bool HasPython = any_of(C.Includes, [&](const IncludeDir &Dir) {
    return Scanner.exists(Dir.Path + "/Python.h");
  });
  if ((Infers || !HasPython) &&
      (is_contained(C.TorchHeaders, "torch/extension.h") ||
       is_contained(C.TorchHeaders, "torch/python.h"))) {
    for (const char *Header : {"Python.h", "pybind11/pybind11.h"})
      if (none_of(C.Includes, [&](const IncludeDir &Dir) {
            return Scanner.exists(Dir.Path + "/" + Header);
          }))
        inferInclude(C, {Header, true}, File);
    if (!hasMacro(C, "TORCH_EXTENSION_NAME"))
      C.Macros.emplace_back("-DTORCH_EXTENSION_NAME=extension");
  }
  if (Infers && !Opts.Flags)
    inferMacros(C, Reached.Headers);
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
