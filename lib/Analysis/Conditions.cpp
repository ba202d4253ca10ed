//===- Conditions.cpp - What each outcome of a test implies ---------------===//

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

} // namespace torchtidy::analysis
