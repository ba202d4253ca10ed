//===- Mentions.cpp - LibTorch's names in a file's text -------------------===//

#include "Mentions.h"
#include "clang/Lex/Lexer.h"

using namespace llvm;

namespace torchtidy::driver {

static bool isTorchNamespace(StringRef Word) {
  return is_contained({"torch", "at", "c10"}, Word);
}

Mentions mentionsIn(StringRef Text) {
  clang::LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.CPlusPlus14 = true;
  Language.LineComment = Language.RawStringLiterals = true;
  clang::Lexer Raw({}, Language, Text.begin(), Text.begin(), Text.end());
  Mentions Found;
  StringRef Last;
  // Within `using namespace other;` or `namespace name = other;`.
  bool AfterNamespace = false;
  for (clang::Token T; Raw.LexFromRawLexer(T), T.isNot(clang::tok::eof);) {
    const StringRef Word(Raw.getBufferLocation() - T.getLength(),
                         T.getLength());
    if ((Word == "::" && isTorchNamespace(Last)) ||
        (Word == ";" && AfterNamespace && isTorchNamespace(Last)) ||
        is_contained({"TORCH_CHECK", "TORCH_LIBRARY", "TORCH_MODULE"}, Word)) {
      Found.Torch = true;
      break;
    }
    AfterNamespace =
        Word == "namespace" || (AfterNamespace && Word != ";" && Word != "{");
    Found.UsesTensor |= Word == "Tensor" && Last != "::";
    Found.DeclaresTensor |=
        (Word == "Tensor" &&
         is_contained({"class", "struct", "using"}, Last)) ||
        (Word == ";" && Last == "Tensor");
    Last = Word;
  }
  return Found;
}

} // namespace torchtidy::driver
