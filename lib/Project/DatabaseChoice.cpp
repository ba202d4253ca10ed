//===- DatabaseChoice.cpp - Which compile database serves a path ----------===//

#include "Build/ConfiguredBuild.h"
#include "BuildFiles.h"
#include "libtorch-tidy/Project/Project.h"
#include "libtorch-tidy/Support/Files.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using sys::path::parent_path;

namespace torchtidy::driver {

/// Why a database is of no use for the project at `Root`.
static std::string listsNothingIn(const Database &DB, StringRef Root) {
  return "the compile database '" + DB.path() + "' lists " +
         (DB.files().empty()
              ? "no C++ file"
              : "files such as '" + DB.files().front() +
                    "', which match none in '" + Root.str() + "'");
}

Expected<const Database *> Project::databaseAt(const std::string &Where,
                                               StringRef Path) {
  std::unique_ptr<Database> &Known = Loaded[Where];
  if (!Known)
    if (Error E = Database::load(Where, Path).moveInto(Known))
      return E;
  return Known.get();
}

Expected<const Database *> Project::givenDatabase(StringRef Path) {
  Expected<const Database *> DB = databaseAt(Asked.BuildPath, Path);
  if (!DB)
    return DB;
  const std::string Top = projectRoot(absolutePath(Path.empty() ? "." : Path));
  if (!(*DB)->files().empty() && !(*DB)->listsAnyBelow("/"))
    return createStringError(listsNothingIn(**DB, Top) +
                             "; write it again here, or leave out -p");
  if (!Path.empty() && !(*DB)->listsAnyBelow(Top))
    addOnce(Warnings, listsNothingIn(**DB, Top) + "; flags are guessed");
  if (Path.empty() && !(*DB)->files().empty() &&
      sys::fs::exists(Top + "/.git") && !(*DB)->listsAnyBelow(Top))
    addOnce(Warnings, listsNothingIn(**DB, Top) +
                          "; those are analysed, since no path was given");
  Databases.insert(*DB);
  return DB;
}

/// The part of the repository `Top` that is built along with `Dir`: the
/// outermost folder around it that has a build file, or else all of it.
static StringRef builtWith(StringRef Dir, StringRef Top) {
  StringRef Outermost = Top;
  for (; Dir.size() >= Top.size(); Dir = parent_path(Dir))
    if (hasBuildFile(Dir))
      Outermost = Dir;
  return Outermost;
}

Expected<const Database *> Project::databaseFor(StringRef Path) {
  if (Asked.Flags)
    return nullptr;
  if (!Asked.BuildPath.empty())
    return givenDatabase(Path);
  const StringRef Near = sys::fs::is_directory(Path) ? Path : parent_path(Path);
  std::vector<const Database *> Farther;
  std::vector<std::string> BrokenLinks;
  // The user may have exported the commands of the build that matters.
  std::vector<std::string> Dirs, Unexported;
  for (const std::string &Dir : usualBuildDirs(Path))
    (sys::fs::exists(Dir + "/CMakeCache.txt") &&
             !sys::fs::exists(Dir + "/compile_commands.json")
         ? Unexported
         : Dirs)
        .push_back(Dir);
  append_range(Dirs, Unexported);
  for (const std::string &Dir : Dirs) {
    const std::string File = Dir + "/compile_commands.json";
    if (!Loaded.count(Dir) && !sys::fs::exists(throughBrokenLink(File)) &&
        !readConfiguredBuild(Dir)) {
      if (sys::fs::is_symlink_file(File))
        BrokenLinks.push_back(File);
      continue;
    }
    Expected<const Database *> DB = databaseAt(Dir, Path);
    if (!DB)
      return DB;
    if ((*DB)->listsAnyBelow(Near)) {
      Databases.insert(*DB);
      return DB;
    }
    Farther.push_back(*DB);
  }
  // A folder of headers, say, is compiled with the rest of its project.
  const std::string Top = projectRoot(Path);
  for (const Database *DB : Farther)
    if (DB->listsAnyBelow(builtWith(Near, Top))) {
      Databases.insert(DB);
      return DB;
    }
  // That of another project in the repository is as it should be.
  for (const Database *DB : Farther)
    if (!DB->listsAnyBelow(Top))
      addOnce(Warnings, listsNothingIn(*DB, Top) +
                            "; it is not used, and flags are inferred");
  for (const std::string &Link : BrokenLinks)
    addOnce(Warnings, "the compile database '" + Link +
                          "' is a link to a file that does not exist; flags "
                          "are inferred");
  return nullptr;
}

} // namespace torchtidy::driver
