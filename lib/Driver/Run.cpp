//===- Run.cpp - The run and report subcommands ---------------------------===//

#include "RunSelection.h"
#include "Shards.h"
#include "libtorch-tidy/Confirm/Confirm.h"
#include "libtorch-tidy/Driver/Commands.h"
#include "libtorch-tidy/Support/JsonFile.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace torchtidy {
using namespace driver;

namespace {

constexpr StringLiteral RunUsage =
    R"(usage: libtorch-tidy run [options] -- PROGRAM [ARG...]

Runs a LibTorch program built with -g, and says which faults happened and which
lines hold the memory. Send SIGUSR1 for the table while it runs.

  --findings=FILE   give verdicts on the output of --format=json
  --report=FILE     also write the report as JSON
  --format=FORMAT   print it as text (the default), json, html, sarif, github
                    or gitlab
  --find-nan        read every result, to find the line that first makes a NaN
                    or an infinity; this is slow
  --trace-dir=DIR   where to keep the traces (default: beside the --report
                    file, or else in the cache)
  --torch=PREFIX    the program's LibTorch, if its headers are not beside it

--checks, --config, --config-file, --baseline and --write-baseline apply to the
findings that the run makes itself, as do .clang-tidy and NOLINT.
)";

constexpr StringLiteral ReportUsage =
    R"(usage: libtorch-tidy report [options] FILE...

Merges the traces of a run and reports on them. A FILE is a trace, a folder of
traces, a findings file, or the JSON report of an earlier run.

Given the files of --shard=I/N, it merges those instead, and takes the options
of a check, such as --baseline and --diff.

  --findings=FILE   give verdicts on the output of --format=json
  --report=FILE     also write the report as JSON
  --format=FORMAT   print it as text (the default), json, html, sarif, github
                    or gitlab
  --binaries=DIR    where to look for binaries that have moved

--checks, --config, --config-file, --baseline and --write-baseline are as for
'run'.
)";

using Job = Expected<confirm::Conclusion>(ArrayRef<std::string>,
                                          const confirm::Settings &);

int perform(Job &Do, const Options &Opts, ArrayRef<std::string> Operands,
            StringRef IfNone) {
  if (Operands.empty())
    return fail(createStringError(IfNone + "; see --help"));
  RunSelection Wanted(Opts);
  if (Error E = Wanted.prepare())
    return fail(std::move(E));
  Expected<confirm::Conclusion> Reached =
      Do(Operands, {Opts.Output, Opts.Findings, Opts.Report, Opts.TraceDir,
                    Opts.Torch, Opts.Binaries, Opts.FindNan,
                    [&](std::vector<Finding> Own, confirm::Hidden &Into) {
                      return Wanted.apply(std::move(Own), Into);
                    }});
  if (!Reached)
    return fail(Reached.takeError());
  if (Reached->ProgramStatus)
    return Reached->ProgramStatus;
  return !Reached->IsComplete ? Incomplete
         : Reached->HasFaults ? HasFindings
                              : Clean;
}

bool isShard(StringRef Path, const Options &Opts) {
  // A pipe can be read only once.
  if (!sys::fs::is_regular_file(Path))
    return false;
  const std::optional<JsonFile> File = expectedToOptional(JsonFile::read(Path));
  // The damage is then the better thing to report, not the option.
  if (!File)
    return Path.ends_with(".json") && !Opts.OnlyForShards.empty();
  const json::Object *Fields = File->Value.getAsObject();
  return Fields && Fields->get("shard");
}

int help(StringRef Usage) {
  outs() << Usage;
  return Clean;
}

} // namespace

int runCommand(ArrayRef<const char *> Args) {
  Expected<Options> Opts = parseOptions(Args, Grammar::Run);
  if (!Opts)
    return fail(Opts.takeError());
  if (Opts->Help)
    return help(RunUsage);
  return perform(confirm::runProgram, *Opts, Opts->Program,
                 "no program to run");
}

int reportCommand(ArrayRef<const char *> Args) {
  Expected<Options> Opts = parseOptions(Args, Grammar::Report);
  if (!Opts)
    return fail(Opts.takeError());
  if (Opts->Help)
    return help(ReportUsage);
  if (any_of(Opts->Paths, [&](StringRef Path) { return isShard(Path, *Opts); }))
    return Opts->OnlyForTraces.empty()
               ? mergeShards(*Opts)
               : fail(unknownOption(Opts->OnlyForTraces));
  if (!Opts->OnlyForShards.empty())
    return fail(unknownOption(Opts->OnlyForShards));
  // Here `--` comes before more files, not before flags.
  std::vector<std::string> Files = Opts->Paths;
  if (Opts->Flags)
    append_range(Files, *Opts->Flags);
  return perform(confirm::reportOnFiles, *Opts, Files, "no trace to report on");
}

} // namespace torchtidy
