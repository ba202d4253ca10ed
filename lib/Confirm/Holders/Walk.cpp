//===- Walk.cpp - Follow a program's types to its tensors -----------------===//

#include "Walk.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace torchtidy::confirm {
namespace {

constexpr uint64_t StepsPerLookAtClock = 1024;
/// So many containers that share an object are all named.
constexpr uint8_t MaxRounds = 3;
/// No address in user space is this high, and no container this large.
constexpr uint64_t MaxAddress = uint64_t{1} << 56;
constexpr uint64_t DequeBlockBytes = 512;
/// Two classes of one name can make a type seem to contain itself.
constexpr unsigned MaxNesting = 200;

bool isPlausible(uint64_t Pointer) {
  return Pointer && Pointer < MaxAddress && Pointer % WordBytes == 0;
}

} // namespace

Walk::Walk(const protocol::HolderQuery &Query,
           ArrayRef<protocol::LiveTensor> Tensors,
           ArrayRef<LoadedBinary> Binaries, TypeTable &Types,
           ProcessMemory &Memory)
    : Query(Query), Tensors(Tensors), Binaries(Binaries), Types(Types),
      Memory(Memory), Rtti(Memory, Binaries, Types), TensorAt(Tensors.size()) {
  for (const auto [I, T] : enumerate(Tensors))
    if (isPlausible(T.Impl.get()))
      TensorAt[T.Impl.get()] = I;
}

bool Walk::isOutOfTime() {
  if (++Steps % StepsPerLookAtClock == 0)
    Expired = std::chrono::steady_clock::now() > Until;
  return Expired;
}

bool Walk::run(ArrayRef<Root> Roots, Deadline Limit) {
  Until = Limit;
  for (const Root &R : Roots)
    visit({R.Address, R.Of, Names.root(R.Name),
           R.IsLocal ? Route::Local : Route::Owned});
  while (!isOutOfTime()) {
    auto *Queue = find_if(Queues, [](const auto &Q) { return !Q.empty(); });
    if (Queue == Queues.end())
      return true;
    const Place Next = Queue->front();
    Queue->pop_front();
    expand(Next);
  }
  return false;
}

void Walk::enqueue(Place P, Urgency When) {
  if (P.By == Route::Local)
    P.By = Route::Owned;
  if (P.Of->MayHold)
    Queues[P.By == Route::Borrowed ? std::max(When, BehindRawPointer) : When]
        .push_back(P);
}

void Walk::visit(const Place &P) {
  const Type &T = *P.Of;
  const SaveAndRestore Deeper(Depth, Depth + 1);
  if (!T.MayHold || Depth > MaxNesting)
    return;
  switch (T.Kind) {
  case Type::Plain:
    return;
  case Type::Record:
    for (const Field &F : T.Fields)
      if (F.Of->MayHold)
        visit(P.at(P.Address + F.Offset, *F.Of)
                  .named(Names.member(P.Path, T.Name, F.Name)));
    return;
  case Type::Tensor:
    return visitTensor(P);
  case Type::Borrowed:
  case Type::Unique:
  case Type::Shared:
    return follow(P);
  case Type::Optional:
  case Type::Variant:
    // An optional's flag is 1 for its only alternative.
    if (const size_t Index = Memory.get<uint8_t>(P.Address + T.Offset) -
                             size_t{T.Kind == Type::Optional};
        Index < T.Fields.size())
      visit(P.at(P.Address + T.Fields[Index].Offset, *T.Fields[Index].Of));
    return;
  case Type::Function:
    return followManaged(P, P.Address + 2 * WordBytes, P.Address);
  case Type::Any:
    return followManaged(P, P.Address, P.Address + WordBytes);
  case Type::Value:
    return visitValue(P);
  case Type::Opaque:
    return visitOpaque(P);
  default:
    enqueue(P);
  }
}

void Walk::visitTensor(const Place &P) {
  const uint64_t Impl = Memory.word(P.Address);
  const auto It = isPlausible(Impl) ? TensorAt.find(Impl) : TensorAt.end();
  if (It == TensorAt.end())
    return;
  References.push_back({It->second, P.Address, P.Path, P.By});
  if (const uint64_t Hooks = Tensors[It->second].Hooks.get())
    enqueue(
        P.at(Hooks, Types.builtIn(Type::Vector, &Types.builtIn(Type::Function)))
            .named(Names.closed(P.Path, "hooks")),
        Names.part(P.Path).empty() ? First : Later);
}

