//===- Arithmetic.cpp - Arithmetic and comparisons of scalars -------------===//

#include "Analysis/Engine/Interpreter.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using torchtidy::ir::Node;

namespace torchtidy::analysis {

Value Interpreter::test(const Number &N, Interval Range) const {
  const Interval Known = Now.Facts.range(N);
  const std::optional<int64_t> Point = Range.constant();
  if (meet(Known, Range) == Known)
    return Value::integer(1);
  const std::optional<Number> Gap = N.minus(Point.value_or(0));
  if (meet(Known, Range).isEmpty() ||
      (Point && Gap && Now.Facts.isNonZero(*Gap)))
    return Value::integer(0);
  if (!Gap)
    return {};
  Condition Test;
  Test.IfTrue.push_back(Bound::within(N, Range));
  Test.IfFalse.push_back(
      Point ? Bound::nonZero(*Gap)
            : Bound::within(N, Range.Low == INT64_MIN
                                   ? Interval{Range.High + 1, INT64_MAX}
                                   : Interval{INT64_MIN, Range.Low - 1}));
  // A given number that is compared with one value is a mode.
  Test.OfAmounts = any_of(N.terms(), [&](const Term &T) {
    return T.Of->Is < Quantity::Type && (!Point || T.Of->Is != Quantity::Given);
  });
  return Value::of(std::move(Test));
}

Value Interpreter::ask(Condition::Question What, const Value &Place) const {
  Condition Test;
  Test.Asks = What;
  Test.Place = Place;
  if (onlyTarget(Place) && onlyTarget(Place)->isOneSlot())
    Test.Seen = read(Place);
  return Value::of(std::move(Test));
}

Value Interpreter::negation(const Value &Truth) const {
  if (const auto *Test = Truth.as<Condition>())
    return Value::of(Test->negation());
  return Truth.as<Number>() ? test(*Truth.as<Number>(), Interval::point(0))
                            : Value();
}

static Device placeIn(const Value &V) {
  return V.as<Tensor>()      ? V.as<Tensor>()->Place
         : V.as<DeviceTag>() ? V.as<DeviceTag>()->Place
                             : Device::Unknown;
}

static bool isFixed(Device Place) {
  return Place == Device::Host || Place == Device::Accelerator;
}

Value Interpreter::isOnHost(const Operand &Of) {
  if (isFixed(placeIn(Of.Val)))
    return Value::integer(placeIn(Of.Val) == Device::Host);
  return test(Number(Numbers.property(Quantity::OnHost, identify(Of))),
              Interval::point(1));
}

void Interpreter::requireSame(Condition &Test, Quantity::Form Property, Id A,
                              Id B, int64_t Dim) const {
  if (A != B)
    Test.IfTrue.push_back(
        Bound::within(*Number(Numbers.property(Property, A, Dim))
                           .minus(Number(Numbers.property(Property, B, Dim))),
                      Interval::point(0)));
}

/// Of two shapes whose ranks are unknown. Only the sizes that the program has
/// asked for are related, or else the first, as there is room for few bounds.
Value Interpreter::equality(Id A, Id B) const {
  constexpr int64_t UsualRank = 5;
  Condition Same;
  if (Numbers.wasAsked(Quantity::Rank, A, 0) ||
      Numbers.wasAsked(Quantity::Rank, B, 0))
    requireSame(Same, Quantity::Rank, A, B);
  for (int64_t Dim = -UsualRank; Dim < UsualRank; ++Dim)
    if (Numbers.wasAsked(Quantity::Size, A, Dim) ||
        Numbers.wasAsked(Quantity::Size, B, Dim))
      requireSame(Same, Quantity::Size, A, B, Dim);
  if (Same.IfTrue.empty())
    requireSame(Same, Quantity::Size, A, B, 0);
  return Value::of(std::move(Same));
}

Value Interpreter::equality(const Record &A, const Record &B) const {
  if (A.Length && !B.Length)
    return equality(B, A);
  const std::optional<int64_t> Shape = A.field(ListShape).constant();
  if (const auto Other = B.field(ListShape).constant(); Shape > 0 && Other > 0)
    return equality(static_cast<Id>(*Shape), static_cast<Id>(*Other));
  if (A.Is != Kind::List || B.Is != Kind::List || !B.Length ||
      !(A.Length || Shape))
    return {};
  const auto OfShape = [&](Quantity::Form Is, int64_t Dim) {
    return Value::of(
        Number(Numbers.property(Is, static_cast<Id>(Shape.value_or(0)), Dim)));
  };
  Condition All;
  const auto MayAgree = [&](const Value &Left, const Value &Right) {
    const auto *X = Left.as<Number>(), *Y = Right.as<Number>();
    const std::optional<Number> Gap = X && Y ? X->minus(*Y) : std::nullopt;
    const Value Same = Gap ? test(*Gap, Interval::point(0)) : Value();
    if (Same.as<Condition>())
      append_range(All.IfTrue, Same.as<Condition>()->IfTrue);
    return Same.constant() != 0;
  };
  if (!MayAgree(A.Length ? Value::integer(*A.Length)
                         : OfShape(Quantity::Rank, 0),
                Value::integer(*B.Length)))
    return Value::integer(0);
  const Value Left = Value::of(A);
  for (const auto &[K, Right] : B.Slots)
    if (K.Is == Key::Index &&
        !MayAgree(A.Length ? Join.part(Left, K)
                           : OfShape(Quantity::Size, K.Number),
                  Right))
      return Value::integer(0);
  return Value::of(std::move(All));
}

bool Interpreter::isNullParameter(const Operand &O) {
  const Address *At = onlyTarget(O.Place);
  return O.kind() == Kind::Pointer && O.Val.isEmpty() && At &&
         At->Path.empty() && At->Base->Decl &&
         At->Base->Decl->Code == ir::Op::Param;
}

Value Interpreter::equality(const Operand &A, const Operand &B) {
  if ((isNullParameter(A) && B.At->Code == ir::Op::Empty) ||
      (isNullParameter(B) && A.At->Code == ir::Op::Empty))
    return Value::integer(1);
  if (A.Val.as<Record>() && B.Val.as<Record>())
    return equality(*A.Val.as<Record>(), *B.Val.as<Record>());
  if (A.Val.as<Text>() && B.Val.as<Text>())
    return Value::integer(A.Val.as<Text>()->Chars == B.Val.as<Text>()->Chars);
  // `!!x`, `bool(x)` and `x == true` around a condition.
  if (A.Val.as<Condition>() && B.Val.constant())
    return B.Val.constant() == 0 ? negation(A.Val) : A.Val;
  if (isGraphNode(A.Val) && B.Val.isEmpty())
    return negation(A.Val);
  if (A.Val.as<DeviceTag>() && B.Val.as<DeviceTag>()) {
    const bool Swapped = !isFixed(placeIn(B.Val));
    const Operand &Asked = Swapped ? B : A;
    const Device Fixed = placeIn((Swapped ? A : B).Val);
    if (!isFixed(Fixed)) {
      Condition Same;
      requireSame(Same, Quantity::OnHost, identify(A), identify(B));
      return Value::of(std::move(Same));
    }
    // Two accelerators may be of different kinds or numbers.
    if (Fixed == Device::Accelerator && placeIn(Asked.Val) == Fixed)
      return {};
    return Fixed == Device::Host ? isOnHost(Asked) : negation(isOnHost(Asked));
  }
  const auto NumberOf = [&](const Value &V) -> std::optional<Number> {
    const auto *Tag = V.as<TypeTag>();
    if (Tag && Tag->Type != DType::Unknown)
      return static_cast<int64_t>(Tag->Type);
    if (Tag && Tag->Identity)
      return Number(Numbers.property(Quantity::Type, Tag->Identity));
    return std::nullopt;
  };
  const std::optional<Number> Left = NumberOf(A.Val), Right = NumberOf(B.Val);
  return Left && Right ? test(*Left->minus(*Right), Interval::point(0))
                       : Value();
}

Value Interpreter::arithmetic(StringRef Operator, const Number &A,
                              const Number &B) {
  const int64_t By = B.constant().value_or(-1);
  const bool Folds = A.constant() && B.constant();
  const bool Shifts = By >= 0 && By < 62;
  std::optional<Number> Result;
  if (Operator == "+" || Operator == "-")
    Result = A.plus(B, Operator == "+" ? 1 : -1);
  else if (Operator == "*")
    Result = Numbers.multiply(A, B);
  else if (Operator == "<<" && Shifts)
    Result = Numbers.multiply(A, int64_t(1) << By);
  else if (Operator == "/")
    Result = By > 0 ? Numbers.divide(A, By) : Numbers.cancel(A, B);
  else if (Operator == ">>" && Shifts && Now.Facts.range(A).Low >= 0)
    Result = Numbers.divide(A, int64_t(1) << By);
  else if (Folds && Operator == "%" && By > 0)
    Result = A.offset() % By;
  else if (Folds && (Operator == "&" || Operator == "|"))
    Result =
        Operator == "&" ? A.offset() & B.offset() : A.offset() | B.offset();
  if (Result)
    return Value::of(*Result);
  Quantity &Q = Numbers.fresh(Quantity::Computed, {A, B});
  if (Operator == "/")
    Q.Dividend = A;
  return Value::of(Number(Q));
}

/// A count of elements need not fit in 32 bits, so it is another number there.
Value Interpreter::narrow(const Node &E, const Value &Wide) {
  const auto *N = Wide.as<Number>();
  if (N)
    On.Narrowed(*N, E);
  const auto IsSize = [](const Quantity *Q) { return Q->Is == Quantity::Size; };
  if (!N || none_of(N->terms(), [&](const Term &T) {
        return T.Of->Is == Quantity::Count ||
               (T.Of->Is == Quantity::Product &&
                (count_if(T.Of->From, IsSize) > 1 ||
                 any_of(T.Of->From, [](const Quantity *Q) {
                   return Q->Is == Quantity::Count;
                 })));
      }))
    return Wide;
  Quantity &Q = Numbers.fresh(Quantity::Wrapped, *N);
  Q.At = site(E);
  Q.Dividend = *N;
  return Value::of(Number(Q));
}

Value Interpreter::binary(const Node &E) {
  const Operand A = operand(E[0]);
  const Operand B = operand(E[1]);
  const auto *Left = A.Val.as<Number>(), *Right = B.Val.as<Number>();
  const auto Range = StringSwitch<std::optional<Interval>>(E.Name)
                         .Case("==", Interval::point(0))
                         .Case("!=", Interval::point(0))
                         .Case("<", Interval{INT64_MIN, -1})
                         .Case("<=", Interval{INT64_MIN, 0})
                         .Case(">", Interval{1, INT64_MAX})
                         .Case(">=", Interval{0, INT64_MAX})
                         .Default(std::nullopt);
  if (!Range) {
    if (!Left || !Right)
      return E.Type == Kind::Int ? amount() : Value();
    if (E.Name == "unsigned") {
      if (Now.Facts.range(*Left).High >= 0)
        return A.Val;
      Quantity &Huge = Numbers.fresh(Quantity::Computed);
      Huge.Range.Low = INT32_MAX;
      return Value::of(Number(Huge));
    }
    // Code that divides a constant by a number takes that for the smaller.
    if (E.Name == "%" && Left->constant())
      On.Compared(*Left, *Right);
    const Value Result = arithmetic(E.Name, *Left, *Right);
    return E.Name == "*" && E.Element == DType::Int32 ? narrow(E, Result)
                                                      : Result;
  }
  Value Truth;
  if (Left && Right) {
    On.Compared(*Left, *Right);
    if (const std::optional<Number> Gap = Left->minus(*Right))
      Truth = test(*Gap, *Range);
  } else if (Range->constant()) {
    Truth = equality(A, B);
  }
  return E.Name == "!=" ? negation(Truth) : Truth;
}

Value Interpreter::update(const Node &E) {
  const Value Amount = evaluate(E[1]);
  Value Place = evaluate(E[0]);
  const Value Old = E.Name.empty() ? Value() : read(Place);
  touch(Place, /*Updates=*/true);
  // How often a loop, or the callers of a function with a static, get here is
  // not known.
  const Address *At = onlyTarget(Place);
  const bool Once = At && At->isOneSlot() && !outlivesLoop(Place) &&
                    At->Base->Life != Object::Global;
  const auto *By = Amount.as<Number>();
  Value New;
  if (Once && Old.as<Number>() && By)
    New = arithmetic(E.Name, *Old.as<Number>(), *By);
  // Whatever it held, it now holds a multiple of the factor.
  else if (E.Name == "*" && By && At && At->isOneSlot())
    New = arithmetic(E.Name, *amount().as<Number>(), *By);
  write(Place, New);
  if (!E.Number)
    return Place;
  return Once && Old.as<Number>() ? Old : E.Name.empty() ? Value() : amount();
}

} // namespace torchtidy::analysis
