//===- Changes.cpp - How a working tree differs from a commit -------------===//

#include "libtorch-tidy/Report/Changes.h"
#include "Git.h"
#include "libtorch-tidy/Report/SourceFiles.h"
#include "libtorch-tidy/Support/Files.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace torchtidy {

// The modes of git's trees.
static constexpr StringLiteral NoMode = "000000";
static constexpr StringLiteral LinkMode = "120000";
static constexpr StringLiteral SubmoduleMode = "160000";

static std::string below(StringRef Folder, StringRef Path) {
  return (Folder.rtrim('/') + "/" + Path).str();
}

/// Git ends each with a null character.
static SmallVector<StringRef> records(StringRef Printed) {
  SmallVector<StringRef> All;
  Printed.split(All, '\0', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  return All;
}

/// Git writes an unusual path as a C string, and ends one that has a space
/// with a tab.
static std::string unquote(StringRef Text) {
  Text.consume_back("\t");
  if (!Text.consume_front("\"") || !Text.consume_back("\""))
    return Text.str();
  std::string Plain;
  while (!Text.empty()) {
    const bool Escaped = Text.size() > 1 && Text.consume_front("\\");
    unsigned Code = 0;
    if (Escaped && !Text.take_front(3).getAsInteger(8, Code)) {
      Plain += static_cast<char>(Code);
      Text = Text.substr(3);
      continue;
    }
    const size_t Named = StringRef("abtnvfr").find(Text.front());
    Plain += Escaped && Named != StringRef::npos ? "\a\b\t\n\v\f\r"[Named]
                                                 : Text.front();
    Text = Text.drop_front();
  }
  return Plain;
}

/// Takes `START` or `START,COUNT` from a hunk's header.
static std::pair<unsigned, unsigned> takeRange(StringRef &Header) {
  unsigned Start = 0, Count = 1;
  Header = Header.drop_until(isDigit);
  Header.consumeInteger(10, Start);
  if (Header.consume_front(","))
    Header.consumeInteger(10, Count);
  return {Start, Count};
}

void Changes::readDiff(StringRef Diff, StringRef Folder) {
  FileChanges *Current = nullptr;
  // What is left of the hunk. Within it, a line of code can look like a header.
  unsigned Old = 0, New = 0, Line = 0;
  int Shift = 0;
  for (StringRef Text : split(Diff, '\n')) {
    if (Text.starts_with("\\"))
      continue;
    if (Old || New) {
      const bool Adds = Text.starts_with("+"), Removes = Text.starts_with("-");
      if (Adds)
        Current->Written.insert(Line);
      Old -= Old && !Adds;
      New -= New && !Removes;
      Line += !Removes;
      Current->Shifts[Line] = Shift += int{Removes} - int{Adds};
    } else if (Text.consume_front("+++ ")) {
      Current = &Files[below(Folder, StringRef(unquote(Text)).substr(2))];
      Shift = 0;
    } else if (Current && Text.consume_front("@@ ")) {
      Old = takeRange(Text).second;
      std::tie(Line, New) = takeRange(Text);
      // An empty range is named for the line before it.
      Line += New == 0;
      if (Old > New)
        Current->Removals.insert(Line);
    }
  }
}

/// `Raw` has `:MODE MODE ID ID STATUS` and a path for each file, the base's
/// side first, and a second path for a file that was renamed.
Error Changes::addReplaced(const Git &Repository, StringRef Raw) {
  SmallVector<StringRef> Ids;
  std::vector<std::string> Paths;
  const SmallVector<StringRef> Records = records(Raw);
  for (size_t I = 0; I + 1 < Records.size();) {
    SmallVector<StringRef, 5> Fields;
    Records[I++].drop_front().split(Fields, ' ');
    const std::string Path = below(Repository.Folder, Records[I++]);
    if (Fields.back().starts_with("R") && I < Records.size()) {
      const std::string Renamed = below(Repository.Folder, Records[I++]);
      Replaced.try_emplace(Renamed);
      OldNames[Renamed] = Path;
      NewNames[Path] = Renamed;
    }
    Earlier &Old = Replaced[Path];
    if (Fields.size() < 3 || Fields[0] == NoMode || Fields[0] == SubmoduleMode)
      continue;
    Old.Was = Fields[0] == LinkMode ? Earlier::Link : Earlier::File;
    Ids.push_back(Fields[2]);
    Paths.push_back(Path);
  }
  std::vector<std::string> Objects;
  if (Error E = Repository.read(Ids).moveInto(Objects))
    return E;
  // Without a refresh of its index, git also lists the files that were touched.
  for (const auto [Path, Object] : zip(Paths, Objects))
    if (const std::optional<std::string> Now =
            expectedToOptional(readSource(Path));
        Now == Object && !sys::fs::is_symlink_file(Path))
      Replaced.erase(Path);
    else
      Replaced[Path].Contents = std::move(Object);
  return Error::success();
}

Error Changes::addSubmodules(const Git &Repository, StringRef Base) {
  // Each lists `MODE`, two more fields, a tab and a path.
  std::string Then, Now;
  if (Error E = Repository.run({"ls-tree", "-r", "-z", Base}).moveInto(Then))
    return E;
  if (Error E = Repository.run({"ls-files", "--stage", "-z"}).moveInto(Now))
    return E;
  std::map<std::string, StringRef> Commits;
  for (const StringRef Record : records(Then)) {
    const auto [Fields, Path] = Record.split('\t');
    if (Fields.starts_with(SubmoduleMode))
      Commits[below(Repository.Folder, Path)] = Fields.rsplit(' ').second;
    else
      InBase.insert(below(Repository.Folder, Path));
  }
  for (const StringRef Record : records(Now)) {
    if (!Record.starts_with(SubmoduleMode))
      continue;
    const Git Inner{below(Repository.Folder, Record.split('\t').second),
                    /*IsSubmodule=*/true};
    const auto Known = Commits.extract(Inner.Folder);
    if (!sys::fs::exists(Inner.Folder + "/.git"))
      continue;
    if (Known &&
        expectedToOptional(Inner.run({"cat-file", "-e", Known.mapped()}))) {
      if (Error E = add(Inner, Known.mapped()))
        return E;
      continue;
    }
    Untracked.insert(Inner.Folder);
    if (Known)
      LostSubmodules.push_back(Inner.Folder);
  }
  append_range(LostSubmodules, make_first_range(Commits));
  return Error::success();
}

Error Changes::add(const Git &Repository, StringRef Base) {
  // The flags undo whatever the user's configuration does to a diff.
  std::string Diff, Raw, Others;
  if (Error E = Repository
                    .run({"diff", "--unified=0", "--inter-hunk-context=0",
                          "--no-color", "--no-ext-diff", "--no-textconv",
                          "--text", "--find-renames", "--ignore-cr-at-eol",
                          "--ignore-submodules=all", "--src-prefix=a/",
                          "--dst-prefix=b/", Base, "--"})
                    .moveInto(Diff))
    return E;
  if (Error E =
          Repository
              .run({"diff", "--raw", "-z", "--no-abbrev", "--no-color",
                    "--find-renames", "--ignore-submodules=all", Base, "--"})
              .moveInto(Raw))
    return E;
  if (Error E =
          Repository.run({"ls-files", "--others", "--exclude-standard", "-z"})
              .moveInto(Others))
    return E;
  readDiff(Diff, Repository.Folder);
  for (const StringRef File : records(Others))
    Untracked.insert(below(Repository.Folder, File.rtrim('/')));
  if (Error E = addReplaced(Repository, Raw))
    return E;
  return addSubmodules(Repository, Base);
}

Expected<Changes> Changes::since(StringRef Revision, StringRef Folder) {
  std::string Top;
  if (Error E =
          Git{Folder.str()}.run({"rev-parse", "--show-toplevel"}).moveInto(Top))
    return E;
  Changes Found;
  Found.Root = realPath(StringRef(Top).drop_back(!Top.empty()));
  const Git Repository{Found.Root};
  const std::optional<std::string> Named = expectedToOptional(
      Repository.run({"rev-parse", "--verify", "--quiet", "--end-of-options",
                      (Revision + "^{commit}").str()}));
  if (!Named)
    return createStringError("there is no such commit in '" + Found.Root +
                             "'; a shallow clone must fetch it first");
  // What the other branch has done since is no part of this change. A shallow
  // clone may not reach back to where the two parted.
  const std::string Base =
      expectedToOptional(
          Repository.run({"merge-base", StringRef(*Named).trim(), "HEAD"}))
          .value_or(*Named);
  Found.Commit = StringRef(Base).trim().str();
  if (Error E = Found.add(Repository, Found.Commit))
    return E;
  return Found;
}

std::optional<Changes> Changes::sinceCommitOf(StringRef File) {
  const std::string Path = realPath(File);
  const StringRef Folder = sys::path::parent_path(Path);
  const std::string Last =
      expectedToOptional(
          Git{Folder.str()}.run({"rev-list", "-1", "HEAD", "--", Path}))
          .value_or("");
  std::optional<Changes> Found =
      Last.empty() ? std::nullopt
                   : expectedToOptional(since(StringRef(Last).trim(), Folder));
  if (!Found || Found->wrote({Path, 1, std::numeric_limits<unsigned>::max()}))
    return std::nullopt;
  return Found;
}

const Changes::FileChanges *Changes::find(StringRef File) const {
  const auto It = Files.find(realPath(File));
  return It == Files.end() ? nullptr : &It->second;
}

static bool anyBetween(const std::set<unsigned> &Lines, unsigned First,
                       unsigned Last) {
  const auto It = Lines.lower_bound(First);
  return It != Lines.end() && *It <= Last;
}

bool Changes::wrote(const LineRange &Lines) const {
  // Git lists an untracked repository as one folder.
  const std::string File = realPath(Lines.File);
  for (StringRef Path = File; Path.size() > Root.size();
       Path = sys::path::parent_path(Path))
    if (Untracked.contains(Path))
      return true;
  const FileChanges *In = find(File);
  return In && anyBetween(In->Written, Lines.First, Lines.Last);
}

bool Changes::removedFrom(const LineRange &Lines) const {
  const FileChanges *In = find(Lines.File);
  return In && anyBetween(In->Removals, Lines.First + 1, Lines.Last);
}

bool Changes::covers(StringRef File) const {
  return StringRef(resolvedPath(File) + "/").starts_with(below(Root, ""));
}

Position Changes::before(const Position &Now) const {
  Position Then{nameBefore(realPath(Now.File)), Now.Line, Now.Column};
  if (const FileChanges *In = find(Now.File))
    if (const auto After = In->Shifts.upper_bound(Now.Line);
        After != In->Shifts.begin())
      Then.Line += std::prev(After)->second;
  return Then;
}

std::string Changes::nameBefore(StringRef File) const {
  const auto It = OldNames.find(resolvedPath(File));
  return It == OldNames.end() ? File.str() : It->second;
}

std::string Changes::nameNow(StringRef File) const {
  const auto It = NewNames.find(resolvedPath(File));
  return It == NewNames.end() ? File.str() : It->second;
}

} // namespace torchtidy
