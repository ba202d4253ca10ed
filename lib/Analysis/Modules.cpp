//===- Modules.cpp - Modules and their parameters -------------------------===//

#include "Library.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace torchtidy::analysis {

static constexpr StringLiteral ParameterDevice = "$device";

Value member(Interpreter &I, const Value &Module, StringRef Name) {
  return I.read(step(Module, Key::field(Name)));
}

/// Holders and TorchScript modules are pointers already.
static Value modulePlace(Interpreter &I, const Operand &O) {
  return O.Val.as<Pointer>() ? O.Val : I.placeOf(O);
}

Id identityOf(Interpreter &I, const Value &Module) {
  // The first of several stands for them all, and each keeps its own.
  if (const auto *P = Module.as<Pointer>(); P && P->Targets.size() > 1)
    return identityOf(I, Value::of(Pointer{{P->Targets[0]}}));
  if (const auto Known = member(I, Module, ModuleIdentity).constant())
    return *Known;
  const Id New = I.tick();
  I.write(step(Module, Key::field(ModuleIdentity)), Value::integer(New));
  return New;
}

void forEachModule(Interpreter &I, const Value &Root,
                   function_ref<void(const Value &)> Visit) {
  SmallVector<Address> Queue;
  const auto Add = [&](const Value &Place) {
    if (const auto *P = Place.as<Pointer>())
      for (const Address &A : P->Targets)
        if (!is_contained(Queue, A))
          Queue.push_back(A);
  };
  Add(Root);
  for (size_t N = 0; N < Queue.size(); ++N) {
    const Value Module = Value::of(Pointer{{Queue[N]}});
    Visit(Module);
    Add(I.Join.part(member(I, Module, ModuleChildren), {Key::Rest}));
  }
}

IdSet identitiesBelow(Interpreter &I, const Value &Root) {
  IdSet All;
  forEachModule(I, Root, [&](const Value &Module) {
    unite(All, {identityOf(I, Module)});
  });
  return All;
}

bool isFrozen(Interpreter &I, const Value &Module) {
  const auto *P = Module.as<Pointer>();
  return P && any_of(P->Targets, [&](const Address &A) {
           const auto Identity =
               member(I, Value::of(Pointer{{A}}), ModuleIdentity).constant();
           return Identity && is_contained(I.Now.Frozen, *Identity);
         });
}

void mayFreeze(Interpreter &I, const Value &V) {
  IdSet Found;
  if (V.as<Pointer>())
    Found = identitiesBelow(I, V);
  I.Now.walk(V, I.Join, [&](const Value &Part) {
    if (const auto *R = Part.as<Record>();
        R && R->field(ModuleIdentity).constant())
      unite(Found, {static_cast<Id>(*R->field(ModuleIdentity).constant())});
    else if (const auto *T = Part.as<Tensor>())
      unite(Found, T->Owners);
  });
  unite(I.Now.Frozen, Found);
  I.Passes.mayFreeze(Found);
}

static void convert(Interpreter &I, const Value &Root, DType Type,
                    const Site &At) {
  forEachModule(I, Root, [&](const Value &Module) {
    I.write(Module,
            rewriteTensors(I.read(Module), [&](const Tensor &T, const Value &) {
              Tensor Converted = T;
              Converted.Type = Type;
              Converted.TypeFrom = At;
              return T.Registered ? std::optional(std::move(Converted))
                                  : std::nullopt;
            }));
    I.write(step(Module, Key::field(ParameterType)),
            Value::of(TypeTag{Type, {}, At}));
  });
}

static void move(Interpreter &I, const Value &Root, Device Place,
                 const Site &At) {
  IdSet Handles, Owners;
  forEachModule(I, Root, [&](const Value &Module) {
    unite(Owners, {identityOf(I, Module)});
    rewriteTensors(I.read(Module), [&](const Tensor &T, const Value &) {
      if (T.Registered)
        unite(Handles, T.Handles);
      return std::nullopt;
    });
    I.write(step(Module, Key::field(ParameterDevice)),
            Value::of(DeviceTag{Place, {}, At}));
  });
  I.rewriteAll([&](const Tensor &T, const Value &) -> std::optional<Tensor> {
    if (!intersects(T.Handles, Handles) && !intersects(T.Owners, Owners))
      return std::nullopt;
    Tensor Moved = T;
    Moved.Place = Place;
    Moved.PlaceFrom = At;
    return Moved;
  });
}

void mayMove(Interpreter &I, const Value &Module) {
  move(I, Module, Device::Unknown, {});
}

