//===- Uses.cpp - What an unknown name is, by how it is used --------------===//

#include "Uses.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torchtidy::driver::absent {

bool Code::declaresValue(StringRef Name) const {
  return any_of(Files, [&](const Text &T) { return T.Values.contains(Name); });
}

bool Code::declaresType(StringRef Name) const {
  return any_of(Files, [&](const Text &T) { return T.Types.contains(Name); });
}

/// Whether the token at `I` is among some template's arguments.
static bool isArgument(const Text &T, ptrdiff_t I) {
  for (ptrdiff_t Open = I - 1; Open > 0; --Open) {
    if (T[Open].is(tok::semi, tok::l_brace, tok::r_brace) || I - Open > 40)
      break;
    if (T[Open - 1].is(tok::identifier, tok::kw_static_cast, tok::kw_const_cast,
                       tok::kw_dynamic_cast, tok::kw_reinterpret_cast) &&
        T.pastArguments(Open).value_or(0) > I)
      return true;
  }
  return false;
}

/// Whether `*` or `&` at `I` makes a pointer or a reference of the name that
/// begins at `First`, rather than being an operator.
static bool isDeclarator(const Text &T, ptrdiff_t First, ptrdiff_t I) {
  while (T[I].is(tok::star, tok::amp, tok::ampamp, tok::kw_const))
    ++I;
  if (T[I].is(tok::comma, tok::r_paren, tok::greater, tok::greatergreater,
              tok::kw_operator, tok::kw_restrict))
    return true;
  if (!T[I].isName())
    return false;
  if (T.startsStatement(First) && !T[First - 1].is(tok::l_brace))
    return true;
  if (T[First - 1].is(tok::l_brace))
    return !T[I + 1].is(tok::comma, tok::r_brace, tok::period, tok::arrow);
  if (!T[First - 1].is(tok::l_paren, tok::comma, tok::greater, tok::colon))
    return false;
  if (T[I + 1].is(tok::equal, tok::colon) || T[First].In == Region::Class)
    return true;
  // A parameter, if the list is followed by a body.
  ptrdiff_t Close = I;
  while (!T[Close].is(tok::r_paren, tok::semi, tok::eof))
    Close = T.pastBrackets(Close);
  ptrdiff_t Open = First;
  while (!T[Open].is(tok::l_paren, tok::eof))
    --Open;
  return T[First].In == Region::Namespace ||
         T[Open - 1].is(tok::r_square, tok::kw_catch);
}

/// The role of the name from `First` up to `Past`.
static Entity::Role roleOf(const Text &T, ptrdiff_t First, ptrdiff_t Past) {
  const Token &Before = T[First - 1], &After = T[Past];
  if (Before.is(tok::kw_namespace) ||
      (Before.is(tok::equal) && T[First - 3].is(tok::kw_namespace)))
    return Entity::Namespace;
  if (Before.is(tok::kw_public, tok::kw_protected, tok::kw_private) ||
      (Before.is(tok::colon) && After.is(tok::l_brace, tok::comma) &&
       (T[First - 3].is(tok::kw_class, tok::kw_struct) ||
        T[First - 2].Text == "final")))
    return Entity::BaseClass;
  if (Before.is(tok::kw_case))
    return Entity::Label;
  const bool IsType =
      (After.isName() && !(After.StartsLine && T[First].isInCapitals())) ||
      After.is(tok::kw_const, tok::kw_operator, tok::l_brace) ||
      Before.is(tok::kw_new, tok::kw_const, tok::kw_typename, tok::kw_struct,
                tok::kw_class, tok::kw_typedef, tok::kw_static, tok::kw_inline,
                tok::kw_virtual, tok::kw_extern, tok::kw_constexpr,
                tok::kw_mutable, tok::kw_friend) ||
      (Before.is(tok::equal) && T[First - 3].is(tok::kw_using)) ||
      (Before.is(tok::arrow) && T[First - 2].is(tok::r_paren)) ||
      (Before.is(tok::less, tok::comma) &&
       After.is(tok::greater, tok::greatergreater, tok::comma, tok::star,
                tok::amp) &&
       isArgument(T, First)) ||
      (After.is(tok::star, tok::amp, tok::ampamp) &&
       isDeclarator(T, First, Past)) ||
      // A cast, or a parameter with no name.
      (Before.is(tok::l_paren) && After.is(tok::r_paren) &&
       T[First - 2].is(tok::equal, tok::comma, tok::l_paren, tok::kw_return) &&
       T[Past + 1].is(tok::identifier, tok::numeric_constant)) ||
      (T[First].In == Region::Class && Before.is(tok::l_paren, tok::comma) &&
       After.is(tok::r_paren, tok::comma) && !T[Past - 1].isInCapitals() &&
       isUpper(T[Past - 1].Text.front()));
  return IsType                   ? Entity::Type
         : After.is(tok::l_paren) ? Entity::Function
                                  : Entity::Value;
}

