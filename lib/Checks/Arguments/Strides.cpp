//===- Strides.cpp - Which dimensions a view can merge --------------------===//

#include "Checks/Arguments/Strides.h"
#include "Analysis/Library/Torch/Shapes.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace torchtidy::checks {
namespace {

/// The place in memory of each dimension, outermost first. Two can merge if no
/// other of more than one element, and no gap, lies between them.
struct Order : Mark {
  SmallVector<int64_t, 4> Places;
  SmallVector<int64_t, 1> Gaps;
  /// It holds for the tensor with these sizes.
  Dims Sizes;
  Site At;
};

/// Nothing if it is neither contiguous nor marked.
std::optional<Order> orderOf(const Tensor &T) {
  if (!T.Sizes)
    return std::nullopt;
  if (T.Contiguous == Tri::Yes) {
    Order Plain;
    for (const size_t Dim : seq(T.Sizes->size()))
      Plain.Places.push_back(2 * static_cast<int64_t>(Dim));
    return Plain;
  }
  const Order *Known = T.Tags.find<Order>();
  return Known && Known->Sizes == *T.Sizes ? std::optional(*Known)
                                           : std::nullopt;
}

bool reorder(const Product &P, const Tensor &From, Order &O) {
  const auto Axis = [&](const Value &Dim) {
    return axis(From.Sizes, Dim.constant());
  };
  if (P.Rules->Shape == ShapeRule::Transpose) {
    const bool Plain = P.By.Args.size() == 1;
    const auto A = Axis(Plain ? Value::integer(0) : P.By[1]),
               B = Axis(Plain ? Value::integer(-1) : P.By[2]);
    if (A && B)
      std::swap(O.Places[*A], O.Places[*B]);
    return A && B;
  }
  const auto Old = std::exchange(O.Places, {});
  for (const Value &Dim : elementsOf(P.By[1]).value_or(SmallVector<Value, 4>()))
    if (const std::optional<size_t> At = Axis(Dim))
      O.Places.push_back(Old[*At]);
  return O.Places.size() == Old.size();
}

bool narrow(const Product &P, const Tensor &From, Order &O) {
  return all_of(P.Cuts, [&](const Cut &Part) {
    const std::optional<size_t> At = axis(From.Sizes, Part.Dim);
    if (At && Part.Length && Part.Length < Part.Extent.constant())
      O.Gaps.push_back(O.Places[*At] - 1);
    return At && Part.Stride == 1 && Part.Is != Cut::Element;
  });
}

/// Changes `O` from that of the operand to that of the result, if it can.
bool follow(const Machine &X, const Product &P, const Tensor &T, Order &O) {
  const Tensor &From = tensorOf(P.Inputs[0]);
  if (P.Aliases == Tri::No) {
    // A copy has its first operand's order, without the gaps.
    O.Gaps.clear();
    return X.M.has(P.By.Name, Trait::Pointwise) && !P.By.choosesFormat() &&
           T.Sizes == X.geometryOf(From).Sizes;
  }
  if (P.Aliases != Tri::Yes || P.Rules->Shape == ShapeRule::Same)
    return P.Aliases == Tri::Yes;
  if (P.Rules->Shape == ShapeRule::Transpose ||
      P.Rules->Shape == ShapeRule::Permute)
    return reorder(P, From, O);
  return !P.Cuts.empty() && narrow(P, From, O);
}

} // namespace

void followStrides(Watch &W) {
  W.OnLibrary.Produced += [&W](const Product &P, const Tensor &T, Marks &Tags) {
    if (!P.Rules || P.Inputs.empty() || T.Contiguous == Tri::Yes || !T.Sizes)
      return;
    const Tensor &From = tensorOf(P.Inputs[0]);
    std::optional<Order> O = orderOf(From);
    if (!O || O->Places.size() != T.Sizes->size() || !follow(W.X, P, T, *O) ||
        (From.Contiguous == Tri::Yes && P.Aliases == Tri::No))
      return;
    O->Joins = Mark::OnEveryPath;
    O->Sizes = *T.Sizes;
    if (!O->At)
      O->At = W.X.site(P.By.At);
    Tags.add(W.copyOf(*O));
  };
}

Site preventsView(const Machine &X, const Tensor &T, const Dims &To) {
  const std::optional<Order> O = orderOf(T);
  if (!O || any_of(*T.Sizes, [](const Size &One) {
        return !One.is(1) && !One.exceedsOne();
      }))
    return {};
  SmallVector<int64_t> Between(O->Gaps.begin(), O->Gaps.end());
  SmallVector<size_t> Long;
  for (const auto [Dim, One] : enumerate(*T.Sizes))
    if (!One.is(1)) {
      Long.push_back(Dim);
      Between.push_back(O->Places[Dim]);
    }
  // Where two cannot merge, the new sizes must have a boundary too.
  size_t Boundaries = 0;
  for (size_t N = 1; N < Long.size(); ++N) {
    const int64_t Outer = O->Places[Long[N - 1]], Inner = O->Places[Long[N]];
    if (Outer < Inner &&
        none_of(
            Between,
            [&](int64_t Place) { return Outer < Place && Place < Inner; }))
      continue;
    ++Boundaries;
    const auto Before = product(X, ArrayRef(*T.Sizes).take_front(Long[N]));
    // Of two counts that are not constants, one must be a multiple of the
    // other.
    if (Before && all_of(seq(To.size()), [&](size_t Count) {
          const auto Prefix = product(X, ArrayRef(To).take_front(Count));
          return Prefix && Prefix != Before &&
                 ((Prefix->constant() && Before->constant()) ||
                  X.Numbers.cancel(*Prefix, *Before) ||
                  X.Numbers.cancel(*Before, *Prefix));
        }))
      return O->At;
  }
  const size_t Room = count_if(To, [](const Size &One) { return !One.is(1); });
  return Boundaries && Boundaries >= Room ? O->At : Site();
}

} // namespace torchtidy::checks
