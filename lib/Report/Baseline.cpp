//===- Baseline.cpp - Findings that a project has accepted ----------------===//

#include "libtorch-tidy/Report/Baseline.h"
#include "libtorch-tidy/Report/Json.h"
#include "libtorch-tidy/Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace torchtidy {

using Entry = Baseline::Entry;

static constexpr int BaselineFormatVersion = 1;

static bool fromJSON(const json::Value &V, Entry &E, json::Path P) {
  json::ObjectMapper O(V, P);
  if (!O || !O.map("file", E.File) || !O.map("check", E.Check) ||
      !O.map("id", E.Id) || !O.mapOptional("function", E.Function) ||
      !O.mapOptional("code", E.Code))
    return false;
  if (E.Check.empty())
    P.field("check").report("expected the name of a check");
  return E.isFinding();
}

/// A path as it reads after a trip through JSON.
static std::string storedPath(StringRef File) {
  return jsonText(checkoutPath(File)).getAsString()->str();
}

Expected<Baseline> Baseline::read(StringRef Path) {
  const auto Fail = [&](Error Why) {
    return createStringError("cannot read the baseline '" + Path +
                             "': " + toString(std::move(Why)));
  };
  Expected<JsonFile> Document = readVersioned(Path, BaselineFormatVersion);
  if (!Document)
    return Fail(Document.takeError());
  json::Path::Root Root("baseline");
  json::ObjectMapper O(Document->Value, Root);
  Baseline Read;
  std::vector<std::string> Partial;
  if (!O.map("findings", Read.Entries) ||
      !O.mapOptional("partly_analysed", Partial))
    return Fail(Document->explain(Root));
  for (std::string &File : Partial)
    Read.Entries.push_back({std::move(File)});
  return Read;
}

Error Baseline::write(StringRef Path) const {
  // One entry a line, in an order that moving code does not change, so that
  // diffs are short and branches merge.
  std::vector<Entry> Sorted = Entries;
  sort(Sorted, [](const Entry &A, const Entry &B) {
    return std::tie(A.File, A.Function, A.Check, A.Code, A.Id) <
           std::tie(B.File, B.Function, B.Check, B.Code, B.Id);
  });
  const auto List = [&](bool OfFindings, raw_ostream &OS) {
    OS << '[';
    bool Any = false;
    for (const Entry &E : Sorted) {
      if (E.isFinding() != OfFindings)
        continue;
      OS << (std::exchange(Any, true) ? ",\n    " : "\n    ");
      if (!OfFindings)
        OS << jsonText(E.File);
      else
        OS << R"({"file": )" << jsonText(E.File) << R"(, "function": )"
           << jsonText(E.Function) << R"(, "check": )" << jsonText(E.Check)
           << R"(, "code": )" << jsonText(E.Code) << R"(, "id": )"
           << jsonText(E.Id) << '}';
    }
    OS << (Any ? "\n  ]" : "]");
  };
  std::string Text;
  raw_string_ostream OS(Text);
  OS << "{\n  \"version\": " << BaselineFormatVersion;
  List(true, OS << ",\n  \"findings\": ");
  List(false, OS << ",\n  \"partly_analysed\": ");
  OS << "\n}\n";
  if (Error E = writeFile(Path, Text))
    return createStringError("cannot write the baseline '" + Path +
                             "': " + toString(std::move(E)));
  return Error::success();
}

void Baseline::update(const Results &All, Scope InScope, SourceFiles &Sources) {
  StringSet<> Ids, Partial;
  std::vector<Entry> Fresh;
  for (const Finding &F : All.Findings) {
    Ids.insert(F.Id);
    Fresh.push_back({storedPath(F.Where.File), F.Check, F.Function,
                     Sources.line(F.Where.File, F.Where.Line).trim().str(),
                     F.Id});
  }
  for (const FileReport &R : All.Files)
    if (R.Covered == Coverage::Partial &&
        Partial.insert(storedPath(R.File)).second)
      Fresh.push_back({storedPath(R.File)});
  erase_if(Entries, [&](const Entry &E) {
    return (E.isFinding() ? Ids.contains(E.Id) : Partial.contains(E.File)) ||
           InScope(E);
  });
  append_range(Entries, Fresh);
}

std::vector<Entry> Baseline::apply(Results &All, Scope InScope) const {
  // Each maps to whether it has matched.
  StringMap<bool> Ids, Partial;
  for (const Entry &E : Entries)
    (E.isFinding() ? Ids[E.Id] : Partial[E.File]) = false;
  const auto Match = [](StringMap<bool> &Known, StringRef Key) {
    const auto It = Known.find(Key);
    if (It == Known.end())
      return false;
    It->second = true;
    return true;
  };
  erase_if(All.Findings, [&](const Finding &F) { return Match(Ids, F.Id); });
  for (FileReport &R : All.Files)
    R.Accepted =
        R.Covered == Coverage::Partial && Match(Partial, storedPath(R.File));

  std::vector<Entry> Stale;
  for (const Entry &E : Entries)
    if (!(E.isFinding() ? Ids[E.Id] : Partial[E.File]) && InScope(E))
      Stale.push_back(E);
  return Stale;
}

} // namespace torchtidy
