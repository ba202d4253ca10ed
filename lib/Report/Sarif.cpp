//===- Sarif.cpp - Findings as SARIF 2.1.0 --------------------------------===//

#include "libtorch-tidy/Report/Formats.h"
#include "libtorch-tidy/Report/Json.h"
#include "libtorch-tidy/Report/Pages.h"
#include "libtorch-tidy/Report/Rules.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using json::Array;
using json::Object;

namespace torchtidy {
namespace {

struct Rating {
  const char *Level;
  const char *Tag;
};

Rating rate(Severity Level) {
  switch (Level) {
  case Severity::Result:
    return {"error", "correctness"};
  case Severity::Memory:
    return {"warning", "memory"};
  case Severity::Speed:
    return {"note", "performance"};
  }
  llvm_unreachable("unknown severity");
}

/// In a SARIF message, braces make a placeholder and `[text](target)` a link.
Object message(StringRef Text) {
  const bool LooksLinked = Text.contains("](");
  std::string Escaped;
  for (const char C : Text) {
    if (C == '{' || C == '}')
      Escaped += C;
    else if (LooksLinked && (C == '[' || C == ']' || C == '\\'))
      Escaped += '\\';
    Escaped += C;
  }
  return Object{{"text", jsonText(Escaped)}};
}

Object artifact(StringRef File) {
  const std::string Path = checkoutPath(File);
  const std::string Uri = percentEncoded(Path);
  if (StringRef(Path).starts_with("/"))
    return Object{{"uri", "file://" + Uri}};
  return Object{{"uri", Uri}, {"uriBaseId", "%SRCROOT%"}};
}

json::Value rule(const CheckInfo &C) {
  const StringRef Page = checkPage(C.Name);
  // The paragraph below the title.
  std::string Description = Page.split("\n\n").second.split("\n\n").first.str();
  std::replace(Description.begin(), Description.end(), '\n', ' ');
  // Viewers show a rule's text as it is, so its code is not escaped.
  Object Help{{"text", Page}, {"markdown", Page}};
  return Object{
      {"id", C.Name},
      {"shortDescription", Object{{"text", C.Summary}}},
      {"fullDescription", Object{{"text", Description}}},
      {"help", std::move(Help)},
      {"defaultConfiguration", Object{{"level", rate(C.Level).Level}}},
      {"properties", Object{{"tags", Array{rate(C.Level).Tag}}}}};
}

Array notifications(const Results &All) {
  Array List;
  for (const FileReport &R : All.Files)
    if (R.hasGap())
      List.push_back(Object{
          {"level", R.Accepted ? "warning" : "error"},
          {"message", message(describeGap(R))},
          {"locations",
           Array{Object{{"physicalLocation",
                         Object{{"artifactLocation", artifact(R.File)}}}}}}});
  for (const std::string &Error : All.Errors)
    List.push_back(Object{{"level", "error"}, {"message", message(Error)}});
  return List;
}

class ResultWriter {
public:
  explicit ResultWriter(SourceFiles &Sources) : Sources(Sources) {}

