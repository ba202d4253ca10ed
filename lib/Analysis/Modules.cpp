//===- Modules.cpp - Modules, their parameters and forward ----------------===//

#include "Library.h"
#include "Shapes.h"

using namespace llvm;

namespace torchtidy::analysis {

static constexpr StringLiteral ParameterType = "$dtype";
static constexpr StringLiteral Children = "$children";

static Value member(Interpreter &I, const Value &Module, StringRef Name) {
  return I.read(step(Module, Key::field(Name)));
}

/// Holders and TorchScript modules are pointers already.
static Value modulePlace(Interpreter &I, const Operand &O) {
  return O.Val.as<Pointer>() ? O.Val : I.placeOf(O);
}

static Id identityOf(Interpreter &I, const Value &Module) {
  if (const auto Known = member(I, Module, ModuleIdentity).constant())
    return *Known;
  const Id New = I.tick();
  I.write(step(Module, Key::field(ModuleIdentity)), Value::integer(New));
  return New;
}

/// Visits a module and the modules registered below it.
static void forEachModule(Interpreter &I, const Value &Root,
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
    Add(I.Join.part(member(I, Module, Children), {Key::Rest}));
  }
}

static IdSet identitiesBelow(Interpreter &I, const Value &Root) {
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
  if (V.as<Pointer>())
    unite(I.Now.Frozen, identitiesBelow(I, V));
  I.Now.walk(V, I.Join, [&](const Value &Part) {
    if (const auto *R = Part.as<Record>();
        R && R->field(ModuleIdentity).constant())
      unite(I.Now.Frozen,
            {static_cast<Id>(*R->field(ModuleIdentity).constant())});
    else if (const auto *T = Part.as<Tensor>())
      unite(I.Now.Frozen, T->Owners);
  });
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

void reloadModule(Interpreter &I, const Operand &Module) {
  if (Module.kind() == Kind::Owner)
    convert(I, Module.Val, DType::Unknown, {});
}

static TypeTag parameterType(Interpreter &I, const Value &Module) {
  const Value Type = member(I, Module, ParameterType);
  return Type.as<TypeTag>() && !I.Now.Retyped ? *Type.as<TypeTag>() : TypeTag();
}

static Value parameter(Interpreter &I, const Value &Module, IdSet Owners) {
  Tensor T = I.newTensor();
  const TypeTag Type = parameterType(I, Module);
  T.Attachment = Graph::Leaf;
  T.Type = Type.Type;
  T.TypeFrom = Type.From;
  T.Owners = std::move(Owners);
  T.Registered = true;
  return Value::of(std::move(T));
}

static void addChild(Interpreter &I, const Value &Parent, Value Child) {
  if (Child.as<Record>() && Child.as<Record>()->Is != Kind::List)
    Child = Value::pointerTo(I.allocate(Object::Heap, Child));
  const bool Repeats = I.outlivesLoop(Parent) || !Child.as<Pointer>();
  changeContainer(I, step(Parent, Key::field(Children)), [&](Record &R) {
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
  R.set(Key::field(Children), makeList({}));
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
      I.write(step(Module, Key::field(Name)), parameter(I, Module, {Identity}));
  }
  return I.read(Module);
}

static Shape outputShape(ShapeRule Rule, Shape Sizes, const Value &Options,
                         const Joiner &Join) {
  int64_t Width = requestedSize(Join.part(Options, Key::index(1)));
  if (!Options.as<Record>())
    Width = UnknownSize;
  if (!Sizes || Rule == ShapeRule::Same)
    return Sizes;
  if (Rule == ShapeRule::Embedding) {
    Sizes->push_back(Width);
    return Sizes;
  }
  if (Sizes->empty() || Rule == ShapeRule::Unknown)
    return std::nullopt;
  if (Rule == ShapeRule::Recurrent && Width > 0) {
    const Record &R = *Options.as<Record>();
    const Value *Both = R.find(Key::field("bidirectional"));
    Width = R.find(Key::field("proj_size")) || (Both && !Both->constant())
                ? RuntimeSize
                : Width * (Both && Both->constant() == 1 ? 2 : 1);
  }
  if (Rule == ShapeRule::Features || Rule == ShapeRule::Recurrent) {
    Sizes->back() = Width;
    return Sizes;
  }
  std::fill(Sizes->begin() + 1, Sizes->end(), UnknownSize);
  // With fewer dimensions the input may have no batch.
  if (Rule == ShapeRule::Channels && Sizes->size() >= 4)
    (*Sizes)[1] = Width;
  else if (Rule == ShapeRule::Channels && Sizes->size() < 3)
    return std::nullopt;
  return Sizes;
}

/// A layer that the model knows, or a module of which it knows nothing.
static Value applyLayer(Interpreter &I, const Call &C, const Value &Module,
                        const Layer &Rules) {
  const SmallVector<Value, 4> Inputs = C.tensors();
  const Tensor Input = Inputs.empty() ? Tensor() : *Inputs[0].as<Tensor>();
  const auto Output = [&](const Shape &Sizes) {
    Tensor T = I.newTensor();
    T.Sizes = Sizes;
    T.Place = Input.Place;
    // A layer throws unless its input has the dtype of its parameters.
    const TypeTag Own =
        Rules.HasParameters ? parameterType(I, Module) : TypeTag();
    const bool Follows =
        !Rules.TakesIndices && (isFloating(Input.Type) || !Rules.HasParameters);
    if (Own.Type == DType::Unknown ? Follows
                                   : Follows && Own.Type == Input.Type) {
      T.Type = Input.Type;
      T.TypeFrom = Own.From ? Own.From : Input.TypeFrom;
    } else if (!Follows) {
      T.Type = Own.Type;
      T.TypeFrom = Own.From;
    }
    const bool Frozen = I.InFrozenModule || isFrozen(I, Module);
    I.Histories.derive(T, Inputs, C.At,
                       {!Rules.HasParameters ? Tri::No
                        : Frozen             ? Tri::Maybe
                                             : Tri::Yes,
                        Rules.HasParameters ? Module.Varies : 0});
    if (Rules.MayAlias)
      Views::share(Input);
    else
      I.Storages.allocate(T, C.At);
    if (Rules.Shape == ShapeRule::Features ||
        (Input.Contiguous == Tri::Yes &&
         is_contained({ShapeRule::Channels, ShapeRule::Embedding},
                      Rules.Shape)))
      T.Contiguous = Tri::Yes;
    return Value::of(std::move(T));
  };
  const Shape Sizes = outputShape(Rules.Shape, Input.Sizes,
                                  member(I, Module, "options"), I.Join);
  const auto State = [&](const Shape &Of) {
    return Rules.PairedState ? makeList({Output(Of), Output(Of)}, Kind::Tuple)
                             : Output(Of);
  };
  if (Rules.Shape == ShapeRule::Recurrent)
    return makeList({Output(Sizes), State(std::nullopt)}, Kind::Tuple);
  Value Result = State(Sizes);
  // One tensor that stands for several has no one storage.
  if (C.At.Type == Kind::Tuple && Result.as<Tensor>())
    Views::share(*Result.as<Tensor>());
  return Result;
}

Value forwardUnseen(Interpreter &I, const Call &C, const Value &Module) {
  for (const Operand &Arg : C.Args) {
    I.escape(Arg.Val);
    I.Histories.cut(Arg.Val, /*ByDetaching=*/true);
    if (Arg.At && Arg.At->is(ir::Mutable))
      I.forget(Arg.Place);
  }
  if (C.At.Type != Kind::Tensor && C.At.Type != Kind::Tuple)
    return I.unknown(C.At.Type, I.tick());
  Tensor T = I.newTensor();
  const bool Frozen = I.InFrozenModule || isFrozen(I, Module);
  I.Histories.derive(T, {}, C.At,
                     {Frozen ? Tri::Maybe : Tri::Yes, Module.Varies});
  return Value::of(std::move(T));
}

/// `C` holds the arguments alone. `Declared` is the module's static class.
static Value forward(Interpreter &I, const Call &C, const Value &Module,
                     StringRef Declared, unsigned Depth = 0) {
  const Value Contents = I.read(Module);
  const auto *R = Contents.as<Record>();
  const StringRef Name = R && !R->Name.empty() ? R->Name : Declared;
  if (const ir::Symbol *Class =
          R && R->Class ? R->Class : I.resolve(Declared)) {
    const ir::Symbol *Body = I.method(*Class, "forward", C.Args.size());
    return Body ? I.invoke(*Body, Module, C.Args, C.At)
                : forwardUnseen(I, C, Module);
  }
  if (const Loss *Function = I.M.loss(Name))
    return applyLoss(I, C, *Function, R ? Contents : makeList({}));
  const Layer *Rules = I.M.layer(Name);
  if (Rules && !Rules->Container)
    return applyLayer(I, C, Module, *Rules);

  const auto Sequence = elementsOf(member(I, Module, Children));
  if (Rules && Sequence && !Sequence->empty() && Depth < 8) {
    Call Next = C;
    for (Value Child : *Sequence) {
      Child.Varies = Module.Varies;
      const bool Outer = std::exchange(I.InFrozenModule,
                                       I.InFrozenModule || isFrozen(I, Module));
      Next.Args = {{nullptr, forward(I, Next, Child, {}, Depth + 1), {}}};
      I.InFrozenModule = Outer;
    }
    return Next[0];
  }
  // A library layer without a row most likely has no parameters.
  Layer Unknown;
  Unknown.HasParameters = Rules || Name.empty() || C.At.On == Kind::Script;
  Unknown.MayAlias = !Unknown.HasParameters;
  Unknown.TakesIndices = !Unknown.HasParameters;
  // A container's own dtype says nothing of children converted beforehand.
  const Value Type = member(I, Module, ParameterType);
  if (Rules && R && R->find(Key::field(Children))) {
    Value Common = Value::empty();
    forEachModule(I, I.Join.part(member(I, Module, Children), {Key::Rest}),
                  [&](const Value &Child) {
                    Common = I.Join(Common, member(I, Child, ParameterType));
                  });
    I.write(step(Module, Key::field(ParameterType)), I.Join(Type, Common));
  }
  return applyLayer(I, C, Module, Unknown);
}

static Value registerTensor(Interpreter &I, const Call &C, const Value &Module,
                            bool Trainable) {
  const Value Result =
      rewriteTensors(C[2], [&](const Tensor &T, const Value &) {
        Tensor Own = T;
        Views::share(T);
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
  // The tensor is registered by handle, so a member that was passed is too.
  if (C.Args.size() > 2 && Result.as<Tensor>())
    I.write(C.Args[2].Place, Result);
  return yieldValue(I, C, Result);
}

std::optional<Value> actOnModule(Interpreter &I, const Call &C, Action Does) {
  if (Does < Action::Forward || Does > Action::FreezeScript)
    return std::nullopt;
  if (Does == Action::LoadScript || Does == Action::FreezeScript) {
    const Value Module = I.unknown(Kind::Script, 0);
    if (Does == Action::FreezeScript)
      mayFreeze(I, Module);
    return Module;
  }
  const Value Module = modulePlace(I, C.Args[0]);
  switch (Does) {
  case Action::Forward:
    return forward(I, {C.At, C.Name, SmallVector<Operand, 4>(C.rest())}, Module,
                   C.Args[0].At->Code == ir::Op::Load ? C.Args[0].At->Name
                                                      : "");
  case Action::MoveModule:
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
    addChild(I, Module, C.Name == "push_back" ? C.Args.back().Val : Value());
    return Value();
  case Action::Child:
  case Action::Children: {
    const std::optional<int64_t> Index = C[1].constant();
    const Value List = step(Module, Key::field(Children));
    if (C.At.Type == Kind::List)
      return makeListOf(I.read(step(List, {Key::Rest})));
    const Value Slot =
        Index ? step(List, Key::index(*Index)) : currentElement(I, List);
    if (Does == Action::Children)
      return Slot;
    Value Child = I.load(Slot, Kind::Owner);
    return C.At.Type == Kind::Owner ? yieldValue(I, C, Child)
                                    : yieldPlace(I, C, Child);
  }
  case Action::Parameters: {
    const Value Each = parameter(I, Module, identitiesBelow(I, Module));
    return makeListOf(
        C.Name == "parameters" ? Each : makeList({Value(), Each}, Kind::Tuple));
  }
  default:
    return std::nullopt;
  }
}

} // namespace torchtidy::analysis
