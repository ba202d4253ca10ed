//===- Selection.cpp - Leaving out what is old: baselines and --diff ------===//

#include "Selection.h"
#include "libtorch-tidy/Project/Tree.h"
#include "libtorch-tidy/Report/Display.h"
#include "libtorch-tidy/Report/Formats.h"
#include "libtorch-tidy/Report/Json.h"
#include "libtorch-tidy/Report/Rules.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace torchtidy::driver {

static std::string folderOf(StringRef Path) {
  return (sys::fs::is_directory(Path) ? Path : sys::path::parent_path(Path))
      .str();
}

Error openBaseline(const Options &Opts, std::optional<Baseline> &Known) {
  if (!Opts.Baseline.empty())
    if (Error E = Baseline::read(Opts.Baseline).moveInto(Known))
      return E;
  if (const std::string &Path = Opts.WriteBaseline; !Path.empty()) {
    Known.emplace();
    if (!sys::fs::is_directory(sys::path::parent_path(absolutePath(Path))))
      return createStringError("cannot write the baseline '" + Path +
                               "': its folder does not exist");
    if (uint64_t Size = 0; !sys::fs::file_size(Path, Size) && Size)
      if (Error E = Baseline::read(Path).moveInto(Known))
        return createStringError(toString(std::move(E)) +
                                 "; to replace it, remove it first");
  }
  return Error::success();
}

Error Selection::prepare(ArrayRef<std::string> Paths,
                         Diff::BaseReader ReadBase) {
  for (const std::string &Path : Paths)
    Scope.push_back(absolutePath(Path));
  if (Scope.empty())
    Scope.push_back(absolutePath("."));
  if (Error E = openBaseline(Opts, Known))
    return E;
  if (!Opts.Diff.empty()) {
    const std::string Prefix = "--diff=" + Opts.Diff + ": ";
    Expected<Changes> Changed =
        Changes::since(Opts.Diff, folderOf(Scope.front()));
    if (!Changed)
      return createStringError(Prefix + toString(Changed.takeError()));
    for (const std::string &Path : Scope)
      if (!Changed->covers(Path))
        return createStringError(Twine(Prefix) + "'" + Path +
                                 "' is in another repository than '" +
                                 Scope.front() + "'");
    Change.emplace(Opts, std::move(*Changed), Scope, std::move(ReadBase));
  }
  return Error::success();
}

void Selection::applyBaseline(Results &All, SourceFiles &Sources) {
  const std::string Root = checkoutRoot(folderOf(Scope.front()));
  StringMap<Coverage> Covered;
  for (const FileReport &R : All.Files)
    Covered[R.File] = R.Covered;
  const bool AnyFailed = any_of(All.Files, [](const FileReport &R) {
    return R.Covered == Coverage::Failed;
  });
  // A finding that this run could not have made is not known to be gone.
  const auto InScope = [&](const Baseline::Entry &E) {
    const std::string File = absolutePath(E.File, Root);
    if (Opts.Shard || !All.Errors.empty() || isRunRule(E.Check) ||
        none_of(Scope, [&](StringRef Path) {
          return File == Path || isBelow(File, Path);
        }))
      return false;
    if (!sys::fs::exists(File))
      return true;
    const auto Own = Covered.find(File);
    // A header is analysed with the files that include it.
    if (Own == Covered.end() && AnyFailed)
      return false;
    if (Own != Covered.end() && Own->second != Coverage::Whole)
      return Own->second == Coverage::Partial &&
             E.Is == Baseline::Entry::OfSkippedCode;
    return !findCheck(E.Check) || Config.isEnabled(E.Check, File);
  };

  if (!Opts.WriteBaseline.empty()) {
    if (!All.Errors.empty())
      return All.Errors.push_back("'" + Opts.WriteBaseline +
                                  "' was not written, because of these errors");
    Known->update(All, InScope, Sources);
    if (Error E = Known->write(Opts.WriteBaseline))
      return All.Errors.push_back(toString(std::move(E)));
  }
  const size_t Before = All.Findings.size();
  const std::optional<Changes> Since =
      Known->hasWildcards() && !Opts.Baseline.empty()
          ? Changes::sinceCommitOf(Opts.Baseline)
          : std::nullopt;
  IsDated = Since.has_value();
  Stale = Known->apply(All, InScope, Since ? &*Since : nullptr);
  InBaseline = Before - All.Findings.size();
}

void Selection::apply(Results &All, const ir::Program &Linked,
                      SourceFiles &Sources) {
  if (Known)
    applyBaseline(All, Sources);
  if (Change)
    Change->apply(All, Linked);
}

void Selection::describe(json::Object &Report) const {
  if (Known) {
    json::Array Entries;
    for (const Baseline::Entry &E : Stale) {
      json::Object Entry{{"file", E.File}};
      if (E.Is == Baseline::Entry::OfFinding)
        Entry["check"] = E.Check;
      if (E.Is != Baseline::Entry::OfFile) {
        Entry["function"] = E.Function;
        Entry["id"] = E.Id;
      }
      Entries.push_back(std::move(Entry));
    }
    Report["baseline"] =
        json::Object{{"hidden", InBaseline}, {"stale", std::move(Entries)}};
  }
  if (Change) {
    json::Array Unknown;
    for (const auto &[File, Why] : Change->Doubts)
      Unknown.push_back(
          json::Object{{"file", jsonText(File)}, {"reason", jsonText(Why)}});
    Report["diff"] = json::Object{{"revision", jsonText(Opts.Diff)},
                                  {"hidden", Change->Hidden},
                                  {"unknown", std::move(Unknown)}};
  }
}

static std::string whatIsGone(const Baseline::Entry &E) {
  if (E.Is == Baseline::Entry::OfFile)
    return "is no longer partly analysed";
  return "no longer has " +
         (E.Is == Baseline::Entry::OfFinding ? E.Check
                                             : "the same skipped code") +
         " in '" + E.Function + "' (" + E.Id + ")";
}

void Selection::printWarnings(raw_ostream &OS) const {
  if (Change && !Change->Doubts.empty()) {
    WithColor::warning(OS, "libtorch-tidy")
        << printable("some of these findings may be old, because not all is "
                     "known of " +
                     Opts.Diff)
        << ":\n";
    for (const auto &[File, Why] : Change->Doubts)
      OS << "  "
         << printable(File.empty() ? Why : displayPath(File) + ": " + Why)
         << '\n';
  }
  if (Known && Known->hasWildcards())
    WithColor::warning(OS, "libtorch-tidy")
        << "the baseline does not say what is skipped in its partly analysed "
           "files, so "
        << (IsDated ? "only code that was written since its last commit counts "
                      "as newly skipped"
                    : "newly skipped code there does not fail the run")
        << "; --write-baseline records it\n";
  std::vector<std::string> Gone;
  Gone.reserve(Stale.size());
  for (const Baseline::Entry &E : Stale)
    Gone.push_back("stale baseline entry: " + E.File + " " + whatIsGone(E));
  torchtidy::printWarnings(Gone, "--format=json", OS);
  if (!Stale.empty())
    WithColor::note(OS, "libtorch-tidy")
        << "--write-baseline removes stale entries\n";
}

void Selection::summarise(raw_ostream &OS) const {
  if (Known)
    OS << ", " << InBaseline << " more in the baseline";
  if (Change)
    OS << ", " << Change->Hidden << " more outside the change";
}

} // namespace torchtidy::driver
