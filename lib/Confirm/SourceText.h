//===- SourceText.h - Statements, read from the source files ----*- C++ -*-===//
//
// Debug information has no names for members and containers that a statement
// stores into, and no extent for a statement. This reads them from the text,
// and gives nothing rather than guess.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_CONFIRM_SOURCETEXT_H
#define LIBTORCH_TIDY_CONFIRM_SOURCETEXT_H

#include "libtorch-tidy/Finding.h"
#include "llvm/ADT/StringMap.h"

#include <optional>

namespace torchtidy::confirm {

struct Statement {
  unsigned First = 0;
  unsigned Last = 0;
  /// Without comments and the contents of literals.
  std::string Text;

  /// The variable that the statement assigns or appends to, or empty.
  std::string target() const;
  bool isReturn() const;
  /// Whether the value that it stores or returns starts with a call of `Name`.
  bool takesResultOf(llvm::StringRef Name) const;
  /// The variables that it reads, other than its target.
  std::vector<std::string> operands() const;
};

std::vector<Statement> splitStatements(llvm::StringRef Source);

/// Whether `Text` has a call of a function with the unqualified name `Name`.
bool callsFunction(llvm::StringRef Text, llvm::StringRef Name);

class SourceText {
public:
  const Statement *statementAt(llvm::StringRef File, unsigned Line);

  /// Whether the file is here and `Line` at most closes a block.
  bool isBareBrace(llvm::StringRef File, unsigned Line);

  /// For a finding that does not say where its value came from: the statement
  /// at `Where`, then the nearest earlier assignment to each of its operands.
  std::vector<LineRange> guessOrigins(const Position &Where);

private:
  const std::vector<Statement> &statementsOf(llvm::StringRef File);

  llvm::StringMap<std::vector<Statement>> Files;
};

} // namespace torchtidy::confirm

#endif // LIBTORCH_TIDY_CONFIRM_SOURCETEXT_H
