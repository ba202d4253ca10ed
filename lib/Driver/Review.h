//===- Review.h - The findings that a configuration lets through *- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_DRIVER_REVIEW_H
#define LIBTORCH_TIDY_LIB_DRIVER_REVIEW_H

#include "Configuration.h"
#include "libtorch-tidy/Parse/Units.h"
#include "libtorch-tidy/Report/Results.h"

namespace torchtidy::driver {

class Cache;

/// Analyses the inputs and runs every check, in each of the ways in which they
/// are built. Fills in the findings and the counts of hidden ones, and returns
/// the functions that were skipped. With a probe, prints its claims instead.
std::vector<analysis::Skipped> examine(llvm::ArrayRef<Input> Inputs,
                                       Configuration &Config,
                                       const Options &Opts, Cache *Store,
                                       Results &Into);

/// What is known of the tensors in the files that are reported on.
std::vector<analysis::Description> describeTensors(llvm::ArrayRef<Input> Inputs,
                                                   Configuration &Config,
                                                   const Options &Opts,
                                                   Cache *Store);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_DRIVER_REVIEW_H
