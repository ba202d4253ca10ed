//===- BaseUnits.cpp - The code before a change, parsed -------------------===//

#include "BaseUnits.h"
#include "Account/Configurations.h"
#include "BuildChange.h"
#include "Configuration.h"
#include "ParseProject.h"
#include "libtorch-tidy/Parse/Preamble.h"
#include "libtorch-tidy/Parse/Workers.h"
#include "libtorch-tidy/Project/Project.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace torchtidy::driver {
namespace {

bool isUnchanged(const Input &In, const Snapshot &At) {
  return !In.Reads.empty() &&
         none_of(In.Reads, [&](StringRef Path) { return At.differs(Path); });
}

void leaveOut(const Input &In, const Twine &Why, const Snapshot &At,
              BaseUnits &From) {
  const std::string File = At.Changed.nameBefore(In.file());
  From.doubt(File, Why);
  From.Unread.insert(File);
  for (const ir::Node *Decl : In.Unit->Root->Children)
    if (Decl->Code == ir::Op::Function && !Decl->Where.File.empty())
      From.Unread.insert(At.Changed.nameBefore(Decl->Where.File));
}

/// The sources of the base that the working tree no longer has by any name.
std::vector<std::string> deletedSources(const Snapshot &At) {
  std::vector<std::string> Files;
  for (const auto &[Path, Old] : At.Changed.Replaced)
    if (Old.Was == Changes::Earlier::File && isSourceFile(Path) &&
        !sys::fs::exists(At.now(Path)))
      Files.push_back(Path.str());
  return Files;
}

/// The last error of `Then`, if `Now` has fewer.
StringRef extraError(const Input &Then, const Input &Now) {
  const auto Errors = Then.remarks(ErrorLabel);
  return Errors.size() > Now.remarks(ErrorLabel).size() ? Errors.back()->Name
                                                        : "";
}

/// A header that `Then` lacks, if `Now` lacks fewer.
StringRef extraAbsence(const Input &Then, const Input &Now) {
  const auto Lacking = [](const Input &In) {
    std::set<StringRef> Names;
    for (const StringRef Label : {AbsentLabel, StandInLabel})
      for (const ir::Node *N : In.remarks(Label))
        Names.insert(N->Name);
    return Names;
  };
  const std::set<StringRef> Before = Lacking(Then), After = Lacking(Now);
  if (Before.size() <= After.size())
    return "";
  return *find_if(Before, [&](StringRef Name) { return !After.count(Name); });
}

/// A folder of libraries that has another path would need its own preamble.
void sharePreamble(Command &C, const Snapshot &At) {
  for (IncludeDir &Dir : C.Includes) {
    const std::string Real = At.restore(Dir.Path);
    if (Real == Dir.Path)
      continue;
    const std::string Family = Preamble::family(C);
    std::string Copy = std::exchange(Dir.Path, Real);
    if (Preamble::family(C) == Family || At.differsBelow(Real))
      Dir.Path = std::move(Copy);
  }
}

Options optionsAtBase(Options Opts, const Snapshot &At, ArrayRef<Input> Now) {
  if (Opts.namesOnlyADatabase())
    return Opts;
  if (Opts.Paths.empty())
    Opts.Paths.emplace_back(".");
  for (std::string &Path : Opts.Paths)
    Path = At.before(absolutePath(Path));
  // A file may have been moved in from elsewhere, or with its folder.
  for (const Input &In : Now)
    if (!In.Supporting && At.Changed.nameBefore(In.file()) != In.file())
      Opts.Paths.push_back(At.before(In.file()));
  return Opts;
}

class BaseParser {
public:
  BaseParser(const Snapshot &At, const Options &Opts, ArrayRef<Input> Now,
             Cache &Store, BuildChange &Build)
      : At(At), Opts(Opts), Store(Store), Build(Build) {
    for (const Input &In : Now) {
      for (const std::string &Key : In.Keys)
        ByKey[Key] = &In;
      if (!In.isAssumed())
        ByFile[{In.file().str(), {}}] = &In;
      for (const Assumption &A : In.Assumptions)
        ByFile[{In.file().str(), A.Flags}] = &In;
    }
  }

  void parse(ArrayRef<Command> Commands) {
    std::vector<Command> Anew;
    for (const Command &C : Commands)
      if (const Input *Same = ByKey.lookup(keyOf(restored(C)));
          Same && isUnchanged(*Same, At))
        add(C, *Same);
      else
        sharePreamble(Anew.emplace_back(C), At);
    for (auto [C, Parsed] : zip(Anew, parseAll(Anew, Opts, Store))) {
      // An absolute path, or a link in a build folder, leads out of the
      // snapshot.
      const auto Escaped =
          find_if(Parsed.Dependencies, [&](const Dependency &D) {
            return sys::path::is_absolute(D.Path) && At.differs(D.Path);
          });
      moveFolder(Parsed, At.Folder, "");
      Expected<Input> In = Input::from(Parsed);
      if (!In) {
        Base.doubt(At.restore(C.File), toString(In.takeError()));
        Base.Unread.insert(At.restore(C.File));
      } else if (Escaped != Parsed.Dependencies.end()) {
        leaveOut(*In,
                 "it reaches '" + displayPath(Escaped->Path) +
                     "' by a path that leads to its present text",
                 At, Base);
      } else {
        add(C, std::move(*In));
      }
    }
  }

