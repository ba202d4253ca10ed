//===- Liveness.cpp - Whether a local is read again -----------------------===//

#include "libtorch-tidy/IR/Liveness.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace torchtidy::ir {

Liveness::Liveness(const Node &Function) { visit(Function, nullptr, nullptr); }

void Liveness::visit(const Node &N, const Node *Parent, const Node *Loop) {
  const unsigned First = ++Position;
  HasJumps |= N.Code == Op::Goto;
  if (N.Code == Op::Declare)
    Variables[N.Number].Declared = First;
  const bool IsTarget =
      Parent && is_contained({Op::Assign, Op::Accumulate}, Parent->Code) &&
      Parent->Children[0] == &N;
  if (N.Code == Op::Local && !IsTarget) {
    Variable &V = Variables[N.Number];
    V.Reads.push_back(First);
    // A range loop's own reference to its range ends with the loop.
    V.Aliased |= !is_contained({Op::Load, Op::Take, Op::Field}, Parent->Code) &&
                 !Parent->Text.starts_with("__range");
  }
  for (const Node *Child : N.Children)
    visit(*Child, &N, N.Code == Op::Loop ? &N : Loop);
  if (N.Code == Op::Statement || N.Code == Op::Loop)
    Extents[&N] = {First, Position, Loop};
}

bool Liveness::isReadAfter(const Node &Statement, int64_t Slot,
                           bool OnlyAfterLoops) const {
  const auto Found = Variables.find(Slot);
  const Extent Own = Extents.lookup(&Statement);
  if (HasJumps || !Own.First)
    return true;
  if (Found == Variables.end())
    return false;
  const Variable &V = Found->second;
  if (V.Aliased)
    return true;
  // The outermost loop in which the variable keeps its value.
  Extent Around = Own;
  while (Around.Loop && Extents.lookup(Around.Loop).First > V.Declared)
    Around = Extents.lookup(Around.Loop);
  const auto IsReadBetween = [&](unsigned After, unsigned Before) {
    const auto *Next = upper_bound(V.Reads, After);
    return Next != V.Reads.end() && *Next < Before;
  };
  return OnlyAfterLoops ? IsReadBetween(Around.Last, ~0U)
                        : IsReadBetween(Own.Last, ~0U) ||
                              IsReadBetween(Around.First, Own.First);
}

} // namespace torchtidy::ir
