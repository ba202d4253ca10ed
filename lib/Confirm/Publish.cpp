//===- Publish.cpp - Hide, print and store a run's report -----------------===//

#include "Publish.h"
#include "Launch/Installation.h"
#include "Render/Render.h"
#include "libtorch-tidy/Report/Formats.h"
#include "libtorch-tidy/Report/Html.h"
#include "libtorch-tidy/Support/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace torchtidy::confirm {
namespace {

bool isOfTheRun(const json::Value &Entry) {
  return Record(Entry.getAsObject()).text("source") == "runtime";
}

/// The values of `hidden_by`, which also name the counts in `suppressed`.
constexpr StringLiteral ByComment = "nolint";
constexpr StringLiteral ByChecks = "checks";
constexpr StringLiteral ByBaseline = "baseline";

/// Empty for a finding that is shown.
StringRef reasonFor(StringRef Id, const Hidden &Ids) {
  if (Ids.ByComment.contains(Id))
    return ByComment;
  if (Ids.CheckOff.contains(Id))
    return ByChecks;
  return Ids.InBaseline.contains(Id) ? ByBaseline : "";
}

/// A report from before hidden findings were kept has the counts alone.
void addToCount(json::Object &Report, StringRef Reason, int64_t Change) {
  const bool IsBaseline = Reason == ByBaseline;
  const StringRef Group = IsBaseline ? ByBaseline : "suppressed";
  const std::string Key = IsBaseline ? "hidden" : Reason.str();
  const int64_t Count = Record(&Report).record(Group).number(Key) + Change;
  if (IsBaseline && Count <= 0) {
    Report.erase(Group);
    return;
  }
  if (!Report.getObject(Group))
    Report[Group] = json::Object();
  (*Report.getObject(Group))[Key] = std::max<int64_t>(Count, 0);
}

/// Puts back what an earlier command hid, for this one to decide. Without its
/// source, a finding's comment and configuration cannot be read again.
void reveal(json::Object &Report) {
  json::Array Earlier;
  if (json::Array *Stored = Report.getArray(HiddenFindingsKey))
    Earlier = std::move(*Stored);
  Report[HiddenFindingsKey] = json::Array();
  for (json::Value &Entry : Earlier) {
    const Record Fields(Entry.getAsObject());
    const std::string Reason = Fields.text("hidden_by").str();
    const bool Stays =
        Reason != ByBaseline && !sys::fs::exists(findingOf(Entry).Where.File);
    if (!Stays) {
      addToCount(Report, Reason, -1);
      Entry.getAsObject()->erase("hidden_by");
    }
    Report.getArray(Stays ? HiddenFindingsKey : "findings")
        ->push_back(std::move(Entry));
  }
}

/// The findings that were given have been through the checker's selection.
Error select(json::Object &Report, const Settings &O) {
  reveal(Report);
  json::Array Entries = std::exchange(*Report.getArray("findings"), {});
  std::vector<Finding> Own;
  for (const json::Value &Entry : make_filter_range(Entries, isOfTheRun))
    Own.push_back(findingOf(Entry));
  Hidden Ids;
  Error Problems = O.Select(std::move(Own), Ids);
  for (json::Value &Entry : Entries) {
    const StringRef Reason =
        isOfTheRun(Entry) ? reasonFor(findingOf(Entry).Id, Ids) : "";
    if (!Reason.empty()) {
      (*Entry.getAsObject())["hidden_by"] = Reason;
      addToCount(Report, Reason, 1);
    }
    Report.getArray(Reason.empty() ? "findings" : HiddenFindingsKey)
        ->push_back(std::move(Entry));
  }
  for (const StringRef Reason : {ByComment, ByChecks})
    addToCount(Report, Reason, 0);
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
      Fields.number("exit_status") ||
      any_of(Fields.records("findings"), stands) ||
      any_of(Fields.records("processes"), [](const Record &Process) {
        return !Process.values("corrupt_devices").empty();
      });
  return Conclusion{HasFaults, Fields.values("errors").empty()};
}

} // namespace torchtidy::confirm
