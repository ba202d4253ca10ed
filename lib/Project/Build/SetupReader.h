//===- SetupReader.h - The extensions that a setup.py declares --*- C++ -*-===//
//
// Follows the script's assignments without running it. Each arm of an `if` is
// searched for extensions. After one that cannot be decided, a variable keeps
// what the arms agree on.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_PROJECT_BUILD_SETUPREADER_H
#define LIBTORCH_TIDY_LIB_PROJECT_BUILD_SETUPREADER_H

#include "PythonValue.h"

namespace torchtidy::driver {

struct DeclaredExtension {
  /// A dictionary of its arguments, such as `sources` and `define_macros`.
  PythonValue Arguments;
  /// It is in an arm that the default build does not take.
  bool IsOptional = false;
};

std::vector<DeclaredExtension> readExtensions(const std::string &Script,
                                              Checkout &Files);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_PROJECT_BUILD_SETUPREADER_H
