//===- Expression.h - The value of an #if -----------------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_DRIVER_ACCOUNT_EXPRESSION_H
#define LIBTORCH_TIDY_LIB_DRIVER_ACCOUNT_EXPRESSION_H

#include "libtorch-tidy/Lex/Outline.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <optional>

namespace torchtidy::driver {

/// Empty if it is unknown.
using MaybeNumber = std::optional<int64_t>;

struct Operands {
  llvm::function_ref<MaybeNumber(const TextToken &)> IsDefined, ValueOf;
  /// Is told of each literal.
  llvm::function_ref<void(int64_t)> Saw;
};

/// An operand that cannot change the outcome of `&&` or `||` is not asked for.
/// A call, such as `__has_include(<a.h>)`, and a malformed test are unknown.
MaybeNumber evaluateCondition(llvm::ArrayRef<TextToken> Tokens,
                              const Operands &Names);

MaybeNumber both(MaybeNumber A, MaybeNumber B);
MaybeNumber either(MaybeNumber A, MaybeNumber B);
MaybeNumber negation(MaybeNumber A);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_DRIVER_ACCOUNT_EXPRESSION_H