void mayChangeModules(Interpreter &I, const Value &V) {
  IdSet Found;
  SmallVector<Value> Places;
  bool Trains = false;
  I.Now.walk(V, I.Join, [&](const Value &Part) {
    const auto *R = Part.as<Record>();
    Trains |=
        Part.isUnknown() || (R && (R->Open || R->Is == Kind::Optimizer)) ||
        (Part.as<Tensor>() && Part.as<Tensor>()->Attachment == Graph::Leaf);
    if (R && R->field(ModuleIdentity).constant())
      unite(Found, {static_cast<Id>(*R->field(ModuleIdentity).constant())});
    else if (Part.as<Pointer>() && member(I, Part, ModuleIdentity).constant())
      Places.push_back(Part);
  });
  if (Trains || !Found.empty()) {
    I.Updates.mayClear();
    I.Updates.mayReload();
    I.Passes.mayTrain();
  }
  // In a forward pass, a module may set up its own parts but not itself.
  I.Registry.exempt(V, /*OnlyParts=*/I.Passes.isInside());
  if (Found.empty())
    return;
  if (!I.Passes.isInside())
    I.Registry.loaded(Found);
  I.Passes.setTraining(Found, Tri::Maybe, *I.Statement);
  Value All = Value::empty();
  for (const Value &Module : Places)
    All = I.Join(All, Module);
  mayMove(I, All);
}

void reloadModule(Interpreter &I, const Operand &Module) {
  if (Module.kind() != Kind::Owner)
    return;
  SmallVector<std::pair<Value, TypeTag>> Before;
  forEachModule(I, Module.Val, [&](const Value &One) {
    Before.emplace_back(One, parameterType(I, One, /*OrPresumed=*/true));
  });
  convert(I, Module.Val, DType::Unknown, {});
  for (auto &[One, Type] : Before) {
    Type.Presumed = true;
    I.write(step(One, Key::field(ParameterType)), Value::of(Type));
  }
  mayMove(I, Module.Val);
  I.Registry.loaded(identitiesBelow(I, Module.Val));
}

TypeTag parameterType(Interpreter &I, const Value &Module, bool OrPresumed) {
  const Value Field = member(I, Module, ParameterType);
  const auto *Type = Field.as<TypeTag>();
  return Type && !I.Now.Retyped && (OrPresumed || !Type->Presumed) ? *Type
                                                                   : TypeTag();
}

