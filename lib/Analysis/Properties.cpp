//===- Properties.cpp - Asking for and setting tensor options -------------===//

#include "Arguments.h"
#include "Library.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torchtidy::analysis {

/// Not `Empty`, which would vanish in a join with an option that is set.
static Value unset() { return Value::of(Text{"unset"}); }
static bool isUnset(const Value &V) { return V.isEmpty() || V.as<Text>(); }

static DType typeOf(const Value &V) {
  return V.as<TypeTag>() ? V.as<TypeTag>()->Type : DType::Unknown;
}

static Device deviceOf(const Value &V) {
  return V.as<DeviceTag>() ? V.as<DeviceTag>()->Place : Device::Unknown;
}

static Record defaultOptions() {
  Record R;
  R.Is = Kind::Options;
  for (const StringRef Name : {"dtype", "device", "requires_grad"})
    R.set(Key::field(Name), unset());
  return R;
}

Request requestOf(ArrayRef<Operand> Args) {
  Request Asked;
  for (const Operand &Arg : Args) {
    const StringRef Label = Arg.At ? Arg.At->Label : "";
    if (Arg.kind() == Kind::Options) {
      const auto Option = [&](StringRef Name) {
        return Arg.Val.as<Record>() ? Arg.Val.as<Record>()->field(Name)
                                    : Value();
      };
      if (!isUnset(Option("dtype")))
        Asked.Type = typeOf(Option("dtype"));
      if (!isUnset(Option("device")))
        Asked.Place = deviceOf(Option("device"));
      if (!isUnset(Option("requires_grad")))
        Asked.RequiresGrad = gradModeOf(Option("requires_grad"));
    } else if (const auto *R = Arg.Val.as<Record>();
               R && R->Is == Kind::Settings) {
      if (const Value *Type = R->find(Key::field("dtype")))
        Asked.Type = typeOf(*Type);
    } else if (!Arg.Val.isEmpty() &&
               (Arg.kind() == Kind::DType || Label == "dtype")) {
      Asked.Type = typeOf(Arg.Val);
    } else if (!Arg.Val.isEmpty() &&
               (Arg.kind() == Kind::Device || Label == "device")) {
      Asked.Place = deviceOf(Arg.Val);
    }
  }
  return Asked;
}

Value deviceArgument(const Value &V) {
  if (const auto *Name = V.as<Text>())
    return Value::device(Name->Chars.starts_with("cpu") ? Device::Host
                                                        : Device::Accelerator);
  if (V.as<Number>())
    return Value::device(Device::Either);
  return V.as<DeviceTag>() || V.isEmpty() ? Interpreter::settle(V) : Value();
}

Value makeOptions(const Call &C) {
  Record R = defaultOptions();
  if (!C.Args.empty() && C.Args[0].kind() == Kind::DType)
    R.set(Key::field("dtype"), Interpreter::settle(C[0]));
  else if (!C.Args.empty() &&
           is_contained({Kind::Device, Kind::String}, C.Args[0].kind()))
    R.set(Key::field("device"), deviceArgument(C[0]));
  return Value::of(std::move(R));
}

static Value setOption(const Call &C) {
  const bool IsFree = C.At.On == Kind::Void;
  Record R = IsFree              ? defaultOptions()
             : C[0].as<Record>() ? *C[0].as<Record>()
                                 : Record();
  const Value Setting = C[!IsFree];
  if (C.At.Type != Kind::Options)
    return isUnset(R.field(C.Name)) ? Value() : R.field(C.Name);
  if (C.Args.empty())
    R.set(Key::field(C.Name), Value::of(TypeTag{C.At.Element}));
  else
    R.set(Key::field(C.Name), C.Name == "device"
                                  ? deviceArgument(Setting)
                                  : Interpreter::settle(Setting));
  return Value::of(std::move(R));
}

static Value sizeValue(Interpreter &I, int64_t Size) {
  return Size >= 0 ? Value::integer(Size) : I.symbol();
}

