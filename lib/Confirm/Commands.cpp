//===- Commands.cpp - The run and report subcommands ----------------------===//

#include "libtorch-tidy/Confirm/Commands.h"
#include "Installation.h"
#include "Launch.h"
#include "RunReport.h"
#include "TorchBuild.h"
#include "TraceFolder.h"
#include "libtorch-tidy/Report/Html.h"
#include "libtorch-tidy/Report/Json.h"
#include "libtorch-tidy/Support/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

#include <climits>
#include <cstring>
#include <fcntl.h>
#include <unistd.h>

using namespace llvm;
using namespace torchtidy::confirm;

namespace torchtidy {
namespace {

enum ExitStatus { Clean = 0, FoundFaults = 1, Failed = 2 };

constexpr StringLiteral RunUsage =
    R"(usage: libtorch-tidy run [options] -- PROGRAM [ARG...]

Runs a LibTorch program built with -g, and says which faults happened and which
lines hold the memory. Send SIGUSR1 for the table while it runs.

  --findings=FILE   give verdicts on the output of --format=json
  --report=FILE     also write the report as JSON
  --format=FORMAT   print it as text (the default), json or html
  --trace-dir=DIR   where to keep the traces (default: beside the --report
                    file, or else in the cache)
  --torch=PREFIX    the program's LibTorch, if its headers are not beside it
)";

constexpr StringLiteral ReportUsage =
    R"(usage: libtorch-tidy report [options] FILE...

Merges the traces of a run and reports on them. A FILE is a trace, a folder of
traces, a findings file, or the JSON report of an earlier run.

Given the files of --shard=I/N, it merges those instead, and takes the options
of a check, such as --baseline and --diff.

  --findings=FILE   give verdicts on the output of --format=json
  --report=FILE     also write the report as JSON
  --format=FORMAT   print it as text (the default), json or html
  --binaries=DIR    where to look for binaries that have moved
)";

struct Options {
  std::string FindingsFile;
  std::string ReportFile;
  std::string Format = "text";
  std::string TraceFolder;
  std::string Torch;
  std::string Binaries;
  std::vector<const char *> Operands;
  bool Help = false;
};

Expected<Options> parseOptions(ArrayRef<const char *> Args, bool IsRun) {
  Options O;
  StringMap<std::string *> Known{{"--findings", &O.FindingsFile},
                                 {"--report", &O.ReportFile},
                                 {"--format", &O.Format}};
  if (IsRun)
    Known.insert({{"--trace-dir", &O.TraceFolder}, {"--torch", &O.Torch}});
  else
    Known.insert({"--binaries", &O.Binaries});

  for (size_t I = 0; I < Args.size(); ++I) {
    StringRef Arg = Args[I];
    // What follows the program's name belongs to the program.
    if (Arg == "--" || (IsRun && !Arg.starts_with("-"))) {
      append_range(O.Operands, Args.drop_front(I + (Arg == "--")));
      break;
    }
    auto [Name, Value] = Arg.split('=');
    if (!Arg.starts_with("-")) {
      O.Operands.push_back(Args[I]);
    } else if (Arg == "--help" || Arg == "-h") {
      O.Help = true;
    } else if (std::string *Slot = Known.lookup(Name)) {
      if (Name == Arg && I + 1 < Args.size() && StringRef(Args[I + 1]) != "--")
        Value = Args[++I];
      if (Value.empty())
        return createStringError("'" + Name + "' needs a value");
      *Slot = Value.str();
    } else {
      return createStringError("unknown option '" + Name + "'; see --help");
    }
  }
  if (O.Format != "text" && O.Format != "json" && O.Format != "html")
    return createStringError("a run's report is text, json or html, not '" +
                             O.Format + "'");
  if (O.Operands.empty() && !O.Help)
    return createStringError(IsRun ? "no program to run; see --help"
                                   : "no trace to report on; see --help");
  return O;
}

struct Inputs {
  std::vector<Finding> Findings;
  std::vector<std::string> TracePaths;
  /// What the run should have observed and did not.
  std::vector<std::string> Losses;
};

Error addFindingsFile(StringRef Path, Inputs &Into) {
  std::vector<Finding> Findings;
  if (Error E = readFindingsFile(Path).moveInto(Findings))
    return E;
  append_range(Into.Findings, Findings);
  return Error::success();
}

