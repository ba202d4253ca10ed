//===- Parse.h - From one file to its IR ------------------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_DRIVER_PARSE_H
#define LIBTORCH_TIDY_LIB_DRIVER_PARSE_H

#include "Cache.h"
#include "Command.h"

namespace torchtidy::driver {

enum class Shortcuts : uint8_t {
  None,
  /// Library function bodies are skipped.
  Pruning,
  /// LibTorch's headers also come from a shared preamble.
  Preamble,
};

/// The label of the unit's attributes that hold its compile errors.
constexpr llvm::StringLiteral ErrorLabel = "error";
/// The label of the attribute that a unit has when Clang could not parse it.
constexpr llvm::StringLiteral FailureLabel = "failure";

/// The payload is the IR's text.
Entry parseFile(const Command &C, Shortcuts Allowed, Cache &Store);

/// The payload for a file that yields no IR.
std::string failedUnit(llvm::StringRef File, llvm::StringRef Why);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_DRIVER_PARSE_H
