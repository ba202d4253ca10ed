//===- Changes.h - How a working tree differs from a commit -----*- C++ -*-===//

#ifndef LIBTORCH_TIDY_REPORT_CHANGES_H
#define LIBTORCH_TIDY_REPORT_CHANGES_H

#include "libtorch-tidy/Finding.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"
#include <map>
#include <set>

namespace torchtidy {

struct Git;

/// The commit is called the base. Paths are kept with their folders' links
/// resolved, and those in submodules are among them.
class Changes {
public:
  /// What the base has at a path.
  struct Earlier {
    enum : uint8_t { Nothing, File, Link } Was = Nothing;
    std::string Contents;
  };

  /// How the working tree of the repository that holds `Folder` differs from
  /// the commit at which it left `Revision`. Untracked files are all new.
  static llvm::Expected<Changes> since(llvm::StringRef Revision,
                                       llvm::StringRef Folder);
  /// The changes since `File` was committed; nothing if it has not been.
  static std::optional<Changes> sinceCommitOf(llvm::StringRef File);

  /// Adds the changes in the output of `git diff` in `Folder`.
  void readDiff(llvm::StringRef Diff, llvm::StringRef Folder = {});

  /// Whether any of the lines was added or changed.
  bool wrote(const LineRange &Lines) const;
  /// Whether more was removed from between the lines than took its place.
  bool removedFrom(const LineRange &Lines) const;
  /// Whether the file lies in the repository.
  bool covers(llvm::StringRef File) const;

  /// Where the base has a line that was not written since.
  Position before(const Position &Now) const;
  std::string nameBefore(llvm::StringRef File) const;
  std::string nameNow(llvm::StringRef File) const;

  std::string Root;
  std::string Commit;
  /// The tracked paths that differ.
  llvm::StringMap<Earlier> Replaced;
  /// Files, and the folders of repositories that the base does not have.
  llvm::StringSet<> Untracked;
  /// Every file of the base.
  llvm::StringSet<> InBase;
  /// The submodules whose commit at the base is not in the clone.
  std::vector<std::string> LostSubmodules;

private:
  struct FileChanges {
    std::set<unsigned> Written;
    /// Each is the line that now follows a removal.
    std::set<unsigned> Removals;
    /// From each of these lines on, what to add to get the number at the base.
    std::map<unsigned, int> Shifts;
  };
  llvm::Error add(const Git &Repository, llvm::StringRef Base);
  llvm::Error addReplaced(const Git &Repository, llvm::StringRef Raw);
  llvm::Error addSubmodules(const Git &Repository, llvm::StringRef Base);
  const FileChanges *find(llvm::StringRef File) const;

  llvm::StringMap<FileChanges> Files;
  llvm::StringMap<std::string> OldNames;
  llvm::StringMap<std::string> NewNames;
};

} // namespace torchtidy

#endif // LIBTORCH_TIDY_REPORT_CHANGES_H
