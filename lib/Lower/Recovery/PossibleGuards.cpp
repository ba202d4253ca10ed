//===- PossibleGuards.cpp - Unknown code that may be a guard --------------===//
//
// An object of unknown type may be a guard, and a call of an undeclared name
// may be a macro that declares one. Only their use can rule that out.
//
//===----------------------------------------------------------------------===//

#include "../FunctionLowering.h"
#include "Damage.h"
#include "libtorch-tidy/Model/Names.h"

using namespace clang;

namespace torchtidy::lowering {

using ir::Node;

/// Where the name is that a statement such as `a::B<c> name(d);` declares.
static std::optional<size_t> declaredIn(ArrayRef<Word> Statement) {
  const ArrayRef<Word> Head = Statement.take_until([](const Word &W) {
    return llvm::is_contained(
        {tok::l_paren, tok::l_brace, tok::equal, tok::semi, tok::lessless,
         tok::kw_return, tok::kw_throw, tok::kw_delete, tok::kw_goto,
         tok::kw_using, tok::kw_typedef, tok::kw_struct, tok::kw_class},
        W.Kind);
  });
  if (Head.size() > 1 && Head.back().isName() &&
      llvm::is_contained(
          {tok::identifier, tok::greater, tok::greatergreater, tok::kw_auto},
          Head.end()[-2].Kind))
    return Head.size() - 1;
  return std::nullopt;
}

/// Whether the statement is `name;` or `name(...);`, as a macro's use is.
static bool isBareCall(ArrayRef<Word> Statement) {
  if (Statement.empty() || !Statement[0].isName())
    return false;
  if (Statement.size() == 1 || Statement[1].is(tok::semi))
    return true;
  int Depth = 0;
  return Statement[1].is(tok::l_paren) &&
         llvm::all_of(Statement.drop_front(2), [&](const Word &W) {
           const bool Inside = Depth >= 0;
           Depth += W.nesting();
           return Inside || W.is(tok::semi);
         });
}

static bool isNextTo(ArrayRef<Word> Text, size_t I,
                     std::initializer_list<tok::TokenKind> Before,
                     std::initializer_list<tok::TokenKind> After) {
  return (I && llvm::is_contained(Before, Text[I - 1].Kind)) ||
         (I + 1 < Text.size() && llvm::is_contained(After, Text[I + 1].Kind));
}

/// Whether the variable at `I` is computed with or indexed, as no guard is.
static bool isOperand(ArrayRef<Word> Text, size_t I) {
  return isNextTo(Text, I, {},
                  {tok::plus, tok::minus, tok::star, tok::slash, tok::percent,
                   tok::l_square, tok::plusplus, tok::minusminus,
                   tok::plusequal, tok::minusequal, tok::starequal,
                   tok::slashequal});
}

bool FunctionLowering::namesTensor(ArrayRef<Word> Text) {
  return llvm::any_of(namedIn(Text), [&](const ValueDecl *D) {
    return D && isTyped(D) && TypeOf.kindOf(D->getType()) == Kind::Tensor;
  });
}

/// Whether a variable in `Arguments` is more than a condition, which is all
/// that a guard of grad mode has a use for.
bool FunctionLowering::passesData(ArrayRef<Word> Arguments) {
  for (size_t I = 0; I < Arguments.size(); ++I) {
    if (!isUnqualified(Arguments, I) ||
        isNextTo(Arguments, I,
                 {tok::exclaim, tok::equalequal, tok::exclaimequal},
                 {tok::period, tok::arrow, tok::equalequal, tok::exclaimequal,
                  tok::less, tok::greater, tok::lessequal, tok::greaterequal}))
      continue;
    for (const ValueDecl *D : namedIn(Arguments[I]))
      if (D && isTyped(D) && !isGuessed(D) &&
          !isGuessed(recordOf(D->getType())) &&
          !D->getType().getNonReferenceType()->isBooleanType())
        return true;
  }
  return namesTensor(Arguments);
}

void FunctionLowering::appendUnknownGuards(bool OfGradMode, Nodes &Out) {
  for (const Kind K : {Kind::Guard, Kind::DeviceGuard}) {
    if (K == Kind::Guard && !OfGradMode)
      continue;
    Node *Slot = make(Op::Declare);
    Slot->Number = SlotCount++;
    Node *Guard = make(Op::Make, {make(Op::Unknown)});
    Slot->Type = Guard->Type = K;
    Out.emplace_back(make(Op::Assign, {Slot, Guard}))->Flags = ir::Initialises;
  }
}

void FunctionLowering::appendPossibleGuard(ArrayRef<Word> Statement,
                                           Nodes &Out) {
  if (Statement.empty())
    return;
  const Phrase Expanded = U.Text.expand(Statement);
  const ArrayRef<Word> Text = Expanded;
  const ArrayRef<Word> Rest =
      BlockText ? U.Text.in({Statement.back().Loc, BlockText.Last})
                : ArrayRef<Word>();
  // Code that goes on to differentiate has grad mode on.
  bool OfGradMode = llvm::none_of(
      Rest, [](const Word &W) { return W.Text == names::Backward; });
  if (const std::optional<size_t> Name = declaredIn(Text)) {
    bool IsUsed = false;
    for (size_t I = 1; I < Rest.size(); ++I) {
      if (Rest[I].Text != Text[*Name].Text || !isUnqualified(Rest, I) ||
          Rest[I - 1].isName())
        continue;
      if (isOperand(Rest, I))
        return;
      IsUsed = true;
    }
    // What is made from a tensor and then used is a result, or about a device.
    OfGradMode &= !IsUsed || !namesTensor(Text.drop_front(*Name + 1));
  } else if (isBareCall(Text) &&
             llvm::all_of(declarationsOf(Text[0].Text), isGuessed)) {
    // The macro may also check a launch.
    Out.push_back(library(Kind::Void, names::LastError, {}, false));
    OfGradMode &= !passesData(Text.drop_front());
  } else {
    return;
  }
  appendUnknownGuards(OfGradMode, Out);
}

} // namespace torchtidy::lowering
