//===- Publish.cpp - Hide, print and store a run's report -----------------===//

#include "Publish.h"
#include "Launch/Installation.h"
#include "Render/Render.h"
#include "libtorch-tidy/Report/Formats.h"
#include "libtorch-tidy/Report/Html.h"
#include "libtorch-tidy/Support/Files.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace torchtidy::confirm {
namespace {

bool isOfTheRun(const json::Value &Entry) {
  return Record(Entry.getAsObject()).text("source") == "runtime";
}

/// The findings that were given have been through the checker's selection.
Error select(json::Object &Report, const Settings &O) {
  json::Array &Entries = *Report.getArray("findings");
  std::vector<Finding> Own;
  for (const json::Value &Entry : make_filter_range(Entries, isOfTheRun))
    Own.push_back(findingOf(Entry));
  Hidden Counts;
  Error Problems = O.Select(Own, Counts);
  StringSet<> Shown;
  for (const Finding &F : Own)
    Shown.insert(F.Id);
  json::Array Kept;
  for (json::Value &Entry : Entries)
    if (!isOfTheRun(Entry) || Shown.contains(findingOf(Entry).Id))
      Kept.push_back(std::move(Entry));
  Entries = std::move(Kept);

  const Record Suppressed = Record(&Report).record("suppressed");
  json::Object Sums{{"nolint", Suppressed.number("nolint") + Counts.ByComment},
                    {"checks", Suppressed.number("checks") + Counts.CheckOff}};
  Report["suppressed"] = std::move(Sums);
  if (const int64_t Known =
          Record(&Report).record("baseline").number("hidden") +
          Counts.InBaseline)
    Report["baseline"] = json::Object{{"hidden", Known}};
  return Problems;
}

/// The report as the checker's writers take it. Only SARIF has a place for a
/// finding that the run did not bear out.
Results resultsOf(const Record &Report, bool WithCleared,
                  std::vector<StringRef> &Verdicts) {
  Results All;
  for (const json::Value &Value : Report.values("findings")) {
    const Record Entry(Value.getAsObject());
    if (!WithCleared && !stands(Entry))
      continue;
    Finding &F = All.Findings.emplace_back(findingOf(Value));
    if (!Entry.flag("static_only"))
      F.Message = (Entry.text("verdict") + ": " + F.Message + " (" +
                   Entry.record("evidence").text("text") + ")")
                      .str();
    Verdicts.push_back(Entry.flag("static_only") ? "static-only"
                                                 : Entry.text("verdict"));
  }
  for (const json::Value &Loss : Report.values("errors"))
    All.Errors.push_back(Loss.getAsString().value_or("").str());
  if (const int64_t Status = Report.number("exit_status");
      Status && none_of(All.Findings, [](const Finding &F) {
        return F.Check == check_name::uncaughtError;
      }))
    All.Errors.push_back("the program failed with status " +
                         std::to_string(Status));
  for (const Record &Process : Report.records("processes"))
    for (const Record &Device : Process.records("corrupt_devices"))
      All.Errors.push_back(("the context of " + Device.text("device") +
                            " became corrupt: " + Device.text("message"))
                               .str());
  return All;
}

void print(const json::Object &Report, StringRef JsonText, Format Output) {
  SourceFiles Sources;
  std::vector<StringRef> Verdicts;
  const Results All =
      resultsOf(Record(&Report), Output == Format::Sarif, Verdicts);
  switch (Output) {
  case Format::Text:
    return printReport(Record(&Report), outs());
  case Format::Json:
    outs() << JsonText;
    return;
  case Format::Html:
    return writeHtml(Report, Sources, outs());
  case Format::Sarif:
    return writeSarif(All, Sources, outs(), Verdicts);
  case Format::GitHub:
    return writeGitHub(All, Sources, outs());
  case Format::GitLab:
    return writeGitLab(All, outs());
  }
}

} // namespace

Expected<Conclusion> publish(json::Object Report, const Settings &O) {
  // A mistake in the configuration must not cost a long run its report.
  Error Problems = select(Report, O);
  const Record Fields(&Report);
  for (const json::Value &Warning : Fields.values("warnings"))
    say("warning: " + printable(Warning.getAsString().value_or("")));
  const std::string JsonText =
      formatv("{0:2}\n", json::Value(json::Object(Report)));
  print(Report, JsonText, O.Output);
  outs().flush();
  for (const json::Value &Loss : Fields.values("errors"))
    say("error: " + printable(Loss.getAsString().value_or("")) +
        ", so the report is incomplete");

  if (!O.ReportFile.empty())
    if (Error E = writeFile(O.ReportFile, JsonText))
      return joinErrors(std::move(Problems),
                        createStringError("cannot write the report '" +
                                          O.ReportFile +
                                          "': " + toString(std::move(E))));
  if (Problems)
    return Problems;
  const bool HasFaults =
      any_of(Fields.records("findings"), stands) ||
      any_of(Fields.records("processes"), [](const Record &Process) {
        return !Process.values("corrupt_devices").empty();
      });
  return Conclusion{HasFaults, Fields.values("errors").empty()};
}

} // namespace torchtidy::confirm
