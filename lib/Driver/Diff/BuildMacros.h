//===- BuildMacros.h - The macros that code leaves to its build -*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_DRIVER_DIFF_BUILDMACROS_H
#define LIBTORCH_TIDY_LIB_DRIVER_DIFF_BUILDMACROS_H

#include "libtorch-tidy/Lex/Outline.h"
#include "libtorch-tidy/Project/Command.h"

namespace torchtidy::driver {

/// A macro through which other flags than those of `C` could change what the
/// `Own` files do, or nothing. That is one that a conditional tests and no file
/// is sure to define, or one that `C` gives a value and the code uses. `Others`
/// count only for what they define.
std::string macroOfTheBuild(const Command &C,
                            llvm::ArrayRef<const Outline *> Own,
                            llvm::ArrayRef<const Outline *> Others);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_DRIVER_DIFF_BUILDMACROS_H
