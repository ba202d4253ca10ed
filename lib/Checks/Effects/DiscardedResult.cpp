//===- DiscardedResult.cpp - torch-discarded-result -----------------------===//

#include "Checks/Effects/Discards.h"

using namespace llvm;
using torchtidy::ir::Node;
using torchtidy::ir::Op;
using torchtidy::ir::Symbol;

namespace torchtidy::checks {

/// Whether the time from a reading of the clock before `Call` is used after it.
static bool isTimed(const Symbol &F, const Node &Call) {
  bool Passed = false, Started = false, Stopped = false, KeptElsewhere = false;
  SmallDenseSet<int64_t> Times;
  const auto ReadsClock = [](const Node &N) {
    return N.Code == Op::Library && names::readsClock(N.Name);
  };
  ir::walk(*F.Decl, [&](const Node &N) {
    Passed |= &N == &Call;
    (Passed ? Stopped : Started) |= ReadsClock(N);
    Stopped |= Passed && N.Code == Op::Local && Times.contains(N.Number);
    Stopped |=
        Passed && KeptElsewhere &&
        (N.Code == Op::Field || (N.Code == Op::Call && N.Type == Kind::Void));
    if (!Passed && N.Code == Op::Assign) {
      ir::walk(N[1], [&](const Node &Part) {
        if (!ReadsClock(Part))
          return;
        // A helper may read a time that is kept in a member or a global.
        KeptElsewhere |= N[0].Code != Op::Declare && N[0].Code != Op::Local;
        Times.insert(N[0].Number);
      });
    }
  });
  return Started && Stopped;
}

static bool onlyComputes(const Site &At, const Model &M) {
  const Node &N = *At.At;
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
                  return Arg->Type == Kind::Tensor ||
                         Arg->Label == parameters::Tensors;
                }) &&
         !((Rules->Storage == StorageRule::Fresh ||
            M.has(N.Name, Trait::ToHost)) &&
           isTimed(*At.In, N));
}

static Draft describe(const Site &At) {
  const Node &Call = *At.At;
  const bool InPlace = Call.is(ir::HasInPlaceForm) && Call.On == Kind::Tensor &&
                       Call.Number && Call[0].Code == Op::Load;
  std::vector<Edit> Fix;
  if (InPlace)
    Fix = replace(Call, Call.Number, Call.Number, names::InPlaceSuffix);
  else if (Call.is(ir::WholeTensor))
    Fix = replace(Call, Call.Where.Begin, Call.Where.Begin, Call.Text + " = ");
  Draft D(At, nullptr,
          "'" + Call.Name.substr(Call.Name.rfind(':') + 1) +
              "' returns a tensor and leaves " +
              quoted(Call.Text, "its operand") +
              " as it is, so this has no effect");
  D.about(Call.Text).fix(Fix, InPlace
                                  ? "use the in-place form, or keep the result"
                                  : "keep the result");
  return D;
}

void discardedResult(Watch &W) {
  W.On.Surveyed += [&W](const Symbol &F) {
    forEachDiscard(F, [&](const Site &At) {
      if (At.At->Code == Op::Library && At.At->Type == Kind::Tensor &&
          onlyComputes(At, W.X.M))
        W.report(describe(At));
    });
  };
}

} // namespace torchtidy::checks
