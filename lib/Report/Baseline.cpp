//===- Baseline.cpp - Findings that a project has accepted ----------------===//

#include "libtorch-tidy/Report/Baseline.h"
#include "libtorch-tidy/Report/Json.h"
#include "libtorch-tidy/Support/Files.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace torchtidy {

using Entry = Baseline::Entry;

static constexpr int BaselineFormatVersion = 2;

static bool fromJSON(const json::Value &V, Entry &E, json::Path P) {
  json::ObjectMapper O(V, P);
  if (!O || !O.map("file", E.File) || !O.map("check", E.Check) ||
      !O.map("id", E.Id) || !O.mapOptional("function", E.Function) ||
      !O.mapOptional("code", E.Code))
    return false;
  if (E.Check.empty())
    P.field("check").report("expected the name of a check");
  return !E.Check.empty();
}

namespace {

struct SkippedEntry : Entry {};

bool fromJSON(const json::Value &V, SkippedEntry &E, json::Path P) {
  json::ObjectMapper O(V, P);
  E.Is = Entry::OfSkippedCode;
  return O && O.map("file", E.File) && O.map("id", E.Id) &&
         O.mapOptional("function", E.Function);
}

} // namespace

/// Equal for two entries that record the same thing.
static std::string identity(const Entry &E) {
  return utostr(E.Is) + E.Id +
         (E.Is == Entry::OfFile || E.isWildcard() ? E.File : "");
}

static Entry fileEntry(std::string File) {
  return {Entry::OfFile, std::move(File)};
}

static Entry skippedEntry(std::string File, std::string Function,
                          std::string Id) {
  return {Entry::OfSkippedCode, std::move(File), "", std::move(Function), "",
          std::move(Id)};
}

static Entry wildcard(std::string File) {
  return skippedEntry(std::move(File), "*", "*");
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
  std::vector<SkippedEntry> Skipped;
  int64_t Version = 0;
  if (!O.map("version", Version) || !O.map("findings", Read.Entries) ||
      !O.mapOptional("partly_analysed", Partial) ||
      !O.mapOptional("skipped", Skipped))
    return Fail(Document->explain(Root));
  append_range(Read.Entries, Skipped);
  for (const std::string &File : Partial) {
    Read.Entries.push_back(fileEntry(File));
    if (Version < 2)
      Read.Entries.push_back(wildcard(File));
  }
  return Read;
}

bool Baseline::hasWildcards() const {
  return any_of(Entries, [](const Entry &E) { return E.isWildcard(); });
}

Error Baseline::write(StringRef Path) const {
  // One entry a line, in an order that moving code does not change, so that
  // diffs are short and branches merge.
  std::vector<Entry> Sorted = Entries;
  sort(Sorted, [](const Entry &A, const Entry &B) {
    return std::tie(A.File, A.Function, A.Check, A.Code, A.Id) <
           std::tie(B.File, B.Function, B.Check, B.Code, B.Id);
  });
  const auto List = [&](Entry::Kind Wanted, raw_ostream &OS) {
    OS << '[';
    bool Any = false;
    for (const Entry &E : Sorted) {
      if (E.Is != Wanted)
        continue;
      OS << (std::exchange(Any, true) ? ",\n    " : "\n    ");
      if (E.Is == Entry::OfFile) {
        OS << jsonText(E.File);
        continue;
      }
      OS << R"({"file": )" << jsonText(E.File) << R"(, "function": )"
         << jsonText(E.Function);
      if (E.Is == Entry::OfFinding)
        OS << R"(, "check": )" << jsonText(E.Check) << R"(, "code": )"
           << jsonText(E.Code);
      OS << R"(, "id": )" << jsonText(E.Id) << '}';
    }
    OS << (Any ? "\n  ]" : "]");
  };
  std::string Text;
  raw_string_ostream OS(Text);
  OS << "{\n  \"version\": " << BaselineFormatVersion;
  List(Entry::OfFinding, OS << ",\n  \"findings\": ");
  List(Entry::OfFile, OS << ",\n  \"partly_analysed\": ");
  List(Entry::OfSkippedCode, OS << ",\n  \"skipped\": ");
  OS << "\n}\n";
  if (Error E = writeFile(Path, Text))
    return createStringError("cannot write the baseline '" + Path +
                             "': " + toString(std::move(E)));
  return Error::success();
}

void Baseline::update(const Results &All, Scope InScope, SourceFiles &Sources) {
  StringSet<> Replaced;
  std::vector<Entry> Fresh;
  const auto Add = [&](Entry E) {
    if (Replaced.insert(identity(E)).second)
      Fresh.push_back(std::move(E));
  };
  for (const Finding &F : All.Findings)
    Add({Entry::OfFinding, storedPath(F.Where.File), F.Check, F.Function,
         Sources.line(F.Where.File, F.Where.Line).trim().str(), F.Id});
  for (const FileReport &R : All.Files) {
    if (R.Covered != Coverage::Partial)
      continue;
    Add(fileEntry(storedPath(R.File)));
    Replaced.insert(identity(wildcard(storedPath(R.File))));
    for (const SkippedCode &S : R.Skipped)
      if (!S.Id.empty())
        Add(skippedEntry(storedPath(S.Lines.File), S.Function, S.Id));
  }
  erase_if(Entries, [&](const Entry &E) {
    return Replaced.contains(identity(E)) || InScope(E);
  });
  append_range(Entries, Fresh);
}

std::vector<Entry> Baseline::apply(Results &All, Scope InScope,
                                   const Changes *Since) const {
  StringMap<bool> Matched;
  for (const Entry &E : Entries)
    Matched[identity(E)] = false;
  const auto Match = [&](const Entry &E) {
    const auto It = Matched.find(identity(E));
    if (It == Matched.end())
      return false;
    It->second = true;
    return true;
  };
  erase_if(All.Findings, [&](const Finding &F) {
    Entry E;
    E.Id = F.Id;
    bool Known = Match(E);
    for (const OtherPlace &Other : F.Also) {
      E.Id = Other.Id;
      Known |= Match(E);
    }
    return Known;
  });
  for (FileReport &R : All.Files) {
    if (R.Covered != Coverage::Partial)
      continue;
    const bool Recorded = Match(fileEntry(storedPath(R.File)));
    const bool Wild = Match(wildcard(storedPath(R.File)));
    // A run on other files may charge a header's function to another of them.
    R.Accepted = true;
    for (const SkippedCode &S : R.Skipped) {
      if (S.Id.empty() ? Recorded
                       : Match(skippedEntry("", "", S.Id)) &&
                             (Recorded || S.Lines.File != R.File))
        continue;
      if (Wild &&
          !(Since && (Since->wrote(S.Lines) || Since->removedFrom(S.Lines))))
        continue;
      R.Accepted = false;
      if (!Recorded)
        continue;
      R.Reasons.push_back(formatv("'{0}' ({1}:{2}) is skipped, and is newer "
                                  "than the baseline's record of this file",
                                  S.Function, displayPath(S.Lines.File),
                                  S.Lines.First));
    }
  }

  std::vector<Entry> Stale;
  for (const Entry &E : Entries)
    if (!Matched[identity(E)] && !E.isWildcard() && InScope(E))
      Stale.push_back(E);
  return Stale;
}

} // namespace torchtidy
