//===- Unseen.cpp - What code that is not followed does later -------------===//
//
// Such code may keep an address and write through it at any later call, or keep
// a callback until its owner dies.
//
//===----------------------------------------------------------------------===//

#include "Library.h"

using namespace llvm;
using torchtidy::ir::Op;
using torchtidy::ir::Symbol;

namespace torchtidy::analysis {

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
    const Value Place = Value::of(Pointer{{Target}});
    if (read(Place).as<Number>())
      write(Place, {});
    return !Now.find(Target.Base);
  });
}

void Interpreter::defer(const Value &Callback) {
  for (Scope &S : reverse(Scopes))
    if (S.Block)
      return S.Callbacks.push_back(Callback);
}

bool Interpreter::hasTensorDestructor(const Symbol &Class) {
  const auto [It, New] = TensorDestructors.try_emplace(&Class);
  if (New)
    It->second =
        any_of(P.methods(Class.Decl->Name, *Class.Home), [&](const Symbol *F) {
          return F && F->is(ir::Destructor) && UsesTorch(*F);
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
