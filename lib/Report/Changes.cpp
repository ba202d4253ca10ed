//===- Changes.cpp - The lines that a change touches ----------------------===//

#include "libtorch-tidy/Report/Changes.h"
#include "libtorch-tidy/Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace torchtidy {

/// Returns what git prints; an error holds what it complained of.
static Expected<std::string> git(StringRef Folder, ArrayRef<StringRef> Args) {
  const ErrorOr<std::string> Program = sys::findProgramByName("git");
  if (!Program)
    return createStringError("git is not on the path");
  SmallString<128> Paths[2];
  FileRemover Removers[2];
  for (const auto [Path, Remover] : zip(Paths, Removers)) {
    if (const std::error_code Failed =
            sys::fs::createTemporaryFile("libtorch-tidy-git", "", Path))
      return createStringError("cannot create a temporary file: " +
                               Failed.message());
    Remover.setFile(Path);
  }
  SmallVector<StringRef> Command{"git", "-C", Folder};
  append_range(Command, Args);
  const int Status =
      sys::ExecuteAndWait(*Program, Command, std::nullopt,
                          {StringRef(), Paths[0].str(), Paths[1].str()});
  const auto Printed = MemoryBuffer::getFile(Paths[Status != 0]);
  if (!Printed)
    return errorCodeToError(Printed.getError());
  const StringRef Text = (*Printed)->getBuffer();
  if (Status != 0)
    return createStringError("git " + Args.front() + ": " + Text.trim());
  return Text.str();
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

void Changes::readDiff(StringRef Diff) {
  FileChanges *Current = nullptr;
  // What is left of the hunk. Within it, a line of code can look like a header.
  unsigned Old = 0, New = 0, Line = 0;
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
    } else if (Text.consume_front("+++ ")) {
      Current = &Files[Root + StringRef(unquote(Text)).substr(2).str()];
    } else if (Current && Text.consume_front("@@ ")) {
      Old = takeRange(Text).second;
      std::tie(Line, New) = takeRange(Text);
      // An empty range is named for the line before it.
      if (Old > New)
        Current->Removals.insert(Line + (New == 0));
    }
  }
}

Expected<Changes> Changes::since(StringRef Revision, StringRef Folder) {
  std::string Top;
  if (Error E = git(Folder, {"rev-parse", "--show-toplevel"}).moveInto(Top))
    return E;
  Top = realPath(StringRef(Top).drop_back(!Top.empty()));
  const std::optional<std::string> Named = expectedToOptional(
      git(Top, {"rev-parse", "--verify", "--quiet", "--end-of-options",
                (Revision + "^{commit}").str()}));
  if (!Named)
    return createStringError("there is no such commit in '" + Top +
                             "'; a shallow clone must fetch it first");
  // What the other branch has done since is no part of this change. A shallow
  // clone may not reach back to where the two parted.
  const std::string Base =
      expectedToOptional(
          git(Top, {"merge-base", StringRef(*Named).trim(), "HEAD"}))
          .value_or(*Named);

  // The flags undo whatever the user's configuration does to a diff.
  std::string Diff, Others;
  if (Error E = git(Top, {"diff", "--unified=0", "--inter-hunk-context=0",
                          "--no-color", "--no-ext-diff", "--no-textconv",
                          "--text", "--find-renames", "--ignore-cr-at-eol",
                          "--submodule=diff", "--src-prefix=a/",
                          "--dst-prefix=b/", StringRef(Base).trim(), "--"})
                    .moveInto(Diff))
    return E;
  if (Error E = git(Top, {"ls-files", "--others", "--exclude-standard", "-z"})
                    .moveInto(Others))
    return E;

  Changes Found;
  Found.Root = Top + (Top == "/" ? "" : "/");
  Found.readDiff(Diff);
  for (const StringRef File : split(Others, '\0'))
    Found.Untracked.insert(Found.Root + File.rtrim('/').str());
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
  return StringRef(realPath(File) + "/").starts_with(Root);
}

} // namespace torchtidy
