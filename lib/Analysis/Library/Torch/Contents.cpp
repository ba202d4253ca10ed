//===- Contents.cpp - What is known of a tensor's values ------------------===//

#include "Analysis/Library/Library.h"

using namespace llvm;

namespace torchtidy::analysis {

using Extremes = std::optional<Interval>;

/// Keeps sums of bounds far from overflow.
static constexpr int64_t Largest = int64_t(1) << 40;

static Extremes literal(const Value &Data) {
  if (const std::optional<int64_t> N = Data.constant())
    return Interval::point(*N);
  Extremes All;
  if (Data.as<Record>())
    for (const Value &Item : elementsOf(Data).value_or(SmallVector<Value, 4>()))
      if (const Extremes One = literal(Item))
        All = join(All.value_or(*One), *One);
  return All;
}

static Extremes madeValues(const Call &C, const Operator &Rules,
                           const Tensor &T) {
  if (Rules.Shape == ShapeRule::Data)
    return literal(C[0]);
  if (C.operand(parameters::FillValue))
    return literal(C.named(parameters::FillValue));
  if (const std::optional<int64_t> Start = C.integerOr(parameters::Start, 0);
      Rules.Shape == ShapeRule::Range && Start &&
      C.integerOr(parameters::Step, 1) == 1 && elementCount(T.Sizes) > 0)
    return Interval{*Start, *Start + *elementCount(T.Sizes) - 1};
  // A random value takes each in its range sooner or later.
  if (C.integerOr(parameters::Low, 0) && C.integer(parameters::High))
    return Interval{*C.integerOr(parameters::Low, 0),
                    *C.integer(parameters::High) - 1};
  if (Rules.Type == DTypeRule::Long && Rules.Shape == ShapeRule::Count &&
      C[0].constant() > 0)
    return Interval{0, *C[0].constant() - 1};
  return std::nullopt;
}

void inferContents(const Machine &I, const Call &C, const Operator &Rules,
                   ArrayRef<Value> Inputs, Tensor &T) {
  if (Inputs.empty() || C.operand(parameters::FillValue))
    T.Values = madeValues(C, Rules, T);
  if (!Inputs.empty() &&
      (tensorOf(Inputs[0]).Values || tensorOf(Inputs[0]).Activated)) {
    const Tensor &Self = tensorOf(Inputs[0]);
    const bool Keeps = I.M.has(C.Name, Trait::KeepsValues);
    const bool Adds = Inputs.size() == 1 && C.Args.size() == 2 &&
                      C[0].as<Tensor>() && C[1].constant() &&
                      (C.Name == "operator+" || C.Name == "operator-") &&
                      std::abs(*C[1].constant()) < Largest;
    const int64_t Shift = !Adds                   ? 0
                          : C.Name == "operator+" ? *C[1].constant()
                                                  : -*C[1].constant();
    if ((Keeps || Adds) && Self.Values && I.Now.isUnchanged(Self))
      T.Values = *Self.Values + Interval::point(Shift);
    const bool Rearranges =
        Keeps ||
        is_contained({StorageRule::View, StorageRule::Index}, Rules.Storage) ||
        is_contained({ShapeRule::Cat, ShapeRule::Stack}, Rules.Shape);
    if (Rearranges && all_of(Inputs, [&](const Value &V) {
          return tensorOf(V).Activated && I.Now.isUnchanged(tensorOf(V));
        })) {
      T.Activated = Self.Activated;
      T.ActivatedAt = Self.ActivatedAt;
    }
  }
  if (T.Values && (T.Type < DType::Int32 || T.Values->Low < -Largest ||
                   T.Values->High > Largest))
    T.Values.reset();
  activate(I, C, C.Name, T);
}

void activate(const Machine &I, const Call &C, StringRef Name, Tensor &T) {
  if (I.M.has(Name, Trait::Softmax) || I.M.has(Name, Trait::Sigmoid)) {
    T.Activated =
        I.M.has(Name, Trait::Sigmoid) ? Contents::Sigmoid : Contents::Softmax;
    T.ActivatedAt = I.site(C.At);
  }
}

} // namespace torchtidy::analysis
