//===- Arithmetic.cpp - Arithmetic and comparisons of scalars -------------===//

#include "Interpreter.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace llvm;
using torchtidy::ir::Node;

namespace torchtidy::analysis {

static std::optional<int64_t> fold(StringRef Operator, int64_t A, int64_t B) {
  using Result = std::optional<int64_t>;
  const bool Divides = B > 0;
  return StringSwitch<Result>(Operator)
      .Case("+", checkedAdd(A, B))
      .Case("-", checkedSub(A, B))
      .Case("*", checkedMul(A, B))
      .Case("/", Divides ? Result(A / B) : std::nullopt)
      .Case("%", Divides ? Result(A % B) : std::nullopt)
      .Case("<<",
            B >= 0 && B < 62 ? checkedMul(A, int64_t(1) << B) : std::nullopt)
      .Case("&", A & B)
      .Case("|", A | B)
      .Case("==", A == B)
      .Case("!=", A != B)
      .Case("<", A < B)
      .Case("<=", A <= B)
      .Case(">", A > B)
      .Case(">=", A >= B)
      .Default(std::nullopt);
}

/// Keeps one symbol through sums and constant factors, so that the length of
/// `slice(0, i * 8, (i + 1) * 8)` is known.
static Value arithmetic(StringRef Operator, Number A, Number B) {
  if (!A.Symbol && !B.Symbol) {
    const std::optional<int64_t> Folded = fold(Operator, A.Offset, B.Offset);
    return Folded ? Value::integer(*Folded) : Value();
  }
  std::optional<int64_t> Scale;
  if (Operator == "*" && !(A.Symbol && B.Symbol))
    Scale = A.Symbol ? checkedMul(A.Scale, B.Offset)
                     : checkedMul(B.Scale, A.Offset);
  else if ((Operator == "+" || Operator == "-") &&
           (!A.Symbol || !B.Symbol || A.Symbol == B.Symbol))
    Scale = fold(Operator, A.Scale, B.Scale);
  const std::optional<int64_t> Offset = fold(Operator, A.Offset, B.Offset);
  if (!Scale || !Offset)
    return {};
  Number Result = A.Symbol ? A : B;
  Result.Scale = *Scale;
  Result.Offset = *Offset;
  return *Scale ? Value::of(Result) : Value::integer(*Offset);
}

static Value quotient(Id Symbol, const Number &Dividend, int64_t Divisor) {
  Number Result{Symbol, 1};
  Result.Dividend = Dividend.Dividend ? Dividend.Dividend : Dividend.Symbol;
  Result.Fraction = (Dividend.Fraction > 0 ? Dividend.Fraction : 1) *
                    static_cast<float>(Dividend.Scale) /
                    static_cast<float>(Divisor);
  Result.FractionOf = std::max(Dividend.SizeOf, Dividend.FractionOf);
  return Value::of(Result);
}

static Value equality(const Value &A, const Value &B, bool Negated) {
  if (A.as<Text>() && B.as<Text>())
    return Value::integer((A.as<Text>()->Chars == B.as<Text>()->Chars) !=
                          Negated);
  // `!!x` and `bool(x)` around a predicate.
  if (const auto *Fact = A.as<Predicate>(); Fact && B.constant() == 0) {
    Predicate Same = *Fact;
    Same.Negated ^= !Negated;
    return Value::of(std::move(Same));
  }
  if (const auto *X = A.as<DeviceTag>(), *Y = B.as<DeviceTag>(); X && Y) {
    const auto IsFixed = [](const DeviceTag *D) {
      return D->Place == Device::Host || D->Place == Device::Accelerator;
    };
    if (!IsFixed(Y))
      std::swap(X, Y);
    if (!IsFixed(Y) ||
        (X->Place == Device::Accelerator && Y->Place == X->Place))
      return {};
    if (IsFixed(X))
      return Value::integer((X->Place == Y->Place) != Negated);
    return Value::of(Predicate{Predicate::OnHost, X->Of, DType::Unknown,
                               (Y->Place != Device::Host) != Negated});
  }
  const auto *Left = A.as<TypeTag>(), *Right = B.as<TypeTag>();
  if (!Left || !Right)
    return {};
  if (Right->Type == DType::Unknown)
    std::swap(Left, Right);
  if (Right->Type == DType::Unknown)
    return {};
  if (Left->Type != DType::Unknown)
    return Value::integer((Left->Type == Right->Type) != Negated);
  return Value::of(
      Predicate{Predicate::HasType, Left->Of, Right->Type, Negated});
}

Value Interpreter::binary(const Node &E) {
  const Value A = evaluate(E[0]);
  const Value B = evaluate(E[1]);
  Value Result;
  if (A.as<Number>() && B.as<Number>())
    Result = arithmetic(E.Name, *A.as<Number>(), *B.as<Number>());
  else if (E.Name == "==" || E.Name == "!=")
    Result = equality(A, B, E.Name == "!=");
  if (Result.isUnknown() && E.Type == Kind::Int)
    Result = E.Name == "/" && A.as<Number>() && B.constant() > 0
                 ? quotient(tick(), *A.as<Number>(), *B.constant())
                 : symbol();
  Kernels.noteArithmetic(E, A, B, Result);
  return Result;
}

Value Interpreter::negation(const Node &E) {
  const Value Operand = evaluate(E[0]);
  return Operand.constant() ? Value::integer(!*Operand.constant())
                            : equality(Operand, Value::integer(0), false);
}

} // namespace torchtidy::analysis
