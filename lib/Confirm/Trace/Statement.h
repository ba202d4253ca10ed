//===- Statement.h - What the tokens of a statement say ---------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_CONFIRM_TRACE_STATEMENT_H
#define LIBTORCH_TIDY_LIB_CONFIRM_TRACE_STATEMENT_H

#include "libtorch-tidy/Lex/RawTokens.h"

#include <string>
#include <vector>

namespace torchtidy::confirm {

struct Statement {
  unsigned First = 0;
  unsigned Last = 0;
  std::vector<RawToken> Tokens;

  /// The variable that the statement assigns or appends to, or empty.
  std::string target() const;
  /// Whether the target is a container that it inserts into.
  bool isInsertion() const;
  /// As in `auto a = f(), b = g();`.
  bool hasSeveralTargets() const;
  /// Whether what it stores comes from a tensor's `item`.
  bool storesNumber() const;
  /// Whether `Name` stands where a declaration has its variable.
  bool declares(llvm::StringRef Name) const;
  /// Whether the text at `At` comes before the variable `Name`, as a condition
  /// does, or a macro that expands to statements of its own.
  bool precedes(const char *At, llvm::StringRef Name) const;
  bool isReturn() const;
  /// Whether it calls a function with the unqualified name `Name`.
  bool calls(llvm::StringRef Name) const;
  /// Whether the value that it stores or returns starts with a call of `Name`.
  bool takesResultOf(llvm::StringRef Name) const;
  /// The variables that it reads, other than its target.
  std::vector<std::string> operands() const;
};

/// The head of a block, such as `if (done)`, counts as a statement. `Source`
/// must be followed by a null character, and outlive the result.
std::vector<Statement> splitStatements(llvm::StringRef Source);

} // namespace torchtidy::confirm

#endif // LIBTORCH_TIDY_LIB_CONFIRM_TRACE_STATEMENT_H