uint64_t Walk::objectInControlBlock(const Place &Pointer) {
  const Type &Element = *Pointer.Of->Element;
  const uint64_t Block = Memory.word(Pointer.Address + WordBytes);
  const DynamicClass *Class =
      isPlausible(Block) ? Rtti.classOf(Block) : nullptr;
  if (!Class || Class->Bases.empty())
    return 0;
  const StringRef Name = Element.Name.split('<').first;
  StringRef Mangled = Class->Bases[0].Mangled;
  if (!Mangled.consume_front("St23_Sp_counted_ptr_inplaceI"))
    return 0;
  // Only a class's scopes come before its own name.
  Mangled.consume_front("N");
  for (size_t Length = 0; !Mangled.consumeInteger(10, Length);
       Mangled = Mangled.substr(Length))
    if (Mangled.take_front(Length) == Name &&
        Mangled.substr(Length).take_while(isDigit).empty())
      return alignTo(Block + 2 * WordBytes, Element.Alignment);
  return 0;
}

void Walk::follow(const Place &Pointer, Urgency When) {
  const Type &T = *Pointer.Of;
  Place Target =
      Pointer.at(Memory.word(Pointer.Address + T.Offset), *T.Element);
  // Of a local, an optimiser may keep only the half that its destructor needs.
  if (!Target.Address && T.Kind == Type::Shared)
    Target.Address = objectInControlBlock(Pointer);
  if (!isPlausible(Target.Address))
    return;
  if (T.Kind == Type::Borrowed && Pointer.By != Route::Borrowed) {
    Target.By = Route::Borrowed;
    When = RawPointer;
  }
  const DynamicClass *Class =
      T.Element->IsPolymorphic ? Rtti.classOf(Target.Address) : nullptr;
  // What is written here of LibTorch's classes goes further than their DWARF.
  if (Class && (!Class->Described || T.Element->Kind == Type::Opaque))
    enqueue(Target.at(Target.Address, Types.builtIn(Type::Opaque)), When);
  if (Class && Class->Described)
    enqueue(Target.at(Target.Address + Class->ToComplete, *Class->Described),
            When);
  else if (T.Element->Kind != Type::Opaque)
    enqueue(Target, When);
}

void Walk::followManaged(const Place &P, uint64_t Manager, uint64_t Object) {
  const uint64_t Code = Memory.word(Manager);
  const auto [It, IsNew] = Managed.try_emplace(Code);
  if (const LoadedBinary *B =
          IsNew ? binaryAt(Code, Binaries, Memory) : nullptr)
    if (const DWARFDie Function = B->File->functionAt(Code - B->Image.Bias))
      It->second = Types.managedBy(Function);
  if (const uint64_t Address = Memory.word(Object);
      It->second && isPlausible(Address))
    enqueue(P.at(Address, *It->second).named(Names.closed(P.Path)));
}

void Walk::expand(const Place &Given) {
  Place P = Given;
  const Type &T = *P.Of;
  // An object is read once, but for one that several containers share.
  for (;; ++P.Round) {
    const auto [It, IsNew] = Expanded.try_emplace(
        {P.Address, (T.Bytes << 8 | T.Kind) * MaxRounds + P.Round}, P.Path);
    if (IsNew)
      break;
    if (P.Round + 1 == MaxRounds || P.By == Route::Borrowed ||
        It->second == P.Path || !Names.isInContainer(It->second) ||
        !Names.isInContainer(P.Path) ||
        Names.name(It->second) == Names.name(P.Path))
      return;
  }
  if (T.Kind == Type::Module)
    return visitModule(P);
  if (T.Kind == Type::Optimizer)
    return visitOptimizer(P);
  if (T.Kind < Type::UniqueArray || T.Kind > Type::Tree)
    return visit(P);

  const Place Element = P.at(0, *T.Element).named(Names.element(P.Path));
  const uint64_t State = P.Address + T.Offset;
  if (T.Kind == Type::Array) {
    visitRange(Element, P.Address, P.Address + T.Bytes);
  } else if (T.Kind == Type::UniqueArray) {
    // `new[]` keeps the count before elements that have a destructor.
    if (const uint64_t Begin = Memory.word(State); Begin && T.Element->Owns)
      visitRange(Element, Begin,
                 Begin + Memory.word(Begin - WordBytes) * T.Element->Bytes);
  } else if (T.Kind == Type::Vector) {
    const auto [Begin, End] = vectorAt(State, T.Element->Bytes);
    visitRange(Element, Begin, End);
  } else if (T.Kind == Type::Deque) {
    visitDeque(Element, State);
  } else {
    visitNodes(Element, T, State);
  }
}

