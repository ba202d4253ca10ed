//===- Dispatch.cpp - Dispatching library calls ---------------------------===//

#include "Analysis/Library/Grids/Grid.h"

using namespace llvm;

namespace torchtidy::analysis {

/// In an options object, the place of each of its constructor's parameters.
static constexpr StringLiteral Positions = "$positions";

Value yieldValue(Machine &I, const Call &C, Value V) {
  return C.At.is(ir::IsPlace) ? I.temporary(std::move(V)) : V;
}

Value yieldPlace(Machine &I, const Call &C, const Value &Place) {
  return C.At.is(ir::IsPlace) ? Place : I.load(Place, C.At.Type);
}

/// Whether a call that the model does not list might keep or differentiate
/// what it is given. Printing, saving and asking questions do not.
static bool mayKeep(const Call &C, bool KnownLibrary) {
  if (any_of(C.Args, [](const Operand &O) {
        return O.kind() == Kind::Function && !O.Val.isEmpty();
      }))
    return true;
  if (is_contained({Kind::Tensor, Kind::Module, Kind::Script, Kind::Optimizer,
                    Kind::Stream, Kind::Context, Kind::String, Kind::Device,
                    Kind::Options, Kind::Data, Kind::Thread},
                   C.At.On))
    return false;
  const bool PlainResult = isScalar(C.At.Type) || C.At.Type == Kind::Void ||
                           C.At.Type == Kind::Stream;
  return !PlainResult ||
         !(C.At.On == Kind::Void ? KnownLibrary : C.At.On != Kind::Other);
}

/// Notes that a call reads the tensors and pointers that it is given.
static void useOperands(Machine &I, const Call &C, std::optional<Action> Does) {
  // Code also puts a module in evaluation mode to save it.
  if (Does == Action::Save && C.Args[0].kind() != Kind::Tensor &&
      C[0].as<Pointer>() && !I.Now.Switches.empty())
    I.runForward(C.leading(0), C[0], [] { return Value(); });
  if (!Does || is_contained({Action::Save, Action::ExposeData, Action::Item,
                             Action::Forward, Action::Backward},
                            Does))
    for (const Operand &Arg : C.Args)
      I.On.Used(Arg.Val, C.At, C.Args);
  const bool OnlyStores = is_contained(
      {Action::Append, Action::Put, Action::Assign, Action::Emplace,
       Action::MakeTuple, Action::Identity, Action::AddressOf, Action::Invoke,
       Action::BindArguments, Action::Spawn, Action::Swap, Action::Exchange},
      Does);
  const bool IsRange = count_if(C.Args, [](const Operand &O) {
                         return O.Val.as<RawData>();
                       }) >= 2;
  const bool IsStandard =
      names::isInStandardLibrary(C.At.Name) || C.At.On == Kind::List;
  if (!OnlyStores && !readsHeader(C, Does) && (Does || C.At.On != Kind::Stream))
    I.OnLibrary.PointersPassed(
        C, Does == Action::ReadBytes || Does == Action::Transform ||
               Does == Action::CopySome || (IsStandard && IsRange));
}

static std::optional<Value> act(Machine &I, const Call &C, Action Does) {
  for (const auto Act : {actOnData, actOnTensor, actOnContainer, actOnOptions,
                         actOnBuffer, actOnGraph, actOnModule, actOnCallable,
                         actOnOptimizer, actOnCompiled, actOnGrid, actOnGpu})
    if (std::optional<Value> Result = Act(I, C, Does))
      return Result;
  return std::nullopt;
}

std::optional<Value> Machine::callDescribed(const Call &C) {
  if (!Probe.empty() && C.At.Text == Probe) {
    Probed(C);
    return Value();
  }
  if (C.At.Type != Kind::Tensor)
    return std::nullopt;
  const Operator *Row = M.function(C.At.Text, [&](StringRef Scope) {
    return C.At.Name.contains(("@" + Scope + "@").str());
  });
  if (!Row)
    return std::nullopt;
  return yieldValue(*this, C,
                    applyOperator(*this, {C.At, C.At.Text, C.Args}, *Row));
}

/// A call that the model does not list, and that keeps nothing.
static Value callForgetful(Machine &I, const Call &C, bool IsForeign) {
  // These may keep a tensor where the analysis does not see it.
  if (is_contained({Kind::Module, Kind::Script, Kind::Optimizer, Kind::Context},
                   C.At.On))
    for (const Value &Given : C.tensors())
      I.OnLibrary.Kept(tensorOf(Given));
  for (const Operand &Arg : C.Args)
    if (Arg.At->is(ir::Mutable) &&
        (isScalar(Arg.kind()) ||
         is_contained({Kind::List, Kind::Map, Kind::Wrapper, Kind::Tuple,
                       Kind::Image, Kind::Extent, Kind::Buffer},
                      Arg.kind())))
      I.forget(Arg.Place);
  if (IsForeign) {
    for (const Operand &Arg : C.Args) {
      I.expose(Arg);
      if (Arg.At->is(ir::Mutable) && Arg.kind() == Kind::Pointer &&
          Arg.At->Element == DType::Unknown)
        I.forget(Arg.Val);
    }
    I.forgetExposed();
  }
  return yieldValue(I, C, I.unknown(C.At.Type));
}

/// Every member of an options object is a setter or a getter.
static Value accessSetting(Machine &I, const Call &C) {
  const Value Self = I.placeOf(C.Args[0]);
  const Value Named = step(Self, Key::field(C.Name));
  const std::optional<int64_t> Position =
      I.read(step(step(Self, Key::field(Positions)), Key::field(C.Name)))
          .constant();
  const Value Slot = Position ? step(Self, Key::index(*Position)) : Named;
  if (C.Args.size() == 1)
    return yieldPlace(I, C, Slot);
  for (const Value &Place : {Named, Slot})
    I.write(Place, Interpreter::settle(C[1]));
  // Those of a layer that was built from numbers have no names.
  if (C[0].as<Record>() && !C[0].as<Record>()->find(Key::field(Positions)))
    I.changeRecord(Self, [](Record &R) { R.Open = true; });
  return yieldPlace(I, C, Self);
}

static Value perform(Machine &I, Call &C, std::optional<Action> Does) {
  auto [Scope, Plain] = C.At.Name.rsplit("::");
  const bool InTorch = names::isTorchNamespace(Scope);
  const bool IsFree = C.At.On == Kind::Void;
  if (std::optional<Value> Result =
          Does ? actOnExposure(I, C, *Does) : std::nullopt)
    return *Result;
  useOperands(I, C, Does);
  if (std::optional<Value> Result = Does ? act(I, C, *Does) : std::nullopt)
    return *Result;
  if (!InTorch && C.At.Type == Kind::Tensor &&
      (IsFree || C.At.On == Kind::Other))
    if (const Operator *Row =
            I.M.function(C.Name, [](StringRef) { return true; }))
      return yieldValue(I, C, applyOperator(I, C, *Row));
  if (C.At.On == Kind::Buffer) {
    mayResize(I, C, Does);
    C.Args.erase(C.Args.begin());
  }
  // An expression such as `Mat::zeros` becomes the image that it stands for.
  if (C.At.On == Kind::Other && C.At.Type == Kind::Image &&
      C.Args.size() == 1 && C[0].as<Record>() &&
      C[0].as<Record>()->Is == Kind::Image)
    return C[0];
  // OpenCV keeps nothing that it is given, unless it returns an image.
  if ((names::isOpenCVNamespace(Scope) ||
       (C.At.On == Kind::Image && !C.Args[0].At->is(ir::Mutable))) &&
      C.At.Type != Kind::Image &&
      none_of(C.Args, [](const Operand &O) { return O.At->is(ir::Mutable); }))
    return yieldValue(I, C, I.unknown(C.At.Type));

  if (C.At.On == Kind::Settings)
    return accessSetting(I, C);
  if (C.At.On == Kind::Tensor || (IsFree && InTorch))
    if (std::optional<Value> Result = callOperator(I, C))
      return *Result;

  return mayKeep(C, names::isForgetfulNamespace(Scope) || Plain.empty())
             ? I.opaque(C)
             : callForgetful(I, C, IsFree && !InTorch);
}

Value Machine::callLibrary(Call &C) {
  if (const StringRef Plain = C.At.Name.rsplit("::").second;
      C.At.On == Kind::Void && !Plain.empty())
    C.Name = Plain;
  const std::optional<Action> Does = M.action(C.At.On, C.At.Name);
  OnLibrary.Called(C, Does);
  Value Result = perform(*this, C, Does);
  OnLibrary.Answered(C, Does, Result);
  return Result;
}

Value Machine::makeObject(Call &C) {
  Machine &I = *this;
  // Its destructor throws or aborts, as in `TORCH_CHECK_EQ` and `LOG(FATAL)`.
  if (C.Name == names::LoggerClass &&
      C.integer(parameters::Severity) == names::FatalSeverity) {
    Now = {};
    return {};
  }
  switch (C.At.Type) {
  case Kind::List:
  case Kind::Map:
  case Kind::Tuple:
    OnLibrary.PointersPassed(
        C, /*OnHost=*/C.Args.size() > 1 && C[1].as<RawData>() &&
               C.At.Type == Kind::List && !C.At.is(ir::Borrows));
    return C.At.is(ir::Borrows) ? makeContainer(I, C)
                                : ownedCopy(makeContainer(I, C));
  case Kind::Image:
    return makeImage(I, C);
  case Kind::Extent:
    return makeExtent(C);
  case Kind::Buffer:
    return makeMatrix(I, C);
  case Kind::Optimizer:
    return makeOptimizer(I, C);
  case Kind::Options:
    return makeOptions(C);
  case Kind::Guard:
  case Kind::DeviceGuard:
    return makeGuard(I, C);
  case Kind::Module:
  case Kind::Script:
    return makeModule(I, C);
  case Kind::Thread:
    if (!C.Args.empty())
      actOnCallable(I, C, Action::Spawn);
    return {};
  case Kind::Settings:
  case Kind::Data: {
    Record R;
    R.Is = C.At.Type;
    R.Name = C.Name;
    Record Places;
    for (const auto [Index, Arg] : enumerate(C.Args)) {
      R.set(Key::index(Index), Interpreter::settle(Arg.Val));
      Places.set(Key::field(Arg.At->Label), Value::integer(Index));
    }
    if (C.At.Type == Kind::Data)
      loadDataset(I, C, R);
    else
      R.set(Key::field(Positions), Value::of(std::move(Places)));
    return Value::of(std::move(R));
  }
  case Kind::Pointer:
    if (names::isReferenceWrapper(C.Name))
      return I.placeOf(C.Args[0]);
    if (names::isImageParameter(C.Name))
      return makeImage(I, C);
    [[fallthrough]];
  case Kind::Wrapper:
  case Kind::Function:
  case Kind::DType:
    // As an index, a bool is not the number that it converts to.
    if (names::isIndexClass(C.Name) && C.Args.size() == 1 &&
        C.Args[0].kind() == Kind::Bool)
      return {};
    return C.Args.empty() ? Value::empty() : C[0];
  case Kind::Tensor:
    return C.Args.empty()      ? Value::empty()
           : C[0].as<Tensor>() ? C[0]
                               : I.opaque(C);
  case Kind::String:
    return C[0].as<Text>() || C[0].as<Number>() ? C[0] : unknown(Kind::String);
  case Kind::Device:
    return deviceArgument(C[0]);
  default:
    if (C.Name == names::NamedModuleClass && C.Args.size() == 2)
      return C[1];
    if (C.Name == names::ExtentClass && C.Args.size() == 3)
      return makeDim3(C.Args);
    // Tags such as nullptr or Ellipsis pass through the types that carry them.
    return C.Args.size() == 1 && (C[0].isEmpty() || C[0].as<Text>())
               ? C[0]
               : I.opaque(C);
  }
}

} // namespace torchtidy::analysis
