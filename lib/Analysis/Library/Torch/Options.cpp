//===- Options.cpp - The dtype and device that a call asks for ------------===//

#include "Analysis/Library/Library.h"

using namespace llvm;

namespace torchtidy::analysis {

/// Not `Empty`, which would vanish in a join with an option that is set.
static Value unset() { return Value::of(Text{"unset"}); }
static bool isUnset(const Value &V) { return V.isEmpty() || V.as<Text>(); }

static DType typeOf(const Value &V) {
  return V.as<TypeTag>() ? V.as<TypeTag>()->Type : DType::Unknown;
}

static Device deviceOf(const Value &V) {
  return V.as<DeviceTag>() ? V.as<DeviceTag>()->Place : Device::Unknown;
}

static Record defaultOptions() {
  Record R;
  R.Is = Kind::Options;
  R.set(Key::field(parameters::Type), unset());
  R.set(Key::field(parameters::Device), unset());
  R.set(Key::field(parameters::RequiresGrad), unset());
  return R;
}

Request requestOf(ArrayRef<Operand> Args) {
  Request Asked;
  for (const Operand &Arg : Args) {
    const StringRef Label = Arg.At ? Arg.At->Label : "";
    if (Arg.kind() == Kind::Options) {
      const auto Option = [&](StringRef Name) {
        return Arg.Val.as<Record>() ? Arg.Val.as<Record>()->field(Name)
                                    : Value();
      };
      if (!isUnset(Option(parameters::Type)))
        Asked.Type = typeOf(Option(parameters::Type));
      if (!isUnset(Option(parameters::Device)))
        Asked.Place = deviceOf(Option(parameters::Device));
      if (!isUnset(Option(parameters::RequiresGrad)))
        Asked.RequiresGrad = gradModeOf(Option(parameters::RequiresGrad));
    } else if (const auto *R = Arg.Val.as<Record>();
               R && R->Is == Kind::Settings) {
      if (const Value *Type = R->find(Key::field(parameters::Type)))
        Asked.Type = typeOf(*Type);
    } else if (!Arg.Val.isEmpty() &&
               (Arg.kind() == Kind::DType || Label == parameters::Type)) {
      Asked.Type = typeOf(Arg.Val);
    } else if (!Arg.Val.isEmpty() &&
               (Arg.kind() == Kind::Device || Label == parameters::Device)) {
      Asked.Place = deviceOf(Arg.Val);
    }
  }
  return Asked;
}

Request conversionRequest(const Model &M, const Call &C) {
  Request Asked = requestOf(C.rest());
  if (const auto *Other = C[1].as<Tensor>()) {
    Asked.Type = Other->Type;
    Asked.Place = Other->Place;
  } else if (M.has(C.Name, Trait::ToHost)) {
    Asked.Place = Device::Host;
  } else if (M.has(C.Name, Trait::ToAccelerator)) {
    Asked.Place = Device::Accelerator;
  }
  return Asked;
}

Value deviceArgument(const Value &V) {
  if (const auto *Name = V.as<Text>())
    return Value::device(
        Name->Chars.equals_insensitive(names::NoDevice) ? Device::Unknown
        : names::isHostDeviceString(Name->Chars)        ? Device::Host
                                                        : Device::Accelerator);
  if (const auto *N = V.as<Number>()) {
    // As in `"cuda:" + index`.
    const StringRef Start = N->constant() ? "" : N->terms()[0].Of->Prefix;
    return Start.contains(':')
               ? deviceArgument(Value::of(Text{Start.split(':').first}))
               : Value::device(Device::Either);
  }
  return V.as<DeviceTag>() || V.isEmpty() ? Interpreter::settle(V) : Value();
}

Value makeOptions(const Call &C) {
  Record R = defaultOptions();
  if (!C.Args.empty() && C.Args[0].kind() == Kind::DType)
    R.set(Key::field(parameters::Type), C[0]);
  else if (!C.Args.empty() &&
           is_contained({Kind::Device, Kind::String}, C.Args[0].kind()))
    R.set(Key::field(parameters::Device), deviceArgument(C[0]));
  else if (C.isGiven(parameters::MemoryFormat))
    R.set(Key::field(parameters::MemoryFormat), C[0]);
  return Value::of(std::move(R));
}

/// Unknown if it is not set.
static Value optionOf(const Value &Options, StringRef Name) {
  const auto *R = Options.as<Record>();
  return R && !isUnset(R->field(Name)) ? R->field(Name) : Value();
}

static Value setOption(const Call &C) {
  const bool IsFree = C.At.On == Kind::Void;
  Record R = IsFree              ? defaultOptions()
             : C[0].as<Record>() ? *C[0].as<Record>()
                                 : Record();
  const Value Setting = C[!IsFree];
  if (C.At.Type != Kind::Options)
    return optionOf(C[0], C.Name);
  if (C.Args.empty())
    R.set(Key::field(C.Name), Value::of(TypeTag{C.At.Element}));
  else
    R.set(Key::field(C.Name), C.Name == parameters::Device
                                  ? deviceArgument(Setting)
                                  : Interpreter::settle(Setting));
  return Value::of(std::move(R));
}

std::optional<Value> actOnOptions(Machine &I, const Call &C, Action Does) {
  switch (Does) {
  case Action::NameDType:
    return Value::of(TypeTag{C.At.Element});
  case Action::GetOptions: {
    const auto *Self = C[0].as<Tensor>();
    Record R = defaultOptions();
    const Id Identity = Self ? I.identify(C.Args[0]) : 0;
    R.set(Key::field(parameters::Type),
          Value::of(TypeTag{Self ? Self->Type : DType::Unknown, Identity}));
    R.set(Key::field(parameters::Device),
          Value::of(DeviceTag{Self ? Self->Place : Device::Unknown, Identity}));
    return yieldValue(I, C, Value::of(std::move(R)));
  }
  case Action::OptionDType:
    return yieldValue(I, C, optionOf(C[0], parameters::Type));
  case Action::SetOption:
    // `dtype<T>()` alone changes its receiver.
    if (C.At.is(ir::IsPlace))
      I.write(C.Args[0].Place, setOption(C));
    return yieldValue(I, C, setOption(C));
  case Action::SetDefaultDType:
    I.Now.DefaultType = typeOf(C[0]);
    return Value();
  case Action::GetDefaultDType:
    return yieldValue(I, C, Value::of(TypeTag{I.Now.DefaultType}));
  case Action::IsHost:
  case Action::IsAccelerator: {
    const Value OnHost = I.isOnHost(
        C.At.On == Kind::Options
            ? Operand{nullptr, optionOf(C[0], parameters::Device), {}}
            : C.Args[0]);
    return Does == Action::IsHost ? OnHost : I.negation(OnHost);
  }
  default:
    return std::nullopt;
  }
}

} // namespace torchtidy::analysis
