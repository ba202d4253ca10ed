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

/// Has `Revise` replace each part of `New` that differs from that of `Old`.
static Value revised(const Value &New, const Value &Old,
                     function_ref<Value(const Value &, const Value &)> Revise) {
  if (New.sameAs(Old))
    return New;
  if (!New.as<Record>())
    return Revise(New, Old);
  Record R = *New.as<Record>();
  for (auto &[K, Part] : R.Slots) {
    const Value *Was = Old.as<Record>() ? Old.as<Record>()->find(K) : nullptr;
    Part = revised(Part, Was ? *Was : Value(), Revise);
  }
  return New.with(std::move(R));
}

Value chosenByFlag(const Value &New, const Value &Old) {
  return revised(New, Old, [](const Value &Part, const Value &Was) {
    return Part.as<Tensor>() ? chosen<Tensor>(Part, Was)
                             : chosen<DeviceTag>(Part, Was);
  });
}

Value interrupted(const Value &New, const Value &Old) {
  return revised(New, Old, [](const Value &Part, const Value &Was) {
    const auto *After = Part.as<DeviceTag>(), *Before = Was.as<DeviceTag>();
    return After && Before && After->Place != Before->Place
               ? Value::device(Device::Unknown)
               : Part;
  });
}

} // namespace torchtidy::analysis
