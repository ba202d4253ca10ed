//===- Account.h - Saying what a run has read -------------------*- C++ -*-===//
//
// docs/coverage.md has the rules.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_DRIVER_ACCOUNT_ACCOUNT_H
#define LIBTORCH_TIDY_LIB_DRIVER_ACCOUNT_ACCOUNT_H

#include "Configuration.h"
#include "ProjectText.h"
#include "libtorch-tidy/Analysis/Analysis.h"
#include "libtorch-tidy/Parse/Units.h"
#include "libtorch-tidy/Report/Results.h"

namespace torchtidy::driver {

/// Fills in the status of each file, and the account of the tensor code.
void takeAccount(llvm::ArrayRef<Input> Inputs,
                 llvm::ArrayRef<analysis::Skipped> Skipped,
                 Configuration &Config, ProjectText &Text, Results &Into);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_DRIVER_ACCOUNT_ACCOUNT_H
