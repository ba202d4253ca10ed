//===- SkipReasons.h - Why a function is skipped ----------------*- C++ -*-===//
//
// Each follows "because" in a message. Code that acts on a reason compares it
// with these, and never looks at its words.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_IR_SKIPREASONS_H
#define LIBTORCH_TIDY_IR_SKIPREASONS_H

#include "llvm/ADT/StringRef.h"

namespace torchtidy::ir {

constexpr llvm::StringLiteral ErrorHidesCall =
    "a compile error hides a call to LibTorch in it";
constexpr llvm::StringLiteral AnalysisCrashed = "its analysis crashed";
constexpr llvm::StringLiteral NestedTooDeeply = "it is nested too deeply";
constexpr llvm::StringLiteral TooManySteps = "it takes too many steps";
constexpr llvm::StringLiteral TooManyStepsInCalls =
    "following all its calls takes too many steps";

/// Whether splitting the function would help.
inline bool isTooLarge(llvm::StringRef Why) {
  return Why == NestedTooDeeply || Why == TooManySteps ||
         Why == TooManyStepsInCalls;
}

} // namespace torchtidy::ir

#endif // LIBTORCH_TIDY_IR_SKIPREASONS_H
