//===- DeviceFlags.cpp - Flags that choose a device -----------------------===//
//
// A flag that a block tests twice is run both ways. The function that it calls
// may test the same flag under another name, and the two must not disagree.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Engine/DeviceFlags.h"
#include "libtorch-tidy/Model/Names.h"

using namespace llvm;
using torchtidy::ir::Node;
using torchtidy::ir::Op;

namespace torchtidy::analysis {

bool mayLeaveHost(const Node &Code, const Model &M) {
  if (Code.Code == Op::Block)
    return Code.size() && all_of(Code.Children, [&](const Node *Part) {
             return mayLeaveHost(*Part, M);
           });
  bool Leaves = false;
  ir::walk(Code, [&](const Node &N) {
    Leaves |= (N.Code == Op::Library && M.has(N.Name, Trait::ToAccelerator)) ||
              (N.Code == Op::Device && N.Name != names::HostDevice) ||
              (N.Code == Op::Load && N.Type == Kind::Device);
  });
  return Leaves;
}

template <class Placed>
static Value chosen(const Value &New, const Value &Old) {
  const auto IsFar = [](const Value &V) {
    return V.as<Placed>() && V.as<Placed>()->Place == Device::Accelerator;
  };
  if (!IsFar(New) || IsFar(Old))
    return New;
  Placed Chosen = *New.as<Placed>();
  Chosen.Place = Device::Either;
  return New.with(std::move(Chosen));
}

Value chosenByFlag(const Value &New, const Value &Old) {
  if (New.sameAs(Old))
    return New;
  if (!New.as<Record>())
    return New.as<Tensor>() ? chosen<Tensor>(New, Old)
                            : chosen<DeviceTag>(New, Old);
  Record R = *New.as<Record>();
  for (auto &[K, Part] : R.Slots) {
    const Value *Was = Old.as<Record>() ? Old.as<Record>()->find(K) : nullptr;
    Part = chosenByFlag(Part, Was ? *Was : Value());
  }
  return New.with(std::move(R));
}

} // namespace torchtidy::analysis