  Object result(const Finding &F) {
    Object Place = location(F.Where);
    if (!F.Function.empty())
      Place["logicalLocations"] = Array{Object{
          {"fullyQualifiedName", jsonText(F.Function)}, {"kind", "function"}}};
    Object Result{
        {"ruleId", F.Check},
        {"level", F.IsError ? "error" : rate(severityOf(F.Check)).Level},
        {"message", message(F.Message)},
        {"locations", Array{std::move(Place)}},
        {"partialFingerprints",
         Object{{"libtorchTidyId/v1", F.Id},
                // The only one that GitHub reads.
                {"primaryLocationLineHash", F.Id + ":1"}}}};

    if (F.Where.File.empty())
      Result.erase("locations");
    for (const auto [Index, Rule] : enumerate(allRules()))
      if (Rule.Name == F.Check)
        Result["ruleIndex"] = Index;

    Array Steps, Fixes;
    if (!F.Fix.empty())
      Fixes.push_back(fix(F.Fix, "this keeps the program's results"));
    for (const Note &N : F.Notes)
      if (N.Fix.empty())
        Steps.push_back(step(N.Where, N.Message));
      else
        Fixes.push_back(
            fix(N.Fix, N.Message + " (this might change the results)"));
    if (!Steps.empty()) {
      Steps.push_back(step(F.Where, F.Message));
      Result["codeFlows"] = Array{Object{
          {"threadFlows", Array{Object{{"locations", std::move(Steps)}}}}}};
    }
    if (!Fixes.empty())
      Result["fixes"] = std::move(Fixes);
    return Result;
  }

private:
  Object region(const Position &Start) {
    return Object{{"startLine", std::max(Start.Line, 1U)},
                  {"startColumn", Sources.utf16Column(Start)}};
  }

  Object location(const Position &Where) {
    return Object{
        {"physicalLocation", Object{{"artifactLocation", artifact(Where.File)},
                                    {"region", region(Where)}}}};
  }

  Object step(const Position &Where, StringRef Text) {
    Object Place = location(Where);
    Place["message"] = message(Text);
    return Object{{"location", std::move(Place)}};
  }

  Object fix(ArrayRef<Edit> Edits, StringRef Description) {
    std::map<StringRef, Array> ByFile;
    for (const Edit &E : Edits) {
      Object Deleted = region(Sources.position(E.File, E.Offset));
      const Position End = Sources.position(E.File, E.Offset + E.Length);
      Deleted["endLine"] = End.Line;
      Deleted["endColumn"] = Sources.utf16Column(End);
      ByFile[E.File].push_back(
          Object{{"deletedRegion", std::move(Deleted)},
                 {"insertedContent", Object{{"text", jsonText(E.Text)}}}});
    }
    Array Changes;
    for (auto &[File, Replacements] : ByFile)
      Changes.push_back(Object{{"artifactLocation", artifact(File)},
                               {"replacements", std::move(Replacements)}});
    return Object{{"description", message(Description)},
                  {"artifactChanges", std::move(Changes)}};
  }

  SourceFiles &Sources;
};

} // namespace

void writeSarif(const Results &All, SourceFiles &Sources, raw_ostream &OS,
                ArrayRef<StringRef> Verdicts) {
  ResultWriter Writer(Sources);
  Array Findings;
  for (const Finding &F : All.Findings)
    Findings.push_back(Writer.result(F));
  for (const auto [Entry, Verdict] : zip(Findings, Verdicts)) {
    Object &Result = *Entry.getAsObject();
    Result["properties"] = Object{{"verdict", Verdict}};
    if (Verdict == "not-observed" || Verdict == "not-reached") {
      Result["kind"] = "informational";
      Result["level"] = "none";
    }
  }
  Array Rules;
  for (const CheckInfo &Rule : allRules())
    Rules.push_back(rule(Rule));
  Object Tool{{"name", "libtorch-tidy"},
              {"version", TORCHTIDY_VERSION},
              {"semanticVersion", TORCHTIDY_VERSION},
              {"rules", std::move(Rules)}};
  Object Run{
      {"tool", Object{{"driver", std::move(Tool)}}},
      {"properties",
       Object{{"tensorFunctions", All.Tensors.Read + All.Tensors.Unread.size()},
              {"tensorFunctionsRead", All.Tensors.Read}}},
      {"columnKind", "utf16CodeUnits"},
      {"invocations",
       Array{Object{{"executionSuccessful", All.isComplete()},
                    {"toolExecutionNotifications", notifications(All)}}}},
      {"results", std::move(Findings)}};
  OS << formatv(
      "{0:2}\n",
      json::Value(
          Object{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                 {"version", "2.1.0"},
                 {"runs", Array{std::move(Run)}}}));
}

} // namespace torchtidy
