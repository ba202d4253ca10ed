//===- Calls.cpp - Interpreting calls to the user's functions -------------===//

#include "Analysis/Engine/Interpreter.h"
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
/// Once a run has taken `Steps`, it leaves out each call in the source that it
/// has followed `Repeats` times for the current call from outside.
struct Patience {
  uint64_t Steps;
  unsigned Repeats;
};
static constexpr Patience ForTensorCode{4'000'000, 128};
static constexpr Patience ForPlainCode{250'000, 3};

const Symbol *Interpreter::resolve(StringRef Key) const {
  if (Key.empty())
    return nullptr;
  // The outermost caller's program decides among definitions of one name.
  if (const Symbol *Own = Source.own(Key, *Function->Home))
    return Own;
  const ir::UnitInfo *Root =
      Frames.empty() ? nullptr : Frames.front().Function->Home;
  return Source.resolve(Key, Root && Root->Main ? *Root : *Function->Home);
}

static size_t arityOf(const Symbol &F) {
  return count_if(F.Decl->Children,
                  [](const Node *N) { return N->Code == Op::Param; });
}

const Symbol *Interpreter::method(const Symbol &Class, StringRef Name,
                                  size_t Arity) const {
  const Symbol *Best = nullptr;
  for (const Symbol *F : Source.methods(Class))
    if (F && F->Decl->Label == Name && arityOf(*F) >= Arity &&
        (!Best || arityOf(*F) < arityOf(*Best)))
      Best = F;
  return Best;
}

bool Interpreter::isOpen(const Symbol &F) {
  return !F.is(ir::Internal | ir::Private) &&
         (F.is(ir::InHeader) || !F.Home->Main);
}

void Interpreter::inFrame(const Symbol &F, const Value &This,
                          function_ref<void(Frame &)> Body) {
  Frame &New = Frames.emplace_back();
  New.Function = &F;
  New.This = This;
  New.Start = tick();
  New.FirstNode = Histories.size();
  New.Slots.resize(F.Decl->Number);
  const SaveAndRestore Callee(Function, &F);
  const SaveAndRestore Start(Statement, F.Decl);
  Scopes.push_back({F.Decl, {}});
  New.Return.Scopes = Scopes.size();
  Stack.push_back(&New);
  Exits.push_back(&New.Return);
  Body(New);
  Exits.pop_back();
  Now.absorb(std::move(New.Return.Arrived), Join);
  unwind(Scopes.size() - 1);
  Scopes.pop_back();
  Stack.pop_back();
  Frames.pop_back();
}

Value Interpreter::invoke(const Symbol &F, const Value &This,
                          ArrayRef<Operand> Args, const Node &At) {
  if (!Now.Live)
    return {};
  const bool TooPlain =
      Frames.size() > MaxPlainDepth && !Source.usesTorch(F) &&
      std::none_of(Frames.end() - MaxPlainDepth, Frames.end(),
                   [&](const Frame &Caller) {
                     return Source.usesTorch(*Caller.Function);
                   });
  if (Frames.empty())
    Repeats.clear();
  const Patience Most = Source.usesTorch(F) ? ForTensorCode : ForPlainCode;
  if (TooPlain || (++Repeats[{&At, &F}] > Most.Repeats && Steps > Most.Steps) ||
      Frames.size() > Bounds.CallDepth ||
      any_of(Frames,
             [&](const Frame &Caller) { return Caller.Function == &F; })) {
    if (!TooPlain)
      for (const Frame &Caller : Frames)
        Reached.WentDeep.insert(Caller.Function);
    On.CutShort(F);
    if (This.as<Pointer>()) {
      mayChangeModules(This);
      forget(This);
    }
    return notFollowed({At, F.Decl->Label, SmallVector<Operand, 4>(Args)}, {},
                       /*Unseen=*/false);
  }
  if (answers() && F.Decl->Where.File != Function->Decl->Where.File)
    Reached.Used.insert({&F, true}).first->second &= Now.GradMode == Tri::Yes;

  // A lambda that is meant to throw needs no run of its own.
  if (answers() || (MeantToThrow && F.is(ir::Lambda)))
    Reached.Entered[&F] |=
        !Speculative && (!F.is(ir::HasThis) || bornOf(This) != 0);
  Reached.Ran.insert(&F);
  Reached.Deepest = std::max(Reached.Deepest, Frames.size());

  // Temporaries for reference parameters belong to the caller's statement.
  SmallVector<Value, 4> Bound;
  for (const Node *Param : F.Decl->Children.take_front(arityOf(F))) {
    Operand Arg = Bound.size() < Args.size() ? Args[Bound.size()] : Operand();
    // What the callee finds out about its copy holds for the caller's too.
    if (const auto *T = Arg.Val.as<Tensor>();
        T && !T->Identity && !Param->is(ir::IsPlace)) {
      Tensor Named = *T;
      Named.Identity = identify(Arg);
      Arg.Val = Arg.Val.with(std::move(Named));
    }
    Bound.push_back(Param->is(ir::IsPlace) ? placeOf(Arg) : settle(Arg.Val));
  }
  const SaveAndRestore Frozen(
      InFrozenModule, InFrozenModule || (F.is(ir::OfModule) && isFrozen(This)));
  const Id Start = tick();
  Value Result;
  const Site CalledAt = site(At);
  inFrame(F, This, [&](Frame &Callee) {
    Callee.CalledAt = CalledAt;
    Callee.Args = Args;
    for (const auto [I, V] : enumerate(Bound))
      Callee.Slots[I] =
          own(Object::Local, V, F.Decl->Children[I], /*InBlock=*/true)
              .as<Pointer>()
              ->Targets[0]
              .Base;
    execute(*F.body());
    Result = Callee.Result;
  });
  On.Returned(F, F.is(ir::IsPlace) ? Value() : Result, At, Start);
  if (!Now.Live || F.is(ir::IsPlace))
    return Result;
  // Another caller may differentiate what this one does not, and a module's
  // methods are written for training even where they run without it.
  if (isOpen(F) || F.is(ir::OfModule))
    forEachTensor(Result, [&](const Tensor &T) { Histories.escape(T, Start); });
  return Result;
}

Value Interpreter::invokeAny(ArrayRef<const Symbol *> Targets,
                             function_ref<Value(const Symbol &)> Run) {
  if (Targets.size() == 1)
    return Run(*Targets[0]);
  const State Before = Now;
  State After;
  Value Result = Value::empty();
  for (const Symbol *F : Targets) {
    Now = Before;
    const Value One = Run(*F);
    if (Now.Live)
      Result = Join(Result, One);
    After.absorb(std::exchange(Now, {}), Join);
  }
  Now = std::move(After);
  return Result;
}

std::optional<Call> Interpreter::boundCall(const Operand &Callable,
                                           ArrayRef<Operand> Given) const {
  const Value Parts = Join.part(Callable.Val, Key::field(BoundCall));
  const auto Values = elementsOf(Parts);
  if (!Values || !Parts.From || Parts.From->size() != Values->size())
    return std::nullopt;
  Call C{*Parts.From, Parts.From->Name, {}};
  for (const auto [At, V] : zip(C.At.Children, *Values)) {
    const size_t Position = At->Code == Op::Text && At->Type != Kind::String
                                ? names::placeholder(At->Name)
                                : 0;
    if (Position && Position <= Given.size())
      C.Args.push_back(Given[Position - 1]);
    else if (Position)
      C.Args.push_back({At, {}, {}});
    else if (At->Code == Op::Library &&
             M.action(At->On, At->Name) == Action::AddressOf)
      C.Args.push_back({At, read(V), V});
    else
      C.Args.push_back({At, V,
                        step(step(Callable.Place, Key::field(BoundCall)),
                             Key::index(C.Args.size()))});
  }
  return C;
}

std::optional<Value> Interpreter::invoke(const Operand &Callable,
                                         ArrayRef<Operand> Args,
                                         const Node &At) {
  Operand Target = Callable;
  if (Target.Val.as<Pointer>())
    Target = {nullptr, read(Callable.Val), Callable.Val};
  if (const std::optional<Call> Bound = boundCall(Target, Args)) {
    // Unknown code gets the arguments, unless the callee is known.
    Call Inner{At, Bound->Name, SmallVector<Operand, 4>(Bound->rest())};
    if (std::optional<Value> Result = invoke(Bound->Args[0], Inner.Args, At))
      return Result;
    erase_if(Inner.Args, [](const Operand &O) { return !O.At; });
    return opaque(Inner);
  }
  const auto *R = Target.Val.as<Record>();
  if (!R)
    return std::nullopt;
  const Symbol *Only = R->Class && R->Class->Decl->Code == Op::Class
                           ? method(*R->Class, "operator()", Args.size())
                           : R->Class;
  // A pointer to a member takes its object as the first argument.
  const auto TakesObject = [&](const Symbol &F) {
    return R->Is == Kind::Function && F.is(ir::HasThis) && !F.is(ir::Lambda) &&
           !Args.empty();
  };
  const auto Receiver = [&] {
    return Args[0].Val.as<Pointer>() ? Args[0].Val : placeOf(Args[0]);
  };
  SmallVector<const Symbol *> Targets;
  for (const Symbol *F : Only ? ArrayRef(Only) : ArrayRef(R->Choices))
    if (TakesObject(*F) &&
        !Source.overriders(F->Decl->Name, *Frames.front().Function->Home)
             .empty())
      append_range(Targets,
                   targets(F->Decl->Name, /*IsVirtual=*/true, Receiver()));
    else
      Targets.push_back(F);
  if (Targets.empty() || Targets.size() > MaxTargets)
    return std::nullopt;
  const SaveAndRestore Guessing(
      Speculative, Speculative || (Targets.size() > 1 && !Args.empty()));
  return invokeAny(Targets, [&](const Symbol &F) {
    const bool IsMember = TakesObject(F);
    const Value This = IsMember ? Receiver() : placeOf(Target);
    const Value Result = invoke(F, This, Args.drop_front(IsMember), At);
    return F.is(ir::IsPlace) ? load(Result, F.Decl->Type) : Result;
  });
}

SmallVector<const Symbol *> Interpreter::targets(StringRef Key, bool IsVirtual,
                                                 const Value &This) {
  SmallVector<const Symbol *> Found;
  if (const Symbol *Named = resolve(Key))
    Found.push_back(Named);
  if (!IsVirtual)
    return Found;
  const ir::UnitInfo &From = *Frames.front().Function->Home;
  append_range(Found, Source.overriders(Key, From));
  const Value Receiver = read(This);
  const Symbol *Class =
      Receiver.as<Record>() ? Receiver.as<Record>()->Class : nullptr;
  if (!Class)
    return Found.size() <= MaxTargets ? Found : SmallVector<const Symbol *>();

  for (const Symbol *Nearest : Source.lineage(*Class))
    for (const Symbol *F : Found)
      if (F->Decl->attribute("class") == Nearest->Decl->Name)
        return {F};
  return {};
}

Value Interpreter::call(const Node &E) {
  const Value This = E.is(ir::HasThis) ? evaluate(E[0]) : Value();
  const Call C = operands(E, E.is(ir::HasThis));
  if (!Now.Live)
    return {};
  if (std::optional<Value> Result = callDescribed(C))
    return *Result;
  if (E.is(ir::OfModule) && E.is(ir::HasThis) && E.Text == names::Forward)
    return runForward(C, This, [&] { return dispatch(C, This); });
  return dispatch(C, This);
}

Value Interpreter::dispatch(const Call &C, const Value &This) {
  const Node &E = C.At;
  const SmallVector<const Symbol *> Targets =
      targets(E.Name, E.is(ir::Virtual), This);
  if (Targets.empty()) {
    if (E.is(ir::OfModule) && E.Text == names::Forward && !E.is(ir::IsPlace))
      return forwardUnseen(C, This);
    if (This.as<Pointer>() && !E.Name.empty() && !E.is(ir::Constant))
      mayChangeModules(This);
    if (E.is(ir::Constant))
      escape(This);
    else if (This.as<Pointer>())
      forget(This);
    return opaque(C);
  }
  const SaveAndRestore Guessing(Speculative, Speculative || Targets.size() > 1);
  return invokeAny(Targets,
                   [&](const Symbol &F) { return invoke(F, This, C.Args, E); });
}

void Interpreter::construct(const Value &Place, const Symbol *Class,
                            bool IsModule) {
  Record R;
  R.Class = Class;
  R.Module = IsModule ? newModule({}, *Statement) : 0;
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
    opaque(C, E.Name.empty() ? Value() : Place);
  return Place;
}

} // namespace torchtidy::analysis
