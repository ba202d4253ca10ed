//===- BuildChange.h - What a change to the build may have done -*- C++ -*-===//
//
// A compile database and generated headers exist only for the working tree, so
// the base is parsed with those. That is right unless the change altered them.
// Running the base's build system would tell, but is not ours to do.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_DRIVER_DIFF_BUILDCHANGE_H
#define LIBTORCH_TIDY_LIB_DRIVER_DIFF_BUILDCHANGE_H

#include "Snapshot.h"
#include "libtorch-tidy/Lex/Outline.h"
#include "libtorch-tidy/Parse/Units.h"
#include "libtorch-tidy/Report/SourceFiles.h"

namespace torchtidy::driver {

class BuildChange {
public:
  /// `Databases` are the paths of the compile databases in use.
  BuildChange(const Snapshot &At, std::vector<std::string> Databases);

  /// Why the base's own build might have given another unit than `Parsed`,
  /// which `C` made of the base's sources. Empty if it would not.
  std::string doubt(const Command &C, const Input &Parsed);
  /// Whether the change put a source into the build or took it out.
  bool listsAnew(llvm::StringRef File) const;
  /// Whether a build file has changed in a way that could affect flags, or a
  /// template has.
  bool any() const {
    return !Settings.empty() || !Moved.empty() || !Template.empty();
  }

private:
  void compare(llvm::StringRef Path, llvm::StringRef OldBytes);
  void findInputs();
  bool isGenerated(llvm::StringRef File) const;
  std::string causeOfOtherFlags(const Command &C) const;
  std::string macroIn(const Command &C, const Input &Parsed);

  const Snapshot &At;
  std::vector<std::string> Databases;
  /// A changed file that could affect the flags of any source.
  std::string Settings;
  /// The names of sources that a build file has at another place, and which.
  llvm::StringMap<std::string> Moved;
  /// Those that it has only before the change, or only after.
  llvm::StringSet<> ListedAnew;
  /// A changed file from which any header could be generated.
  std::string Template;
  /// The changed files, by their names up to the first dot.
  llvm::StringMap<std::string> ByStem;
  /// Of the base.
  SourceFiles Sources;
  std::map<std::string, Outline> Outlines;
};

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_DRIVER_DIFF_BUILDCHANGE_H
