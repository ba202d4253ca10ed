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
