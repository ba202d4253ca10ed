//===- BuildFiles.h - The standard that build files state -------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_PROJECT_BUILDFILES_H
#define LIBTORCH_TIDY_LIB_PROJECT_BUILDFILES_H

#include "llvm/ADT/StringRef.h"

namespace torchtidy::driver {

/// The newest standard that the build file nearest to `File` mentions, or 0.
unsigned declaredStandard(llvm::StringRef File);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_PROJECT_BUILDFILES_H
