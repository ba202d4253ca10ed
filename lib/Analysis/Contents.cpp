//===- Contents.cpp - What is known of a tensor's values ------------------===//

#include "Library.h"
#include "Shapes.h"

using namespace llvm;

namespace torchtidy::analysis {

using Extremes = std::optional<std::pair<int64_t, int64_t>>;

/// Keeps sums of bounds far from overflow.
static constexpr int64_t Largest = int64_t(1) << 40;

bool isUnchanged(const Tensor &T) {
  return !T.Views.empty() && none_of(T.Views, [](const ViewRef &Ref) {
    return Ref.Seen->Of->Written || Ref.Seen->Of->Shared;
  });
}

static Extremes literal(const Value &Data) {
  if (const std::optional<int64_t> N = Data.constant())
    return std::pair(*N, *N);
  Extremes All;
  if (Data.as<Record>())
    for (const Value &Item : elementsOf(Data).value_or(SmallVector<Value, 4>()))
      if (const Extremes One = literal(Item))
        All = All ? std::pair(std::min(All->first, One->first),
                              std::max(All->second, One->second))
                  : *One;
  return All;
}

static Extremes madeValues(const Call &C, const Operator &Rules,
                           const Tensor &T) {
  if (Rules.Shape == ShapeRule::Data)
    return literal(C[0]);
  if (C.operand("fill_value"))
    return literal(C.named("fill_value"));
  if (Rules.Shape == ShapeRule::Range && C.integerOr("start", 0) &&
      C.integerOr("step", 1) == 1 && elementCount(T.Sizes) > 0)
    return std::pair(*C.integerOr("start", 0),
                     *C.integerOr("start", 0) + *elementCount(T.Sizes) - 1);
  // A random value takes each in its range sooner or later.
  if (C.integerOr("low", 0) && C.integer("high"))
    return std::pair(*C.integerOr("low", 0), *C.integer("high") - 1);
  if (Rules.Type == DTypeRule::Long && Rules.Shape == ShapeRule::Count &&
      C[0].constant() > 0)
    return std::pair(int64_t(0), *C[0].constant() - 1);
  return std::nullopt;
}

/// The loop in which `Index` differs from one iteration to the next.
static Id varyingIn(Interpreter &I, const Value &Index) {
  Id Found = 0;
  I.Now.walk(Index.as<Pointer>() ? Value() : Index, I.Join,
             [&](const Value &Part) {
               if (const auto *N = Part.as<Number>())
                 for (const Loop &L : I.Loops)
                   if (!L.IsCalls && N->Symbol > L.Start)
                     Found = std::max(Found, L.Start);
             });
  return Found;
}

static Id pickedIn(Interpreter &I, const Call &C, const Operator &Rules,
                   ArrayRef<Value> Inputs) {
  // A mask selects many elements at once.
  if (Rules.Shape == ShapeRule::Index &&
      any_of(drop_begin(C.tensors()), [](const Value &V) {
        return V.as<Tensor>()->Type == DType::Bool;
      }))
    return 0;
  Id Picked = 0;
  // What takes real work to compute is worth its own transfer.
  if (Rules.Storage != StorageRule::Fresh ||
      is_contained({ShapeRule::Same, ShapeRule::Broadcast, ShapeRule::Reduce},
                   Rules.Shape))
    for (const Value &Input : Inputs)
      Picked = std::max(Picked, Input.as<Tensor>()->PickedIn);
  if (Rules.Shape != ShapeRule::Index && Rules.Shape != ShapeRule::Select)
    return Picked;
  const Id Loop = varyingIn(I, C.Args.back().Val);
  return std::max(Picked, Inputs[0].as<Tensor>()->Born < Loop ? Loop : 0);
}

static Made howMade(const Model &M, const Call &C, const Operator &Rules,
                    ArrayRef<Value> Inputs) {
  if (M.has(C.Name, Trait::Blank))
    return Made::Blank;
  if (M.has(C.Name, Trait::LooksUp) && C.integer("dim") == 0)
    return Made::ByLookup;
  const bool SameRows =
      Rules.Shape == ShapeRule::Same || Rules.Shape == ShapeRule::Broadcast;
  const Made First =
      Inputs.empty() ? Made::Otherwise : Inputs[0].as<Tensor>()->How;
  return SameRows && (Inputs.size() == 1 || First == Made::ByLayer)
             ? First
             : Made::Otherwise;
}

void inferContents(Interpreter &I, const Call &C, const Operator &Rules,
                   ArrayRef<Value> Inputs, Tensor &T) {
  T.How = howMade(I.M, C, Rules, Inputs);
  if (Inputs.empty() || C.operand("fill_value"))
    T.Values = madeValues(C, Rules, T);
  if (!Inputs.empty()) {
    const Tensor &Self = *Inputs[0].as<Tensor>();
    const bool Keeps = I.M.has(C.Name, Trait::KeepsValues);
    const bool Adds = Inputs.size() == 1 && C.Args.size() == 2 &&
                      C[0].as<Tensor>() && C[1].constant() &&
                      (C.Name == "operator+" || C.Name == "operator-") &&
                      std::abs(*C[1].constant()) < Largest;
    const int64_t Shift = !Adds                   ? 0
                          : C.Name == "operator+" ? *C[1].constant()
                                                  : -*C[1].constant();
    if ((Keeps || Adds) && Self.Values && isUnchanged(Self))
      T.Values = {Self.Values->first + Shift, Self.Values->second + Shift};
    const bool Rearranges =
        Keeps ||
        is_contained({StorageRule::View, StorageRule::Index}, Rules.Storage) ||
        is_contained({ShapeRule::Cat, ShapeRule::Stack}, Rules.Shape);
    if (Rearranges && all_of(Inputs, [](const Value &V) {
          return V.as<Tensor>()->Activated && isUnchanged(*V.as<Tensor>());
        })) {
      T.Activated = Self.Activated;
      T.BySigmoid = Self.BySigmoid;
    }
    if (Rules.Shape == ShapeRule::Same ||
        (Rules.Shape == ShapeRule::Broadcast && Inputs.size() == 1))
      T.Width = Self.Width;
    T.PickedIn = pickedIn(I, C, Rules, Inputs);
  }
  if (T.Values && (T.Type < DType::Int32 || T.Values->first < -Largest ||
                   T.Values->second > Largest))
    T.Values.reset();
  activate(I, C, C.Name, T);
}

void activate(Interpreter &I, const Call &C, StringRef Name, Tensor &T) {
  if (I.M.has(Name, Trait::Softmax) || I.M.has(Name, Trait::Sigmoid)) {
    T.Activated = I.site(C.At);
    T.BySigmoid = I.M.has(Name, Trait::Sigmoid);
  }
}

} // namespace torchtidy::analysis
