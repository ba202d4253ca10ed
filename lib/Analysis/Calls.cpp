//===- Calls.cpp - Interpreting calls to the user's functions -------------===//

#include "Library.h"
#include "libtorch-tidy/Model/Names.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using torchtidy::ir::Node;
using torchtidy::ir::Op;
using torchtidy::ir::Symbol;

namespace torchtidy::analysis {

/// Past this many possible overriders, their join says nothing anyway.
static constexpr size_t MaxTargets = 6;

/// Plain code near tensors gives sizes and buffers. Beyond that it is a
/// project's own I/O and parsing, and most of its time.
static constexpr size_t MaxPlainDepth = 2;

const Symbol *Interpreter::resolve(StringRef Key) const {
  if (Key.empty())
    return nullptr;
  // The outermost caller's program decides among definitions of one name.
  if (const Symbol *Own = Function->Home->ByKey.lookup(Key))
    return Own;
  const ir::UnitInfo *Root =
      Frames.empty() ? nullptr : Frames.front().Function->Home;
  return P.resolve(Key, Root && Root->Main ? *Root : *Function->Home);
}

static size_t arityOf(const Symbol &F) {
  return count_if(F.Decl->Children,
                  [](const Node *N) { return N->Code == Op::Param; });
}

const Symbol *Interpreter::method(const Symbol &Class, StringRef Name,
                                  size_t Arity) const {
  const Symbol *Best = nullptr;
  for (const Symbol *F : P.methods(Class.Decl->Name, *Class.Home))
    if (F && F->Decl->Label == Name && arityOf(*F) >= Arity &&
        (!Best || arityOf(*F) < arityOf(*Best)))
      Best = F;
  return Best;
}

/// Whether callers that are not visible may use `F` in other ways.
bool Interpreter::isOpen(const Symbol &F) const {
  return !F.is(ir::Internal | ir::Private) &&
         (F.is(ir::InHeader) || !F.Home->Main);
}

SmallVector<std::pair<const Symbol *, Site>> Interpreter::callStack() const {
  SmallVector<std::pair<const Symbol *, Site>> Stack;
  for (const Frame &F : Frames)
    if (F.CalledAt)
      Stack.emplace_back(F.Function, F.CalledAt);
  return Stack;
}

const ir::Liveness &Interpreter::liveness() {
  return Lives.try_emplace(Function->Decl, *Function->Decl).first->second;
}

void Interpreter::inFrame(const Symbol &F, const Value &This,
                          function_ref<void(Frame &)> Body) {
  Frame &New = Frames.emplace_back();
  New.Function = &F;
  New.This = This;
  New.Start = tick();
  New.Slots.resize(F.Decl->Number);
  const SaveAndRestore Callee(Function, &F);
  const SaveAndRestore Start(Statement, F.Decl);
  Scopes.push_back({F.Decl, {}});
  New.Return.Scopes = Scopes.size();
  Body(New);
  Now.absorb(std::move(New.Return.Arrived), Join);
  unwind(Scopes.size() - 1);
  Scopes.pop_back();
  Frames.pop_back();
}

Value Interpreter::invoke(const Symbol &F, const Value &This,
                          ArrayRef<Operand> Args, const Node &At) {
  if (!Now.Live)
    return {};
  const bool TooPlain = Frames.size() > MaxPlainDepth && !UsesTorch(F) &&
                        std::none_of(Frames.end() - MaxPlainDepth, Frames.end(),
                                     [&](const Frame &Caller) {
                                       return UsesTorch(*Caller.Function);
                                     });
  if (Frames.empty())
    Repeats.clear();
  const unsigned Count = TooPlain ? 0 : ++Repeats[{&At, &F}];
  MostRepeats = std::max(MostRepeats, Count);
  if (TooPlain || Frames.size() > Bounds.CallDepth || Count > Bounds.Repeats ||
      any_of(Frames,
             [&](const Frame &Caller) { return Caller.Function == &F; })) {
    if (!TooPlain)
      for (const Frame &Caller : Frames)
        WentDeep.insert(Caller.Function);
    if (This.as<Pointer>()) {
      mayChangeModules(*this, This);
      forget(This);
    }
    return opaque({At, F.Decl->Label, SmallVector<Operand, 4>(Args)});
  }
  if (Reports == Reporting::Everything)
    Entered[F.Decl] |= !F.is(ir::HasThis) || bornOf(This) != 0;
  Ran.insert(F.Decl);
  Deepest = std::max(Deepest, Frames.size());

  // Temporaries for reference parameters belong to the caller's statement.
  SmallVector<Value, 4> Bound;
  for (const Node *Param : F.Decl->Children.take_front(arityOf(F))) {
    const Operand Arg =
        Bound.size() < Args.size() ? Args[Bound.size()] : Operand();
    Bound.push_back(Param->is(ir::IsPlace) ? placeOf(Arg) : settle(Arg.Val));
  }
  const SaveAndRestore Frozen(
      InFrozenModule,
      InFrozenModule || (F.is(ir::OfModule) && isFrozen(*this, This)));
  const Id Start = tick();
  Value Result;
  const Site CalledAt = site(At);
  const SaveAndRestore Calling(LastCall, CalledAt);
  inFrame(F, This, [&](Frame &Callee) {
    Callee.CalledAt = CalledAt;
    for (const auto [I, V] : enumerate(Bound))
      Callee.Slots[I] =
          own(Object::Local, V, F.Decl->Children[I], /*InBlock=*/true)
              .as<Pointer>()
              ->Targets[0]
              .Base;
    execute(*F.body());
    Result = Callee.Result;
  });
  if (!Now.Live || F.is(ir::IsPlace))
    return Result;

  Passes.returned(F, Result, At, Start, isOpen(F));
  // Another caller may differentiate what this one does not, and a module's
  // methods are written for training even where they run without it.
  if (isOpen(F) || F.is(ir::OfModule))
    forEachTensor(Result, [&](const Tensor &T) { Histories.escape(T, Start); });
  return Result;
}

std::optional<Value> Interpreter::invoke(const Operand &Callable,
                                         ArrayRef<Operand> Args,
                                         const Node &At) {
  Operand Target = Callable;
  if (Target.Val.as<Pointer>())
    Target = {nullptr, read(Callable.Val), Callable.Val};
  const auto *R = Target.Val.as<Record>();
  const Symbol *F = R ? R->Class : nullptr;
  if (F && F->Decl->Code == Op::Class)
    F = method(*F, "operator()", Args.size());
  if (!F)
    return std::nullopt;
  Value Result;
  // A pointer to a member takes its object as the first argument.
  if (R->Is == Kind::Function && F->is(ir::HasThis) && !F->is(ir::Lambda) &&
      !Args.empty())
    Result =
        invoke(*F, Args[0].Val.as<Pointer>() ? Args[0].Val : placeOf(Args[0]),
               Args.drop_front(), At);
  else
    Result = invoke(*F, placeOf(Target), Args, At);
  return F->is(ir::IsPlace) ? load(Result, F->Decl->Type) : Result;
}

/// A callback that replaces a tensor is given in order to be called, so the old
/// one cannot be relied on to stay.
static void doubtReplaced(Interpreter &I, const Value &Callback,
                          State &NotCalled) {
  const auto *Closure = Callback.as<Record>();
  if (!Closure || !I.Now.Live)
    return;
  for (const Value &Place : make_second_range(Closure->Slots)) {
    const Value New = Place.as<Pointer>() ? I.read(Place) : Value();
    if (!New.as<Tensor>())
      continue;
    std::swap(I.Now, NotCalled);
    if (const Value Old = I.read(Place);
        Old.as<Tensor>() &&
        Old.as<Tensor>()->Handles != New.as<Tensor>()->Handles)
      I.write(Place, I.unknown(Kind::Tensor, Old.as<Tensor>()->Born));
    std::swap(I.Now, NotCalled);
  }
}

Value Interpreter::opaque(const Call &C) {
  // Code that is not understood may as well overwrite what it names.
  const bool Reads = C.At.Code != Op::Havoc;
  if (Reads)
    Pointers.pass(C, /*OnHost=*/false);
  Kernels.sawUnknownCall(C);
  // With nothing to work on, it works on globals.
  if (C.At.Code == Op::Call && !C.At.size() && C.At.Type == Kind::Void)
    Updates.mayClear();
  for (const Operand &Arg : C.Args) {
    expose(Arg);
    if (Reads)
      Borrowers.use(Arg.Val, C.At, C.Args);
    if (Arg.At && Arg.At->is(ir::Moved))
      Borrowers.moved(Arg.Place);
    if (is_contained({Kind::Owner, Kind::Script, Kind::Optimizer, Kind::Module,
                      Kind::Record, Kind::Pointer, Kind::List, Kind::Map},
                     Arg.kind()) &&
        Arg.At->Element == DType::Unknown && !Arg.Val.as<RawData>())
      mayChangeModules(*this,
                       Arg.Place.as<Pointer>() && Arg.kind() != Kind::Pointer
                           ? Arg.Place
                           : Arg.Val);
    else if (Arg.Val.as<Tensor>())
      Registry.exempt(Arg.Val.as<Tensor>()->Handles);
    // A callback runs at a time, and in a grad mode, of the callee's choosing.
    if (Arg.kind() == Kind::Function) {
      State NotCalled = Now;
      Now.GradMode = Now.GradMode == Tri::No ? Tri::No : Tri::Maybe;
      escape(invoke(Arg, {}, C.At).value_or(Value()));
      Now.GradMode = NotCalled.GradMode;
      doubtReplaced(*this, Arg.Val, NotCalled);
      Now.absorb(std::move(NotCalled), Join);
      if (C.At.Type == Kind::Other)
        defer(Arg.Val);
    }
    // A raw pointer does not make its taker an owner.
    escape(Arg.kind() == Kind::Pointer && Arg.Val.as<Pointer>() ? read(Arg.Val)
                                                                : Arg.Val);
    Histories.mayCut(Arg.Val, Arg.kind() == Kind::Tensor);
    const bool IsOwner =
        Arg.kind() == Kind::Owner || Arg.kind() == Kind::Script;
    const bool Mutable = Arg.At && Arg.At->is(ir::Mutable);
    if (IsOwner || Mutable)
      mayFreeze(*this, Arg.Val);
    if ((IsOwner || Mutable) && !isScalar(C.At.Type) && C.At.Type != Kind::Void)
      Updates.handOver(Arg.kind() == Kind::Optimizer ? Arg.Place : Arg.Val);
    if (IsOwner || (Mutable && Arg.kind() == Kind::Pointer))
      forget(Arg.Val);
    else if (Mutable && Arg.kind() != Kind::Stream &&
             Arg.kind() != Kind::Optimizer)
      forget(Arg.Place);
    if (!Reads && Mutable && Arg.kind() == Kind::Pointer)
      write(Arg.Place, {});
  }
  forgetExposed();
  if (C.At.is(ir::IsPlace))
    return Value::pointerTo(allocate(Object::Outside, {}));
  return unknown(C.At.Type, tick());
}

SmallVector<const Symbol *> Interpreter::targets(const Node &E,
                                                 const Value &This) {
  SmallVector<const Symbol *> Found;
  if (const Symbol *Named = resolve(E.Name))
    Found.push_back(Named);
  if (!E.is(ir::Virtual))
    return Found;
  const ir::UnitInfo &From = *Frames.front().Function->Home;
  append_range(Found, P.overriders(E.Name, From));
  const Value Receiver = read(This);
  const Symbol *Class =
      Receiver.as<Record>() ? Receiver.as<Record>()->Class : nullptr;
  if (!Class)
    return Found.size() <= MaxTargets ? Found : SmallVector<const Symbol *>();

  const Symbol *Nearest = nullptr;
  unsigned Least = ~0U;
  for (const Symbol *F : Found) {
    const std::optional<unsigned> Steps = P.distance(
        Class->Decl->Name, F->Decl->attribute("class"), *Class->Home);
    if (Steps && *Steps < Least)
      std::tie(Nearest, Least) = std::pair(F, *Steps);
  }
  return Nearest ? SmallVector<const Symbol *>{Nearest}
                 : SmallVector<const Symbol *>();
}

Value Interpreter::call(const Node &E) {
  const Value This = E.is(ir::HasThis) ? evaluate(E[0]) : Value();
  const Call C = operands(E, E.is(ir::HasThis));
  if (!Now.Live)
    return {};
  if (!Opts.Probe.empty() && E.Text == Opts.Probe) {
    Seen.Claims[keyOf(site(E))] = {site(E), describe(C[0])};
    return {};
  }
  const auto IsIn = [&](StringRef Scope) {
    return E.Name.contains(("@" + Scope + "@").str());
  };
  if (const Operator *Row = M.function(E.Text, IsIn);
      Row && E.Type == Kind::Tensor)
    return yieldValue(*this, C,
                      applyOperator(*this, {E, E.Text, C.Args}, *Row));
  if (E.is(ir::OfModule) && E.is(ir::HasThis) && E.Text == names::Forward)
    return Passes.run(C, This, [&] { return dispatch(C, This); });
  return dispatch(C, This);
}

Value Interpreter::dispatch(const Call &C, const Value &This) {
  const Node &E = C.At;
  const SmallVector<const Symbol *> Targets = targets(E, This);
  if (Targets.size() == 1)
    return invoke(*Targets[0], This, C.Args, E);
  if (Targets.empty()) {
    if (E.is(ir::OfModule) && E.Text == names::Forward && !E.is(ir::IsPlace))
      return forwardUnseen(*this, C, This);
    if (This.as<Pointer>() && !E.Name.empty() && !E.is(ir::Constant))
      mayChangeModules(*this, This);
    if (E.is(ir::Constant))
      escape(This);
    else if (This.as<Pointer>())
      forget(This);
    return opaque(C);
  }
  const SaveAndRestore Guessing(Speculative, true);
  const State Before = Now;
  State After;
  Value Result = Value::empty();
  for (const Symbol *F : Targets) {
    Now = Before;
    const Value One = invoke(*F, This, C.Args, E);
    if (Now.Live)
      Result = Join(Result, One);
    After.absorb(std::exchange(Now, {}), Join);
  }
  Now = std::move(After);
  return Result;
}

void Interpreter::construct(const Value &Place, const Symbol *Class,
                            bool IsModule) {
  Record R;
  R.Class = Class;
  if (IsModule) {
    const Id Identity = tick();
    R.set(Key::field(ModuleIdentity), Value::integer(Identity));
    Registry.built(Identity, {});
  }
  write(Place, Value::of(std::move(R)));
}

Value Interpreter::constructor(const Node &E) {
  const Call C = operands(E, 1);
  const Value Place = evaluate(E[0]);
  // Nothing else points to a new heap object while its constructor runs.
  if (E[0].Code == Op::New)
    temporary(Place);
  if (!E.Text.empty())
    construct(Place, resolve(E.Text), E.is(ir::OfModule));
  if (const Symbol *F = resolve(E.Name))
    invoke(*F, Place, C.Args, E);
  else if (Now.Live)
    opaque(C);
  // A base's constructor that is not visible may register anything.
  if (!E.Name.empty() && !resolve(E.Name))
    Registry.exempt(Place);
  return Place;
}

Value Interpreter::applyFunction(const Symbol &Forward, ArrayRef<Operand> Args,
                                 const Node &At) {
  const Value Context = temporary({});
  write(step(Context, Key::field("saved_data")), makeList({}, Kind::Map));
  SmallVector<Operand, 4> All{{nullptr, Context, {}}};
  append_range(All, Args);
  const Call Inputs{At, {}, SmallVector<Operand, 4>(Args)};
  const Tri Mode = std::exchange(Now.GradMode, Tri::No);
  const Id Start = tick();
  const bool Outer = std::exchange(InAutogradForward, true);
  const Value Raw = invoke(Forward, {}, All, At);
  InAutogradForward = Outer;
  Now.GradMode = Mode;

  IdSet Exempt;
  forEachTensor(read(step(Context, Key::field(NotDifferentiable))),
                [&](const Tensor &T) { unite(Exempt, T.Handles); });
  IdSet Outputs;
  const Value Result = rewriteTensors(Raw, [&](const Tensor &T, const Value &) {
    Tensor Out = T;
    if (!intersects(T.Handles, Exempt) && !isIntegral(T.Type)) {
      // An input that is handed back comes out as a view, so it is no cycle.
      if (T.Born > Start)
        unite(Outputs, T.Handles);
      Histories.derive(Out, Inputs.tensors(), At, {});
    }
    return std::optional(std::move(Out));
  });
  Histories.findCycles(Outputs, read(step(Context, Key::field("saved_data"))));
  return Result;
}

} // namespace torchtidy::analysis
