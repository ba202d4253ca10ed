//===- SkippedCode.h - The tensor code that a unit leaves out ---*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_DRIVER_SKIPPEDCODE_H
#define LIBTORCH_TIDY_LIB_DRIVER_SKIPPEDCODE_H

#include "Units.h"
#include "libtorch-tidy/Analysis/Observations.h"
#include "libtorch-tidy/Report/Results.h"
#include "libtorch-tidy/Report/SourceFiles.h"

namespace torchtidy::driver {

/// Adds the declarations that seem to use LibTorch and hold code that was not
/// analysed, in the unit's file and in its headers that have errors.
void addSkippedCode(const Input &In, llvm::ArrayRef<analysis::Skipped> Skipped,
                    SourceFiles &Sources, std::vector<SkippedCode> &Found);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_DRIVER_SKIPPEDCODE_H
