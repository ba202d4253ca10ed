//===- SourceText.h - Statements, read from the source files ----*- C++ -*-===//
//
// Debug information has no names for members and containers that a statement
// stores into, and no extent for a statement. This reads them from the tokens,
// and gives nothing rather than guess.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_CONFIRM_TRACE_SOURCETEXT_H
#define LIBTORCH_TIDY_LIB_CONFIRM_TRACE_SOURCETEXT_H

#include "Statement.h"
#include "libtorch-tidy/Finding.h"
#include "llvm/ADT/StringMap.h"

namespace torchtidy::confirm {

class SourceText {
public:
  const std::vector<Statement> &statementsOf(llvm::StringRef File);
  const Statement *statementAt(llvm::StringRef File, unsigned Line);
  /// The column chooses among several on a line. Null if it does not.
  const Statement *statementAt(const Position &Where);

  /// The character there. Null without a column.
  const char *textAt(const Position &Where);

  /// The last line of the declaration of `Name` on `Line`, with its initialiser
  /// and any lambdas in that.
  unsigned endOfDeclaration(llvm::StringRef File, unsigned Line,
                            llvm::StringRef Name);

  /// Whether the file is here and `Line` at most closes a block.
  bool isBareBrace(llvm::StringRef File, unsigned Line);

  /// For a finding that does not say where its value came from: the statement
  /// at `Where`, then the nearest earlier assignment to each of its operands.
  std::vector<LineRange> guessOrigins(const Position &Where);

private:
  struct Token {
    unsigned Line = 0;
    llvm::StringRef Text;
  };
  struct Split {
    std::string Text;
    std::vector<Statement> Statements;
    /// Filled in on first use.
    std::vector<Token> Tokens;
  };
  llvm::StringMap<Split> Files;
};

} // namespace torchtidy::confirm

#endif // LIBTORCH_TIDY_LIB_CONFIRM_TRACE_SOURCETEXT_H
