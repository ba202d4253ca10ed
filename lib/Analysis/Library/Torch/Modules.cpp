//===- Modules.cpp - Building and using trees of modules ------------------===//

#include "Analysis/Library/Library.h"
#include "Analysis/Library/Torch/Shapes.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace torchtidy::analysis {

Value member(const Machine &I, const Value &Module, StringRef Name) {
  if (const Address *At = onlyTarget(Module); At && !Module.Varies)
    return I.Join.part(I.Now.read(*At, I.Join), Key::field(Name));
  return I.read(step(Module, Key::field(Name)));
}

Id moduleIn(const Value &Contents) {
  return Contents.as<Record>() ? Contents.as<Record>()->Module : 0;
}

Id Machine::newModule(StringRef Class, const ir::Node &At) {
  const Id Identity = tick();
  Modules[Identity] = {Class, site(At)};
  return Identity;
}

const BuiltModule *Machine::built(Id Module) const {
  const auto It = Modules.find(Module);
  return It == Modules.end() ? nullptr : &It->second;
}

void Machine::mayLoad(const IdSet &Some) {
  for (const Id One : Some)
    if (built(One))
      Modules[One].Loaded = true;
}

void Machine::disown(const IdSet &Some) {
  for (const Id One : Some)
    Modules.erase(One);
}

/// Holders and TorchScript modules are pointers already.
static Value modulePlace(Machine &I, const Operand &O) {
  return O.Val.as<Pointer>() ? O.Val : I.placeOf(O);
}

Id identityOf(Machine &I, const Value &Module) {
  // The first of several stands for them all, and each keeps its own.
  if (const auto *P = Module.as<Pointer>(); P && P->Targets.size() > 1)
    return identityOf(I, Value::of(Pointer{{P->Targets[0]}}));
  if (const Id Known = moduleIn(I.read(Module)))
    return Known;
  const Id New = I.tick();
  I.changeRecord(Module, [&](Record &R) { R.Module = New; });
  return New;
}

void forEachModule(const Machine &I, const Value &Root,
                   function_ref<void(const Value &)> Visit) {
  SmallVector<Address> Queue;
  SmallPtrSet<const Object *, 16> Seen;
  const auto Add = [&](const Value &Place) {
    if (const auto *P = Place.as<Pointer>())
      for (const Address &A : P->Targets)
        if (Seen.insert(A.Base).second || !is_contained(Queue, A))
          Queue.push_back(A);
  };
  Add(Root);
  for (size_t N = 0; N < Queue.size(); ++N) {
    const Value Module = Value::of(Pointer{{Queue[N]}});
    Visit(Module);
    const Value Children = member(I, Module, ModuleChildren);
    if (const auto *List = Children.as<Record>())
      for_each(make_second_range(List->Slots), Add);
  }
}

IdSet identitiesBelow(Machine &I, const Value &Root) {
  IdSet All;
  forEachModule(I, Root, [&](const Value &Module) {
    All.push_back(identityOf(I, Module));
  });
  sort(All);
  All.erase(llvm::unique(All), All.end());
  return All;
}

static void addChild(Machine &I, const Value &Parent, Value Child) {
  I.OnLibrary.Registered(identityOf(I, Parent), Child);
  if (Child.as<Record>() && Child.as<Record>()->Is != Kind::List)
    Child = Value::pointerTo(I.allocate(Object::Heap, Child));
  const bool Repeats = I.outlivesLoop(Parent) || !Child.as<Pointer>();
  I.changeRecord(step(Parent, Key::field(ModuleChildren)), [&](Record &R) {
    if (R.Length && !Repeats)
      return R.set(Key::index((*R.Length)++), Child);
    R.Length.reset();
    R.Open |= !Child.as<Pointer>();
    auto Last =
        elementsOf(R.field(LastChildren)).value_or(SmallVector<Value, 4>());
    Last.push_back(Child);
    R.set(Key::field(LastChildren), Repeats ? Value() : makeList(Last));
    R.set({Key::Rest},
          R.find({Key::Rest}) ? I.Join(*R.find({Key::Rest}), Child) : Child);
  });
}

bool isModule(const Machine &I, const Value &V) {
  return moduleIn(V) || (V.as<Pointer>() && moduleIn(I.read(V)));
}

