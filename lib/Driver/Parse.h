//===- Parse.h - From one file to its IR ------------------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_DRIVER_PARSE_H
#define LIBTORCH_TIDY_LIB_DRIVER_PARSE_H

#include "Cache.h"
#include "Command.h"

namespace torchtidy::driver {

/// The label of the unit's attributes that hold its compile errors.
constexpr llvm::StringLiteral ErrorLabel = "error";
/// The label of the attribute that a unit has when Clang could not parse it.
constexpr llvm::StringLiteral FailureLabel = "failure";

/// The payload is the IR's text. Unless `FullParse`, LibTorch's headers come
/// from a shared preamble where they can, and library function bodies are
/// skipped.
Entry parseFile(const Command &C, bool FullParse, Cache &Store);

/// The payload for a file that yields no IR.
std::string failedUnit(llvm::StringRef File, llvm::StringRef Why);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_DRIVER_PARSE_H
