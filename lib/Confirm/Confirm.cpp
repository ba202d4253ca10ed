//===- Confirm.cpp - Confirming findings at run time ----------------------===//

#include "libtorch-tidy/Confirm/Confirm.h"
#include "Launch/Installation.h"
#include "Launch/Launch.h"
#include "Launch/TorchBuild.h"
#include "Launch/TraceFolder.h"
#include "Publish.h"
#include "Render/Render.h"
#include "libtorch-tidy/Report/Json.h"
#include "libtorch-tidy/Runtime/Protocol.h"
#include "libtorch-tidy/Support/Files.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

#include <climits>
#include <cstring>
#include <fcntl.h>
#include <unistd.h>

using namespace llvm;

namespace torchtidy::confirm {
namespace {

struct Inputs {
  std::vector<Finding> Findings;
  std::vector<std::string> TracePaths;
  /// What the run should have observed and did not.
  std::vector<std::string> Losses;
  /// That of the run, or of an earlier one that failed.
  std::optional<int> ProgramStatus;
  /// The last of the earlier reports.
  std::optional<json::Object> Stored;
};

Error addFindingsFile(StringRef Path, Inputs &Into) {
  std::vector<Finding> Findings;
  if (Error E = readFindingsFile(Path).moveInto(Findings))
    return E;
  append_range(Into.Findings, Findings);
  return Error::success();
}

Expected<std::vector<Finding>> readJudged(const JsonFile &Report,
                                          StringLiteral Key) {
  json::Path::Root Root;
  std::vector<Finding> Findings;
  if (!json::ObjectMapper(Report.Value, Root).map(Key, Findings))
    return Report.explain(Root);
  for (const auto [Index, Entry] :
       enumerate(Record(Report.Value.getAsObject()).records(Key)))
    if (!verdictOf(Entry))
      return createStringError(Key + "[" + Twine(Index) +
                               "] has no known verdict");
  return Findings;
}

/// Takes the traces that a report names, and the findings that it was given.
Error addEarlierReport(const JsonFile &Report, StringRef Path,
                       const Settings &O, Inputs &Into) {
  const json::Object &Fields = *Report.Value.getAsObject();
  if (Error E = checkVersion(Report, ReportFormatVersion))
    return createStringError("cannot read '" + Path +
                             "': " + toString(std::move(E)));
  if (const int64_t Status = Record(&Fields).number("exit_status"))
    Into.ProgramStatus = static_cast<int>(Status);
  for (const json::Value &Entry : *Fields.getArray("processes"))
    if (const json::Object *Process = Entry.getAsObject())
      Into.TracePaths.push_back(Process->getString("trace").value_or("").str());
  if (const json::Array *Errors = Fields.getArray("errors"))
    for (const json::Value &Entry : *Errors)
      Into.Losses.push_back(Entry.getAsString().value_or("").str());
  if (!Fields.getArray("findings") || !O.FindingsFile.empty())
    return Error::success();
  std::vector<Finding> Findings;
  if (Error E = readJudged(Report, "findings").moveInto(Findings))
    return createFileError(Path, std::move(E));
  if (Fields.get(HiddenFindingsKey))
    if (Error E = readJudged(Report, HiddenFindingsKey).takeError())
      return createFileError(Path, std::move(E));
  Into.Stored = Fields;
  for (const auto [Entry, F] : zip(*Fields.getArray("findings"), Findings))
    if (Entry.getAsObject()->getString("source") != "runtime" &&
        none_of(Into.Findings, [&F = F](const Finding &Other) {
          return torchtidy::toJSON(Other) == torchtidy::toJSON(F);
        }))
      Into.Findings.push_back(std::move(F));
  return Error::success();
}

Error addOperand(StringRef Path, const Settings &O, Inputs &Into) {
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

Expected<Conclusion> report(const Settings &O, const Inputs &In,
                            bool HasJustRun) {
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
    if (HasJustRun && Traces.back().DamagedLine && Losses.empty())
      Losses.push_back("a part of the trace '" + Path + "' was lost");
  }

  Symbols Names(O.Binaries.empty() ? std::vector<std::string>()
                                   : std::vector{O.Binaries});
  RunReport Report(std::move(Traces), In.Findings, O.FindingsFile, Names);
  json::Object Json = toJSON(Report);
  Json["errors"] = json::Array(map_range(Losses, jsonText));
  if (In.ProgramStatus)
    Json["exit_status"] = *In.ProgramStatus;
  return publish(std::move(Json), O);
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

} // namespace

Expected<Conclusion> runProgram(ArrayRef<std::string> Command,
                                const Settings &O) {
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
  if (O.FindNan)
    setenv(protocol::FindNanVariable, "1", /*overwrite=*/1);
  // What the program prints must not become a part of the document.
  const int Page =
      is_contained({Format::Html, Format::Sarif, Format::GitLab}, O.Output)
          ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
          : -1;
  if (Page >= 0)
    dup2(STDERR_FILENO, STDOUT_FILENO);
  Expected<Outcome> Ended = launch(Command, Folder, O.Torch);
  if (Page >= 0)
    dup2(Page, STDOUT_FILENO);
  if (!Ended)
    return Ended.takeError();
  if (Ended->Refused)
    return Conclusion();
  if (Ended->Signal)
    say(formatv("the program was ended by signal {0} ({1})", Ended->Signal,
                strsignal(Ended->Signal)));
  else if (Ended->Status)
    say("the program exited with status " + Twine(Ended->Status));

  addTraces(*Ended, Folder, In);
  In.ProgramStatus = Ended->Status;
  Expected<Conclusion> Reached =
      In.TracePaths.empty() && In.Losses.empty()
          ? createStringError(
                Twine("nothing was observed: no process of '") + Command[0] +
                "' linked LibTorch as a shared library, or opened it by a path")
          : report(O, In, /*HasJustRun=*/true);
  if (Reached) {
    Reached->ProgramStatus = Ended->Status;
    Traces->removeSuperseded();
  }
  if (Reached || !Ended->Status)
    return Reached;
  // The program's own failure still decides the exit status.
  say("error: " + toString(Reached.takeError()));
  return Conclusion{false, false, Ended->Status};
}

Expected<Conclusion> reportOnFiles(ArrayRef<std::string> Paths,
                                   const Settings &O) {
  Inputs In;
  if (!O.FindingsFile.empty())
    if (Error E = addFindingsFile(O.FindingsFile, In))
      return E;
  for (const std::string &Path : Paths)
    if (Error E = addOperand(Path, O, In))
      return E;
  // There is nothing new to judge, and the traces and binaries may be gone.
  if (In.Stored && Paths.size() == 1 && O.Binaries.empty())
    return publish(std::move(*In.Stored), O);
  if (In.TracePaths.empty() && In.Losses.empty())
    return createStringError("none of the files is a trace; 'libtorch-tidy "
                             "run' says where it puts them");
  return report(O, In, /*HasJustRun=*/false);
}

} // namespace torchtidy::confirm