/// Gives a variable the tensor that a file holds.
static void loadFile(Interpreter &I, const Call &C) {
  I.Updates.mayReload();
  if (C.Args[0].kind() != Kind::Tensor) {
    reloadModule(I, C.Args[0]);
    if (C.Args[0].kind() == Kind::List)
      I.forget(C.Args[0].Place);
    return;
  }
  Tensor T = I.newTensor();
  I.Histories.adopt(T);
  I.Storages.allocate(T, C.At);
  const Value Loaded = Value::of(std::move(T));
  Views::name(Loaded, C.Args[0].At->Text);
  I.write(C.Args[0].Place, Loaded);
}

void replaceData(Interpreter &I, const Tensor &Self, const Call &C,
                 Action Does) {
  const bool Converts = Does == Action::SetData;
  const auto *Source = Converts ? C[1].as<Tensor>() : nullptr;
  I.forgetSizes();
  I.Updates.mayReload();
  for (const Value &Given : C.tensors())
    I.Pointers.share(*Given.as<Tensor>());
  if (Source)
    Views::share(*Source);
  I.rewriteAll([&](const Tensor &T, const Value &) -> std::optional<Tensor> {
    if (!intersects(T.Handles, Self.Handles) &&
        !intersects(T.Handles, Self.Kin) && !intersects(T.Kin, Self.Handles))
      return std::nullopt;
    Tensor New = T;
    Views::share(T);
    New.Views.clear();
    New.Sizes.reset();
    New.MayBeScalar = true;
    New.Width = UnknownSize;
    New.Borrows.clear();
    New.Permuted = false;
    New.Contiguous = Does == Action::SetSizes ? Tri::Yes : Tri::Maybe;
    if (Converts)
      New.Place = Device::Unknown;
    if (Converts && !(Source && Source->Type == T.Type))
      New.Type = DType::Unknown;
    return New;
  });
  // Converting a module's parameters one by one converts the module.
  if (Converts && !Self.Owners.empty() &&
      !(Source && Source->Type == Self.Type && Source->Place == Self.Place))
    I.Now.Retyped = true;
}

