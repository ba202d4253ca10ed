//===- Changes.h - The lines that a change touches --------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_REPORT_CHANGES_H
#define LIBTORCH_TIDY_REPORT_CHANGES_H

#include "libtorch-tidy/Finding.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"
#include <set>

namespace torchtidy {

class Changes {
public:
  /// How the working tree of the repository that holds `Folder` differs from
  /// the commit at which it left `Revision`. Untracked files are all new.
  static llvm::Expected<Changes> since(llvm::StringRef Revision,
                                       llvm::StringRef Folder);

  /// Adds the changes in the output of `git diff`.
  void readDiff(llvm::StringRef Diff);

  /// Whether any of the lines was added or changed.
  bool wrote(const LineRange &Lines) const;
  /// Whether more was removed from between the lines than took its place.
  bool removedFrom(const LineRange &Lines) const;
  /// Whether the file lies in the repository.
  bool covers(llvm::StringRef File) const;

private:
  struct FileChanges {
    std::set<unsigned> Written;
    /// Each is the line that now follows a removal.
    std::set<unsigned> Removals;
  };
  const FileChanges *find(llvm::StringRef File) const;

  /// Ends with a slash. Paths are kept with their links resolved.
  std::string Root;
  llvm::StringMap<FileChanges> Files;
  llvm::StringSet<> Untracked;
};

} // namespace torchtidy

#endif // LIBTORCH_TIDY_REPORT_CHANGES_H
