//===- Expression.cpp - The value of an #if -------------------------------===//

#include "Expression.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/CheckedArithmetic.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace torchtidy::driver {

MaybeNumber negation(MaybeNumber A) { return A ? MaybeNumber(!*A) : A; }

MaybeNumber both(MaybeNumber A, MaybeNumber B) {
  if (A == 0 || B == 0)
    return 0;
  return A && B ? MaybeNumber(1) : std::nullopt;
}

MaybeNumber either(MaybeNumber A, MaybeNumber B) {
  return negation(both(negation(A), negation(B)));
}

namespace {

constexpr int Or = 1, And = 2;
constexpr unsigned MaxDepth = 64;

/// Zero for what is no binary operator.
int precedenceOf(StringRef Operator) {
  static const std::vector<StringRef> Levels[] = {{"||", "or"},
                                                  {"&&", "and"},
                                                  {"|"},
                                                  {"^"},
                                                  {"&"},
                                                  {"==", "!="},
                                                  {"<", "<=", ">", ">="},
                                                  {"<<", ">>"},
                                                  {"+", "-"},
                                                  {"*", "/", "%"}};
  for (const auto [Level, Operators] : enumerate(Levels))
    if (is_contained(Operators, Operator))
      return Level + 1;
  return 0;
}

MaybeNumber compute(StringRef Operator, int64_t A, int64_t B) {
  const bool Divides = B > 0, Shifts = A >= 0 && B >= 0 && B < 63;
  return StringSwitch<MaybeNumber>(Operator)
      .Case("==", A == B)
      .Case("!=", A != B)
      .Case("<", A < B)
      .Case("<=", A <= B)
      .Case(">", A > B)
      .Case(">=", A >= B)
      .Case("|", A | B)
      .Case("^", A ^ B)
      .Case("&", A & B)
      .Case("+", checkedAdd(A, B))
      .Case("-", checkedSub(A, B))
      .Case("*", checkedMul(A, B))
      .Case("/", Divides ? MaybeNumber(A / B) : std::nullopt)
      .Case("%", Divides ? MaybeNumber(A % B) : std::nullopt)
      .Case("<<", Shifts ? checkedMul(A, int64_t{1} << B) : std::nullopt)
      .Case(">>", Shifts ? MaybeNumber(A >> B) : std::nullopt)
      .Default(std::nullopt);
}

class Evaluator {
public:
  Evaluator(ArrayRef<TextToken> Tokens, const Operands &Names)
      : Rest(Tokens), Names(Names) {}

  MaybeNumber all() {
    const MaybeNumber Result = binary(Or);
    return Rest.empty() && !Malformed ? Result : std::nullopt;
  }

private:
  bool take(StringRef Text) {
    const bool Found = !Rest.empty() && Rest[0] == Text;
    Rest = Rest.drop_front(Found);
    return Found;
  }

  MaybeNumber binary(int Lowest) {
    MaybeNumber Left = unary();
    while (!Rest.empty() && !Malformed &&
           precedenceOf(Rest[0].Text) >= Lowest) {
      const StringRef Operator = Rest[0].Text;
      const int Level = precedenceOf(Operator);
      take(Operator);
      const SaveAndRestore Decided(Skips,
                                   Skips || (Level == And && Left == 0) ||
                                       (Level == Or && Left.value_or(0) != 0));
      const MaybeNumber Right = binary(Level + 1);
      Left = Level == Or     ? either(Left, Right)
             : Level == And  ? both(Left, Right)
             : Left && Right ? compute(Operator, *Left, *Right)
                             : std::nullopt;
    }
    return Left;
  }

  MaybeNumber unary() {
    const SaveAndRestore Deeper(Depth, Depth + 1);
    if ((Malformed |= Rest.empty() || Depth > MaxDepth))
      return std::nullopt;
    if (take("!") || take("not"))
      return negation(unary());
    if (take("-")) {
      const MaybeNumber Inner = unary();
      return Inner ? compute("-", 0, *Inner) : Inner;
    }
    if (take("(")) {
      const MaybeNumber Inner = binary(Or);
      Malformed |= !take(")");
      return Inner;
    }
    const bool Asks = take("defined"), Opened = Asks && take("(");
    if ((Malformed |= Rest.empty()))
      return std::nullopt;
    const TextToken &T = Rest[0];
    take(T.Text);
    Malformed |= Opened && !take(")");
    if (!Asks && take("(")) {
      for (unsigned Open = 1; Open && !Rest.empty(); take(Rest[0].Text))
        Open += int{Rest[0] == "("} - int{Rest[0] == ")"};
      return std::nullopt;
    }
    if (Skips)
      return std::nullopt;
    if (T == "true" || T == "false")
      return T == "true";
    if (T.IsWord)
      return Asks ? Names.IsDefined(T) : Names.ValueOf(T);
    int64_t Number = 0;
    if (T.Text.rtrim("uUlL").getAsInteger(0, Number))
      return std::nullopt;
    Names.Saw(Number);
    return Number;
  }

  ArrayRef<TextToken> Rest;
  const Operands &Names;
  unsigned Depth = 0;
  bool Skips = false, Malformed = false;
};

} // namespace

MaybeNumber evaluateCondition(ArrayRef<TextToken> Tokens,
                              const Operands &Names) {
  return Evaluator(Tokens, Names).all();
}

} // namespace torchtidy::driver
