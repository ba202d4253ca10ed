//===- Review.h - The findings that a configuration lets through *- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_DRIVER_REVIEW_H
#define LIBTORCH_TIDY_LIB_DRIVER_REVIEW_H

#include "Configuration.h"
#include "libtorch-tidy/Model/Model.h"
#include "libtorch-tidy/Report/Results.h"

namespace torchtidy::driver {

/// The built-in model, and the model files that the configuration names.
Model modelFor(const ir::Program &Linked, Configuration &Config);

/// Runs every check, and fills in the findings and the counts of hidden ones.
void review(const ir::Program &Linked, const analysis::Observations &Seen,
            Configuration &Config, Results &Into);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_DRIVER_REVIEW_H
