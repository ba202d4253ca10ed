//===- UncheckedLaunch.cpp - torch-unchecked-launch -----------------------===//

#include "Checks/Launches/Launches.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;
using torchtidy::ir::Node;
using torchtidy::ir::Op;
using torchtidy::ir::Symbol;

namespace torchtidy::checks {
namespace {
/// No check has followed this launch on some path.
struct Unchecked : Mark {
  Site At;
};
} // namespace

static Draft describe(const Machine &X, const Call &C) {
  Draft D(X.site(C.At), nullptr,
          "nothing checks whether " + quoted(C.At.Text, "this kernel") +
              " was launched, so a failure shows up in some later call");
  shareCause(D, enclosingFunction(X), C);
  D.about(C.At.Text).fix(
      withInclude(insertAfter(C.At.is(ir::Editable) ? X.Statement : nullptr,
                              names::LaunchCheck.Text + ";"),
                  *X.Function, names::LaunchCheck.Header),
      "check it; a launch with an empty grid will then throw");
  return D;
}

void uncheckedLaunch(Watch &W) {
  struct Launch {
    Unchecked *Tag = nullptr;
    /// Nothing once a check has followed it on some path.
    std::optional<Draft> Fault;
  };
  // Those of the current call from outside.
  auto &Launches = W.keep<MapVector<const Node *, Launch>>();
  const auto Check = [&W, &Launches](function_ref<bool(const Site &)> Covers) {
    W.path().change<Unchecked>([&](Unchecked &One) -> Unchecked * {
      if (!Covers(One.At))
        return &One;
      Launches[One.At.At].Fault.reset();
      return nullptr;
    });
  };

  onLaunch(W, [&](const Call &C) {
    Launch &Known = Launches[&C.At];
    if (!Known.Tag) {
      Known = {W.mark<Unchecked>(), describe(W.X, C)};
      Known.Tag->At = W.X.site(C.At);
    }
    W.path().add(Known.Tag);
  });
  W.OnLibrary.Called += [Check](const Call &C, std::optional<Action> Does) {
    if (Does == Action::CheckLaunch && !C.At.is(ir::Discarded))
      Check([](const Site &) { return true; });
  };
  W.On.UnknownCall += [Check](const Call &C, const Value &) {
    // A project's own helper for it takes no more than a few words.
    if ((C.At.Code == Op::Call || C.At.Code == Op::Construct) &&
        C.At.Type == Kind::Void && !C.At.Name.empty() &&
        none_of(C.Args, [](const Operand &O) {
          return O.kind() == Kind::Tensor || O.Val.as<RawData>();
        }))
      Check(
          [&](const Site &At) { return At.At->Where.File == C.At.Where.File; });
  };
  W.On.EntryReturned += [&](const Symbol &, const Value &, const Value &) {
    for (Launch &One : make_second_range(Launches))
      if (One.Fault && !W.X.CallerMissed)
        W.report(*One.Fault);
    Launches.clear();
    W.path().clear<Unchecked>();
  };
}

} // namespace torchtidy::checks
