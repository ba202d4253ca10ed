//===- CMakeTemplates.h - The headers that CMake would write ----*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_PROJECT_BUILD_CMAKETEMPLATES_H
#define LIBTORCH_TIDY_LIB_PROJECT_BUILD_CMAKETEMPLATES_H

#include "CMakeSyntax.h"

namespace torchtidy::driver {

/// What `configure_file` makes of a template. A macro whose value is undecided
/// is left out. `OnlyAt` leaves `${NAME}` as it is.
std::string configureText(llvm::StringRef Template, bool OnlyAt,
                          CMakeLookup Lookup);

/// The macros of `generate_export_header`, for a static library.
std::string exportHeader(llvm::StringRef BaseName, llvm::StringRef ExportMacro);

/// `Text` with the word `unknown` for each undecided part within a string.
std::string settleStrings(llvm::StringRef Text);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_PROJECT_BUILD_CMAKETEMPLATES_H
