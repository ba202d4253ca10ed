//===- Operands.cpp - The evaluated arguments of a call -------------------===//

#include "Analysis/Domain/Operands.h"
#include "libtorch-tidy/Model/Parameters.h"

using namespace llvm;

namespace torchtidy::analysis {

const Operand *Call::operand(StringRef Parameter) const {
  for (const Operand &Arg : Args)
    if (Arg.At && Arg.At->Label == Parameter)
      return &Arg;
  return nullptr;
}

bool Call::choosesFormat() const {
  return isGiven(parameters::MemoryFormat) ||
         any_of(Args, [](const Operand &Arg) {
           const auto *R = Arg.Val.as<Record>();
           return R && R->Is == Kind::Options &&
                  R->find(Key::field(parameters::MemoryFormat));
         });
}

Value Call::named(StringRef Parameter) const {
  if (const Operand *Arg = operand(Parameter))
    return Arg->Val;
  for (const Operand &Arg : Args)
    if (const auto *R = Arg.Val.as<Record>(); R && R->Is == Kind::Settings)
      if (const Value *Setting = R->find(Key::field(Parameter)))
        return *Setting;
  return Value::empty();
}

SmallVector<Value, 4> Call::tensors() const {
  SmallVector<Value, 4> Found;
  for (const Operand &Arg : Args) {
    visitTensors(Arg.Val, [&](const Tensor &, const Value &Handle) {
      Found.push_back(Handle);
      Found.back().Varies = std::max(Handle.Varies, Arg.Val.Varies);
    });
    // A list of which nothing is known may hold any tensors.
    const auto *List = Arg.Val.as<Record>();
    if (Arg.kind() == Kind::List && Arg.At->Element == DType::Unknown &&
        (Arg.Val.isUnknown() || (List && List->Open)))
      Found.push_back(Value::of(Tensor()));
  }
  return Found;
}

Value makeList(ArrayRef<Value> Elements, Kind Is) {
  Record R;
  R.Is = Is;
  R.Length = Elements.size();
  for (const auto [I, Element] : enumerate(Elements))
    R.set(Key::index(I), Element);
  return Value::of(std::move(R));
}

Value makeListOf(const Value &Element, std::optional<int64_t> Length) {
  Record R;
  R.Is = Kind::List;
  R.Length = Length;
  R.set({Key::Rest}, anyLike(Element));
  return Value::of(std::move(R));
}

std::optional<SmallVector<Value, 4>> elementsOf(const Value &List) {
  if (List.as<Number>())
    return SmallVector<Value, 4>{List};
  const auto *R = List.as<Record>();
  if (!R || !R->Length || *R->Length > static_cast<int64_t>(R->Slots.size()))
    return std::nullopt;
  SmallVector<Value, 4> Elements;
  for (int64_t I = 0; I < *R->Length; ++I) {
    const Value *Element = R->find(Key::index(I));
    if (!Element || R->Slots.back().first.Is != Key::Index)
      return std::nullopt;
    Elements.push_back(*Element);
  }
  return Elements;
}

} // namespace torchtidy::analysis