/// Adds the modules that `Given` is or lists, in an order that is not known.
static void addChildren(Machine &I, const Value &Parent, const Value &Given) {
  I.changeRecord(step(Parent, Key::field(ModuleChildren)), [](Record &R) {
    R.Length.reset();
    R.Open = true;
    R.set(Key::field(LastChildren), {});
  });
  if (const auto *R = Given.as<Record>(); R && !R->Module) {
    for (const Value &Part : make_second_range(R->Slots))
      addChildren(I, Parent, Part);
  } else if (isModule(I, Given)) {
    addChild(I, Parent, Given);
  }
}

/// Gives a container the modules that its constructor `C` gets.
static void fillContainer(Machine &I, const Call &C, const Value &Module) {
  const auto Listed = C.Args.size() == 1 && C.Args[0].kind() == Kind::List
                          ? elementsOf(C[0])
                          : std::nullopt;
  if (Listed &&
      all_of(*Listed, [&](const Value &One) { return isModule(I, One); })) {
    for (const Value &One : *Listed)
      addChild(I, Module, One);
    return;
  }
  for (const Operand &Arg : C.Args)
    if (is_contained({Kind::List, Kind::Map}, Arg.kind()))
      addChildren(I, Module, Arg.Val);
    else
      addChild(I, Module, Arg.Val);
}

Value makeModule(Machine &I, const Call &C) {
  Record R;
  R.Is = Kind::Module;
  R.Name = C.Name;
  const Id Identity = R.Module =
      C.At.Type == Kind::Script ? I.tick() : I.newModule(C.Name, C.At);
  if (C.At.Type == Kind::Script)
    return Value::pointerTo(I.allocate(Object::Heap, Value::of(std::move(R))));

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
  R.set(Key::field(parameters::Options), IsContainer ? Value() : Options);
  R.set(Key::field(AsBuilt), Value::integer(1));
  R.set(Key::field(ModuleChildren), makeList({}));
  R.set(Key::field(ParameterType),
        Value::of(TypeTag{I.Now.DefaultType, {}, I.site(C.At)}));
  const Value Module = I.temporary(Value::of(std::move(R)));
  if (IsContainer)
    fillContainer(I, C, Module);
  for (const StringRef Name :
       {parameters::Weight, parameters::Bias, parameters::PosWeight}) {
    const Value Given =
        rewriteTensors(C.named(Name), [](const Tensor &T, const Value &) {
          Tensor Buffer = T;
          Buffer.Registered = true;
          return std::optional(std::move(Buffer));
        });
    if (I.M.loss(C.Name))
      I.write(step(Module, Key::field(Name)), Given);
    else if (Rules && Rules->HasParameters && Name != parameters::PosWeight)
      I.write(step(Module, Key::field(Name)),
              withSizes(parameterOf(I, Module, {Identity}),
                        Name == parameters::Weight
                            ? weightShape(Rules->Shape, Options)
                            : Shape()));
  }
  return I.read(Module);
}

/// `Trainable` is what becomes of its need of a gradient, unless it is a
/// buffer.
static Value registerTensor(Machine &I, const Operand &Given,
                            const Value &Module, std::optional<Tri> Trainable) {
  // A layer whose tensors are registered singly is trained and moved as well.
  if (const Address *At = onlyTarget(Given.Place); At && !At->Path.empty()) {
    const Value Layer = Value::pointerTo(
        Address{At->Base, {At->Path.begin(), At->Path.end() - 1}});
    const BuiltModule *Built = I.built(moduleIn(I.read(Layer)));
    if (Built && !Built->Class.empty() &&
        moduleIn(I.read(Layer)) != identityOf(I, Module))
      addChild(I, Module, Layer);
  }
  const Value Result =
      rewriteTensors(Given.Val, [&](const Tensor &T, const Value &) {
        Tensor Own = T;
        I.share(T);
        I.OnLibrary.Kept(T);
        Own.Registered = true;
        if (Trainable) {
          Own.strip();
          Own.Attachment = Trainable == Tri::Yes  ? Graph::Leaf
                           : Trainable == Tri::No ? Graph::None
                                                  : Graph::Unknown;
          Own.Owners = {identityOf(I, Module)};
        }
        return std::optional(std::move(Own));
      });
  I.OnLibrary.Registered(identityOf(I, Module), Result);
  // The tensor is registered by handle, so a member that was passed is too.
  if (Result.as<Tensor>())
    I.write(Given.Place, Result);
  return Result;
}

