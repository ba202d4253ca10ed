//===- Tokens.cpp - The user's files as plain tokens ----------------------===//

#include "Tokens.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torchtidy::driver::absent {

/// A longer list of template arguments is more likely two comparisons.
static constexpr ptrdiff_t MaxArgumentTokens = 100;

bool Token::isInCapitals() const {
  return isName() && Text.size() > 1 && any_of(Text, isUpper) &&
         none_of(Text, isLower);
}

bool Token::isTypeKeyword() const {
  return is(tok::kw_void, tok::kw_bool, tok::kw_char, tok::kw_short,
            tok::kw_int, tok::kw_long, tok::kw_float, tok::kw_double,
            tok::kw_signed, tok::kw_unsigned, tok::kw_auto, tok::kw_wchar_t);
}

Text::Text(clang::FileID File, const ParseRecord &Parsed) {
  const clang::SourceManager &SM = Parsed.PP->getSourceManager();
  // How far into a directive the token is, and which directive that is.
  unsigned Position = 0;
  StringRef Directive;
  Parsed.lex(File, [&](const clang::Token &T) {
    Token One{{SM.getCharacterData(T.getLocation()), T.getLength()},
              T.getKind(),
              T.getLocation(),
              Region::Namespace,
              T.isAtStartOfLine()};
    if (T.is(tok::raw_identifier))
      One.Kind = Parsed.PP->getIdentifierInfo(One.Text)->getTokenID();
    if (One.StartsLine && Position > 2 && Directive == "define")
      Tokens.push_back({";", tok::semi, Tokens.back().Loc, Region::Macro});
    Position = One.StartsLine ? T.is(tok::hash) : Position + (Position > 0);
    if (Position == 2)
      Directive = One.Text;
    if (Position == 2 && Directive == "include")
      Includes.emplace_back();
    else if (Position > 2 && Directive == "include")
      Includes.back() += One.Text.trim("<\">");
    if (Position && (Position < 3 || Directive != "define"))
      return;
    if (Position == 3) {
      Globals.insert(One.Text);
      One.Kind = tok::semi;
    }
    One.In = Position ? Region::Macro : Region::Namespace;
    Tokens.push_back(One);
  });
  findRegions();
  findDeclarations();
}

const Token &Text::operator[](ptrdiff_t I) const {
  static const Token Outside;
  return I >= 0 && I < size() ? Tokens[I] : Outside;
}

ptrdiff_t Text::find(clang::SourceLocation Loc) const {
  return partition_point(Tokens, [&](const Token &T) { return T.Loc < Loc; }) -
         Tokens.begin();
}

ptrdiff_t Text::pastBrackets(ptrdiff_t Open) const {
  int Depth = 0;
  for (ptrdiff_t I = Open; I < size(); ++I) {
    Depth += Tokens[I].is(tok::l_paren, tok::l_brace, tok::l_square) -
             Tokens[I].is(tok::r_paren, tok::r_brace, tok::r_square);
    if (Depth <= 0)
      return I + 1;
  }
  return size();
}

std::optional<ptrdiff_t>
Text::pastArguments(ptrdiff_t Open, SmallVectorImpl<ptrdiff_t> *Starts) const {
  if (!(*this)[Open].is(tok::less))
    return std::nullopt;
  int Depth = 0;
  for (ptrdiff_t I = Open; I < std::min(size(), Open + MaxArgumentTokens);
       ++I) {
    const Token &T = Tokens[I];
    if (T.is(tok::semi, tok::l_brace, tok::r_brace, tok::r_paren, tok::r_square,
             tok::pipepipe, tok::question, tok::equal, tok::lessless) ||
        (T.is(tok::ampamp) && !(*this)[I + 1].is(tok::greater, tok::comma)))
      break;
    if (T.is(tok::l_paren, tok::l_square))
      I = pastBrackets(I) - 1;
    Depth += T.is(tok::less) - T.is(tok::greater) -
             2 * T.is(tok::greatergreater) -
             3 * T.is(tok::greatergreatergreater);
    if (Starts && Depth == 1 && T.is(tok::less, tok::comma) &&
        !(*this)[I + 1].is(tok::greater))
      Starts->push_back(I + 1);
    // What follows `>>` belongs to the outer list, so that stays.
    if (Depth <= 0)
      return (*this)[I + 1].is(tok::numeric_constant, tok::minus)
                 ? std::nullopt
                 : std::optional(I + (Depth == 0));
  }
  return std::nullopt;
}

bool Text::startsStatement(ptrdiff_t I) const {
  const Token &Before = (*this)[I - 1];
  return Before.is(tok::eof, tok::semi, tok::l_brace, tok::r_brace,
                   tok::kw_else) ||
         ((*this)[I].StartsLine &&
          (Before.is(tok::colon, tok::r_paren) || Before.isInCapitals()));
}

void Text::findRegions() {
  SmallVector<Region> Open{Region::Namespace};
  // What the next brace would open.
  Region Next = Region::Code;
  for (ptrdiff_t I = 0; I < size(); ++I) {
    Token &T = Tokens[I];
    if (T.In == Region::Macro)
      continue;
    if (T.is(tok::r_brace) && Open.size() > 1)
      Open.pop_back();
    T.In = Open.back();
    if (T.is(tok::l_brace))
      Open.push_back(Next);
    if (T.is(tok::kw_namespace) ||
        (T.is(tok::string_literal) && (*this)[I - 1].is(tok::kw_extern)))
      Next = Region::Namespace;
    else if (T.is(tok::kw_class, tok::kw_struct, tok::kw_union) &&
             !(*this)[I - 1].is(tok::kw_enum))
      Next = Region::Class;
    else if (T.is(tok::semi, tok::l_brace, tok::r_brace, tok::r_paren))
      Next = Region::Code;
  }
}

void Text::findDeclarations() {
  bool InTypedef = false;
  for (ptrdiff_t I = 0; I < size(); ++I) {
    const Token &T = Tokens[I], &Before = (*this)[I - 1],
                &After = (*this)[I + 1];
    InTypedef = T.is(tok::kw_typedef) || (InTypedef && !T.is(tok::semi));
    if (!T.isName())
      continue;
    const bool IsType = (Before.is(tok::kw_class, tok::kw_struct, tok::kw_union,
                                   tok::kw_enum, tok::kw_typename) &&
                         After.is(tok::l_brace, tok::colon, tok::semi,
                                  tok::comma, tok::greater, tok::equal)) ||
                        (Before.is(tok::kw_using) && After.is(tok::equal)) ||
                        (InTypedef && After.is(tok::semi));
    const bool FollowsType =
        Before.isName() || Before.isTypeKeyword() ||
        Before.is(tok::greater, tok::greatergreater) ||
        (Before.is(tok::star, tok::amp, tok::ampamp) &&
         (After.is(tok::equal, tok::colon) || T.In != Region::Code));
    const bool IsValue =
        FollowsType &&
        After.is(tok::semi, tok::l_paren, tok::l_brace, tok::equal, tok::comma,
                 tok::r_paren, tok::l_square, tok::colon, tok::greater);
    if (!IsType && !IsValue)
      continue;
    (IsType ? Types : Values).insert(T.Text);
    if (T.In == Region::Namespace &&
        !After.is(tok::comma, tok::r_paren, tok::greater))
      Globals.insert(T.Text);
  }
}

} // namespace torchtidy::driver::absent
