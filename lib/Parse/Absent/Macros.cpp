//===- Macros.cpp - Unknown names that can only be macros -----------------===//

#include "Uses.h"

using namespace llvm;

namespace torchtidy::driver::absent {

/// Opens a block that may run, and may do so under a guard.
static constexpr StringLiteral MaybeBlock =
    " if (::libtorch_tidy::Unknown libtorch_tidy_scope; "
    "::libtorch_tidy::undecided())";
static constexpr StringLiteral NewFunction =
    " static void LIBTORCH_TIDY_NAME(__COUNTER__)";

/// How many types and names in a row begin at `I`, as `API Tensor f(` has 3.
static unsigned wordsFrom(const Text &T, ptrdiff_t I) {
  unsigned Count = 0;
  while (T[I].is(tok::identifier, tok::kw_operator) || T[I].isTypeKeyword()) {
    ++Count;
    I = T.pastArguments(I + 1).value_or(I + 1);
    while (T[I].is(tok::coloncolon) && T[I + 1].isName())
      I = T.pastArguments(I + 2).value_or(I + 2);
    I += T[I].is(tok::coloncolon);
    while (T[I].is(tok::star, tok::amp, tok::ampamp, tok::kw_const))
      ++I;
  }
  return Count;
}

static bool isBlock(const Text &T, ptrdiff_t Open) {
  if (!T[Open].is(tok::l_brace))
    return false;
  for (ptrdiff_t I = Open + 1, Past = T.pastBrackets(Open); I < Past - 1;
       I = T.pastBrackets(I))
    if (T[I].is(tok::semi, tok::kw_if, tok::kw_for, tok::kw_while))
      return true;
  return false;
}

/// What goes ahead of the block at `Open`. With a semicolon after it, the block
/// is a lambda's.
static std::string openerOf(const Text &T, ptrdiff_t Open) {
  return T[T.pastBrackets(Open)].is(tok::semi)
             ? " ::libtorch_tidy::Unknown() = [&]"
             : MaybeBlock.str();
}

/// A macro's parameters, with `...` from the first argument that passes `Test`.
static std::optional<std::string>
parametersUpTo(const Text &T, ptrdiff_t Open,
               function_ref<bool(ptrdiff_t)> Test) {
  std::string List = "(";
  for (ptrdiff_t I = Open + 1, Past = T.pastBrackets(Open); I < Past - 1;
       I = T.pastBrackets(I))
    if (I == Open + 1 || T[I - 1].is(tok::comma)) {
      if (Test(I))
        return List + "...)";
      List += "p" + std::to_string(List.size()) + ", ";
    }
  return std::nullopt;
}

/// For a name that is followed by arguments.
static std::optional<std::string> callAt(const Text &T, ptrdiff_t At) {
  const Token &Before = T[At - 1];
  const bool Starts = T.startsStatement(At);
  const ptrdiff_t Past = T.pastBrackets(At + 1);
  const bool HasBody = Starts && T[Past].is(tok::l_brace);
  const auto Declares = [&](ptrdiff_t I) {
    return wordsFrom(T, I + T[I].is(tok::kw_const)) > 1;
  };
  // Such as `foreach (Tensor t, list)`.
  if (T[At].In == Region::Code && Starts && Declares(At + 2) &&
      (HasBody || (T[Past].isName() && !T[At].isInCapitals())) &&
      parametersUpTo(T, At + 1, [&](ptrdiff_t I) { return I > At + 2; }))
    return ("(first, ...)" + MaybeBlock +
            " for (first : ::libtorch_tidy::Unknown(__VA_ARGS__))")
        .str();
  if (T[At].In == Region::Code && HasBody)
    return "(...)" + openerOf(T, Past);
  if (!T[At].isInCapitals())
    return std::nullopt;
  if (T[At].In == Region::Code || T[At].In == Region::Macro) {
    if (HasBody)
      return ("(...)" + MaybeBlock).str();
    if (!Starts)
      return std::nullopt;
    // `a * b` looks like a declaration too.
    if (Declares(At + 2) && !T[At + 3].is(tok::star, tok::amp, tok::ampamp))
      return "(first, ...) first = ::libtorch_tidy::Unknown(__VA_ARGS__)";
    const auto List =
        parametersUpTo(T, At + 1, [&](ptrdiff_t I) { return isBlock(T, I); });
    return List ? std::optional((*List + MaybeBlock + " __VA_ARGS__").str())
                : std::nullopt;
  }
  if (HasBody) {
    const auto List = parametersUpTo(T, At + 1, Declares);
    return (List.value_or("(...)") + NewFunction +
            (List ? "(__VA_ARGS__)" : "()"))
        .str();
  }
  if (const auto List = parametersUpTo(
          T, At + 1, [&](ptrdiff_t I) { return T[I].is(tok::l_square); });
      List && Starts)
    return (*List + NewFunction +
            "() { ::libtorch_tidy::Unknown{__VA_ARGS__}; }")
        .str();
  const bool FollowsName =
      Before.isName() && (T[At - 2].isTypeKeyword() ||
                          T[At - 2].is(tok::identifier, tok::greater,
                                       tok::greatergreater, tok::star));
  if (Starts || FollowsName ||
      Before.is(tok::kw_class, tok::kw_struct, tok::r_paren, tok::kw_const))
    return "(...)";
  return std::nullopt;
}

std::optional<std::string> macroAt(const Text &T, ptrdiff_t At) {
  const Token &Before = T[At - 1], &Name = T[At], &After = T[At + 1];
  if (Before.is(tok::period, tok::arrow, tok::coloncolon) ||
      After.is(tok::coloncolon))
    return std::nullopt;
  if (After.is(tok::l_paren))
    return callAt(T, At);
  const bool Starts = T.startsStatement(At);
  const bool InCode = Name.In == Region::Code || Name.In == Region::Macro;
  if (Name.In == Region::Code && Starts && isBlock(T, At + 1))
    return openerOf(T, At + 1);
  if (Name.In == Region::Class && After.is(tok::colon)) {
    if (Before.is(tok::kw_public, tok::kw_protected, tok::kw_private))
      return "";
    if (Starts && !T[At + 2].is(tok::numeric_constant))
      return " public";
  }
  if (!Name.isInCapitals())
    return std::nullopt;
  if (Before.is(tok::string_literal) || After.is(tok::string_literal))
    return Name.In == Region::Code ? R"( "")" : "";
  const bool BeforeKeyword =
      After.isTypeKeyword() ||
      After.is(tok::kw_static, tok::kw_inline, tok::kw_extern, tok::kw_virtual,
               tok::kw_explicit, tok::kw_constexpr, tok::kw_class,
               tok::kw_struct, tok::kw_enum, tok::kw_template, tok::kw_using,
               tok::kw_typedef, tok::kw_namespace, tok::kw_public,
               tok::kw_protected, tok::kw_private, tok::tilde);
  const bool AloneOnLine = Starts && Name.StartsLine &&
                           (After.StartsLine || After.is(tok::eof)) &&
                           !(InCode && Before.is(tok::l_brace, tok::r_paren));
  if (InCode)
    return Starts && (BeforeKeyword || AloneOnLine ||
                      (After.StartsLine && Name.StartsLine && After.isName()))
               ? std::optional(" ::libtorch_tidy::undecided();")
               : std::nullopt;
  const bool Decorates =
      BeforeKeyword ||
      (AloneOnLine && (wordsFrom(T, At + 1) != 1 ||
                       (After.isInCapitals() && T[At + 2].is(tok::l_paren)))) ||
      (Starts && After.is(tok::semi, tok::kw_const) &&
       wordsFrom(T, At + 2) != 1) ||
      wordsFrom(T, At + 1) > 1 ||
      (After.isName() &&
       (Before.is(tok::kw_class, tok::kw_struct, tok::star, tok::amp,
                  tok::greater) ||
        (Before.isName() && !Before.isInCapitals()) ||
        Before.isTypeKeyword()) &&
       T[At + 2].is(tok::l_paren, tok::l_brace, tok::colon, tok::coloncolon,
                    tok::identifier)) ||
      (Before.is(tok::r_paren) && After.is(tok::l_brace, tok::semi));
  return Decorates ? std::optional("") : std::nullopt;
}

} // namespace torchtidy::driver::absent