static bool isValueArgument(const Code &All, const Text &T, ptrdiff_t I) {
  if (!T[I].isName())
    return !T[I].isTypeKeyword() &&
           !T[I].is(tok::kw_const, tok::kw_typename, tok::kw_decltype,
                    tok::coloncolon, tok::kw_struct);
  if (T[I].Text == "std")
    return false;
  while (T[I + 1].is(tok::coloncolon))
    I += 2;
  return T[I + 1].is(tok::plus, tok::minus, tok::slash, tok::pipe) ||
         (!T[I + 1].is(tok::less, tok::star) && All.declaresValue(T[I].Text) &&
          !All.declaresType(T[I].Text));
}

/// Follows the qualified name at `I`, whose first part is `Head`.
static void noteUse(const Code &All, const Text &T, ptrdiff_t First,
                    ptrdiff_t I, Entity &Head) {
  for (Entity *Current = &Head;; I += 2) {
    SmallVector<ptrdiff_t> Starts;
    if (const auto Past = T.pastArguments(I + 1, &Starts);
        Past && !Current->Exists) {
      if (!Current->Arguments || Current->Arguments->size() < Starts.size()) {
        Current->Arguments.emplace();
        for (const ptrdiff_t Start : Starts)
          Current->Arguments->push_back(isValueArgument(All, T, Start));
      }
      if (T[*Past - 2].is(tok::ellipsis) &&
          !T[*Past].is(tok::l_paren, tok::coloncolon) &&
          T[First - 1].is(tok::l_paren, tok::comma, tok::kw_const))
        Current->Roles |= Entity::PackParameter | Entity::Type;
      I = *Past - 1;
    }
    if (!T[I + 1].is(tok::coloncolon) || !T[I + 2].isName()) {
      Current->Roles |= roleOf(T, First, I + 1);
      return;
    }
    const std::string Next = T[I + 2].Text.str();
    if (Current->Exists && !Current->Inner.count(Next))
      return;
    Current = &Current->Inner[Next];
  }
}

/// Each entity in a real namespace, by its own name.
static void listUnknown(Entity &Scope, StringMap<SmallVector<Entity *>> &Out) {
  for (auto &[Name, One] : Scope.Inner)
    if (One.Exists)
      listUnknown(One, Out);
    else
      Out[Name].push_back(&One);
}

Entity findUses(const Code &All, const std::set<std::string> &Names,
                std::vector<bool> &Users) {
  Entity Global;
  for (const StringRef Name : Names) {
    Entity *Current = &Global;
    for (const StringRef Part : split(Name, "::")) {
      Current->Exists = true;
      Current = &Current->Inner[Part.str()];
    }
  }
  StringMap<SmallVector<Entity *>> ByName;
  listUnknown(Global, ByName);
  for (const auto [Index, T] : enumerate(All.Files))
    for (ptrdiff_t I = 0; I < T.size(); ++I) {
      const auto Found = T[I].isName() ? ByName.find(T[I].Text) : ByName.end();
      if (Found == ByName.end() || T[I - 1].is(tok::period) ||
          (T[I - 1].is(tok::arrow) && !T[I + 1].is(tok::coloncolon)))
        continue;
      ptrdiff_t First = I;
      while (T[First - 1].is(tok::coloncolon) && T[First - 2].isName())
        First -= 2;
      const auto Bare = Global.Inner.find(T[I].Text.str());
      for (Entity *One : Found->second)
        if ((First == I) ==
            (Bare != Global.Inner.end() && One == &Bare->second)) {
          noteUse(All, T, First - T[First - 1].is(tok::coloncolon), I, *One);
          Users[Index] = true;
        }
    }
  return Global;
}

void findMembers(const Text &T, std::map<std::string, std::string> &Members) {
  for (ptrdiff_t I = 0; I < T.size(); ++I) {
    if (!T[I].is(tok::period, tok::arrow))
      continue;
    I += 1 + T[I + 1].is(tok::kw_template);
    const StringRef Name = T[I].Text;
    if (!T[I].isName() || Name == "begin" || Name == "end")
      continue;
    const bool IsTemplate =
        T[T.pastArguments(I + 1).value_or(-1)].is(tok::l_paren);
    // A field can be called too, but it cannot be given a template's arguments.
    std::string &Form = Members[Name.str()];
    if (IsTemplate)
      Form = "TEMPLATE";
    else if (Form != "TEMPLATE" && !T[I + 1].is(tok::l_paren))
      Form = "FIELD";
    else if (Form.empty())
      Form = "METHOD";
  }
}

} // namespace torchtidy::driver::absent
