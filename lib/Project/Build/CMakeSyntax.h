//===- CMakeSyntax.h - CMake's grammar --------------------------*- C++ -*-===//
//
// As cmake-language(7) gives it. A text that breaks the grammar yields the
// commands that can still be made out.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_PROJECT_BUILD_CMAKESYNTAX_H
#define LIBTORCH_TIDY_LIB_PROJECT_BUILD_CMAKESYNTAX_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <vector>

namespace torchtidy::driver {

struct CMakeCall {
  llvm::StringRef first() const {
    return Arguments.empty() ? "" : Arguments[0];
  }

  /// In lower case.
  std::string Name;
  /// As spelled, with their quotes or brackets. An inner parenthesis is one.
  std::vector<llvm::StringRef> Arguments;
};

std::vector<CMakeCall> parseCMake(llvm::StringRef Text);

/// Gives a variable's value if it is set. `$ENV{A}` asks for `ENV{A}`.
using CMakeLookup =
    llvm::function_ref<std::optional<std::string>(llvm::StringRef)>;

/// Whether an argument is in quotes or brackets, and so is never split.
bool isQuoted(llvm::StringRef Argument);
/// An argument's value, with its escapes and variables replaced.
std::string expandArgument(llvm::StringRef Argument, CMakeLookup Lookup);
/// The elements that are not empty.
std::vector<std::string> splitList(llvm::StringRef List);
/// Whether it is empty, or one of `0`, `OFF`, `NO` and the like.
bool isFalseConstant(llvm::StringRef Value);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_PROJECT_BUILD_CMAKESYNTAX_H
