//===- AsBuilt.h - Showing Clang what a build would -------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_PARSE_ASBUILT_H
#define LIBTORCH_TIDY_LIB_PARSE_ASBUILT_H

#include "Frontend.h"

namespace torchtidy::driver {

/// Gives `Run` the generated headers of `C`, and has it read modules as
/// headers.
void showAsBuilt(const Command &C, Invocation &Run);

/// What Clang is then shown of a file that is not saved.
std::string withoutModules(const std::string &Text);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_PARSE_ASBUILT_H
