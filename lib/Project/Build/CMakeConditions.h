//===- CMakeConditions.h - Conditions and generator expressions -*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_PROJECT_BUILD_CMAKECONDITIONS_H
#define LIBTORCH_TIDY_LIB_PROJECT_BUILD_CMAKECONDITIONS_H

#include "CMakeSyntax.h"
#include "llvm/ADT/ArrayRef.h"

namespace torchtidy::driver {

/// Empty if only running the build would tell.
using Truth = std::optional<bool>;

/// Of a variable's value.
Truth truthOf(llvm::StringRef Value);
/// Whether CMake's regular expression matches a part of `Text`.
Truth matchesRegex(llvm::StringRef Text, llvm::StringRef Pattern);

/// The condition of an `if`, from its arguments as spelled. `Test` answers the
/// tests of one operand, such as `EXISTS` and `TARGET`.
Truth evaluateCondition(
    llvm::ArrayRef<llvm::StringRef> Arguments, CMakeLookup Lookup,
    llvm::function_ref<Truth(llvm::StringRef, llvm::StringRef)> Test);

/// Replaces each `$<...>`, for a file in `Language` in a build of type
/// `Config`.
std::string evaluateGenerators(llvm::StringRef Text, llvm::StringRef Language,
                               llvm::StringRef Config);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_PROJECT_BUILD_CMAKECONDITIONS_H
