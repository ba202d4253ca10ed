//===- RawTokens.cpp - C++ tokens, with no preprocessor -------------------===//

#include "libtorch-tidy/Lex/RawTokens.h"
#include "clang/Lex/Lexer.h"

namespace torchtidy {

bool mayName(llvm::StringRef Spelling, llvm::StringRef Path) {
  if (Spelling.contains("./"))
    Spelling = Spelling.substr(Spelling.rfind("./") + 2);
  return !Spelling.empty() && Path.consume_back(Spelling) &&
         (Path.empty() || Path.ends_with("/"));
}

void forEachToken(llvm::StringRef Text,
                  llvm::function_ref<void(const RawToken &)> Visit) {
  clang::LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.CPlusPlus14 = true;
  Language.LineComment = Language.RawStringLiterals = true;
  clang::Lexer Raw({}, Language, Text.begin(), Text.begin(), Text.end());
  bool InDirective = false;
  for (clang::Token T; Raw.LexFromRawLexer(T), T.isNot(clang::tok::eof);) {
    if (T.isAtStartOfLine())
      InDirective = T.is(clang::tok::hash);
    Visit({{Raw.getBufferLocation() - T.getLength(), T.getLength()},
           T.is(clang::tok::raw_identifier),
           T.isAtStartOfLine(),
           InDirective});
  }
}

} // namespace torchtidy