/// Takes the traces that a report names, and the findings that it was given.
Error addEarlierReport(const JsonFile &Report, StringRef Path, Options &O,
                       Inputs &Into) {
  const json::Object &Fields = *Report.Value.getAsObject();
  for (const json::Value &Entry : *Fields.getArray("processes"))
    if (const json::Object *Process = Entry.getAsObject())
      Into.TracePaths.push_back(Process->getString("trace").value_or("").str());
  if (const json::Array *Errors = Fields.getArray("errors"))
    for (const json::Value &Entry : *Errors)
      Into.Losses.push_back(Entry.getAsString().value_or("").str());
  if (!Fields.getArray("findings") || !O.FindingsFile.empty())
    return Error::success();
  json::Path::Root Root;
  std::vector<Finding> Findings;
  if (!json::ObjectMapper(Report.Value, Root).map("findings", Findings))
    return createFileError(Path, Report.explain(Root));
  for (const auto [Entry, F] : zip(*Fields.getArray("findings"), Findings))
    if (Entry.getAsObject()->getString("source") != "runtime" &&
        none_of(Into.Findings, [&F = F](const Finding &Other) {
          return toJSON(Other) == toJSON(F);
        }))
      Into.Findings.push_back(std::move(F));
  return Error::success();
}

Error addOperand(StringRef Path, Options &O, Inputs &Into) {
  if (sys::fs::is_directory(Path)) {
    std::vector<std::string> Paths = tracesIn(Path);
    if (Paths.empty())
      return createStringError("there are no traces in '" + Path + "'");
    append_range(Into.TracePaths, Paths);
    return Error::success();
  }
  // A trace is many JSON values, so it does not parse as one. A pipe can be
  // read only once, and is taken for a trace.
  const std::string Text =
      sys::fs::is_regular_file(Path)
          ? expectedToOptional(readInput(Path)).value_or("")
          : "";
  if (!StringRef(Text).ltrim().starts_with("{") || isTrace(Text)) {
    Into.TracePaths.push_back(Path.str());
    return Error::success();
  }
  Expected<JsonFile> Whole = JsonFile::parse(Text);
  if (!Whole)
    return createStringError("cannot read '" + Path +
                             "': " + toString(Whole.takeError()));
  const json::Object *Fields = Whole->Value.getAsObject();
  if (Fields->getArray("processes"))
    return addEarlierReport(*Whole, Path, O, Into);
  if (Fields->get("findings"))
    return addFindingsFile(Path, Into);
  Into.TracePaths.push_back(Path.str());
  return Error::success();
}

Expected<int> report(const Options &O, const Inputs &In,
                     std::optional<int> ProgramStatus) {
  std::vector<Trace> Traces;
  std::vector<std::string> Losses = In.Losses;
  std::set<std::string> Seen;
  for (const std::string &Path : In.TracePaths) {
    // A process that was killed as it started leaves an empty file.
    uint64_t Size = 0;
    if (!Seen.insert(canonicalPath(Path)).second ||
        (In.TracePaths.size() > 1 && !sys::fs::file_size(Path, Size) && !Size))
      continue;
    if (Error E = readTrace(Path).moveInto(Traces.emplace_back()))
      return E;
    if (ProgramStatus && Traces.back().DamagedLine && Losses.empty())
      Losses.push_back("a part of the trace '" + Path + "' was lost");
  }

  Symbols Names(O.Binaries.empty() ? std::vector<std::string>()
                                   : std::vector{O.Binaries});
  RunReport Report(std::move(Traces), In.Findings, O.FindingsFile, Names);
  for (const std::string &Warning : Report.warnings())
    say("warning: " + Warning);
  json::Value Json = Report.toJSON();
  (*Json.getAsObject())["errors"] = json::Array(map_range(Losses, jsonText));
  if (ProgramStatus)
    (*Json.getAsObject())["exit_status"] = *ProgramStatus;
  const std::string JsonText = formatv("{0:2}\n", Json);
  if (O.Format == "json")
    outs() << JsonText;
  else if (SourceFiles Sources; O.Format == "html")
    writeHtml(*Json.getAsObject(), Sources, outs());
  else
    Report.printText(outs());
  outs().flush();
  for (const std::string &Loss : Losses)
    say("error: " + Loss + ", so the report is incomplete");

  if (!O.ReportFile.empty())
    if (Error E = writeFile(O.ReportFile, JsonText))
      return createStringError("cannot write the report '" + O.ReportFile +
                               "': " + toString(std::move(E)));
  if (!Losses.empty())
    return Failed;
  return Report.hasFaults() ? FoundFaults : Clean;
}

