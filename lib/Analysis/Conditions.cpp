//===- Conditions.cpp - What each outcome of a test implies ---------------===//

#include "DeviceFlags.h"
#include "Interpreter.h"

using namespace llvm;
using torchtidy::ir::Node;
using torchtidy::ir::Op;

namespace torchtidy::analysis {

void Interpreter::assume(const Predicate &Fact, bool Holds) {
  Holds ^= Fact.Negated;
  Now.ChoseHost |= Fact.Is == Predicate::OnHost && Holds;
  const Value Old = read(Fact.Place);
  const auto *T = Old.as<Tensor>();
  if (Fact.Is == Predicate::IsDefined && !Holds) {
    write(Fact.Place, Value::empty());
  } else if (Fact.Is == Predicate::IsEmpty && Holds && Old.as<Record>()) {
    Record R = *Old.as<Record>();
    R.eraseElements();
    R.Length = 0;
    write(Fact.Place, Old.with(std::move(R)));
  } else if (T && Fact.Is == Predicate::HasType && Holds) {
    Tensor Typed = *T;
    Typed.Type = Fact.Type;
    Typed.TypeFrom = site(*Statement);
    write(Fact.Place, Old.with(std::move(Typed)));
  } else if (T && Fact.Is == Predicate::IsContiguous && Holds) {
    Tensor Dense = *T;
    Dense.Contiguous = Tri::Yes;
    write(Fact.Place, Old.with(std::move(Dense)));
  } else if (T && Fact.Is == Predicate::OnHost) {
    Tensor Placed = *T;
    Placed.Place = Holds ? Device::Host : Device::Accelerator;
    Placed.PlaceFrom = site(*Statement);
    write(Fact.Place, Old.with(std::move(Placed)));
  } else if (Fact.Is == Predicate::OnHost && Old.as<DeviceTag>()) {
    write(Fact.Place,
          Value::device(Holds ? Device::Host : Device::Accelerator));
  } else if (T && Fact.Is == Predicate::NeedsGrad && !Holds) {
    Tensor Plain = *T;
    Graphs::strip(Plain);
    write(Fact.Place, Old.with(std::move(Plain)));
  }
}

State Interpreter::branch(const Node &Condition) {
  if (Condition.Code == Op::Not) {
    State Other = branch(Condition[0]);
    return std::exchange(Now, std::move(Other));
  }
  // What is left of `__builtin_expect`, as in TORCH_CHECK.
  if (Condition.Code == Op::Binary && Condition.Name == "!=" &&
      Condition[1].Code == Op::Int && !Condition[1].Number &&
      is_contained({Op::Not, Op::And, Op::Or}, Condition[0].Code))
    return branch(Condition[0]);
  if (Condition.Code == Op::And) {
    State False = branch(Condition[0]);
    False.absorb(branch(Condition[1]), Join);
    return False;
  }
  if (Condition.Code == Op::Or) {
    State False = branch(Condition[0]);
    State True = std::exchange(Now, std::move(False));
    False = branch(Condition[1]);
    Now.absorb(std::move(True), Join);
    return False;
  }
  if (Condition.Code == Op::Guard && Now.Live) {
    State False = branch(Condition[0]);
    const auto Known = Frames.back().Guards.find(Condition.Number);
    if (Known != Frames.back().Guards.end())
      (Known->second ? False : Now) = {};
    return False;
  }

  const Value Outcome = evaluate(Condition);
  if (const std::optional<int64_t> Known = Outcome.constant())
    return *Known ? State() : std::exchange(Now, {});
  Steps += Now.size() / 16;
  LastBranch = tick();
  State Other = Now;
  if (const auto *Fact = Outcome.as<Predicate>())
    for (const bool Holds : {true, false}) {
      assume(*Fact, Holds);
      std::swap(Now, Other);
    }
  return Other;
}

bool Interpreter::isSplitOn(const Node &Condition) const {
  if (Condition.Code == Op::Guard)
    return Frames.back().Guards.contains(Condition.Number);
  return is_contained({Op::Not, Op::And, Op::Or}, Condition.Code) &&
         any_of(Condition.Children,
                [&](const Node *Part) { return isSplitOn(*Part); });
}

void Interpreter::runArm(const Node &Choice, unsigned Arm,
                         function_ref<void()> Run) {
  if (!Now.Live || !isSplitOn(Choice[0]))
    return Run();
  Now.StayedOnHost |=
      mayLeaveHost(Choice[3 - Arm], M) && !mayLeaveHost(Choice[Arm], M);
  const State Before = Now;
  Run();
  Now.revise(Before, chosenByFlag);
}

Id Interpreter::loopPickedBy(const Node &Condition, bool Outcome) {
  if (Loops.empty())
    return 0;
  if (Condition.Code == Op::Not || Condition.Code == Op::Guard)
    return loopPickedBy(Condition[0], Outcome ^ (Condition.Code == Op::Not));
  if (Condition.Code == (Outcome ? Op::And : Op::Or))
    return std::max(loopPickedBy(Condition[0], Outcome),
                    loopPickedBy(Condition[1], Outcome));
  if (Condition.Code != Op::Binary || Condition.Name != (Outcome ? "==" : "!="))
    return 0;
  // The other side must stay the same while the counter moves.
  Id Loop = 0, Newest = 0;
  for (const Node *Side : Condition.Children) {
    bool Pure = true;
    ir::walk(*Side, [&](const Node &N) {
      Pure &= is_contained({Op::Load, Op::Local, Op::Field, Op::This, Op::Int,
                            Op::Binary, Op::Narrow},
                           N.Code);
    });
    const Value V = Pure ? evaluate(*Side) : Value();
    const auto *N = V.as<Number>();
    if (!N)
      return 0;
    if (N->Loop && N->Symbol > Newest)
      Loop = N->Loop;
    else if (N->Symbol > Newest)
      Loop = 0;
    Newest = std::max(Newest, N->Symbol);
  }
  return Loop;
}

/// Whether `Condition` holds only while the local flag in `Slot` is not `Set`.
static bool excludes(const Node &Condition, int64_t Slot, bool Set) {
  if (Condition.Code == Op::And || Condition.Code == Op::Guard)
    return any_of(Condition.Children,
                  [&](const Node *Part) { return excludes(*Part, Slot, Set); });
  if ((Condition.Code == Op::Not) != Set)
    return false;
  const Node &Flag = Set ? Condition[0] : Condition;
  return Flag.Code == Op::Load && Flag[0].Code == Op::Local &&
         Flag[0].Number == Slot;
}

bool Interpreter::runsOnce(const Node &Choice, unsigned Arm) const {
  const Node &Body = Choice[Arm];
  if (Loops.empty() || !Loops.back().At || Loops.back().In != Function ||
      Body.Code != Op::Block || !Body.size())
    return false;
  const auto Count = [&](function_ref<bool(const Node &)> Matches) {
    unsigned Found = 0;
    ir::walk(*Loops.back().At, [&](const Node &N) { Found += Matches(N); });
    return Found;
  };
  if (Body.Children.back()->Code == Op::Break)
    return !Count([](const Node &N) {
      return N.Code == Op::Switch || N.Code == Op::Continue;
    });
  return Arm == 1 && any_of(Body.Children, [&](const Node *S) {
           const Node &Store = S->size() ? (*S)[0] : *S;
           if (S->Code != Op::Statement || Store.Code != Op::Assign ||
               Store[0].Code != Op::Local || Store[1].Code != Op::Int)
             return false;
           const int64_t Slot = Store[0].Number;
           const auto IsFlag = [&](const Node &N) {
             return is_contained({Op::Local, Op::Declare}, N.Code) &&
                    N.Number == Slot;
           };
           const auto Reads = [&](const Node &N) {
             return N.Code == Op::Load && !N.is(ir::Mutable) && IsFlag(N[0]);
           };
           return excludes(Choice[0], Slot, Store[1].Number) &&
                  Count(IsFlag) == Count(Reads) + 1;
         });
}

} // namespace torchtidy::analysis
