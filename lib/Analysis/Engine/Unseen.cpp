//===- Unseen.cpp - What code that is not followed may do -----------------===//
//
// Such code may keep or change what it is given, write through an address at
// any later call, and run a callback at any time until its owner dies.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Engine/Interpreter.h"
#include "libtorch-tidy/Model/Names.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using torchtidy::ir::Op;
using torchtidy::ir::Symbol;

namespace torchtidy::analysis {

void Interpreter::escape(const Value &V) {
  walk(V, [&](const Value &Part) {
    if (const auto *T = Part.as<Tensor>()) {
      Histories.escape(*T);
      Now.mayWrite(*T);
      On.Escaped(*T);
    } else if (const auto *P = Part.as<Pointer>()) {
      for (const Address &Target : P->Targets)
        Target.Base->Shared = true;
    }
  });
}

void Interpreter::forget(const Value &Place) {
  const Value Old = read(Place);
  escape(Old);
  const auto *R = Old.as<Record>();
  if (!R || !(R->Class || R->Is == Kind::Module))
    return write(Place, {});
  // An object stays what it is, whatever happens to its members.
  Record Kept;
  Kept.Is = R->Is;
  Kept.Name = R->Name;
  Kept.Class = R->Class;
  Kept.Module = R->Module;
  Kept.Open = true;
  write(Place, Value::of(std::move(Kept)));
}

void Interpreter::expose(const Operand &Arg) {
  const auto Note = [&](const Value &Place) {
    if (const auto *P = Place.as<Pointer>(); P && !P->Unowned)
      for (const Address &Target : P->Targets)
        if (const Value One = Value::of(Pointer{{Target}}), Old = read(One);
            (Old.isUnknown() || Old.as<Number>()) &&
            all_of(Target.Path, std::mem_fn(&Key::isFixed)) &&
            !is_contained(Exposed, Target))
          Exposed.push_back(Target);
  };
  if (!Arg.At || Arg.kind() == Kind::Function)
    return;
  if (Arg.At->is(ir::Mutable) && isScalar(Arg.kind()))
    Note(Arg.Place);
  else if (Arg.At->is(ir::Mutable) && Arg.kind() == Kind::Pointer)
    Note(Arg.Val);
  // A table of options is constant, but the flags that it points to are not.
  Value Table = Arg.Val;
  if (const auto *P = Arg.Val.as<Pointer>()) {
    Address Whole = P->Targets.front();
    if (!Whole.Path.empty() && Whole.Path.back().Is != Key::Field)
      Whole.Path.pop_back();
    Table = read(Value::of(Pointer{{Whole}}));
  }
  if (Table.as<Record>())
    Now.walk(Table, Join, [&](const Value &Part) {
      if (Part.as<Pointer>() && read(Part).as<Number>())
        Note(Part);
    });
}

void Interpreter::forgetExposed() {
  erase_if(Exposed, [&](const Address &Target) {
    if (Now.read(Target, Join).as<Number>())
      write(Value::pointerTo(Target), {});
    return !Now.find(Target.Base);
  });
}

/// A callback that replaces a tensor is given in order to be called, so the old
/// one cannot be relied on to stay.
static void doubtReplaced(Interpreter &I, const Record &Closure,
                          State &NotCalled) {
  for (const Value &Place : make_second_range(Closure.Slots)) {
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

void Interpreter::handOver(const Operand &Callback, const Call &C,
                           bool Unseen) {
  if (const std::optional<Call> Bound = boundCall(Callback, {})) {
    notFollowed(*Bound, {}, Unseen);
    return;
  }
  const auto *Closure = Callback.Val.as<Record>();
  // One that owns what it uses can run at any time and on any thread, so it is
  // an entry point. One that borrows variables runs before they die.
  const bool IsEntry = Unseen && Closure && Closure->Class && !Closure->Borrows;
  const bool Captures = IsEntry && !Closure->Slots.empty();
  const Symbol &Root = *Frames.front().Function;
  if (IsEntry && !Captures && &Root != Root.Home->Main &&
      Closure->Class->Decl->Code == Op::Function) {
    if (answers())
      Reached.HandedOver.insert({Closure->Class, true}).first->second &=
          Now.GradMode == Tri::Yes;
    // It may run at once, as under `std::call_once`.
    ir::walk(*Closure->Class->Decl, [&](const ir::Node &N) {
      if (N.Code == Op::Assign && N[0].Code == Op::Global)
        forget(evaluate(N[0]));
    });
    return;
  }

  State NotCalled = Now;
  // A guard does not reach another thread, but it does reach a callee that
  // calls back at once. Only a closure with copies of its own looks meant for
  // the first.
  const bool Detached = Captures && !Closure->find(Key::field(names::This));
  if (Now.GradMode == Tri::No && Detached) {
    Now.GradMode = Tri::Yes;
    Now.Inference = false;
    erase_if(Now.Switches, std::mem_fn(&Switch::isOfGradMode));
  } else if (Now.GradMode == Tri::Yes && !IsEntry) {
    Now.GradMode = Tri::Maybe;
  }
  const SaveAndRestore Running(CallbackStart, tick());
  escape(invoke(Callback, {}, C.At).value_or(Value()));
  Now.GradMode = NotCalled.GradMode;
  if (IsEntry)
    Now.DeviceSet = NotCalled.DeviceSet;
  if (Closure && Now.Live)
    doubtReplaced(*this, *Closure, NotCalled);
  Now.absorb(std::move(NotCalled), Join);
  if (C.At.Type == Kind::Other)
    for (Scope &S : reverse(Scopes))
      if (S.Block)
        return S.Callbacks.push_back(Callback.Val);
}

Value Interpreter::opaque(const Call &C, const Value &Object) {
  return notFollowed(C, Object, /*Unseen=*/C.At.Code != Op::Havoc);
}

Value Interpreter::notFollowed(const Call &C, const Value &Object,
                               bool Unseen) {
  On.UnknownCall(C, Object);
  // Code that is not understood may as well overwrite what it names.
  const bool Reads = C.At.Code != Op::Havoc;
  for (const Operand &Arg : C.Args) {
    const Kind Is = Arg.kind();
    expose(Arg);
    if (Reads)
      On.Used(Arg.Val, C.At, C.Args);
    if (Arg.At && Arg.At->is(ir::Moved))
      On.BufferChanged(Arg.Place, BufferChange::Moved, C.At, {});
    // A project's own way to choose a device is told which.
    if (C.At.Code == Op::Call || C.At.Code == Op::Construct)
      Now.DeviceSet |= Is == Kind::Device ||
                       (Arg.At && M.has(Arg.At->Name, Trait::NumbersDevice));
    const bool Wraps =
        (Is == Kind::Tuple || Is == Kind::Wrapper) && Arg.Val.hasPointers();
    if ((Wraps ||
         is_contained({Kind::Owner, Kind::Script, Kind::Optimizer, Kind::Module,
                       Kind::Record, Kind::Pointer, Kind::List, Kind::Map},
                      Is)) &&
        Arg.At->Element == DType::Unknown && !Arg.Val.as<RawData>())
      mayChangeModules(
          Arg.Place.as<Pointer>() && Is != Kind::Pointer ? Arg.Place : Arg.Val);
    if (Is == Kind::Function)
      handOver(Arg, C, Unseen);
    // A raw pointer does not make its taker an owner.
    escape(Is == Kind::Pointer && Arg.Val.as<Pointer>() ? read(Arg.Val)
                                                        : Arg.Val);
    On.Lent(Arg);
    const bool IsOwner = Is == Kind::Owner || Is == Kind::Script;
    const bool Mutable = Arg.At && Arg.At->is(ir::Mutable);
    if (IsOwner || Mutable)
      mayFreeze(Arg.Val);
    if (IsOwner || (Mutable && Is == Kind::Pointer))
      forget(Arg.Val);
    else if (Mutable && Is != Kind::Stream && Is != Kind::Optimizer)
      forget(Arg.Place);
    if (!Reads && Mutable && Is == Kind::Pointer)
      write(Arg.Place, {});
  }
  forgetExposed();
  if (C.At.is(ir::IsPlace))
    return Value::pointerTo(allocate(analysis::Object::Outside, {}));
  Value Result = unknown(C.At.Type);
  // It may have been compiled for inference.
  if (C.At.Type == Kind::Script)
    mayFreeze(Result);
  return Result;
}

bool Interpreter::hasTensorDestructor(const Symbol &Class) {
  const auto [It, New] = TensorDestructors.try_emplace(&Class);
  if (New)
    It->second = any_of(Source.methods(Class), [&](const Symbol *F) {
      return F && F->is(ir::Destructor) && Source.usesTorch(*F);
    });
  return It->second;
}

void Interpreter::dies(const Value &V, bool DestructorRan) {
  if (const auto *Owner = V.as<Pointer>()) {
    const Value Pointee =
        Owner->Targets[0].Base->Life == Object::Heap ? read(V) : Value();
    const auto *R = Pointee.as<Record>();
    if (R && R->Class && R->Class->Decl->Code == Op::Class &&
        hasTensorDestructor(*R->Class))
      escape(Pointee);
  } else if (const auto *R = V.as<Record>(); R && R->Is != Kind::Function) {
    if (!DestructorRan && R->Class && hasTensorDestructor(*R->Class))
      return escape(V);
    for (const auto &Slot : R->Slots)
      dies(Slot.second);
  }
}

} // namespace torchtidy::analysis
