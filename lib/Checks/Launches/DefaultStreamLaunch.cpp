//===- DefaultStreamLaunch.cpp - torch-default-stream-launch --------------===//

#include "Checks/Launches/Launches.h"

using namespace llvm;
using torchtidy::ir::Node;
using torchtidy::ir::Op;
using torchtidy::ir::Symbol;

namespace torchtidy::checks {

/// Null, `cudaStreamLegacy` and `cudaStreamPerThread` are 0, 1 and 2.
static bool isDefault(const Value &Stream) {
  return Stream.isEmpty() ||
         Interval{0, 2}.contains(Stream.constant().value_or(-1));
}

/// Whether a copy or a fill has a tensor on a side that may be a device's.
static bool touchesDevice(const Machine &X, Call C) {
  // A direction's two bits say whether the target and the source are a
  // device's.
  const int64_t Sides = C.integer(parameters::Direction).value_or(4);
  if (Sides < 4 && !(Sides & 2))
    C.Args.resize(1);
  if (Sides < 4 && !(Sides & 1))
    C.Args.erase(C.Args.begin());
  return any_of(pointersIn(X, C),
                [](const Exposure *E) { return E->Of.Place != Device::Host; });
}

/// Puts the current stream in place of the argument `Stream` of `Work`.
static std::vector<Edit> useCurrentStream(const Symbol &In, const Node &Work,
                                          const Node *Stream) {
  const Node &Unit = *In.Home->Root;
  if (!Stream || !Work.is(ir::Editable) ||
      (Unit.is(ir::Stable) && !Unit.Number))
    return {};
  const names::Included &Current = spellingIn(In).CurrentStream;
  std::vector<Edit> Fix;
  if (Stream->is(ir::Implicit)) {
    const Node &Before = **std::prev(find(Work.Children, Stream));
    const int64_t End =
        Work.Code == Op::Launch ? Work.Number : Work.Where.End - 1;
    // Only a launch's shared bytes can be filled in.
    if (!Before.is(ir::Implicit) || Before.Element == DType::Int64)
      Fix = replace(Work, End, End,
                    (Before.is(ir::Implicit) ? ", 0, " : ", ") + Current.Text);
  } else if (Stream->Code != Op::Load && Work.Where.contains(Stream->Where)) {
    Fix = replace(Work, Stream->Where.Begin, Stream->Where.End, Current.Text);
  }
  return withInclude(Fix, In, Current.Header);
}

static Draft describe(const Machine &X, const Call &C, const Node *Stream) {
  Draft D(X.site(C.At), nullptr,
          workOf(C.At) + " runs on the default stream, and races with "
                         "PyTorch's work on any other");
  shareCause(D, enclosingFunction(X), C);
  D->AllOrNone = true;
  D.about(C.At.Text).fix(useCurrentStream(*X.Function, C.At, Stream),
                         "launch it on PyTorch's current stream, as well as "
                         "any work that it depends on");
  return D;
}

void defaultStreamLaunch(Watch &W) {
  const Machine &X = W.X;
  // What the current call from outside has done.
  struct Seen {
    bool Launched = false;
    bool Synchronised = false;
    /// It has made the default stream the current one.
    bool ChoseDefault = false;
    /// These matter only beside a kernel.
    std::vector<Draft> Events;
    /// Launches after a synchronisation, which another makes safe.
    std::vector<Draft> Fenced;
  };
  Seen &SoFar = W.keep<Seen>();
  onLaunch(W, [&](const Call &C) {
    SoFar.Launched = true;
    if (!isDefault(C[3]) || SoFar.ChoseDefault)
      return;
    if (SoFar.Synchronised)
      SoFar.Fenced.push_back(describe(X, C, C.Args[3].At));
    else
      W.report(describe(X, C, C.Args[3].At));
  });
  // PyTorch has new work in flight.
  W.OnLibrary.Produced += [&SoFar](const Product &P, const Tensor &T, Marks &) {
    SoFar.Synchronised &= P.Aliases == Tri::Yes || T.Place == Device::Host;
  };
  W.OnLibrary.DeviceChosen += [&SoFar](const Call &C) {
    SoFar.ChoseDefault |= any_of(C.Args, [](const Operand &O) {
      return O.kind() == Kind::Queue && O.Val.constant();
    });
  };
  W.OnLibrary.Called += [&](const Call &C, std::optional<Action> Does) {
    if (Does == Action::Synchronise) {
      SoFar.Synchronised = true;
      SoFar.Fenced.clear();
    }
    if ((Does != Action::Transfer && Does != Action::UseEvent) ||
        !X.answers() || SoFar.ChoseDefault)
      return;
    // Without a stream it blocks, which is in order once all else has ended.
    const Operand *Stream = C.operand(parameters::Stream);
    if (Stream ? !isDefault(Stream->Val) : SoFar.Synchronised)
      return;
    // Which stream an event is meant to mark is not known, so it gets no fix.
    if (Does == Action::UseEvent)
      SoFar.Events.push_back(describe(X, C, nullptr));
    else if (touchesDevice(X, C))
      W.report(describe(X, C, Stream ? Stream->At : nullptr));
  };
  W.On.EntryReturned += [&](const Symbol &, const Value &, const Value &) {
    for (Draft &Launch : SoFar.Fenced)
      W.report(Launch);
    for (Draft &Event : SoFar.Events)
      if (SoFar.Launched)
        W.report(Event);
    SoFar = {};
  };
}

} // namespace torchtidy::checks
