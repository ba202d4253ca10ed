//===- Driver.cpp - Checking files and folders ----------------------------===//

#include "Account/Configurations.h"
#include "Shards.h"
#include "libtorch-tidy/Driver/Commands.h"
#include "libtorch-tidy/IR/Text.h"
#include "libtorch-tidy/Project/Project.h"
#include "libtorch-tidy/Report/Formats.h"
#include "libtorch-tidy/Support/Paths.h"

using namespace llvm;

namespace torchtidy {
using namespace driver;

static int listChecks(const Options &Opts, Configuration &Config) {
  std::string File =
      absolutePath(Opts.Paths.empty() ? "." : Opts.Paths.front());
  if (!isSourceFile(File) && !isHeaderFile(File))
    File += "/any.cpp";
  SmallVector<StringRef> Enabled;
  for (const Check &C : allChecks())
    if (Config.isEnabled(C.Name, File))
      Enabled.push_back(C.Name);
  Config.printWarnings(errs());
  if (Error E = Config.takeErrors())
    return fail(std::move(E));
  outs() << "Enabled checks:\n";
  for (const StringRef Name : Enabled)
    outs() << "    " << Name << '\n';
  return Clean;
}

static Error checkEnabled(const Project &Files, Configuration &Config) {
  // A named launcher is parsed later, if its context calls it.
  const auto IsAsked = [](const Command &C) {
    return !C.Supporting && (!C.IsContext || !C.AnswersFor.empty());
  };
  const bool AnyEnabled =
      none_of(Files.Commands, IsAsked) ||
      any_of(Files.Commands, [&](const Command &C) {
        return IsAsked(C) &&
               Config.isAnyEnabled(C.IsContext ? C.AnswersFor[0] : C.File);
      });
  Config.printWarnings(errs());
  if (Error E = Config.takeErrors())
    return E;
  if (Files.Commands.empty() && Files.Problems.empty() &&
      Files.PassedOver.empty())
    return createStringError("found no C++ file that uses LibTorch");
  if (!Files.Commands.empty() && !AnyEnabled)
    return createStringError("no checks are enabled; add 'torch-*' to Checks "
                             "in .clang-tidy, or pass "
                             "--checks='torch-*'");
  return Error::success();
}

int checkCommand(ArrayRef<const char *> Args) {
  Expected<Options> Opts = parseOptions(Args);
  if (!Opts)
    return fail(Opts.takeError());
  Session S(*Opts);
  if (Error E = S.Config.takeErrors())
    return fail(std::move(E));
  if (Opts->ListChecks)
    return listChecks(*Opts, S.Config);

  Project Files(*Opts, S.Config.flagsByFile());
  if (Error E = Files.plan())
    return fail(std::move(E));
  printWarnings(Files.Warnings, "'libtorch-tidy doctor'", errs());
  if (Error E = checkEnabled(Files, S.Config))
    return fail(std::move(E));
  Expected<std::unique_ptr<Cache>> Store = Cache::open(*Opts);
  if (!Store)
    return fail(Store.takeError());
  const size_t Total = Files.Commands.size();
  // A database without paths stands for the project that its files are in.
  const std::vector<std::string> Scope =
      Opts->Paths.empty() && !Opts->BuildPath.empty() && Total
          ? std::vector{projectRoot(Files.Commands.front().File)}
          : Opts->Paths;
  Configurations Plan(Files, S.Config, S.Text);
  const FileFilter IsOwn = Opts->Shard ? selectShard(Files.Commands, *Opts)
                                       : [](StringRef) { return true; };
  if (Error E = S.Wanted.prepare(Scope, [&](const Snapshot &At) {
        return parseBase(At, *Opts, S.Inputs, **Store, IsOwn);
      }))
    return fail(std::move(E));
  S.parse(Files, Plan, **Store);

  if (Opts->DumpIR) {
    for (const Input &In : S.Inputs)
      ir::print(*In.Unit->Root, outs());
    return Clean;
  }
  json::Object Extra;
  if (Opts->Shard)
    Extra["shard"] = describeShard(S, *Opts, Total);
  return S.finish(std::move(Extra), Store->get());
}

} // namespace torchtidy
