//===- Database.cpp - Reading a compile database --------------------------===//

#include "libtorch-tidy/Project/Database.h"
#include "Build/ConfiguredBuild.h"
#include "libtorch-tidy/Project/Flags.h"
#include "libtorch-tidy/Project/Tree.h"
#include "libtorch-tidy/Support/Files.h"
#include "libtorch-tidy/Support/JsonFile.h"
#include "libtorch-tidy/Support/Paths.h"
#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <filesystem>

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

std::string throughBrokenLink(const std::string &Path) {
  if (sys::fs::exists(Path))
    return Path;
  std::error_code NoLink;
  const std::string Target = std::filesystem::read_symlink(Path, NoLink);
  const std::string Beside = sys::path::parent_path(Path).str();
  for (size_t Cut = Target.find('/'); Cut != std::string::npos;
       Cut = Target.find('/', Cut + 1))
    for (const std::string &Dir : {Beside, projectRoot(Beside)})
      if (const std::string Here = Dir + Target.substr(Cut);
          sys::fs::is_regular_file(Here))
        return absolutePath(Here);
  return Path;
}

namespace {

/// Clang's reader has the same rules, but does not say which entry broke one.
struct CheckedEntry {
  std::string Directory;
};

bool fromJSON(const json::Value &V, CheckedEntry &E, json::Path P) {
  json::ObjectMapper O(V, P);
  std::string Text, Line;
  std::vector<std::string> Words;
  if (!O || !O.map("directory", E.Directory) || !O.map("file", Text) ||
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

/// A database with no flags. Clang's guess for an unlisted file rewrites the
/// flags as if they were its own, so it is only asked which file to go by.
class FileList : public CompilationDatabase {
public:
  explicit FileList(std::vector<std::string> Files) : Files(std::move(Files)) {}

  std::vector<std::string> getAllFiles() const override { return Files; }
  std::vector<CompileCommand>
  getCompileCommands(StringRef File) const override {
    if (!binary_search(Files, File))
      return {};
    return {CompileCommand("/", File, {"clang++", File.str()}, "")};
  }

private:
  /// Sorted.
  std::vector<std::string> Files;
};

} // namespace

Database::Database() = default;
Database::~Database() = default;

Expected<std::unique_ptr<Database>> Database::load(StringRef Given,
                                                   StringRef Subject) {
  std::unique_ptr<Database> DB(new Database);
  DB->Path = throughBrokenLink(
      absolutePath(Given) +
      (sys::fs::is_directory(Given) ? "/compile_commands.json" : ""));
  const auto Fail = [&](const Twine &Why) {
    return createStringError("cannot read the compile database '" + DB->Path +
                             "': " + Why);
  };
  const std::optional<ConfiguredBuild> Configured =
      sys::fs::exists(DB->Path) ? std::nullopt
                                : readConfiguredBuild(absolutePath(Given));
  if (Configured)
    DB->Path = Configured->Path;
  // Clang's reader accepts a truncated file, and does not say where it fails.
  Expected<JsonFile> Document =
      Configured ? JsonFile::parse(Configured->Json) : JsonFile::read(DB->Path);
  if (!Document)
    return Fail(toString(Document.takeError()));
  json::Path::Root Root;
  std::vector<CheckedEntry> Checked;
  if (!json::fromJSON(Document->Value, Checked, Root))
    return Fail(toString(Document->explain(Root)));
  DB->Machine.IsWindows =
      !Checked.empty() && isWindowsPath(Checked.front().Directory);
  std::string Problem;
  const auto Loaded = JSONCompilationDatabase::loadFromBuffer(
      Document->Text, Problem,
      DB->Machine.IsWindows ? JSONCommandLineSyntax::Windows
                            : JSONCommandLineSyntax::Gnu);
  if (!Loaded)
    return Fail(Problem);
  const std::vector<CompileCommand> Entries = Loaded->getAllCompileCommands();
  DB->index(Entries);
  DB->relocate(Entries, Subject);
  return DB;
}

/// The sources that CMake joined in `File` for a unity build, or else `File`.
static std::vector<std::string> sourcesIn(const std::string &File,
                                          const BuildMachine &Machine) {
  const StringRef Folder = sys::path::parent_path(File);
  std::vector<std::string> Sources;
  if (sys::path::filename(Folder) == "Unity" &&
      sys::path::filename(File).starts_with("unity_")) {
    IncludeScanner Scanner;
    for (const IncludeScanner::Directive &D : Scanner.read(File).Directives)
      if (std::string Source = Machine.locate(D.Spelling, Folder);
          isSourceFile(Source) && sys::fs::exists(Source))
        Sources.push_back(std::move(Source));
  }
  if (Sources.empty())
    Sources.push_back(File);
  return Sources;
}

void Database::index(ArrayRef<CompileCommand> Entries) {
  ByRealPath.clear();
  std::vector<std::string> All;
  for (const CompileCommand &Entry : Entries) {
    Compilation One{
        Machine.locate(Entry.Directory, sys::path::parent_path(Path)),
        Entry.CommandLine};
    // To MSVC, a path such as /Users/a.cpp looks like a flag.
    erase(One.Words, Entry.Filename);
    for (std::string &File :
         sourcesIn(Machine.locate(Entry.Filename, One.Directory), Machine)) {
      ByRealPath[realPath(File)].push_back(One);
      All.push_back(std::move(File));
    }
  }
  sort(All);
  All.erase(llvm::unique(All), All.end());
  Files.clear();
  copy_if(All, std::back_inserter(Files), isSourceFile);
  Similar = inferMissingCompileCommands(std::make_unique<FileList>(All));
}

bool Database::fits(StringRef Subject) const {
  if (!Subject.empty())
    return listsAnyBelow(projectRoot(absolutePath(Subject)));
  const auto Exists = [](StringRef File) { return sys::fs::exists(File); };
  if (2 * static_cast<size_t>(count_if(Files, Exists)) <= Files.size())
    return false;
  // The files may be those of a checkout that this one was copied from. They
  // are not if the database is where it was written,
  const StringRef Folder = sys::path::parent_path(Path);
  for (const auto &Listed : ByRealPath)
    for (const Compilation &Entry : Listed.second)
      if (Entry.Directory == Folder || isBelow(Entry.Directory, Folder) ||
          (Entry.Directory == sys::path::parent_path(Folder) &&
           !isProjectTop(Folder)))
        return true;
  // if it lists the project that it lies in, or if it lies outside the working
  // directory's project and lists that.
  const std::string Current = projectRoot(absolutePath("."));
  return listsAnyBelow(projectRoot(Folder)) ||
         (!isBelow(Folder, Current) && listsAnyBelow(Current));
}

void Database::relocate(ArrayRef<CompileCommand> Entries, StringRef Subject) {
  if (fits(Subject))
    return;
  const std::string Start = absolutePath(Subject.empty() ? "." : Subject);
  const std::string Root = projectRoot(Start);
  const StringRef Folder = sys::path::parent_path(Path);
  std::vector<BuildMachine::Source> Sources;
  for (const CompileCommand &Entry : Entries)
    if (isSourceFile(Entry.Filename)) {
      const std::string Directory = Machine.resolve(Entry.Directory, Folder);
      Sources.push_back(
          {Machine.resolve(Entry.Filename, Directory), Directory});
    }
  // What was built is around the subject, or around the database.
  std::vector<std::string> Candidates;
  for (StringRef Dir : {StringRef(Start), Folder})
    for (; Dir.size() > 1; Dir = sys::path::parent_path(Dir))
      if ((Subject.empty() || Dir == Root || isBelow(Dir, Root) ||
           Dir == sys::path::parent_path(Folder)) &&
          !is_contained(Candidates, Dir))
        Candidates.push_back(Dir.str());
  Machine.findMoves(Sources, Candidates, Folder);
  if (!Machine.Moves.empty())
    index(Entries);
}

bool Database::lists(StringRef File) const {
  return isSourceFile(File) && ByRealPath.contains(realPath(File));
}

bool Database::listsAnyBelow(StringRef Dir) const {
  const auto IsIn = [](StringRef Folder) {
    return [Folder](StringRef File) {
      return isBelow(File, Folder) && isSourceFile(File) &&
             sys::fs::exists(File);
    };
  };
  return any_of(Files, IsIn(Dir)) ||
         any_of(ByRealPath.keys(), IsIn(realPath(Dir)));
}

std::vector<Command> Database::commands(StringRef File,
                                        IncludeScanner &Scanner) const {
  std::vector<Command> Commands;
  if (const auto Own = ByRealPath.find(realPath(File));
      Own != ByRealPath.end()) {
    for (const Compilation &Entry : Own->second)
      Commands.push_back(command(File, Entry, Scanner));
    return Commands;
  }
  for (const CompileCommand &Guess : Similar->getCompileCommands(File)) {
    StringRef Model = Guess.Heuristic;
    Model.consume_front("inferred from ");
    if (const auto It = ByRealPath.find(realPath(Model));
        It != ByRealPath.end())
      Commands.emplace_back(command(File, It->second.front(), Scanner))
          .CompiledAsCuda = false;
  }
  return Commands;
}

Command Database::command(StringRef File, const Compilation &Entry,
                          IncludeScanner &Scanner) const {
  Command C;
  C.File = File.str();
  C.Directory = Entry.Directory;
  addBuildFlags(C, Entry.Words, Machine);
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
        Forced.push_back(
            !(isWindowsPath(D.Spelling) || sys::path::is_absolute(D.Spelling))
                ? D.Spelling
                : Machine.locate(D.Spelling, C.Directory));
  }
  C.Forced = std::move(Forced);
  return C;
}

} // namespace torchtidy::driver
