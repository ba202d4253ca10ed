//===- Parse.h - From one file to its IR ------------------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_PARSE_PARSE_H
#define LIBTORCH_TIDY_PARSE_PARSE_H

#include "libtorch-tidy/Parse/Cache.h"
#include "libtorch-tidy/Project/Command.h"

namespace torchtidy::driver {

// The labels of a unit's attributes.

/// A compile error, with its position in `Where` and ahead of its message.
/// Its `Text` is one of `error_kind`, or empty.
constexpr llvm::StringLiteral ErrorLabel = "error";
/// An `#include` that found no header. The name is its spelling.
constexpr llvm::StringLiteral AbsentLabel = "absent";
/// One in the user's code that found only a header of ours.
constexpr llvm::StringLiteral StandInLabel = "stand-in";
/// A stretch of the user's code that a conditional leaves out.
constexpr llvm::StringLiteral InactiveLabel = "inactive";
/// Clang could not parse the unit.
constexpr llvm::StringLiteral FailureLabel = "failure";

namespace error_kind {
constexpr llvm::StringLiteral Redefinition = "redefinition";
/// A comment, a conditional or a macro's arguments run to the end of the file.
constexpr llvm::StringLiteral Unterminated = "unterminated";
constexpr llvm::StringLiteral MissingBrace = "missing-brace";
/// Any other that the parser raises.
constexpr llvm::StringLiteral Syntax = "syntax";
} // namespace error_kind

enum class Effort : uint8_t {
  /// As a compiler does.
  Full,
  /// Libraries' headers come precompiled where they can, and the bodies of
  /// their functions are skipped.
  Shared,
  /// A file that has been parsed before also gets a precompiled header of its
  /// own, for its next edits.
  Primed,
};

/// The payload is the IR's text. A first parse starts from the guesses that the
/// file needed with the flags of `Like`.
Entry parseFile(const Command &C, const FlagSet &Like, Effort How,
                Cache &Store);

/// The payload for a file that yields no IR.
std::string failedUnit(llvm::StringRef File, llvm::StringRef Why);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_PARSE_PARSE_H
