//===- Casts.h - Giving an unknown argument a type --------------*- C++ -*-===//
//
// An unknown value converts to numbers and to tensors alike. That makes some
// calls ambiguous, and others need two conversions. Such a call shows which
// types would do, and the next parse reads the argument as if it were cast.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_PARSE_ABSENT_CASTS_H
#define LIBTORCH_TIDY_LIB_PARSE_ABSENT_CASTS_H

#include "Guesses.h"

namespace clang {
class Sema;
} // namespace clang

namespace torchtidy::driver {

/// Stands for a `static_cast` to the type of the cast around it.
constexpr llvm::StringLiteral SameType = "same";

/// The casts that would let the user's failed calls resolve.
Guesses::CastMap findCasts(clang::Sema &S, llvm::ArrayRef<Clue> Clues);

/// Puts the casts' tokens among those that the parser gets.
void insertCasts(const Guesses::CastMap &Casts, clang::Preprocessor &PP);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_PARSE_ABSENT_CASTS_H
