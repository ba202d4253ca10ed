//===- RawTokens.h - C++ tokens, with no preprocessor -----------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LEX_RAWTOKENS_H
#define LIBTORCH_TIDY_LEX_RAWTOKENS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace torchtidy {

struct RawToken {
  bool operator==(llvm::StringRef Other) const { return Text == Other; }
  bool operator!=(llvm::StringRef Other) const { return Text != Other; }

  /// A part of the text that was lexed.
  llvm::StringRef Text;
  /// An identifier or a keyword.
  bool IsWord = false;
  /// A line that is continued with a backslash counts as one.
  bool StartsLine = false;
  /// It is the `#` of a directive, or follows that on its line.
  bool InDirective = false;
};

inline bool isInWord(char C) {
  return llvm::isAlnum(C) || C == '_' || !llvm::isASCII(C);
}

/// Whether an `#include` that is spelled so could find `Path`, from some
/// folder.
bool mayName(llvm::StringRef Spelling, llvm::StringRef Path);

/// Visits each token of `Text`, which must be followed by a null character.
/// That includes every arm of a conditional, and no comment.
void forEachToken(llvm::StringRef Text,
                  llvm::function_ref<void(const RawToken &)> Visit);

} // namespace torchtidy

#endif // LIBTORCH_TIDY_LEX_RAWTOKENS_H
