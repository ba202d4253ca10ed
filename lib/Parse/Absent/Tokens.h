//===- Tokens.h - The user's files as plain tokens --------------*- C++ -*-===//
//
// Clang cannot parse the uses of a name that it does not know, so what such a
// name is has to be read from the tokens around it.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_PARSE_ABSENT_TOKENS_H
#define LIBTORCH_TIDY_LIB_PARSE_ABSENT_TOKENS_H

#include "libtorch-tidy/Lower/Lower.h"
#include "clang/Basic/TokenKinds.h"
#include "llvm/ADT/StringSet.h"
#include <optional>

namespace torchtidy::driver::absent {

namespace tok = clang::tok;

/// What the innermost braces belong to.
enum class Region : uint8_t { Namespace, Class, Code, Macro };

struct Token {
  template <class... Kinds> bool is(Kinds... Any) const {
    return ((Kind == Any) || ...);
  }
  bool isName() const { return Kind == tok::identifier; }
  /// As macros are by convention.
  bool isInCapitals() const;
  /// Such as `int` or `auto`.
  bool isTypeKeyword() const;

  llvm::StringRef Text;
  tok::TokenKind Kind = tok::eof;
  clang::SourceLocation Loc;
  Region In = Region::Namespace;
  bool StartsLine = false;
};

/// One file's active code and the bodies of its macros.
class Text {
public:
  Text(clang::FileID File, const ParseRecord &Parsed);

  /// An end-of-file token on either side of the text.
  const Token &operator[](ptrdiff_t I) const;
  ptrdiff_t size() const { return Tokens.size(); }
  /// The first token at or after `Loc`.
  ptrdiff_t find(clang::SourceLocation Loc) const;
  /// Just past the bracket that closes the one at `Open`.
  ptrdiff_t pastBrackets(ptrdiff_t Open) const;
  /// The same for `<`, if it seems to open a template's arguments. `Starts`
  /// gets where each of them begins.
  std::optional<ptrdiff_t>
  pastArguments(ptrdiff_t Open,
                llvm::SmallVectorImpl<ptrdiff_t> *Starts = nullptr) const;
  /// Whether a statement or a declaration could begin at `I`.
  bool startsStatement(ptrdiff_t I) const;

  /// The names that the text seems to declare.
  llvm::StringSet<> Values, Types;
  /// Those of them that code in a namespace declares.
  llvm::StringSet<> Globals;
  /// The headers that it includes, as they are spelled.
  std::vector<std::string> Includes;

private:
  void findRegions();
  void findDeclarations();

  std::vector<Token> Tokens;
};

} // namespace torchtidy::driver::absent

#endif // LIBTORCH_TIDY_LIB_PARSE_ABSENT_TOKENS_H
