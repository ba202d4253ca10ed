//===- Properties.cpp - Questions about a tensor --------------------------===//

#include "Analysis/Library/Library.h"

using namespace llvm;

namespace torchtidy::analysis {

/// Gives a variable the tensor that a file holds.
static void loadFile(Machine &I, const Call &C) {
  if (C.Args[0].kind() != Kind::Tensor) {
    reloadModule(I, C.Args[0]);
    if (C.Args[0].kind() == Kind::List)
      I.forget(C.Args[0].Place);
    return;
  }
  Tensor T = I.newTensor();
  I.Histories.adopt(T);
  I.giveStorage(T, C.At);
  Value Loaded = I.produce({C}, std::move(T));
  if (C.Args[0].Place.as<Pointer>())
    I.On.Stored({Store::Declared, *C.Args[0].At, C.Args[0].Place, {}, Loaded});
  I.write(C.Args[0].Place, Loaded);
}

/// An operand of `C`, with an identity under which tests of it are kept.
static Tensor identified(Machine &I, const Call &C, size_t Which = 0) {
  Tensor Self = C[Which].as<Tensor>() ? tensorOf(C.Args[Which].Val) : Tensor();
  Self.Identity = I.identify(C.Args[Which]);
  return Self;
}

static Value sizeValue(Machine &I, const Tensor &T,
                       std::optional<int64_t> Dim) {
  const std::optional<Number> Known = I.sizeOf(T, Dim).number();
  return Value::of(
      Known ? *Known : Number(I.Numbers.property(Quantity::Size, I.tick())));
}

static Record sizesOf(Machine &I, const Tensor &Self) {
  Record List{Kind::List};
  List.Open = !Self.Sizes;
  if (Self.Sizes)
    List.Length = Self.Sizes->size();
  else
    List.set(Key::field(ListShape), Value::integer(Self.shapeName()));
  for (int64_t Dim = 0; Dim < List.Length.value_or(0); ++Dim)
    List.set(Key::index(Dim), sizeValue(I, Self, Dim));
  return List;
}

std::optional<Value> actOnTensor(Machine &I, const Call &C, Action Does) {
  static const Tensor Nothing;
  const Tensor &Self = C[0].as<Tensor>() ? tensorOf(C.Args[0].Val) : Nothing;
  const auto Property = [&](Quantity::Form Is) {
    return Value::of(
        Number(I.Numbers.property(Is, identified(I, C).shapeName())));
  };
  const auto Count = [&] {
    if (const std::optional<int64_t> Known = elementCount(Self.Sizes))
      return Value::integer(*Known);
    Value All = Property(Quantity::Count);
    if (Self.Sizes && Self.Sizes->size() == 1)
      if (const auto Gap = All.as<Number>()->minus(
              *sizeValue(I, identified(I, C), 0).as<Number>()))
        I.Now.Facts.assume(Bound::within(*Gap, Interval::point(0)));
    return All;
  };
  switch (Does) {
  case Action::Assign:
    // Assigning to an indexed temporary writes through it.
    return C.At.On == Kind::Tensor && !C.Args[0].Place.as<Pointer>()
               ? std::optional(writeInPlace(I, C))
               : std::nullopt;
  case Action::Size: {
    Value Length =
        sizeValue(I, Self.Identity ? Self : identified(I, C), C[1].constant());
    Length.From = &C.At;
    I.OnLibrary.Measured(C, Length);
    return Length;
  }
  case Action::Sizes:
    return exposeList(I, C, sizesOf(I, identified(I, C)));
  case Action::SameSizes: {
    const Record Own = sizesOf(I, identified(I, C));
    return I.equality(Own, sizesOf(I, identified(I, C, 1)));
  }
  case Action::Rank:
    return Self.Sizes ? Value::integer(Self.Sizes->size())
                      : Property(Quantity::Rank);
  case Action::Count:
    return Count();
  case Action::CountBytes: {
    const Value Each = elementBytes(Self.Type)
                           ? Value::integer(elementBytes(Self.Type))
                           : I.amount();
    const std::optional<Number> All =
        I.Numbers.multiply(*Count().as<Number>(), *Each.as<Number>());
    return All ? Value::of(*All) : I.amount();
  }
  case Action::Strides: {
    if (C.At.Type != Kind::List) {
      Quantity &Step = I.Numbers.fresh(Quantity::Stride);
      Step.Argument = C[1].constant().value_or(-1);
      return Value::of(Number(Step));
    }
    Record Unknown{Kind::List};
    Unknown.Open = true;
    return exposeList(I, C, Unknown);
  }
  case Action::GetHandle:
    // The C interface can do anything with it.
    return I.opaque(C);
  case Action::IsContiguous:
    if (C.Args.size() > 1 && !C.Args[1].At->is(ir::Implicit))
      return Value();
    return I.test(
        Number(I.Numbers.property(Quantity::Contiguous, I.identify(C.Args[0]))),
        Interval::point(1));
  case Action::TestDType: {
    const TypeTag Tag = C[0].as<TypeTag>()
                            ? *C[0].as<TypeTag>()
                            : TypeTag{Self.Type, I.identify(C.Args[0])};
    if (Tag.Type != DType::Unknown || !Tag.Identity)
      return Tag.Type == DType::Unknown ? Value()
                                        : Value::integer(isFloating(Tag.Type));
    return I.test(Number(I.Numbers.property(Quantity::Type, Tag.Identity)),
                  {static_cast<int64_t>(DType::Float16), INT64_MAX});
  }
  case Action::GetDType:
    return Value::of(TypeTag{Self.Type, I.identify(C.Args[0])});
  case Action::GetDevice:
    return Value::of(DeviceTag{Self.Place, I.identify(C.Args[0])});
  case Action::Item:
    return C.At.Type == Kind::Int ? I.amount() : I.unknown(C.At.Type);
  case Action::IsDefined:
    if (isGraphNode(C[0]))
      return C[0];
    if (C.At.On == Kind::Owner)
      return Value();
    return C[0].isEmpty() ? Value::integer(0)
                          : I.ask(Condition::IsDefined, C.Args[0].Place);
  case Action::ToPlain:
    // What a script returned was no tensor after all.
    if (Self.History)
      Self.History->Leaked = true;
    return yieldValue(I, C, I.unknown(C.At.Type));
  case Action::NeedsGrad:
    I.Histories.want(Self);
    return I.ask(Condition::NeedsGrad, C.Args[0].Place);
  case Action::ExposeData:
    return C[0].as<Tensor>() ? Value::of(RawData{{&I.expose(C, true)}})
                             : Value();
  case Action::SetData:
  case Action::SetStorage:
  case Action::SetSizes:
    replaceData(I, Self, C, Does);
    return yieldPlace(I, C, I.placeOf(C.Args[0]));
  case Action::LoadFile:
    loadFile(I, C);
    return Value();
  default:
    return std::nullopt;
  }
}

} // namespace torchtidy::analysis