/// Points to each of the modules at and below `Root`.
static Value allModules(const Machine &I, const Value &Root) {
  Value All = Value::empty();
  forEachModule(I, Root, [&](const Value &One) { All = I.Join(All, One); });
  return All;
}

/// The result of `C`, which lists modules with or without their names.
static Value listModules(const Call &C, const Value &Any) {
  return makeListOf(
      C.At.Type == Kind::Map ? makeList({Value(), Any}, Kind::Tuple) : Any);
}

/// Runs a callback once, on all the modules at and below `Root` together.
static Value forModules(Machine &I, const Call &C, const Value &Root) {
  const auto *Callback = C.Args[1].Val.as<Record>();
  if (!Callback || !Callback->Class ||
      Callback->Class->Decl->Code != ir::Op::Function)
    return I.opaque(C);
  const Value All = allModules(I, Root);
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
  // It is called for each, so what it switches back is back.
  if (I.Now.Live)
    NotCalled.Switches = I.Now.Switches;
  I.Now.absorb(std::move(NotCalled), I.Join);
  return {};
}

std::optional<Value> actOnModule(Machine &I, const Call &C, Action Does) {
  if (Does < Action::Forward || Does > Action::FreezeScript)
    return std::nullopt;
  if (Does == Action::LoadScript || Does == Action::FreezeScript) {
    Value Module = I.unknown(Kind::Script, 0);
    if (Does == Action::FreezeScript)
      I.mayFreeze(Module);
    return Module;
  }
  const Value Module = modulePlace(I, C.Args[0]);
  switch (Does) {
  case Action::Forward: {
    const Call Inputs{C.At, C.Name, SmallVector<Operand, 4>(C.rest())};
    Value Result = I.runForward(Inputs, Module, [&] {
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
      I.OnLibrary.SetAside(Below);
    I.setTraining(Below, Training, C.At);
    return Value();
  }
  case Action::GetMode:
    I.sawMode();
    return Value();
  case Action::MoveModule:
    moveModule(I, C, Module);
    return Value();
  case Action::RegisterModule:
    addChild(I, Module, C[2]);
    return yieldValue(I, C, C[2]);
  case Action::RegisterParameter:
  case Action::RegisterBuffer:
    return yieldValue(
        I, C,
        registerTensor(I, C.Args.size() > 2 ? C.Args[2] : Operand(), Module,
                       Does == Action::RegisterBuffer
                           ? std::nullopt
                           : std::optional(C.At.On == Kind::Script
                                               ? Tri::Maybe
                                               : gradModeOf(C[3]))));
  case Action::AddChild:
  case Action::AddChildren: {
    for (const Operand &Arg : C.rest())
      I.OnLibrary.Registered(identityOf(I, Module), Arg.Val);
    const Operand &Given = C.Args.back();
    if (const auto *T = Given.Val.as<Tensor>())
      registerTensor(I, Given, Module,
                     T->Attachment == Graph::Leaf ? Tri::Yes : Tri::Maybe);
    else if (Does == Action::AddChild)
      addChild(I, Module, Given.Val);
    else
      addChildren(I, Module,
                  moduleIn(Given.Val) ? I.placeOf(Given) : Given.Val);
    return Value();
  }
  case Action::Child:
  case Action::Children: {
    const std::optional<int64_t> Index = C[1].constant();
    const Value List = step(Module, Key::field(ModuleChildren));
    if (C.At.Type == Kind::List || C.At.Type == Kind::Map)
      return listModules(C, I.read(step(List, {Key::Rest})));
    Value Slot =
        Index ? step(List, Key::index(*Index)) : currentElement(I, List);
    if (Does == Action::Children)
      return Slot;
    Value Child = I.load(Slot, Kind::Owner);
    return C.At.Type == Kind::Owner ? yieldValue(I, C, Child)
                                    : yieldPlace(I, C, Child);
  }
  case Action::Descendants:
    return listModules(C, allModules(I, Module));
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
