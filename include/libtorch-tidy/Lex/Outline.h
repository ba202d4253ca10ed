//===- Outline.h - A file's declarations, from its tokens alone -*- C++ -*-===//
//
// This needs no parse, so it also sees code that Clang dropped after an error,
// and every branch of a conditional.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LEX_OUTLINE_H
#define LIBTORCH_TIDY_LEX_OUTLINE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace torchtidy::driver {

struct TextToken {
  bool operator==(llvm::StringRef Other) const { return Text == Other; }

  /// A part of the file's text.
  llvm::StringRef Text;
  /// How many braces and parentheses are around it.
  unsigned Depth = 0;
  bool IsWord = false;
};

/// A function, a variable or a statement-like macro, directly in a namespace or
/// a class. Of a namespace or a class itself, it is only the head.
struct TextDeclaration {
  /// What comes before the first brace.
  llvm::ArrayRef<TextToken> head() const;
  /// Whether it holds the body of a function or a lambda.
  bool hasBody() const;
  /// Unqualified; several for `int a, f();`.
  std::vector<llvm::StringRef> names() const;
  /// The first of those, as far qualified as the text shows.
  std::string qualifiedName() const;

  std::vector<TextToken> Tokens;
  /// Such as `ns::Class::`.
  std::string Scope;
  /// The class that it is directly in, if any.
  llvm::StringRef Class;
  /// The indices of the heads of the classes around it.
  llvm::SmallVector<unsigned, 2> Owners;
};

struct Outline {
  /// `Text` must be followed by a null character, and outlive this.
  explicit Outline(llvm::StringRef Text);

  std::vector<TextDeclaration> Declarations;
  /// Each without its `#`, and none empty.
  std::vector<std::vector<TextToken>> Directives;
  /// The text ends within a declaration, a class or a namespace.
  bool IsOpen = false;
};

/// The class that it is in, or that its name is qualified with.
llvm::StringRef classOf(const TextDeclaration &D);

/// The header that `Directive` includes, as it is spelled; else empty.
llvm::StringRef includedBy(llvm::ArrayRef<TextToken> Directive);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LEX_OUTLINE_H