  BaseUnits Base;

private:
  Command restored(Command C) const {
    At.restore(C);
    return C;
  }

  void add(const Command &C, Input In) {
    In.describe(restored(C));
    const Input *Present =
        ByFile[{At.now(C.File),
                C.Assumed ? C.Assumed->Flags : std::vector<std::string>()}];
    // A variant that cannot be built has no findings.
    if (C.Assumed && In.failed() && !Present)
      return;
    if (In.failed() && !(Present && Present->failed()))
      return leaveOut(In, At.restore(In.Unit->Root->attribute(FailureLabel)),
                      At, Base);
    if (const std::string Why = Build.doubt(C, In); !Why.empty())
      return leaveOut(In, Why, At, Base);
    if (Opts.namesOnlyADatabase() && Build.listsAnew(In.file()))
      return leaveOut(In, "the compile database may not have listed it", At,
                      Base);
    if (Present) {
      // A missing header's macros may have changed code that has no error.
      if (const StringRef Why = extraAbsence(In, *Present); !Why.empty())
        return leaveOut(In, "it lacked a header: '" + Why + "' file not found",
                        At, Base);
      if (const StringRef Why = extraError(In, *Present); !Why.empty())
        Base.doubt(In.file(), "it had more errors: " + Why);
    }
    addInput(Base.Inputs, std::move(In));
  }

  const Snapshot &At;
  const Options &Opts;
  Cache &Store;
  BuildChange &Build;
  StringMap<const Input *> ByKey;
  /// With the flags that are assumed.
  std::map<std::pair<std::string, std::vector<std::string>>, const Input *>
      ByFile;
};

} // namespace

BaseUnits parseBase(const Snapshot &At, const Options &Opts,
                    ArrayRef<Input> Now, Cache &Store,
                    const FileFilter &IsOwn) {
  const Options Then = optionsAtBase(At.withConfigFile(Opts), At, Now);
  SourceFiles Sources([&](StringRef Path) { return At.locate(Path); });
  Configuration Config(Then, Sources);
  Project Files(Then, Config.flagsByFile());
  Files.Earlier = &At;
  Error Failure = Files.plan();
  if (Error E = joinErrors(std::move(Failure), Config.takeErrors())) {
    BaseUnits Nothing;
    Nothing.doubt("", At.restore(toString(std::move(E))));
    return Nothing;
  }
  ProjectText Text(Sources);
  Configurations Plan(Files, Config, Text);
  erase_if(Files.Commands,
           [&](const Command &C) { return !IsOwn(At.now(C.File)); });

  std::vector<std::string> Paths;
  for (const Database *DB : Files.Databases)
    Paths.push_back(DB->path());
  BuildChange Build(At, std::move(Paths));
  BaseParser Parser(At, Opts, Now, Store, Build);
  parseProject(Files, Plan, Parser.Base.Inputs,
               [&](ArrayRef<Command> Commands) { Parser.parse(Commands); });
  BaseUnits Base = std::move(Parser.Base);
  if (!Opts.namesOnlyADatabase())
    return Base;

  std::vector<std::string> Dropped = deletedSources(At);
  copy_if(At.Files.Sources, std::back_inserter(Dropped), [&](StringRef File) {
    return Build.listsAnew(File) && At.Changed.InBase.contains(File) &&
           At.Changed.nameBefore(File) == File;
  });
  for (const std::string &File : Dropped) {
    Base.doubt(File, "the compile database may have listed it");
    Base.Unread.insert(File);
  }
  return Base;
}

BaseUnits unchangedUnits(const Snapshot &At, ArrayRef<Input> Now,
                         StringRef Why) {
  BaseUnits Base;
  // These may have changed any file's flags.
  if (BuildChange(At, {}).any() ||
      any_of(At.Changed.Replaced.keys(), [](StringRef Path) {
        return sys::path::filename(Path) == ".clang-tidy";
      })) {
    Base.doubt("", Why);
    return Base;
  }
  for (const Input &In : Now)
    if (isUnchanged(In, At))
      Base.Inputs.push_back(In);
    else
      leaveOut(In, Why, At, Base);
  for (const auto &[Path, Old] : At.Changed.Replaced)
    if (Old.Was == Changes::Earlier::File &&
        (isSourceFile(Path) || isHeaderFile(Path)))
      Base.Unread.insert(Path.str());
  for (const std::string &File : deletedSources(At))
    Base.doubt(File, Why);
  return Base;
}

} // namespace torchtidy::driver
