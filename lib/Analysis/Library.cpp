//===- Library.cpp - Dispatching library calls ----------------------------===//

#include "Library.h"
#include "libtorch-tidy/Model/Names.h"

using namespace llvm;

namespace torchtidy::analysis {

Value yieldValue(Interpreter &I, const Call &C, Value V) {
  return C.At.is(ir::IsPlace) ? I.temporary(std::move(V)) : V;
}

Value yieldPlace(Interpreter &I, const Call &C, const Value &Place) {
  return C.At.is(ir::IsPlace) ? Place : I.load(Place, C.At.Type);
}

/// A new thread starts with grad mode on, whatever its parent's.
static Value spawn(Interpreter &I, const Call &C) {
  const auto *Callable =
      find_if(C.Args, [](const Operand &O) { return O.Val.as<Record>(); });
  if (Callable == C.Args.end())
    return I.opaque(C);
  const Tri Mode = std::exchange(I.Now.GradMode, Tri::Yes);
  const auto Switches = I.Now.Switches;
  const bool Inference = std::exchange(I.Now.Inference, false);
  State NotFinished = I.Now;
  const std::optional<Value> Result =
      I.invoke(*Callable, {Callable + 1, C.Args.end()}, C.At);
  if (!I.Now.Live)
    I.Now = std::move(NotFinished);
  I.Now.GradMode = Mode;
  I.Now.Switches = Switches;
  I.Now.Inference = Inference;
  return Result ? *Result : I.opaque(C);
}

/// std::for_each, transform, accumulate and the forms of copy.
static Value overRange(Interpreter &I, const Call &C, Action Does) {
  const Operand *Callable = &C.Args.back();
  if (Callable->kind() == Kind::Pointer || Does == Action::CopySome ||
      (Does == Action::Fold && C.Args.size() < 4))
    Callable = nullptr;
  if (!C[0].as<Pointer>() || (Callable && !Callable->Val.as<Record>()) ||
      (C.Args.size() > 4 && Does != Action::CopySome))
    return I.opaque(C);
  Value Total = C[2];
  I.iterate(std::nullopt, /*IsCalls=*/false, [&] {
    I.scoped([&] {
      const Value Place = advance(I, C[0]);
      SmallVector<Operand, 2> Args{{nullptr, I.read(Place), Place}};
      if (Does == Action::Fold)
        Args.insert(Args.begin(), {nullptr, Total, {}});
      Value Result = Args.back().Val;
      if (const auto *Test = C.Args.back().Val.as<Record>();
          Does == Action::CopySome && Test && Test->Class)
        I.invoke(C.Args.back(), Args, C.At);
      if (Callable)
        Result = I.invoke(*Callable, Args, C.At).value_or(Value());
      else if (Does == Action::Fold && Total.as<Tensor>())
        Result =
            applyOperator(I, {C.At, "add", {Args[0], Args[1]}}, *I.M.op("add"));
      if ((Does == Action::Transform || Does == Action::CopySome) && I.Now.Live)
        I.store(advance(I, C[2]), Result, C.At);
      Total = Result;
    });
    return true;
  });
  return Does == Action::Fold && Total.as<Tensor>() ? Total : Value();
}

static std::optional<Value> actOnCallable(Interpreter &I, const Call &C,
                                          Action Does) {
  switch (Does) {
  case Action::Invoke:
    if (const std::optional<Value> Result = I.invoke(C.Args[0], C.rest(), C.At))
      return yieldValue(I, C, *Result);
    return I.opaque({C.At, C.Name, SmallVector<Operand, 4>(C.rest())});
  case Action::Spawn:
    return spawn(I, C);
  case Action::ForEach:
  case Action::Transform:
  case Action::CopySome:
  case Action::Fold:
    return overRange(I, C, Does);
  default:
    return std::nullopt;
  }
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
static void useOperands(Interpreter &I, const Call &C,
                        std::optional<Action> Does) {
  if (Does == Action::Save)
    I.Passes.saved(C.Args[0].kind() == Kind::Tensor ? Value() : C[0], C.At);
  if (!Does || is_contained({Action::Save, Action::ExposeData, Action::Item,
                             Action::Forward, Action::Backward},
                            Does))
    for (const Operand &Arg : C.Args)
      I.Borrowers.use(Arg.Val, C.At, C.Args);
  const bool OnlyStores =
      is_contained({Action::Append, Action::Put, Action::Assign,
                    Action::Emplace, Action::MakeTuple, Action::Identity,
                    Action::AddressOf, Action::Invoke, Action::Spawn},
                   Does);
  const bool IsRange = count_if(C.Args, [](const Operand &O) {
                         return O.Val.as<RawData>();
                       }) >= 2;
  const bool IsStandard =
      names::isInStandardLibrary(C.At.Name) || C.At.On == Kind::List;
  if (!OnlyStores && (Does || C.At.On != Kind::Stream))
    I.Pointers.pass(C, Does == Action::ReadBytes || Does == Action::Transform ||
                           Does == Action::CopySome || (IsStandard && IsRange));
}

static std::optional<Value> act(Interpreter &I, const Call &C, Action Does) {
  for (const auto Act : {actOnData, actOnTensor, actOnContainer, actOnBuffer,
                         actOnGraph, actOnModule, actOnCallable})
    if (std::optional<Value> Result = Act(I, C, Does))
      return Result;
  if (std::optional<Value> Result = I.Updates.act(C, Does))
    return Result;
  return I.Kernels.act(C, Does);
}

Value callLibrary(Interpreter &I, Call &C) {
  auto [Scope, Plain] = C.At.Name.rsplit("::");
  const bool InTorch = names::isTorchNamespace(Scope);
  const bool IsFree = C.At.On == Kind::Void;
  if (IsFree && !Plain.empty())
    C.Name = Plain;
  const std::optional<Action> Does = I.M.action(C.At.On, C.At.Name);
  if (std::optional<Value> Result =
          Does ? I.Pointers.act(C, *Does) : std::nullopt)
    return *Result;
  useOperands(I, C, Does);
  if (std::optional<Value> Result = Does ? act(I, C, *Does) : std::nullopt)
    return *Result;
  if (!InTorch && C.At.Type == Kind::Tensor &&
      (IsFree || C.At.On == Kind::Other))
    if (const Operator *Row =
            I.M.function(C.Name, [](StringRef) { return true; }))
      return yieldValue(I, C, applyOperator(I, C, *Row));
  // OpenCV keeps nothing that it is given, unless it returns an image.
  if ((names::isOpenCVNamespace(Scope) ||
       (C.At.On == Kind::Image && !C.Args[0].At->is(ir::Mutable))) &&
      C.At.Type != Kind::Image &&
      none_of(C.Args, [](const Operand &O) { return O.At->is(ir::Mutable); }))
    return yieldValue(I, C, I.unknown(C.At.Type, I.tick()));

  // Every member of an options object is a setter or a getter.
  if (C.At.On == Kind::Settings) {
    const Value Self = I.placeOf(C.Args[0]);
    if (C.Args.size() == 1)
      return yieldPlace(I, C, step(Self, Key::field(C.Name)));
    I.write(step(Self, Key::field(C.Name)), Interpreter::settle(C[1]));
    return yieldPlace(I, C, Self);
  }
  if (C.At.On == Kind::Tensor || (IsFree && InTorch))
    if (std::optional<Value> Result = callOperator(I, C))
      return *Result;

  if (mayKeep(C, names::isForgetfulNamespace(Scope) || Plain.empty()))
    return I.opaque(C);
  // These may keep a tensor where the analysis does not see it.
  if (is_contained({Kind::Module, Kind::Script, Kind::Optimizer, Kind::Context},
                   C.At.On))
    for (const Value &Given : C.tensors())
      I.Pointers.share(*Given.as<Tensor>());
  if (C.At.On == Kind::Optimizer && C.Args[0].At->is(ir::Mutable))
    I.Updates.mayReload();
  for (const Operand &Arg : C.Args)
    if (Arg.At->is(ir::Mutable) &&
        (isScalar(Arg.kind()) ||
         is_contained({Kind::List, Kind::Map, Kind::Wrapper, Kind::Tuple},
                      Arg.kind())))
      I.forget(Arg.Place);
  if (IsFree && !InTorch) {
    for (const Operand &Arg : C.Args) {
      I.expose(Arg);
      if (Arg.At->is(ir::Mutable) && Arg.kind() == Kind::Pointer &&
          Arg.At->Element == DType::Unknown)
        I.forget(Arg.Val);
    }
    I.forgetExposed();
  }
  return yieldValue(I, C, I.unknown(C.At.Type, I.tick()));
}

Value makeObject(Interpreter &I, Call &C) {
  switch (C.At.Type) {
  case Kind::List:
  case Kind::Map:
  case Kind::Tuple:
    I.Pointers.pass(C, /*OnHost=*/C.Args.size() > 1 && C[1].as<RawData>() &&
                           C.At.Type == Kind::List && !C.At.is(ir::Borrows));
    return C.At.is(ir::Borrows) ? makeContainer(I, C)
                                : RawPointers::copyOf(makeContainer(I, C));
  case Kind::Image:
    return makeImage(I, C);
  case Kind::DeviceGuard:
    return I.Kernels.makeGuard(C);
  case Kind::Optimizer:
    return I.Updates.make(C);
  case Kind::Options:
    return makeOptions(C);
  case Kind::Guard:
    return makeGuard(I, C);
  case Kind::Module:
  case Kind::Script:
    return makeModule(I, C);
  case Kind::Thread:
    return C.Args.empty() ? Value() : (spawn(I, C), Value());
  case Kind::Settings:
  case Kind::Data: {
    Record R;
    R.Is = C.At.Type;
    R.Name = C.Name;
    for (const auto [Index, Arg] : enumerate(C.Args))
      R.set(Key::index(Index), Interpreter::settle(Arg.Val));
    if (C.At.Type == Kind::Data)
      loadDataset(I, C, R);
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
    return C.Args.empty() ? Value::empty() : C[0];
  case Kind::Tensor:
    return C.Args.empty()      ? Value::empty()
           : C[0].as<Tensor>() ? C[0]
                               : I.opaque(C);
  case Kind::String:
    return C[0].as<Text>() || C[0].as<Number>() ? C[0] : I.symbol();
  case Kind::Device:
    return deviceArgument(C[0]);
  default:
    // Tags such as nullptr or Ellipsis pass through the types that carry them.
    return C.Args.size() == 1 && (C[0].isEmpty() || C[0].as<Text>())
               ? C[0]
               : I.opaque(C);
  }
}

} // namespace torchtidy::analysis
