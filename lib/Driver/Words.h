//===- Words.h - The names in a text that is not parsed ---------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_DRIVER_WORDS_H
#define LIBTORCH_TIDY_LIB_DRIVER_WORDS_H

#include "libtorch-tidy/Lex/RawTokens.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"

namespace torchtidy::driver {

/// The runs of letters, digits, underscores and characters of `Also`.
inline llvm::SmallVector<llvm::StringRef> wordsOf(llvm::StringRef Text,
                                                  llvm::StringRef Also = {}) {
  const auto InWord = [&](char C) { return isInWord(C) || Also.contains(C); };
  llvm::SmallVector<llvm::StringRef> Words;
  while (!(Text = Text.drop_until(InWord)).empty()) {
    Words.push_back(Text.take_while(InWord));
    Text = Text.drop_front(Words.back().size());
  }
  return Words;
}

/// What follows the last `::`.
inline llvm::StringRef plainName(llvm::StringRef Qualified) {
  return Qualified.substr(Qualified.rfind(':') + 1);
}

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_DRIVER_WORDS_H
