//===- BuildChange.h - What a change to the build may have done -*- C++ -*-===//
//
// A compile database and generated headers exist only for the working tree, so
// the base is parsed with those. That is right unless the change altered them.
// Running the base's build system would tell, but is not ours to do.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_DRIVER_BUILDCHANGE_H
#define LIBTORCH_TIDY_LIB_DRIVER_BUILDCHANGE_H

#include "Snapshot.h"
#include "Units.h"

namespace torchtidy::driver {

class BuildChange {
public:
  /// `Databases` are the paths of the compile databases in use.
  BuildChange(const Snapshot &At, std::vector<std::string> Databases);

  /// Why the base's own build might have given another unit than `Parsed`,
  /// which `C` made of the base's sources. Empty if it would not.
  std::string doubt(const Command &C, const Input &Parsed) const;
  /// Whether the change put a source into the build or took it out.
  bool listsAnew(llvm::StringRef File) const;
  /// Whether a build file has changed in more than its comments.
  bool any() const { return !Settings.empty() || !Moved.empty(); }

private:
  bool isGenerated(llvm::StringRef File) const;
  std::string macroOfTheBuild(const Command &C, llvm::StringRef File) const;

  const Snapshot &At;
  std::vector<std::string> Databases;
  /// A build file that has changed in more than its comments and file names.
  std::string Settings;
  /// The names of sources that a build file has at another place, and which.
  llvm::StringMap<std::string> Moved;
  /// Those that it has only before the change, or only after.
  llvm::StringSet<> ListedAnew;
  /// The words of the base's build files, if one has changed.
  llvm::StringSet<> BuildWords;
  /// The changed files, by their names up to the first dot.
  llvm::StringMap<std::string> ByStem;
};

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_DRIVER_BUILDCHANGE_H