std::optional<Value> actOnTensor(Interpreter &I, const Call &C, Action Does) {
  const Value Receiver = C[0];
  const Tensor Self = Receiver.as<Tensor>() ? *Receiver.as<Tensor>() : Tensor();
  switch (Does) {
  case Action::Assign:
    // Assigning to an indexed temporary writes through it.
    return C.At.On == Kind::Tensor && !C.Args[0].Place.as<Pointer>()
               ? std::optional(writeInPlace(I, C))
               : std::nullopt;
  case Action::Size: {
    const int64_t Rank = Self.Sizes ? Self.Sizes->size() : 0;
    const int64_t Dim = C[1].constant().value_or(Rank);
    examinePositions(I, C, C.Name);
    const int64_t Known = Dim >= -Rank && Dim < Rank
                              ? (*Self.Sizes)[Dim < 0 ? Dim + Rank : Dim]
                              : UnknownSize;
    if (Known >= 0)
      return Value::integer(Known);
    Value Size =
        C[1].constant()
            ? Value::of(Number{I.sizeSymbol(Self, Dim), 1, 0, 0, Self.Born})
            : I.symbol();
    I.Kernels.noteSize(Size, /*IsCount=*/false);
    if (Dim == 0 && Self.MayBeOneRow)
      I.Kernels.mayBeOne(Size.as<Number>()->Symbol);
    return Size;
  }
  case Action::Strides:
    I.Pointers.askedLayout(Self);
    return C.At.Type == Kind::List ? I.Pointers.exposeList(C, {}) : I.symbol();
  case Action::IsContiguous:
    I.Pointers.askedLayout(Self);
    if (C.Args.size() > 1 && !C.Args[1].At->is(ir::Implicit))
      return Value();
    return Value::of(Predicate{Predicate::IsContiguous, C.Args[0].Place});
  case Action::TestDType:
    return certainType(Self) == DType::Unknown
               ? Value()
               : Value::integer(isFloating(Self.Type));
  case Action::Item:
    I.Kernels.fetch(C, Self);
    return I.unknown(C.At.Type, I.tick());
  case Action::Sizes: {
    SmallVector<Value> Sizes;
    for (const int64_t Size : Self.Sizes.value_or(Dims()))
      Sizes.push_back(sizeValue(I, Size));
    return I.Pointers.exposeList(C, Self.Sizes ? makeList(Sizes) : Value());
  }
  case Action::Rank:
    return sizeValue(I, Self.Sizes ? static_cast<int64_t>(Self.Sizes->size())
                                   : UnknownSize);
  case Action::Count: {
    Value Count = sizeValue(I, elementCount(Self.Sizes).value_or(UnknownSize));
    I.Kernels.noteSize(Count, /*IsCount=*/true);
    return Count;
  }
  case Action::GetDType:
    return Value::of(TypeTag{certainType(Self), C.Args[0].Place});
  case Action::NameDType:
    return Value::of(TypeTag{C.At.Element});
  case Action::GetDevice:
    return Value::of(DeviceTag{Self.Place, C.Args[0].Place});
  case Action::GetOptions: {
    Record R = defaultOptions();
    R.set(Key::field("dtype"), Value::of(TypeTag{certainType(Self)}));
    R.set(Key::field("device"), Value::device(Self.Place));
    return Value::of(std::move(R));
  }
  case Action::IsDefined:
    return Receiver.isEmpty()
               ? Value::integer(0)
               : Value::of(Predicate{Predicate::IsDefined, C.Args[0].Place});
  case Action::ToPlain:
    // What a script returned was no tensor after all.
    if (Self.History)
      Self.History->Leaked = true;
    return yieldValue(I, C, I.unknown(C.At.Type, I.tick()));
  case Action::NeedsGrad:
    // Code that asks about a graph wants there to be one.
    if (Self.History)
      Self.History->Leaked = true;
    return Value::of(Predicate{Predicate::NeedsGrad, C.Args[0].Place});
  case Action::SetOption:
    // `dtype<T>()` alone changes its receiver.
    if (C.At.is(ir::IsPlace))
      I.write(C.Args[0].Place, setOption(C));
    return yieldValue(I, C, setOption(C));
  case Action::ExposeData:
    return I.Pointers.exposeData(C);
  case Action::SetData:
  case Action::SetStorage:
  case Action::SetSizes:
    replaceData(I, Self, C, Does);
    return yieldPlace(I, C, I.placeOf(C.Args[0]));
  case Action::LoadFile:
    loadFile(I, C);
    return Value();
  case Action::SetDefaultDType:
    I.Now.DefaultType = typeOf(Receiver);
    return Value();
  case Action::GetDefaultDType:
    return yieldValue(I, C, Value::of(TypeTag{I.Now.DefaultType}));
  default:
    return std::nullopt;
  }
}

std::string describe(const Value &V) {
  const auto *T = V.as<Tensor>();
  if (!T)
    return {};
  std::string Text;
  raw_string_ostream OS(Text);
  ListSeparator Space(" ");
  if (T->Type != DType::Unknown)
    OS << Space << "dtype=" << dtypeName(T->Type);
  if (T->Attachment != Graph::Unknown)
    OS << Space << "grad=" << (T->Attachment != Graph::None);
  if (T->Contiguous != Tri::Maybe)
    OS << Space << "contiguous=" << (T->Contiguous == Tri::Yes);
  if (T->Sizes) {
    OS << Space << "sizes=";
    ListSeparator Comma(",");
    for (const int64_t Size : *T->Sizes)
      OS << Comma << (Size < 0 ? "?" : std::to_string(Size));
  }
  // A storage is named for the line that allocated it.
  if (T->Views.size() == 1 && !T->MayBeCopy)
    OS << Space << "storage=" << T->Views[0].Seen->Of->At.span().Line;
  if (T->OwnsBuffer)
    OS << Space << "owns-buffer=1";
  return Text;
}

} // namespace torchtidy::analysis
