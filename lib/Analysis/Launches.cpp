//===- Launches.cpp - Kernel launches and waits for the device ------------===//

#include "Library.h"
#include "libtorch-tidy/Model/Names.h"

using namespace llvm;
using torchtidy::ir::Node;

namespace torchtidy::analysis {

/// Up to this many transfers cost about as much as one copy of them all.
static constexpr int64_t FewTransfers = 8;
/// A comparison with a constant this large is taken for a range check.
static constexpr int64_t LargeLimit = 1 << 24;

static bool takesTensor(const ir::Symbol *F) {
  return any_of(F->Decl->Children, [](const Node *N) {
    return N->Code == ir::Op::Param && N->Type == Kind::Tensor;
  });
}

void Launches::launch(const Call &C) {
  I.Pointers.pass(C, /*OnHost=*/false);
  for (const Operand &Arg : C.Args)
    useNumber(Arg.Val, C.At);
  // The pointers may have gone through arithmetic that is not followed.
  if (I.Pointers.lastExposure() < I.CallStart ||
      I.Reports != Reporting::Everything)
    return;
  LaunchFault Fault{{{I.site(C.At)}, {}, {}, C.At.Text}, &C.At};
  Site Outer;
  bool Visible = false, InBackward = false;
  for (const auto &[F, CalledAt] : I.callStack()) {
    InBackward |= F->is(ir::OfAutograd) && F->Decl->Label == names::Backward;
    if (takesTensor(F)) {
      Fault.Entry = F;
      Outer = {};
      Visible |= !F->is(ir::Internal | ir::Private) ||
                 CalledAt.At->Code == ir::Op::Function;
    } else if (!Outer && !F->is(ir::Lambda)) {
      Outer = CalledAt;
    }
  }
  if (C[3].isEmpty() || C[3].constant() == 0)
    I.Seen.DefaultStreams.add(Fault);
  Unchecked.push_back(Fault);

  if (const auto *Early = C[3].as<Mark>(); Early && I.Now.DeviceSet)
    Fault.Cause = Early->At;
  // A launcher in another file knows nothing of tensors, so its caller must
  // act.
  if (Fault.Entry && Outer &&
      Fault.Entry->Decl->Where.File != C.At.Where.File) {
    Fault.Effect = Fault.At;
    Fault.At = Outer;
  }
  // Autograd's engine sets the gradient's device.
  if (Visible && !InBackward && (!I.Now.DeviceSet || Fault.Cause))
    I.Seen.UnguardedLaunches.add(Fault);
}

Value Launches::makeGuard(const Call &C) {
  Record R;
  R.Is = Kind::DeviceGuard;
  R.set(Key::field(SavedMode),
        Value::integer(std::exchange(I.Now.DeviceSet, true)));
  return Value::of(std::move(R));
}

static Value testDevice(const Call &C, bool ForHost) {
  const auto *T = C.Args[0].Val.as<Tensor>();
  const auto *Tag = C.Args[0].Val.as<DeviceTag>();
  const Device Place = T ? T->Place : Tag ? Tag->Place : Device::Unknown;
  if (Place == Device::Host || Place == Device::Accelerator)
    return Value::integer((Place == Device::Host) == ForHost);
  return Value::of(
      Predicate{Predicate::OnHost,
                Tag && Tag->Of.as<Pointer>() ? Tag->Of : C.Args[0].Place,
                DType::Unknown, !ForHost});
}

std::optional<Value> Launches::act(const Call &C, Action Does) {
  switch (Does) {
  case Action::IsHost:
  case Action::IsAccelerator:
    return testDevice(C, Does == Action::IsHost);
  case Action::SetDevice:
    I.Now.DeviceSet = true;
    return Value();
  case Action::CurrentQueue: {
    const bool Early =
        !I.Now.DeviceSet && (C.Args.empty() || C.Args[0].At->is(ir::Implicit));
    return Early ? Value::of(Mark{I.site(C.At)}) : Value();
  }
  case Action::CheckLaunch:
    if (!C.At.is(ir::Discarded))
      for (const LaunchFault &Checked : std::exchange(Unchecked, {}))
        I.Seen.UncheckedLaunches.excuse(Checked.At);
    return I.symbol();
  case Action::CheckRange:
    RangeChecked = I.tick();
    return Value();
  default:
    return std::nullopt;
  }
}

void Launches::sawUnknownCall(const Call &C) {
  // A project's own helper for either job takes no more than a few words.
  if (C.At.Code != ir::Op::Call && C.At.Code != ir::Op::Construct)
    return;
  if (C.At.Type == Kind::Void && !C.At.Name.empty() &&
      none_of(C.Args, [](const Operand &O) {
        return O.kind() == Kind::Tensor || O.Val.as<RawData>();
      }))
    for (const LaunchFault &Checked : Unchecked)
      if (Checked.Launch->Where.File == C.At.Where.File)
        I.Seen.UncheckedLaunches.excuse(Checked.At);
  I.Now.DeviceSet |= any_of(C.Args, [&](const Operand &O) {
    return O.At && (O.kind() == Kind::Device ||
                    I.M.has(O.At->Name, Trait::NumbersDevice));
  });
}

void Launches::endCall() {
  for (const LaunchFault &Fault : std::exchange(Unchecked, {}))
    I.Seen.UncheckedLaunches.add(Fault);
  I.Now.DeviceSet = false;
}

void Launches::fetch(const Call &C, const Tensor &T) {
  if (T.PickedIn && I.mayBeAccelerator(T.Place) &&
      I.Reports == Reporting::Everything)
    Fetches.push_back({T.PickedIn,
                       {{{I.site(C.At), C.Args[0].At}, T.PlaceFrom, {}, C.Name},
                        T.Place == Device::Either}});
}

void Launches::endLoop(const Loop &L) {
  // Beside a forward pass, one wait an iteration costs little.
  const bool Dominates = I.Passes.lastPass() < L.Start &&
                         L.Trips.value_or(FewTransfers + 1) > FewTransfers &&
                         !(L.Last && Singles.contains(L.Last->Symbol));
  erase_if(Fetches, [&](const auto &Fetch) {
    if (Fetch.first == L.Start && Dominates)
      I.Seen.ElementSyncs.add(Fetch.second);
    return Fetch.first >= L.Start;
  });
}

const Launches::Size *Launches::sizeOf(const Value &V) const {
  const auto It =
      V.as<Number>() ? Sizes.find(V.as<Number>()->Symbol) : Sizes.end();
  return It == Sizes.end() ? nullptr : &It->second;
}

void Launches::noteSize(const Value &V, bool IsCount) {
  if (V.as<Number>() && V.as<Number>()->Symbol)
    Sizes.try_emplace(V.as<Number>()->Symbol, Size{IsCount});
}

void Launches::noteArithmetic(const Node &E, const Value &A, const Value &B,
                              const Value &Result) {
  const Size *Left = sizeOf(A), *Right = sizeOf(B);
  if (!Left && !Right)
    return;
  if (E.Type == Kind::Bool &&
      std::max(A.constant(), B.constant()) >= LargeLimit)
    RangeChecked = I.tick();
  if (!Result.as<Number>() || !Result.as<Number>()->Symbol || sizeOf(Result))
    return;
  Size Derived = Left && (Left->Narrowed || !Right) ? *Left : *Right;
  if (E.Name == "*" && Left && Right) {
    Derived.IsCount = true;
    if (E.Element == DType::Int32 && !Derived.Narrowed)
      Derived.Narrowed = I.site(E);
  }
  if (E.Name == "*" || Derived.Narrowed)
    Sizes[Result.as<Number>()->Symbol] = Derived;
}

Value Launches::narrow(const Node &E, const Value &Wide) {
  const Size *Known = sizeOf(Wide);
  if (!Known || !Known->IsCount || Known->Narrowed)
    return Wide;
  const Value Narrow = I.symbol();
  Sizes[Narrow.as<Number>()->Symbol] = {true, I.site(E)};
  return Narrow;
}

void Launches::useNumber(const Value &N, const Node &At) {
  const Size *Known = sizeOf(N);
  if (Known && Known->Narrowed && RangeChecked < I.CallStart &&
      I.Reports == Reporting::Everything)
    I.Seen.NarrowedCounts.add({{Known->Narrowed}, {}, I.site(At)});
}

} // namespace torchtidy::analysis
