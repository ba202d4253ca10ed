//===- Selection.cpp - Leaving out what is old: baselines and --diff ------===//

#include "Selection.h"
#include "Tree.h"
#include "libtorch-tidy/Report/Display.h"
#include "libtorch-tidy/Report/Json.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace torchtidy::driver {

static std::string folderOf(StringRef Path) {
  return (sys::fs::is_directory(Path) ? Path : sys::path::parent_path(Path))
      .str();
}

Error Selection::prepare(ArrayRef<std::string> Paths) {
  for (const std::string &Path : Paths)
    Scope.push_back(absolutePath(Path));
  if (Scope.empty())
    Scope.push_back(absolutePath("."));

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
  if (!Opts.Diff.empty()) {
    const std::string Prefix = "--diff=" + Opts.Diff + ": ";
    if (Error E = Changes::since(Opts.Diff, folderOf(Scope.front()))
                      .moveInto(Changed))
      return createStringError(Prefix + toString(std::move(E)));
    for (const std::string &Path : Scope)
      if (!Changed->covers(Path))
        return createStringError(Twine(Prefix) + "'" + Path +
                                 "' is in another repository than '" +
                                 Scope.front() + "'");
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
    if (Opts.Shard || !All.Errors.empty() ||
        none_of(Scope, [&](StringRef Path) {
          return File == Path || isBelow(File, Path);
        }))
      return false;
    if (!sys::fs::exists(File))
      return true;
    const auto Own = Covered.find(File);
    // A header is analysed with the files that include it.
    if (Own == Covered.end() ? AnyFailed : Own->second != Coverage::Whole)
      return false;
    return !E.isFinding() || !findCheck(E.Check) ||
           Config.isEnabled(E.Check, File);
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
  Stale = Known->apply(All, InScope);
  InBaseline = Before - All.Findings.size();
}

void Selection::applyDiff(Results &All, const ir::Program &Linked) {
  // Removing a guard or a call makes a fault out of lines that did not change.
  std::vector<LineRange> Shortened;
  for (const ir::UnitInfo &Unit : Linked.units())
    for (const ir::Symbol *S : Unit.Symbols)
      if (LineRange Whole{S->Decl->Where.File.str(), S->Decl->Where.Line};
          !S->Decl->attribute("last-line").getAsInteger(10, Whole.Last) &&
          Changed->removedFrom(Whole))
        Shortened.push_back(Whole);

  const auto Touched = [&](const LineRange &Lines) {
    return Changed->wrote(Lines) || any_of(Shortened, [&](const LineRange &F) {
             return F.File == Lines.File && F.First <= Lines.First &&
                    Lines.Last <= F.Last;
           });
  };
  const auto TouchedAt = [&](const Position &Where) {
    return Touched({Where.File, Where.Line, Where.Line});
  };
  const size_t Before = All.Findings.size();
  erase_if(All.Findings, [&](const Finding &F) {
    return !TouchedAt(F.Where) && none_of(F.Origins, Touched) &&
           none_of(F.Notes, [&](const Note &N) { return TouchedAt(N.Where); });
  });
  Untouched = Before - All.Findings.size();
}

void Selection::apply(Results &All, const ir::Program &Linked,
                      SourceFiles &Sources) {
  if (Known)
    applyBaseline(All, Sources);
  if (Changed)
    applyDiff(All, Linked);
}

void Selection::describe(json::Object &Report) const {
  if (Known) {
    json::Array Entries;
    for (const Baseline::Entry &E : Stale) {
      json::Object Entry{{"file", E.File}};
      if (E.isFinding()) {
        Entry["check"] = E.Check;
        Entry["function"] = E.Function;
        Entry["id"] = E.Id;
      }
      Entries.push_back(std::move(Entry));
    }
    Report["baseline"] =
        json::Object{{"hidden", InBaseline}, {"stale", std::move(Entries)}};
  }
  if (Changed)
    Report["diff"] =
        json::Object{{"revision", jsonText(Opts.Diff)}, {"hidden", Untouched}};
}

void Selection::warnOfStaleEntries(raw_ostream &OS) const {
  for (const Baseline::Entry &E : Stale)
    WithColor::warning(OS, "libtorch-tidy")
        << printable("stale baseline entry: " + E.File +
                     (E.isFinding() ? " no longer has " + E.Check + " in '" +
                                          E.Function + "' (" + E.Id + ")"
                                    : " is no longer partly analysed"))
        << '\n';
  if (!Stale.empty())
    WithColor::note(OS, "libtorch-tidy")
        << "--write-baseline removes stale entries\n";
}

void Selection::summarise(raw_ostream &OS) const {
  if (Known)
    OS << ", " << InBaseline << " more in the baseline";
  if (Changed)
    OS << ", " << Untouched << " more outside the change";
}

} // namespace torchtidy::driver
