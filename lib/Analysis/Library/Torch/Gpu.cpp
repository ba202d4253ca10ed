//===- Gpu.cpp - Devices, streams, and launches by a function -------------===//

#include "Analysis/Library/Library.h"

using namespace llvm;

namespace torchtidy::analysis {

Value makeDim3(ArrayRef<Operand> Sizes) {
  Record R;
  R.Name = names::ExtentClass;
  for (const auto [Axis, Size] : zip(parameters::Axes, Sizes))
    R.set(Key::field(Axis), Size.Val);
  return Value::of(std::move(R));
}

/// Adds the kernel's arguments that `Given` is, or whose addresses it lists.
static void addArguments(const Machine &I, const Operand &Given, Call &Launch) {
  const Address *First = onlyTarget(Given.Val);
  if (!First || First->Path.empty() || !First->Path.back().isElement())
    return Launch.Args.push_back(Given);
  Address Whole = *First;
  Whole.Path.pop_back();
  const Value Table = I.read(Value::pointerTo(Whole));
  if (const auto *R = Table.as<Record>())
    for (const Value &Place : make_second_range(R->Slots))
      Launch.Args.push_back({nullptr, I.read(Place), Place});
}

/// Announces `C` as if it were written with `<<<` and `>>>`.
static void launch(Machine &I, const Call &C, Action Does) {
  const ArrayRef<Operand> Args = C.Args;
  Call Launch{C.At, C.Name, {}};
  ArrayRef<Operand> Own;
  if (Does == Action::Launch && Args.size() == 6) {
    Launch.Args = {Args[1], Args[2], Args[4], Args[5]};
    Own = Args[3];
  } else if (Does == Action::LaunchByDriver && Args.size() >= 10) {
    Launch.Args = {{nullptr, makeDim3(Args.slice(1, 3)), {}},
                   {nullptr, makeDim3(Args.slice(4, 3)), {}},
                   Args[7],
                   Args[8]};
    Own = Args[9];
  } else if (Does == Action::LaunchConfigured && Args.size() >= 2) {
    const auto Setting = [&](StringRef Name) {
      return Operand{nullptr, I.read(step(C[0], Key::field(Name))), {}};
    };
    Launch.Args = {Setting(parameters::Grid), Setting(parameters::Block),
                   Operand(), Setting(parameters::Stream)};
    Own = Args.drop_front(2);
  } else {
    return;
  }
  for (const Operand &Given : Own)
    addArguments(I, Given, Launch);
  I.On.Launched(Launch);
}

std::optional<Value> actOnGpu(Machine &I, const Call &C, Action Does) {
  switch (Does) {
  case Action::SetDevice:
    I.OnLibrary.DeviceChosen(C);
    I.Now.DeviceSet = true;
    return I.unknown(C.At.Type);
  case Action::CurrentDevice:
    // CUDA's own function writes it through a pointer.
    if (C[0].as<Pointer>())
      I.write(C[0], I.amount());
    return I.amount();
  case Action::CurrentQueue:
  case Action::CurrentHandle:
    return !I.Now.DeviceSet &&
                   (Does == Action::CurrentHandle || C.Args.empty() ||
                    C.Args[0].At->is(ir::Implicit))
               ? Value::of(Queue{I.site(C.At)})
               : Value();
  case Action::DefaultQueue:
    return Value::integer(0);
  case Action::Launch:
  case Action::LaunchConfigured:
  case Action::LaunchByDriver:
    launch(I, C, Does);
    return I.amount();
  case Action::CheckLaunch:
  case Action::Synchronise:
    return I.amount();
  case Action::CheckRange:
    return Value();
  default:
    return std::nullopt;
  }
}

} // namespace torchtidy::analysis
