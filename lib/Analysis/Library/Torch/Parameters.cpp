//===- Parameters.cpp - What becomes of a module's parameters -------------===//

#include "Analysis/Library/Library.h"

using namespace llvm;

namespace torchtidy::analysis {

Value sizingOptions(const Machine &I, const Value &Module) {
  // The layer's own weight has no storage in view, and `set_data` leaves it in
  // doubt.
  const Value Weight = member(I, Module, parameters::Weight);
  const auto *T = Weight.as<Tensor>();
  return T && (T->MayBeCopy || !T->Memory.empty() || !T->Registered ||
               !member(I, Module, AsBuilt).constant())
             ? Value()
             : member(I, Module, parameters::Options);
}

bool Machine::isFrozen(const Value &Module) const {
  const auto *P = Module.as<Pointer>();
  return P && !Now.Frozen.empty() && any_of(P->Targets, [&](const Address &A) {
           return binary_search(Now.Frozen, moduleIn(Now.read(A, Join)));
         });
}

void Machine::mayFreeze(const Value &V) {
  IdSet Found;
  if (V.as<Pointer>())
    Found = identitiesBelow(*this, V);
  walk(V, [&](const Value &Part) {
    if (const Id Module = moduleIn(Part))
      unite(Found, {Module});
    else if (const auto *T = Part.as<Tensor>())
      unite(Found, T->Owners);
  });
  freeze(Found);
}

static void convert(Machine &I, const Value &Root, DType Type, const Site &At) {
  forEachModule(I, Root, [&](const Value &Module) {
    I.write(Module,
            rewriteTensors(I.read(Module), [&](const Tensor &T, const Value &) {
              Tensor Converted = T;
              Converted.part<Element>() = {Type, At};
              Converted.loseIdentity();
              return T.Registered ? std::optional(std::move(Converted))
                                  : std::nullopt;
            }));
    I.write(step(Module, Key::field(ParameterType)),
            Value::of(TypeTag{Type, {}, At}));
  });
}

static void move(Machine &I, const Value &Root, Device Place, const Site &At) {
  IdSet Handles, Owners;
  forEachModule(I, Root, [&](const Value &Module) {
    unite(Owners, {identityOf(I, Module)});
    visitTensors(I.read(Module), [&](const Tensor &T, const Value &) {
      if (T.Registered)
        unite(Handles, T.Handles);
    });
    if (const Value Old = member(I, Module, ParameterDevice);
        Place != Device::Unknown ||
        (Old.as<DeviceTag>() && Old.as<DeviceTag>()->Place != Place))
      I.write(step(Module, Key::field(ParameterDevice)),
              Value::of(DeviceTag{Place, {}, At}));
  });
  I.rewriteAll([&](const Tensor &T, const Value &) -> std::optional<Tensor> {
    if ((Place == Device::Unknown && T.Place == Place && !T.Identity) ||
        (!intersects(T.Handles, Handles) && !intersects(T.Owners, Owners)))
      return std::nullopt;
    Tensor Moved = T;
    Moved.part<Placement>() = {Place, At};
    Moved.loseIdentity();
    return Moved;
  });
}

void moveModule(Machine &I, const Call &C, const Value &Module) {
  const Request Asked = requestOf(C.rest());
  if (Asked.Place)
    move(I, Module, *Asked.Place, I.site(C.At));
  if (Asked.Type)
    convert(I, Module, *Asked.Type, I.site(C.At));
}

void mayMove(Machine &I, const Value &Module) {
  move(I, Module, Device::Unknown, {});
}

void mayConvert(Machine &I, const Value &Module) {
  convert(I, Module, DType::Unknown, {});
}

void Machine::mayChangeModules(const Value &V) {
  IdSet Found;
  Pointer Places;
  bool Trains = false;
  walk(V, [&](const Value &Part) {
    const auto *R = Part.as<Record>();
    Trains |=
        Part.isUnknown() || (R && (R->Open || R->Is == Kind::Optimizer)) ||
        (Part.as<Tensor>() && Part.as<Tensor>()->Attachment == Graph::Leaf);
    if (R && R->Module)
      unite(Found, {R->Module});
    else if (const auto *P = Part.as<Pointer>())
      copy_if(P->Targets, std::back_inserter(Places.Targets),
              [&](const Address &A) { return moduleIn(Now.read(A, Join)); });
  });
  OnLibrary.ModulesLost(V, Trains || !Found.empty());
  if (Found.empty())
    return;
  if (!InPass)
    mayLoad(Found);
  setTraining(Found, Tri::Maybe, *Statement);
  if (!Places.Targets.empty())
    mayMove(*this, Value::of(std::move(Places)));
}

Value withSizes(const Value &Parameter, Shape Sizes) {
  Tensor T = tensorOf(Parameter);
  T.Sizes = std::move(Sizes);
  return Value::of(std::move(T));
}

void reloadModule(Machine &I, const Operand &Module) {
  if (Module.kind() != Kind::Owner)
    return;
  SmallVector<std::pair<Value, TypeTag>> Before;
  forEachModule(I, Module.Val, [&](const Value &One) {
    Before.emplace_back(One, parameterType(I, One, /*OrPresumed=*/true));
  });
  mayConvert(I, Module.Val);
  for (auto &[One, Type] : Before) {
    Type.Presumed = true;
    // A path that loads nothing still has the sizes that were built.
    I.write(step(One, Key::field(AsBuilt)),
            I.TakesUnlikelyPaths ? Value() : Value::empty());
    if (const Value Weight = member(I, One, parameters::Weight);
        Weight.as<Tensor>())
      I.write(step(One, Key::field(parameters::Weight)),
              withSizes(Weight, std::nullopt));
    I.write(step(One, Key::field(ParameterType)), Value::of(Type));
  }
  mayMove(I, Module.Val);
  I.mayLoad(identitiesBelow(I, Module.Val));
}

TypeTag parameterType(const Machine &I, const Value &Module, bool OrPresumed) {
  const Value Field = member(I, Module, ParameterType);
  const auto *Type = Field.as<TypeTag>();
  return Type && !I.Now.Retyped && (OrPresumed || !Type->Presumed) ? *Type
                                                                   : TypeTag();
}

Value parameterOf(const Machine &I, const Value &Module, IdSet Owners) {
  Tensor T = I.newTensor();
  const TypeTag Type = parameterType(I, Module);
  T.Attachment = Graph::Leaf;
  T.Type = Type.Type;
  T.TypeFrom = Type.From;
  if (const Value Place = member(I, Module, ParameterDevice);
      Place.as<DeviceTag>() && !I.Now.Retyped) {
    T.Place = Place.as<DeviceTag>()->Place;
    T.PlaceFrom = Place.as<DeviceTag>()->From;
  }
  T.Owners = std::move(Owners);
  T.Registered = true;
  return Value::of(std::move(T));
}

} // namespace torchtidy::analysis
