//===- LibraryWatcher.h - What a file takes from libraries ------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_PARSE_LIBRARYWATCHER_H
#define LIBTORCH_TIDY_LIB_PARSE_LIBRARYWATCHER_H

#include "libtorch-tidy/Parse/Preamble.h"
#include "llvm/ADT/StringMap.h"

namespace clang {
class CompilerInstance;
} // namespace clang

namespace torchtidy::driver {

struct LibraryUse {
  /// In order: what the user's code does to macros, its includes of libraries
  /// outside any braces, and the macros that those define as they are parsed.
  std::vector<Directive> Steps;
  /// By an include's line, roughly what it cost, in bytes of plain text.
  llvm::StringMap<unsigned> Weights;
  /// The code met a macro of a layer before it had included that header.
  bool Peeked = false;
  /// The user's code with its macros expanded, if that was asked for.
  std::string Tokens;
};

void watchLibraries(clang::CompilerInstance &CI, const Command &C,
                    const Preamble &Shared, bool WantsTokens, LibraryUse &Into);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_PARSE_LIBRARYWATCHER_H
