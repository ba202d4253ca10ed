//===- Layers.cpp - Running a module's forward pass -----------------------===//

#include "Arguments.h"
#include "Library.h"
#include "Shapes.h"
#include "libtorch-tidy/Model/Names.h"

using namespace llvm;

namespace torchtidy::analysis {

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
                        const Layer &Rules, StringRef Name = {}) {
  const SmallVector<Value, 4> Inputs = C.tensors();
  const Tensor Input = Inputs.empty() ? Tensor() : *Inputs[0].as<Tensor>();
  const auto Output = [&](const Shape &Sizes) {
    Tensor T = I.newTensor();
    T.Sizes = Sizes;
    T.How = Made::ByLayer;
    T.MayBeScalar = Input.MayBeScalar && Rules.Shape == ShapeRule::Same;
    T.Place = Input.Place;
    T.PlaceFrom = Input.PlaceFrom;
    if (Rules.HasParameters &&
        mayClash(Input.Place, tensorOf(parameterOf(I, Module)).Place))
      T.Place = Device::Unknown;
    if (Rules.Shape == ShapeRule::Features)
      T.Width = I.Join.part(member(I, Module, "options"), Key::index(1))
                    .constant()
                    .value_or(UnknownSize);
    else if (Rules.Shape == ShapeRule::Same)
      T.Width = Input.Width;
    activate(I, C, Name, T);
    // A layer throws unless its input has the dtype of its parameters.
    const TypeTag Own =
        Rules.HasParameters
            ? parameterType(I, Module, /*OrPresumed=*/!isFloating(Input.Type))
            : TypeTag();
    const bool Follows =
        !Rules.TakesIndices &&
        (isFloating(Input.Type) || (Rules.MayAlias && !Rules.WrapsFunction));
    if (Own.Type == DType::Unknown ? Follows
                                   : Follows && Own.Type == Input.Type) {
      T.Type = Input.Type;
      T.TypeFrom = Own.From ? Own.From : Input.TypeFrom;
    } else if (!Follows) {
      T.Type = Own.Type;
      T.TypeFrom = Own.From;
    }
    if (C.At.On == Kind::Script) {
      T.TypeFrom = I.site(C.At);
      // One that computes in half precision often returns full, and a
      // method of its own may return anything.
      if (T.Type < DType::Float32 ||
          (C.Name != names::Forward && C.Name != "operator()"))
        T.Type = DType::Unknown;
    }
    const bool Frozen =
        I.InFrozenModule || isFrozen(I, Module) || isChore(I, C);
    I.Histories.derive(T, Inputs, C.At,
                       {!Rules.HasParameters ? Tri::No
                        : Frozen             ? Tri::Maybe
                                             : Tri::Yes,
                        Rules.HasParameters ? Module.Varies : 0});
    if (Rules.MayAlias) {
      // A layer with a row gives its input or something as large.
      if (Name.empty())
        Views::share(Input);
      else
        copy_if(Input.Views, std::back_inserter(T.Views),
                [](const ViewRef &Ref) { return Ref.Seen->Share == 1; });
      T.MayBeCopy = true;
      T.Memory = Input.Memory;
      Graphs::mayAlias(T, Input);
    } else {
      I.Storages.allocate(T, C.At);
    }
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
  I.Passes.sawMode();
  for (const Operand &Arg : C.Args) {
    I.Borrowers.use(Arg.Val, C.At, C.Args);
    I.escape(Arg.Val);
    I.Histories.mayCut(Arg.Val, Arg.kind() == Kind::Tensor);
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

Value forward(Interpreter &I, const Call &C, const Value &Module,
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
      I.Passes.sawMode();
      return applyLayer(I, C, Module, Base);
    }
    const ir::Symbol *Body = I.method(*Class, names::Forward, C.Args.size());
    return Body ? I.invoke(*Body, Module, C.Args, C.At)
                : forwardUnseen(I, C, Module);
  }
  if (const Loss *Function = I.M.loss(Name))
    return applyLoss(I, C, *Function, R ? Contents : makeList({}));
  const Layer *Rules = I.M.layer(Name);
  if (I.M.has(Name, Trait::HasMode))
    I.Passes.sawMode();
  if (Rules && Rules->WrapsFunction)
    if (const std::optional<Value> Result = I.invoke(
            Operand{nullptr,
                    I.Join.part(member(I, Module, "options"), Key::index(0)),
                    {}},
            C.Args, C.At))
      return *Result;
  if (Rules && !Rules->Container) {
    examineLayer(I, C, Name, Module);
    return applyLayer(I, C, Module, *Rules, Name);
  }

  const auto Sequence = elementsOf(member(I, Module, ModuleChildren));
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
  if (Unknown.HasParameters)
    I.Passes.sawMode();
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
  }
  return applyLayer(I, C, Module, Unknown);
}

} // namespace torchtidy::analysis
