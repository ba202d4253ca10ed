//===- BaseUnits.h - The code before a change, parsed -----------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_DRIVER_DIFF_BASEUNITS_H
#define LIBTORCH_TIDY_LIB_DRIVER_DIFF_BASEUNITS_H

#include "Snapshot.h"
#include "libtorch-tidy/Parse/Units.h"

namespace torchtidy::driver {

/// Its paths are those of the working tree, with the names of the base.
struct BaseUnits {
  /// Notes why a file, or with no name the whole base, is not known.
  void doubt(llvm::StringRef File, const llvm::Twine &Why) {
    Doubts.try_emplace(File.str(), Why.str());
  }

  std::vector<Input> Inputs;
  /// The files with code that the base had, and that `Inputs` lack.
  std::set<std::string> Unread;
  std::map<std::string, std::string> Doubts;
};

using FileFilter = std::function<bool(llvm::StringRef)>;

/// Parses what a run with `Opts` would have parsed at the base, of the files
/// that `IsOwn` accepts by their present names. It shares the units of `Now`
/// that the change leaves as they were.
BaseUnits parseBase(const Snapshot &At, const Options &Opts,
                    llvm::ArrayRef<Input> Now, Cache &Store,
                    const FileFilter &IsOwn);

/// What is known without parsing: the units of `Now` that read no changed file.
/// `Why` says what keeps the others from being parsed.
BaseUnits unchangedUnits(const Snapshot &At, llvm::ArrayRef<Input> Now,
                         llvm::StringRef Why);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_DRIVER_DIFF_BASEUNITS_H
