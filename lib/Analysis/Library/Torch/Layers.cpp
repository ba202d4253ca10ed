//===- Layers.cpp - Running a module's forward pass -----------------------===//

#include "Analysis/Library/Torch/Shapes.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace torchtidy::analysis {

/// Only `forward` is taken to get a tensor where its arguments are unknown.
bool isChore(const Machine &I, const Call &C) {
  if (C.At.On != Kind::Script)
    return false;
  bool GetsTensor = false;
  for (const Operand &Arg : C.Args)
    I.walk(Arg.Val, [&](const Value &Part) {
      GetsTensor |= Part.as<Tensor>() ||
                    (C.Name == names::Forward &&
                     (Part.isUnknown() ||
                      (Part.as<Record>() && Part.as<Record>()->Open)));
    });
  return !GetsTensor;
}

bool hasMode(const Machine &I, StringRef Class, const Value &Module) {
  const Layer *Rules = I.M.layer(Class);
  if (!Rules || I.M.has(Class, Trait::HasMode))
    return I.M.has(Class, Trait::HasMode);
  const Value Options = member(I, Module, parameters::Options);
  const auto Differs = [&](StringRef Option, int64_t Default) {
    const Value Given = I.Join.part(Options, Key::field(Option));
    return Given.as<Number>() && Given.constant() != Default;
  };
  // A recurrent layer drops only between its layers.
  return Differs(parameters::Dropout, 0) &&
         (Rules->Shape != ShapeRule::Recurrent ||
          Differs(parameters::Layers, 1));
}

/// A layer throws unless its input has the dtype of its parameters.
static Element outputType(const Machine &I, const Call &C, const Value &Module,
                          const Layer &Rules, const Element &Input) {
  if (C.At.On == Kind::Script)
    return {};
  const TypeTag Own =
      Rules.HasParameters
          ? parameterType(I, Module, /*OrPresumed=*/!isFloating(Input.Type))
          : TypeTag();
  const bool OnlyMoves = (Rules.MayAlias && !Rules.WrapsFunction) ||
                         Rules.Shape == ShapeRule::Leading ||
                         Rules.Shape == ShapeRule::Resampled;
  const bool Follows =
      !Rules.TakesIndices && (isFloating(Input.Type) || OnlyMoves);
  if (!Follows || (Own.Type == Input.Type && Own.From))
    return {Own.Type, Own.From};
  return Own.Type == DType::Unknown || Own.Type == Input.Type ? Input
                                                              : Element();
}

static bool mayLackParameters(const Machine &I, const Value &Module) {
  const Value Options = member(I, Module, parameters::Options);
  return Options.as<Record>() &&
         any_of(std::array{parameters::Affine, parameters::ElementwiseAffine},
                [&](StringRef Name) {
                  const Value *Given =
                      Options.as<Record>()->find(Key::field(Name));
                  return Given && Given->constant() != 1;
                });
}

/// A layer that the model knows, or a module of which it knows nothing.
static Value applyLayer(Machine &I, const Call &C, const Value &Module,
                        const Layer &Rules, StringRef Name = {}) {
  static const Tensor Nothing;
  const SmallVector<Value, 4> Inputs = C.tensors();
  const Tensor &Input = Inputs.empty() ? Nothing : tensorOf(Inputs[0]);
  const auto Output = [&](const Geometry &Sizes) {
    Tensor T = I.newTensor();
    T.part<Geometry>() = Sizes;
    T.part<Element>() = outputType(I, C, Module, Rules, Input);
    T.part<Placement>() = Input;
    if (Rules.HasParameters && Input.Place != Device::Unknown &&
        mayClash(Input.Place, tensorOf(parameterOf(I, Module)).Place))
      T.Place = Device::Unknown;
    activate(I, C, Name, T);
    const bool Frozen = I.InFrozenModule || I.isFrozen(Module) ||
                        isChore(I, C) || mayLackParameters(I, Module);
    I.Histories.derive(T, Inputs, C.At,
                       {!Rules.HasParameters ? Tri::No
                        : Frozen             ? Tri::Maybe
                                             : Tri::Yes,
                        Rules.HasParameters ? Module.Varies : 0, false,
                        (Rules.HasParameters && C.At.On != Kind::Script) ||
                            I.M.has(Name, Trait::Saves)});
    if (Rules.MayAlias) {
      // Only a layer with a row is known to give its input or as much.
      if (Name.empty())
        I.share(Input);
      T.MayBeCopy = true;
      T.Memory = Input.Memory;
      Graphs::mayAlias(T, Input);
    } else {
      I.giveStorage(T, C.At);
    }
    if (Rules.Shape == ShapeRule::Features ||
        (Input.Contiguous == Tri::Yes &&
         is_contained(
             {ShapeRule::Channels, ShapeRule::Transposed, ShapeRule::Embedding},
             Rules.Shape)))
      T.Contiguous = Tri::Yes;
    return I.produce({C,
                      nullptr,
                      &Rules,
                      Inputs,
                      Rules.MayAlias ? Tri::Maybe : Tri::No,
                      {},
                      Name,
                      moduleIn(I.read(Module))},
                     std::move(T));
  };
  const Geometry Sizes =
      layerShape(I, {C, Rules.Shape, Name, sizingOptions(I, Module)}, Input);
  const auto State = [&](const Geometry &Of) {
    return Rules.PairedState ? makeList({Output(Of), Output(Of)}, Kind::Tuple)
                             : Output(Of);
  };
  if (Rules.Shape == ShapeRule::Recurrent)
    return makeList({Output(Sizes), State({})}, Kind::Tuple);
  Value Result = State(Sizes);
  // One tensor that stands for several has no one storage.
  if (C.At.Type == Kind::Tuple && Result.as<Tensor>())
    I.share(*Result.as<Tensor>());
  return Result;
}

