//===- Database.cpp - Reading a compile database --------------------------===//

#include "Database.h"
#include "ExtensionBuild.h"
#include "Options.h"
#include "Tree.h"
#include "libtorch-tidy/Support/Files.h"
#include "libtorch-tidy/Support/JsonFile.h"
#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace llvm;
using namespace clang::tooling;

namespace torchtidy::driver {

std::vector<std::string> usualBuildDirs(StringRef Path) {
  std::vector<std::string> Dirs;
  const std::string Root = projectRoot(Path);
  StringRef Dir =
      sys::fs::is_directory(Path) ? Path : sys::path::parent_path(Path);
  for (; Dir.size() >= Root.size(); Dir = sys::path::parent_path(Dir)) {
    Dirs.push_back(Dir.str());
    for (const std::string &Sub : subfolders(Dir)) {
      const StringRef Name = sys::path::filename(Sub);
      if (!Name.contains_insensitive("build") &&
          !is_contained({"out", "debug", "release"}, Name.lower()))
        continue;
      // Presets put builds one or two folders further down.
      Dirs.push_back(Sub);
      for (const std::string &Config : subfolders(Sub)) {
        Dirs.push_back(Config);
        if (sys::path::filename(Config) == "build")
          append_range(Dirs, subfolders(Config));
      }
    }
  }
  return Dirs;
}

namespace {

/// Clang's reader has the same rules, but does not say which entry broke one.
struct CheckedEntry {};

bool fromJSON(const json::Value &V, CheckedEntry &, json::Path P) {
  json::ObjectMapper O(V, P);
  std::string Text, Line;
  std::vector<std::string> Words;
  if (!O || !O.map("directory", Text) || !O.map("file", Text) ||
      !O.mapOptional("output", Text) || !O.mapOptional("command", Line) ||
      !O.mapOptional("arguments", Words))
    return false;
  for (const auto &[Key, Value] : *V.getAsObject())
    if (!is_contained({"directory", "file", "output", "command", "arguments"},
                      StringRef(Key))) {
      P.field(Key).report("unknown key");
      return false;
    }
  const bool HasCommand = V.getAsObject()->get("arguments")
                              ? !Words.empty()
                              : !StringRef(Line).trim().empty();
  if (!HasCommand)
    P.report("expected a 'command' or 'arguments'");
  return HasCommand;
}

} // namespace

Database::Database() = default;
Database::~Database() = default;

Expected<std::unique_ptr<Database>> Database::load(StringRef Given) {
  std::unique_ptr<Database> DB(new Database);
  DB->Path = absolutePath(Given) +
             (sys::fs::is_directory(Given) ? "/compile_commands.json" : "");
  const auto Fail = [&](const Twine &Why) {
    return createStringError("cannot read the compile database '" + DB->Path +
                             "': " + Why);
  };
  const std::optional<std::string> Extension =
      sys::fs::exists(DB->Path) ? std::nullopt
                                : extensionCommands(absolutePath(Given));
  if (Extension)
    DB->Path = absolutePath("build.ninja", Given);
  // Clang's reader accepts a truncated file, and does not say where it fails.
  Expected<JsonFile> Document =
      Extension ? JsonFile::parse(*Extension) : JsonFile::read(DB->Path);
  if (!Document)
    return Fail(toString(Document.takeError()));
  json::Path::Root Root;
  if (std::vector<CheckedEntry> Entries;
      !json::fromJSON(Document->Value, Entries, Root))
    return Fail(toString(Document->explain(Root)));
  std::string Problem;
  auto Loaded = JSONCompilationDatabase::loadFromBuffer(
      Document->Text, Problem, JSONCommandLineSyntax::Gnu);
  if (!Loaded)
    return Fail(Problem);
  for (const std::string &File : Loaded->getAllFiles())
    if (isSourceFile(File))
      DB->Files.push_back(File);
  sort(DB->Files);
  for (const std::string &File : DB->Files)
    DB->ByRealPath.try_emplace(realPath(File), File);
  DB->Commands = inferMissingCompileCommands(
      expandResponseFiles(std::move(Loaded), vfs::createPhysicalFileSystem()));
  return DB;
}

bool Database::lists(StringRef File) const {
  return ByRealPath.contains(realPath(File));
}

bool Database::listsAnyBelow(StringRef Dir) const {
  const std::string Real = realPath(Dir);
  return any_of(Files, [&](StringRef File) { return isBelow(File, Dir); }) ||
         any_of(ByRealPath.keys(),
                [&](StringRef File) { return isBelow(File, Real); });
}

std::optional<Command> Database::command(StringRef File,
                                         IncludeScanner &Scanner) const {
  const auto Listed = ByRealPath.find(realPath(File));
  const std::vector<CompileCommand> Found = Commands->getCompileCommands(
      Listed == ByRealPath.end() || binary_search(Files, File)
          ? File
          : Listed->second);
  if (Found.empty())
    return std::nullopt;
  Command C;
  C.File = File.str();
  C.Directory = absolutePath(Found[0].Directory, sys::path::parent_path(Path));
  // The compiler, a launcher before it and the file are no flags, so they drop
  // out.
  C.add(Found[0].CommandLine, /*PassUnknown=*/false);
  erase_if(C.Language, [](StringRef Flag) {
    return Flag.starts_with("-std=") && !Flag.contains("++");
  });

  // CMake's wrapper marks all that it includes as system headers, which would
  // hide the findings in the project's own.
  std::vector<std::string> Forced;
  for (const std::string &Header : C.Forced) {
    if (!sys::path::filename(Header).starts_with("cmake_pch"))
      Forced.push_back(Header);
    else
      for (const IncludeScanner::Directive &D : Scanner.read(Header).Directives)
        Forced.push_back(D.Spelling);
  }
  C.Forced = std::move(Forced);
  return C;
}

} // namespace torchtidy::driver
