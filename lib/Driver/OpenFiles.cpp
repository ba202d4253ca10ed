//===- OpenFiles.cpp - A run for an editor --------------------------------===//

#include "libtorch-tidy/Driver/OpenFiles.h"
#include "Account/Configurations.h"
#include "Review.h"
#include "Session.h"
#include "Trial.h"
#include "libtorch-tidy/Project/Boundary.h"
#include "libtorch-tidy/Project/Project.h"
#include "libtorch-tidy/Support/Paths.h"

using namespace llvm;

namespace torchtidy::driver {

static std::vector<std::string> filesRead(const Session &S,
                                          const Project &Files) {
  const std::string Root = absolutePath(".");
  std::set<std::string> Read;
  for (const auto &[Path, Hash] : S.HashWhenRead)
    if (Hash && isBelow(Path, Root))
      Read.insert(Path.str());
  for (const Database *DB : Files.Databases)
    Read.insert(DB->path());
  for (const Command &C : Files.Commands)
    Read.insert(C.FlagFiles.begin(), C.FlagFiles.end());
  return {Read.begin(), Read.end()};
}

void reviewOpenFiles(const OpenFiles &Asked, EditorListener &Editor) {
  Options Opts;
  Opts.Paths = Asked.Paths;
  Opts.Settings = Asked.Settings;
  Opts.ExtraArgs = Asked.ExtraArgs;
  Opts.Jobs = Asked.Jobs;
  Opts.Quiet = true;
  Opts.OnProgress = [&](StringRef File, size_t Done, size_t Total) {
    Editor.parsing(File, Done, Total);
  };
  Session S(Opts);
  std::optional<Project> Files;
  const auto PlanWith = [&](StringRef BuildPath) {
    Opts.BuildPath = BuildPath;
    return Files.emplace(Opts, S.Config.flagsByFile()).plan();
  };
  Error Failure = PlanWith("");
  if (Files->Databases.empty() && !Asked.BuildPath.empty()) {
    consumeError(std::move(Failure));
    Failure = PlanWith(Asked.BuildPath);
    // It may be that of another project, in a folder around this one.
    if (none_of(Files->Databases, [](const Database *DB) {
          return DB->listsAnyBelow(absolutePath("."));
        })) {
      consumeError(std::move(Failure));
      Failure = PlanWith("");
    }
  }
  std::unique_ptr<Cache> Store;
  if (!Failure)
    Failure = Cache::open(Opts).moveInto(Store);
  Results All;
  if (!Failure) {
    Configurations Plan(*Files, S.Config, S.Text);
    S.parse(*Files, Plan, *Store);
    All = S.review(Store.get());
    dropForeignFixes(All.Findings, Opts.Paths, [](StringRef) { return true; });
  }
  handleAllErrors(
      joinErrors(std::move(Failure), S.Config.takeErrors()),
      [&](const ErrorInfoBase &E) { All.Errors.push_back(E.message()); });
  Editor.found(All, S.Sources, filesRead(S, *Files));
  Editor.described(describeTensors(S.Inputs, S.Config, Opts, Store.get()),
                   S.Sources);
}

} // namespace torchtidy::driver
