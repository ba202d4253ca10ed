//===- Datasets.cpp - Datasets, transforms and loaders --------------------===//

#include "Analysis/Library/Library.h"

using namespace llvm;

namespace torchtidy::analysis {

/// The name of the dataset that a transform has been applied to.
static constexpr StringLiteral Mapped = "$mapped";

static Tensor makePart(Machine &I, const Call &C, const ExampleTensor &Part) {
  Tensor T = I.newTensor();
  T.Type = Part.Type;
  T.TypeFrom = I.site(C.At);
  T.Sizes = Dims(Part.Sizes.begin(), Part.Sizes.end());
  T.Place = Device::Host;
  return T;
}

static Value makeExample(Machine &I, const Call &C, const Example &Row) {
  SmallVector<Value, 2> Parts;
  for (const ExampleTensor &Part : Row)
    Parts.push_back(Value::of(makePart(I, C, Part)));
  return makeList(Parts, Kind::Tuple);
}

void loadDataset(Machine &I, const Call &C, Record &Dataset) {
  const Example *Row = I.M.dataset(C.Name);
  if (!Row)
    return;
  for (const ExampleTensor &Part : *Row) {
    if (Part.All.empty())
      continue;
    Tensor T = makePart(I, C, Part);
    T.Sizes->insert(T.Sizes->begin(), Size::variable());
    T.Contiguous = Tri::Yes;
    I.giveStorage(T, C.At);
    Dataset.set(Key::field(Part.All), I.produce({C}, std::move(T)));
  }
}

/// A copy of each tensor in `Example`, changed by `Change`.
static Value copyTensors(Machine &I, const Call &C, const Value &Example,
                         function_ref<void(Tensor &)> Change) {
  return rewriteTensors(Example, [&](const Tensor &T, const Value &Handle) {
    Tensor Copy = I.newTensor();
    Copy.part<Element>() = T;
    Copy.part<Placement>() = T;
    Copy.Sizes = T.Sizes;
    I.On.Used(Handle, C.At, {});
    Change(Copy);
    I.Histories.derive(Copy, Handle, C.At, {});
    I.giveStorage(Copy, C.At);
    return std::optional(tensorOf(I.produce({C}, std::move(Copy))));
  });
}

/// A transform of the user's changes the data alone, or the whole example.
static Value applyOwnTransform(Machine &I, const Call &C,
                               const Value &Transform, const Value &Example) {
  const ir::Symbol &Class = *Transform.as<Record>()->Class;
  const auto Run = [&](const ir::Symbol &Method, const Value &Given) {
    return I.invoke(Method, I.temporary(Transform), Operand{nullptr, Given, {}},
                    C.At);
  };
  if (const ir::Symbol *Whole = I.method(Class, names::Apply, 1))
    return Run(*Whole, Example);
  const ir::Symbol *OnData = I.method(Class, "operator()", 1);
  if (!OnData || OnData->Decl->Type != Kind::Tensor)
    return {};
  return I.Join.update(Example, Key::index(0),
                       [&](const Value &Data) { return Run(*OnData, Data); });
}

/// One example, or one batch once `Stacked` is set.
static Value fetch(Machine &I, const Call &C, const Value &Dataset,
                   bool &Stacked) {
  const auto *R = Dataset.as<Record>();
  if (R && R->Class) {
    const ir::Symbol *Get = I.method(*R->Class, names::Get, 1);
    return Get ? I.invoke(*Get, I.temporary(Dataset),
                          Operand{nullptr, I.amount(), {}}, C.At)
               : Value();
  }
  if (const auto *Row = R ? I.M.dataset(R->Name) : nullptr)
    return makeExample(I, C, *Row);
  if (!R || R->Name != Mapped)
    return {};

  Value Example = fetch(I, C, I.Join.part(Dataset, Key::index(0)), Stacked);
  const Value Transform = I.Join.part(Dataset, Key::index(1));
  const StringRef Name =
      Transform.as<Record>() ? Transform.as<Record>()->Name : "";
  if (I.M.has(Name, Trait::StacksExamples)) {
    Stacked = true;
    // Whatever the examples are, their stack is new.
    for (const int64_t Index : {0, 1})
      if (I.Join.part(Example, Key::index(Index)).isUnknown())
        Example = I.Join.update(Example, Key::index(Index), [&](const Value &) {
          return I.unknown(Kind::Tensor);
        });
    return copyTensors(I, C, Example, [](Tensor &T) {
      if (T.Sizes)
        T.Sizes->insert(T.Sizes->begin(), Size::variable());
    });
  }
  if (Transform.as<Record>() && Transform.as<Record>()->Class)
    return applyOwnTransform(I, C, Transform, Example);
  const Operand Callable{nullptr, I.Join.part(Transform, Key::index(0)), {}};
  if (I.M.has(Name, Trait::MapsExamples))
    return I.invoke(Callable, Operand{nullptr, Example, {}}, C.At)
        .value_or(Value());
  if (!I.M.has(Name, Trait::Normalises) && !I.M.has(Name, Trait::MapsData))
    return {};
  return I.Join.update(Example, Key::index(0), [&](const Value &Data) {
    if (I.M.has(Name, Trait::MapsData))
      return I.invoke(Callable, Operand{nullptr, Data, {}}, C.At)
          .value_or(Value());
    return copyTensors(I, C, Data, [](Tensor &T) {
      T.Type = promote(T.Type, DType::Float32);
    });
  });
}

std::optional<Value> actOnData(Machine &I, const Call &C, Action Does) {
  if (Does == Action::MapDataset) {
    Record R = *makeList({C[0], C[1]}, Kind::Data).as<Record>();
    R.Name = Mapped;
    return Value::of(std::move(R));
  }
  if (Does == Action::AllExamples)
    return yieldPlace(I, C, step(I.placeOf(C.Args[0]), Key::field(C.Name)));
  if (Does == Action::MakeLoader)
    return Value::pointerTo(I.allocate(Object::Heap, C[0]));
  if (Does != Action::Iterate || C.At.On != Kind::Data)
    return std::nullopt;
  bool Stacked = false;
  const Value Batch = fetch(I, C, C[0], Stacked);
  // On the heap, because the iterator outlives this statement.
  const Value One = Batch.isUnknown() || Stacked ? Batch : makeListOf(Batch);
  return step(Value::pointerTo(I.allocate(Object::Heap, makeListOf(One))),
              {Key::Last});
}

} // namespace torchtidy::analysis