Value parameterOf(Interpreter &I, const Value &Module, IdSet Owners) {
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

static void addChild(Interpreter &I, const Value &Parent, Value Child) {
  I.Registry.registerChild(identityOf(I, Parent), Child);
  if (Child.as<Record>() && Child.as<Record>()->Is != Kind::List)
    Child = Value::pointerTo(I.allocate(Object::Heap, Child));
  const bool Repeats = I.outlivesLoop(Parent) || !Child.as<Pointer>();
  changeContainer(I, step(Parent, Key::field(ModuleChildren)), [&](Record &R) {
    if (R.Length && !Repeats)
      return R.set(Key::index((*R.Length)++), Child);
    R.Length.reset();
    R.Open |= !Child.as<Pointer>();
    R.set({Key::Rest},
          R.find({Key::Rest}) ? I.Join(*R.find({Key::Rest}), Child) : Child);
  });
}

Value makeModule(Interpreter &I, const Call &C) {
  Record R;
  R.Is = Kind::Module;
  R.Name = C.Name;
  const Id Identity = I.tick();
  R.set(Key::field(ModuleIdentity), Value::integer(Identity));
  if (C.At.Type == Kind::Script)
    return Value::pointerTo(I.allocate(Object::Heap, Value::of(std::move(R))));

  I.Registry.built(Identity, C.Name);
  R.set(Key::field(ParameterDevice),
        Value::of(DeviceTag{Device::Host, {}, I.site(C.At)}));
  const Layer *Rules = I.M.layer(C.Name);
  const bool IsContainer = Rules && Rules->Container;
  Value Options = C[0];
  if (!IsContainer && (C.Args.empty() || C.Args[0].kind() != Kind::Settings)) {
    SmallVector<Value> Positional;
    for (const Operand &Arg : C.Args)
      Positional.push_back(Arg.Val);
    Options = makeList(Positional, Kind::Settings);
  }
  R.set(Key::field("options"), IsContainer ? Value() : Options);
  R.set(Key::field(ModuleChildren), makeList({}));
  R.set(Key::field(ParameterType),
        Value::of(TypeTag{I.Now.DefaultType, {}, I.site(C.At)}));
  const Value Module = I.temporary(Value::of(std::move(R)));
  for (const Operand &Arg : C.Args)
    if (IsContainer)
      addChild(I, Module, Arg.Val);
  for (const StringRef Name : {"weight", "bias", "pos_weight"}) {
    const Value Given =
        rewriteTensors(C.named(Name), [](const Tensor &T, const Value &) {
          Tensor Buffer = T;
          Buffer.Registered = true;
          return std::optional(std::move(Buffer));
        });
    if (I.M.loss(C.Name))
      I.write(step(Module, Key::field(Name)), Given);
    else if (Rules && Rules->HasParameters && Name != "pos_weight")
      I.write(step(Module, Key::field(Name)),
              parameterOf(I, Module, {Identity}));
  }
  return I.read(Module);
}

static Value registerTensor(Interpreter &I, const Call &C, const Value &Module,
                            bool Trainable) {
  const Value Result =
      rewriteTensors(C[2], [&](const Tensor &T, const Value &) {
        Tensor Own = T;
        Views::share(T);
        I.Pointers.share(T);
        Own.Registered = true;
        if (Trainable) {
          const Tri Flag =
              C.At.On == Kind::Script ? Tri::Maybe : gradModeOf(C[3]);
          Graphs::strip(Own);
          Own.Attachment = Flag == Tri::Yes  ? Graph::Leaf
                           : Flag == Tri::No ? Graph::None
                                             : Graph::Unknown;
          Own.Owners = {identityOf(I, Module)};
        }
        return std::optional(std::move(Own));
      });
  I.Registry.registerTensor(identityOf(I, Module), Result);
  // The tensor is registered by handle, so a member that was passed is too.
  if (C.Args.size() > 2 && Result.as<Tensor>())
    I.write(C.Args[2].Place, Result);
  return yieldValue(I, C, Result);
}

/// Runs a callback once, on all the modules at and below `Root` together.
static Value forModules(Interpreter &I, const Call &C, const Value &Root) {
  const auto *Callback = C.Args[1].Val.as<Record>();
  if (!Callback || !Callback->Class ||
      Callback->Class->Decl->Code != ir::Op::Function)
    return I.opaque(C);
  Value All = Value::empty();
  forEachModule(I, Root, [&](const Value &One) { All = I.Join(All, One); });
  SmallVector<Operand> Args;
  for (const ir::Node *Param : Callback->Class->Decl->Children)
    if (Param->Code == ir::Op::Param)
      Args.push_back(Param->Type == Kind::String ? Operand()
                     : Param->Type == Kind::Owner
                         ? Operand{nullptr, All, {}}
                         : Operand{nullptr, I.read(All), All});
  const SaveAndRestore Guessing(I.Speculative, true);
  State NotCalled = I.Now;
  I.invoke(C.Args[1], Args, C.At);
  I.Now.absorb(std::move(NotCalled), I.Join);
  return {};
}

std::optional<Value> actOnModule(Interpreter &I, const Call &C, Action Does) {
  if (Does < Action::Forward || Does > Action::FreezeScript)
    return std::nullopt;
  if (Does == Action::LoadScript || Does == Action::FreezeScript) {
    Value Module = I.unknown(Kind::Script, 0);
    if (Does == Action::FreezeScript)
      mayFreeze(I, Module);
    return Module;
  }
  const Value Module = modulePlace(I, C.Args[0]);
  switch (Does) {
  case Action::Forward: {
    const Call Inputs{C.At, C.Name, SmallVector<Operand, 4>(C.rest())};
    Value Result = I.Passes.run(Inputs, Module, [&] {
      return forward(I, Inputs, Module,
                     C.Args[0].At->Code == ir::Op::Load ? C.Args[0].At->Name
                                                        : "");
    });
    // One tensor stands for a tuple's elements, but not for a struct's fields.
    if (C.At.Type != Kind::Record || !Result.as<Tensor>())
      return Result;
    I.escape(Result);
    return Value();
  }
  case Action::SetMode:
  case Action::Evaluate: {
    const IdSet Below = identitiesBelow(I, Module);
    const Tri Training = Does == Action::Evaluate ? Tri::No : gradModeOf(C[1]);
    if (Training != Tri::Yes)
      I.Registry.exempt(Below);
    I.Passes.setTraining(Below, Training, C.At);
    return Value();
  }
  case Action::GetMode:
    I.Passes.sawMode();
    return Value();
  case Action::MoveModule:
    if (const std::optional<Device> Place = requestOf(C.rest()).Place)
      move(I, Module, *Place, I.site(C.At));
    if (const std::optional<DType> Type = requestOf(C.rest()).Type)
      convert(I, Module, *Type, I.site(C.At));
    return Value();
  case Action::RegisterModule:
    addChild(I, Module, C[2]);
    return yieldValue(I, C, C[2]);
  case Action::RegisterParameter:
  case Action::RegisterBuffer:
    return registerTensor(I, C, Module, Does == Action::RegisterParameter);
  case Action::AddChild:
  case Action::AddChildren:
    for (const Operand &Arg : C.rest())
      I.Registry.registerChild(identityOf(I, Module), Arg.Val);
    addChild(I, Module, Does == Action::AddChild ? C.Args.back().Val : Value());
    return Value();
  case Action::Child:
  case Action::Children: {
    const std::optional<int64_t> Index = C[1].constant();
    const Value List = step(Module, Key::field(ModuleChildren));
    if (C.At.Type == Kind::List)
      return makeListOf(I.read(step(List, {Key::Rest})));
    Value Slot =
        Index ? step(List, Key::index(*Index)) : currentElement(I, List);
    if (Does == Action::Children)
      return Slot;
    Value Child = I.load(Slot, Kind::Owner);
    return C.At.Type == Kind::Owner ? yieldValue(I, C, Child)
                                    : yieldPlace(I, C, Child);
  }
  case Action::ForModules:
    return forModules(I, C, Module);
  case Action::Parameters:
  case Action::NamedParameters: {
    Value Each = parameterOf(I, Module, identitiesBelow(I, Module));
    Each.Varies = Module.Varies;
    return makeListOf(Does == Action::Parameters
                          ? Each
                          : makeList({Value(), Each}, Kind::Tuple));
  }
  default:
    return std::nullopt;
  }
}

} // namespace torchtidy::analysis