/// Takes the traces in `Folder`, and notes those that should have been there.
void addTraces(const Outcome &Ended, StringRef Folder, Inputs &Into) {
  Into.TracePaths = tracesIn(Folder);
  for (const auto &[Path, LostRecords] : Ended.Traces) {
    if (!isTrace(
            expectedToOptional(readStart(Path, PATH_MAX * 8)).value_or(""))) {
      Into.Losses.push_back("the trace '" + Path + "' was lost");
      erase(Into.TracePaths, Path);
      continue;
    }
    if (LostRecords)
      Into.Losses.push_back("a part of the trace '" + Path + "' was lost");
    // A launcher may have chosen another folder.
    if (!is_contained(Into.TracePaths, Path))
      Into.TracePaths.push_back(Path);
  }
}

Expected<int> run(Options &O) {
  // Whatever can be refused is refused before the program spends any time.
  Inputs In;
  if (!O.FindingsFile.empty())
    if (Error E = addFindingsFile(O.FindingsFile, In))
      return E;
  if (!O.Torch.empty())
    if (Error E = inspectTorch(O.Torch).takeError())
      return E;
  StringRef ReportFolder = sys::path::parent_path(O.ReportFile);
  if (sys::fs::is_directory(O.ReportFile) ||
      (!ReportFolder.empty() && !sys::fs::is_directory(ReportFolder)))
    return createStringError("cannot write the report '" + O.ReportFile +
                             "': it must be a file in a folder that exists");
  std::unique_ptr<TraceFolder> Traces;
  if (Error E = TraceFolder::make(O.TraceFolder, O.ReportFile).moveInto(Traces))
    return E;
  const std::string &Folder = Traces->path();

  say("tracing into '" + displayPath(Folder) + "'");
  // What the program prints must not become a part of the page.
  const int Page =
      O.Format == "html" ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0) : -1;
  if (Page >= 0)
    dup2(STDERR_FILENO, STDOUT_FILENO);
  Expected<Outcome> Ended = launch(O.Operands, Folder, O.Torch);
  if (Page >= 0)
    dup2(Page, STDOUT_FILENO);
  if (!Ended)
    return Ended.takeError();
  if (Ended->Refused)
    return Failed;
  if (Ended->Signal)
    say(formatv("the program was ended by signal {0} ({1})", Ended->Signal,
                strsignal(Ended->Signal)));
  else if (Ended->Status)
    say("the program exited with status " + Twine(Ended->Status));

  addTraces(*Ended, Folder, In);
  Expected<int> Status =
      In.TracePaths.empty() && In.Losses.empty()
          ? createStringError(
                Twine("nothing was observed: no process of '") + O.Operands[0] +
                "' linked LibTorch as a shared library, or opened it by a path")
          : report(O, In, Ended->Status);
  if (Status)
    Traces->removeSuperseded();
  if (!Ended->Status)
    return Status;
  if (!Status)
    say("error: " + toString(Status.takeError()));
  return Ended->Status;
}

Expected<int> reportOnFiles(Options &O) {
  Inputs In;
  if (!O.FindingsFile.empty())
    if (Error E = addFindingsFile(O.FindingsFile, In))
      return E;
  for (const char *Path : O.Operands)
    if (Error E = addOperand(Path, O, In))
      return E;
  if (In.TracePaths.empty() && In.Losses.empty())
    return createStringError("none of the files is a trace; 'libtorch-tidy "
                             "run' says where it puts them");
  return report(O, In, std::nullopt);
}

int execute(ArrayRef<const char *> Args, bool IsRun) {
  Expected<Options> O = parseOptions(Args, IsRun);
  if (O && O->Help) {
    outs() << (IsRun ? RunUsage : ReportUsage);
    return Clean;
  }
  Expected<int> Status = !O      ? O.takeError()
                         : IsRun ? run(*O)
                                 : reportOnFiles(*O);
  if (Status)
    return *Status;
  say("error: " + toString(Status.takeError()));
  return Failed;
}

} // namespace

int runCommand(ArrayRef<const char *> Args) {
  return execute(Args, /*IsRun=*/true);
}

int reportCommand(ArrayRef<const char *> Args) {
  return execute(Args, /*IsRun=*/false);
}

} // namespace torchtidy
