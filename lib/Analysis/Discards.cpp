//===- Discards.cpp - Statements whose result is their only effect --------===//

#include "Library.h"
#include "libtorch-tidy/Model/Names.h"

using namespace llvm;
using torchtidy::ir::Node;
using torchtidy::ir::Op;

namespace torchtidy::analysis {

static bool onlyComputes(const Node &N, const Model &M, bool Timed) {
  const auto [Scope, Plain] = N.Name.rsplit("::");
  const Operator *Rules =
      N.On == Kind::Tensor                                      ? M.op(N.Name)
      : N.On == Kind::Void && names::isOperatorNamespace(Scope) ? M.op(Plain)
                                                                : nullptr;
  // Options may ask for the work to be done in place.
  if (!N.size() || N.is(ir::IsPlace | ir::InMacro) ||
      any_of(N.Children, [](const Node *Arg) {
        return Arg->Type == Kind::Settings && !Arg->is(ir::Implicit);
      }))
    return false;
  if (N.is(ir::HasInPlaceForm))
    return Rules || N.On == Kind::Tensor;
  // A benchmark computes for the time that it takes, and `cpu()` waits for it.
  return Rules &&
         any_of(N.Children,
                [](const Node *Arg) {
                  return Arg->Type == Kind::Tensor || Arg->Label == "tensors";
                }) &&
         !(Timed && (Rules->Storage == StorageRule::Fresh ||
                     M.has(N.Name, Trait::ToHost)));
}

void findDiscards(const ir::Symbol &F, const Model &M, Observations &Seen) {
  bool Timed = false;
  SmallPtrSet<const Node *, 2> Probes;
  ir::walk(*F.Decl, [&](const Node &N) {
    Timed |= N.Code == Op::Library && names::readsClock(N.Name);
    // A statement alone in a `try` is there to see whether it throws.
    if (N.Code == Op::Try && N[0].size() <= 2)
      Probes.insert(N[0].Children.begin(), N[0].Children.end());
  });
  ir::walk(*F.Decl, [&](const Node &S) {
    if (S.Code != Op::Statement || Probes.contains(&S))
      return;
    ir::walk(S, [&](const Node &N) {
      if (!N.is(ir::Discarded))
        return;
      if (N.Code == Op::Make &&
          is_contained({Kind::Guard, Kind::DeviceGuard, Kind::Scope}, N.Type))
        Seen.UnnamedGuards.add({{&N, &S, &F}});
      else if (N.Code == Op::Library && N.Type == Kind::Tensor &&
               onlyComputes(N, M, Timed))
        Seen.DiscardedTensors.add({{&N, &S, &F}});
    });
  });
}

} // namespace torchtidy::analysis