std::pair<uint64_t, uint64_t> Walk::vectorAt(uint64_t Address,
                                             uint64_t Stride) {
  const auto [Begin, End, Capacity] =
      Memory.get<std::array<uint64_t, 3>>(Address);
  // An optimised local vector's capacity may be known to nothing.
  if (!Stride || !isPlausible(Begin) || End < Begin || (End - Begin) % Stride ||
      (Capacity && Capacity < End))
    return {};
  return {Begin, End};
}

void Walk::visitRange(const Place &Element, uint64_t Begin, uint64_t End) {
  const uint64_t Stride = Element.Of->Bytes;
  uint8_t Last = 0;
  if (!Stride || End <= Begin || !Memory.read(End - 1, &Last, 1))
    return;
  for (; End - Begin >= Stride && !isOutOfTime(); Begin += Stride)
    visit(Element.at(Begin, *Element.Of));
}

void Walk::visitDeque(const Place &Element, uint64_t Start) {
  struct Iterator {
    uint64_t Current, First, Last, Block;
  };
  const auto [From, To] = Memory.get<std::array<Iterator, 2>>(Start);
  const uint64_t Stride = std::max<uint64_t>(Element.Of->Bytes, 1);
  const uint64_t Bytes = std::max(alignDown(DequeBlockBytes, Stride), Stride);
  auto IsSound = [&](const Iterator &It) {
    return It.Last - It.First == Bytes && It.Current - It.First < Bytes &&
           Memory.word(It.Block) == It.First;
  };
  if (!IsSound(From) || !IsSound(To))
    return;
  for (uint64_t Block = From.Block; Block <= To.Block && !isOutOfTime();
       Block += WordBytes) {
    const uint64_t First = Memory.word(Block);
    if (!First)
      return;
    visitRange(Element, Block == From.Block ? From.Current : First,
               Block == To.Block ? To.Current : First + Bytes);
  }
}

void Walk::visitNodes(const Place &Element, const Type &Container,
                      uint64_t Head) {
  // A tree's node has a colour, a parent and two children. Its head's parent is
  // the root. The other nodes begin with the next.
  const bool IsTree = Container.Kind == Type::Tree;
  const uint64_t Links = IsTree ? 4 : Container.Kind == Type::List ? 2 : 1;
  const uint64_t ToValue = alignTo(Links * WordBytes, Element.Of->Alignment);
  if (!Memory.mappingAt(Head) && Container.Kind == Type::List)
    return; // It is in registers, so its end cannot be recognised.
  SmallDenseSet<uint64_t, 16> Seen{Head};
  SmallVector<uint64_t> Work{Memory.word(Head + (IsTree ? WordBytes : 0))};
  while (!Work.empty() && !isOutOfTime()) {
    const uint64_t Node = Work.pop_back_val();
    if (!isPlausible(Node) || !Seen.insert(Node).second)
      continue;
    const uint64_t Next = Memory.word(Node);
    // Another thread may be changing the list.
    if (Container.Kind == Type::List && Memory.word(Next + WordBytes) != Node)
      return;
    visit(Element.at(Node + ToValue, *Element.Of));
    if (IsTree)
      Work.append({Memory.word(Node + 2 * WordBytes),
                   Memory.word(Node + 3 * WordBytes)});
    else
      Work.push_back(Next);
  }
}

} // namespace torchtidy::confirm
