//===- Trial.h - Dropping the fixes that must not be made -------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_DRIVER_TRIAL_H
#define LIBTORCH_TIDY_LIB_DRIVER_TRIAL_H

#include "libtorch-tidy/Parse/Units.h"
#include "libtorch-tidy/Report/Fixer.h"

namespace torchtidy::driver {

/// Takes from the findings the fixes that would edit a file outside the
/// projects of `Paths`, or one that is not reported on. Warns of each such
/// file.
void dropForeignFixes(llvm::MutableArrayRef<Finding> Findings,
                      llvm::ArrayRef<std::string> Paths,
                      llvm::function_ref<bool(llvm::StringRef)> IsReported);

/// Parses each input that a fix would change, with the fixed text in memory.
/// Takes from the findings the fixes that add an error, and warns of each.
void dropBrokenFixes(llvm::MutableArrayRef<Finding> Findings, bool WithNotes,
                     llvm::ArrayRef<Input> Inputs, const ParseOptions &Opts,
                     Cache &Store);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_DRIVER_TRIAL_H
