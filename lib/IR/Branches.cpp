//===- Branches.cpp - Branches that run only once -------------------------===//

#include "libtorch-tidy/IR/Branches.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace torchtidy::ir {

/// Whether `Test` is `Outcome` only while the local flag in `Slot` is not
/// `Set`.
static bool excludes(const Node &Test, bool Outcome, int64_t Slot, bool Set) {
  if (Test.Code == Op::Not)
    return excludes(Test[0], !Outcome, Slot, Set);
  if (Test.Code == Op::Guard || Test.Code == (Outcome ? Op::And : Op::Or))
    return any_of(Test.Children, [&](const Node *Part) {
      return excludes(*Part, Outcome, Slot, Set);
    });
  return Outcome != Set && Test.Code == Op::Load && Test[0].Code == Op::Local &&
         Test[0].Number == Slot;
}

bool runsOnce(const Node &Loop, const Node &Choice, unsigned Arm) {
  if (Choice.Code != Op::If || Choice[Arm].Code != Op::Block ||
      !Choice[Arm].size())
    return false;
  const Node &Body = Choice[Arm];
  const auto Count = [&](function_ref<bool(const Node &)> Matches) {
    unsigned Found = 0;
    walk(Loop, [&](const Node &N) { Found += Matches(N); });
    return Found;
  };
  const auto Holds = [&](const Node &Outer) {
    bool Found = false;
    walk(Outer, [&](const Node &N) { Found |= &N == &Choice; });
    return Found;
  };
  if (Count([&](const Node &N) { return N.Code == Op::Loop && Holds(N); }) != 1)
    return false;
  if (Body.Children.back()->Code == Op::Break)
    return !Count([](const Node &N) {
      return N.Code == Op::Switch || N.Code == Op::Continue;
    });
  return any_of(Body.Children, [&](const Node *S) {
    const Node &Store = S->size() ? (*S)[0] : *S;
    if (S->Code != Op::Statement || Store.Code != Op::Assign ||
        Store[0].Code != Op::Local || Store[1].Code != Op::Int)
      return false;
    const int64_t Slot = Store[0].Number;
    const auto IsFlag = [&](const Node &N) {
      return is_contained({Op::Local, Op::Declare}, N.Code) && N.Number == Slot;
    };
    const auto Reads = [&](const Node &N) {
      return N.Code == Op::Load && !N.is(Mutable) && IsFlag(N[0]);
    };
    return excludes(Choice[0], Arm == 1, Slot, Store[1].Number) &&
           Count(IsFlag) == Count(Reads) + 1;
  });
}

} // namespace torchtidy::ir
