//===- State.cpp - The program at one point -------------------------------===//

#include "Analysis/Domain/State.h"

using namespace llvm;

namespace torchtidy::analysis {

void State::absorb(State Other, const Joiner &Join) {
  if (!Other.Live)
    return;
  if (!Live) {
    *this = std::move(Other);
    return;
  }
  Facts.join(Other.Facts);
  Tags.join(Other.Tags);
  GradMode = analysis::join(GradMode, Other.GradMode);
  Inference |= Other.Inference;
  DefaultType = agreed(DefaultType, Other.DefaultType);
  for (const Switch *S : Other.Switches)
    if (const auto *At = partition_point(
            Switches, [&](const Switch *Mine) { return Mine->Born < S->Born; });
        At == Switches.end() || *At != S)
      Switches.insert(Switches.begin() + (At - Switches.begin()), S);
  unite(Frozen, Other.Frozen);
  Retyped |= Other.Retyped;
  unite(Written, Other.Written);
  DeviceSet |= Other.DeviceSet;
  StayedOnHost &= Other.StayedOnHost;
  join(Other, Join);
}

void State::mayWrite(const Tensor &T) {
  for (const Storage *S : T.Memory)
    if (S->Described)
      unite(Written, {S->Born});
}

bool State::isUnchanged(const Tensor &T) const {
  return !T.Memory.empty() && all_of(T.Memory, [&](const Storage *S) {
    return S->Described && !binary_search(Written, S->Born);
  });
}

} // namespace torchtidy::analysis
