//===- PythonTokens.h - The lines and tokens of a Python file ---*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_PROJECT_BUILD_PYTHONTOKENS_H
#define LIBTORCH_TIDY_LIB_PROJECT_BUILD_PYTHONTOKENS_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <string>
#include <vector>

namespace torchtidy::driver {

struct PythonToken {
  enum Kind : uint8_t { Word, Symbol, String, FormatString };
  Kind Is = Symbol;
  /// Of a string, its value.
  std::string Text;
};

/// A logical line, which brackets or a backslash may spread over several.
struct PythonLine {
  size_t Indent = 0;
  std::vector<PythonToken> Tokens;
};

/// Without comments and empty lines.
std::vector<PythonLine> tokenizePython(llvm::StringRef Text);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_PROJECT_BUILD_PYTHONTOKENS_H
