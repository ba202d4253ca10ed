//===- Unfetched.cpp - Errors that CUDA keeps until asked -----------------===//

#include "Checks/Launches/Unfetched.h"

using namespace llvm;
using torchtidy::ir::Node;
using torchtidy::ir::Op;
using torchtidy::ir::Symbol;

namespace torchtidy::checks {

struct Unfetched::Pending : Mark {
  const Node *At = nullptr;
};

bool mayFetch(const Call &C) {
  return (C.At.Code == Op::Call || C.At.Code == Op::Construct) &&
         C.At.Type == Kind::Void && !C.At.Name.empty() &&
         none_of(C.Args, [](const Operand &O) {
           return O.kind() == Kind::Tensor || O.Val.as<RawData>();
         });
}

Unfetched::Unfetched(Watch &W) : W(W), Owner(W.X.tick()) {
  W.OnLibrary.Called += [this](const Call &C, std::optional<Action> Does) {
    if (Does == Action::CheckLaunch && !C.At.is(ir::Discarded))
      fetch([](const Node &) { return true; });
  };
  W.On.UnknownCall += [this](const Call &C, const Value &) {
    if (mayFetch(C))
      fetch([&](const Node &At) { return At.Where.File == C.At.Where.File; });
  };
  W.On.EntryReturned += [&](const Symbol &, const Value &, const Value &) {
    for (Failure &One : make_second_range(Calls))
      if (One.Fault && !W.X.CallerMissed)
        W.report(*One.Fault);
    Calls.clear();
    expire();
  };
}

void Unfetched::add(const Call &C, function_ref<Draft()> Describe) {
  Failure &Known = Calls[&C.At];
  if (!Known.Tag) {
    Known = {W.mark<Pending>(Mark::OnSomePath, Owner), Describe()};
    Known.Tag->At = &C.At;
  }
  W.path().add(Known.Tag);
}

void Unfetched::expire() {
  W.path().change<Pending>(
      [&](Pending &One) { return One.Subject == Owner ? nullptr : &One; });
}

void Unfetched::fetch(function_ref<bool(const Node &)> Covers) {
  W.path().change<Pending>([&](Pending &One) -> Pending * {
    if (One.Subject != Owner || !Covers(*One.At))
      return &One;
    Calls[One.At].Fault.reset();
    return nullptr;
  });
}

} // namespace torchtidy::checks