Value Machine::forwardUnseen(const Call &C, const Value &Module) {
  sawMode();
  for (const Operand &Arg : C.Args) {
    On.Used(Arg.Val, C.At, C.Args);
    escape(Arg.Val);
    On.Lent(Arg);
    if (Arg.At && Arg.At->is(ir::Mutable))
      forget(Arg.Place);
  }
  if (C.At.Type != Kind::Tensor && C.At.Type != Kind::Tuple)
    return unknown(C.At.Type);
  Tensor T = newTensor();
  const bool Frozen = InFrozenModule || isFrozen(Module);
  Histories.derive(T, {}, C.At,
                   {Frozen ? Tri::Maybe : Tri::Yes, Module.Varies});
  return Value::of(std::move(T));
}

/// Of containers in containers.
static constexpr unsigned MaxNesting = 8;

/// Gives each of a container's modules the result of the one before.
static Value inTurn(Machine &I, Call Next, const Value &Container,
                    ArrayRef<Value> Children, unsigned Depth) {
  for (Value Child : Children) {
    Child.Varies = Container.Varies;
    const SaveAndRestore Frozen(I.InFrozenModule,
                                I.InFrozenModule || I.isFrozen(Container));
    Next.Args = {{nullptr, forward(I, Next, Child, {}, Depth + 1), {}}};
  }
  return Next[0];
}

Value forward(Machine &I, const Call &C, const Value &Module,
              StringRef Declared, unsigned Depth) {
  const Value Contents = I.read(Module);
  const auto *R = Contents.as<Record>();
  const StringRef Name = R && !R->Name.empty() ? R->Name : Declared;
  if (const ir::Symbol *Class =
          R && R->Class ? R->Class : I.resolve(Declared)) {
    // The class extends one of the library's layers, and this call is to that.
    if (C.At.Name == names::Forward && I.resolve(Declared)) {
      Layer Base;
      Base.HasParameters = true;
      I.sawMode();
      return applyLayer(I, C, Module, Base);
    }
    const ir::Symbol *Body = I.method(*Class, names::Forward, C.Args.size());
    if (!Body)
      return I.forwardUnseen(C, Module);
    SmallVector<Operand, 4> Args = C.Args;
    for (const ir::Node *Param : Body->Decl->Children.drop_front(Args.size()))
      if (Param->Code == ir::Op::Param)
        Args.push_back(
            {nullptr, Param->size() ? I.evaluate((*Param)[0]) : Value(), {}});
    return I.invoke(*Body, Module, Args, C.At);
  }
  if (const Loss *Function = I.M.loss(Name))
    return applyLoss(I, C, *Function, R ? Contents : makeList({}));
  const Layer *Rules = I.M.layer(Name);
  if (hasMode(I, Name, Module))
    I.sawMode();
  if (Rules && Rules->WrapsFunction)
    if (const std::optional<Value> Result = callValue(
            I,
            {nullptr,
             I.Join.part(member(I, Module, parameters::Options), Key::index(0)),
             {}},
            C))
      return *Result;
  if (Rules && !Rules->Container) {
    I.OnLibrary.LayerApplied(C, Name, Module);
    return applyLayer(I, C, Module, *Rules, Name);
  }

  const auto Sequence = elementsOf(member(I, Module, ModuleChildren));
  if (Rules && Sequence && !Sequence->empty() && Depth < MaxNesting)
    return inTurn(I, C, Module, *Sequence, Depth);
  // A library layer without a row most likely has no parameters.
  Layer Unknown;
  Unknown.HasParameters = Rules || Name.empty() || C.At.On == Kind::Script;
  if (Unknown.HasParameters)
    I.sawMode();
  Unknown.MayAlias = !Unknown.HasParameters;
  Unknown.TakesIndices = !Unknown.HasParameters;
  // A container's own dtype says nothing of children converted beforehand.
  const Value Type = member(I, Module, ParameterType);
  if (Rules && R && R->find(Key::field(ModuleChildren))) {
    Value Common = Value::empty();
    forEachModule(I,
                  I.Join.part(member(I, Module, ModuleChildren), {Key::Rest}),
                  [&](const Value &Child) {
                    // The user's classes have a dtype only through their
                    // layers.
                    const Value Part = I.read(Child);
                    if (!Part.as<Record>() || !Part.as<Record>()->Class ||
                        Part.as<Record>()->Open)
                      Common = I.Join(Common, member(I, Child, ParameterType));
                  });
    I.write(step(Module, Key::field(ParameterType)), I.Join(Type, Common));
    I.OnLibrary.ChildrenApplied(C, Module);
  }
  const Value Result = applyLayer(I, C, Module, Unknown);
  const auto Last = elementsOf(
      I.Join.part(member(I, Module, ModuleChildren), Key::field(LastChildren)));
  return Rules && Last && Depth < MaxNesting && Result.as<Tensor>()
             ? inTurn(I, {C.At, C.Name, {{nullptr, Result, {}}}}, Module, *Last,
                      Depth)
             : Result;
}

} // namespace torchtidy::analysis
