//===- LibTorchObjects.cpp - Walk LibTorch's own classes ------------------===//
//
// A compiler leaves out a class whose virtual functions are in a library, so a
// program's debug information does not describe modules and optimizers. Their
// layouts are written here, and checked against each object that is read.
//
//===----------------------------------------------------------------------===//

#include "Trace/HolderRecord.h"
#include "Walk.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace torchtidy::confirm {
namespace {

constexpr uint64_t VectorBytes = 24;
constexpr uint64_t DequeBytes = 80;
constexpr uint64_t HashTableBytes = 56;
/// With libstdc++'s new ABI, and with its old one.
constexpr std::array<uint64_t, 2> StringSizes{32, 8};
constexpr uint32_t TensorTag = 1;

} // namespace

void Walk::visitValue(const Place &P) {
  if (Memory.get<uint32_t>(P.Address + WordBytes) == TensorTag)
    return visitTensor(P);
  // The other tags change between releases, but each object has RTTI.
  follow(P.at(P.Address,
              Types.builtIn(Type::Shared, &Types.builtIn(Type::Opaque))));
}

void Walk::visitOpaque(const Place &P) {
  const DynamicClass *Class = Rtti.classOf(P.Address);
  if (!Class)
    return;
  const Type &Value = Types.builtIn(Type::Value);
  const Type &Values = Types.builtIn(Type::Vector, &Value);
  for (const auto &[Name, Offset] : Class->Bases) {
    const uint64_t Base = P.Address + Class->ToComplete + Offset;
    const uint64_t Own = Base + Query.CountedBytes;
    if (Name == "N5torch2nn6ModuleE") {
      enqueue(P.at(Base, Types.builtIn(Type::Module)));
    } else if (Name == "N5torch5optim9OptimizerE") {
      enqueue(P.at(Base, Types.builtIn(Type::Optimizer)));
    } else if (Name == "N3c106detail8ListImplE") {
      enqueue(P.at(Own, Values));
    } else if (Name == "N3c106ivalue6ObjectE") {
      enqueue(P.at(Base + Query.ScriptObjectBytes - VectorBytes, Values));
    } else if (Name == "N3c106ivalue5TupleE") {
      // Up to three elements follow their count, in the place of a vector.
      const uint64_t Count = Memory.word(Own);
      if (!Count)
        enqueue(P.at(Own + WordBytes, Values));
      for (uint64_t I = 0; Count <= 3 && I < Count; ++I)
        visit(P.at(Own + WordBytes + I * Value.Bytes, Value));
    }
  }
}

void Walk::visitModule(const Place &P) {
  // After a virtual table and a weak pointer come three ordered dictionaries.
  // Each has an index, a vector of keys with their values, and a description.
  const uint64_t Items = P.Address + 3 * WordBytes + HashTableBytes;
  for (const uint64_t StringBytes : StringSizes) {
    auto Dictionary = [&](uint64_t Index, StringRef Description,
                          uint64_t ValueBytes, const auto &Visit) {
      const uint64_t At =
          Items + Index * (HashTableBytes + VectorBytes + StringBytes);
      if (Memory.text(Memory.word(At + VectorBytes)) != Description)
        return false;
      for (auto [Item, End] = vectorAt(At, StringBytes + ValueBytes);
           Item < End && !isOutOfTime(); Item += StringBytes + ValueBytes)
        Visit(Item + StringBytes);
      return true;
    };
    auto VisitTensor = [&](uint64_t Address) {
      visitTensor(P.at(Address, Types.builtIn(Type::Tensor)));
    };
    // A child that is also a member is better named as that.
    auto VisitChild = [&](uint64_t Address) {
      follow(P.at(Address,
                  Types.builtIn(Type::Shared, &Types.builtIn(Type::Opaque)))
                 .named(Names.element(P.Path)),
             Later);
    };
    if (Dictionary(1, "Buffer", WordBytes, VisitTensor)) {
      Dictionary(0, "Parameter", WordBytes, VisitTensor);
      Dictionary(2, "Submodule", 2 * WordBytes, VisitChild);
      return;
    }
  }
}

void Walk::visitOptimizer(const Place &P) {
  // A virtual table, the groups of parameters, and a table of their states.
  const Type &Parameters =
      Types.builtIn(Type::Vector, &Types.builtIn(Type::Tensor));
  constexpr uint64_t GroupBytes = VectorBytes + WordBytes;
  for (auto [Group, End] = vectorAt(P.Address + WordBytes, GroupBytes);
       Group < End && !isOutOfTime(); Group += GroupBytes)
    enqueue(P.at(Group, Parameters)
                .named(Names.closed(P.Path, OptimizerParameters)));

  struct FlatHashMap {
    uint64_t Entries, LastSlot;
    int8_t Shift, MaxLookups;
    float LoadFactor;
    uint64_t Count;
  };
  const auto Table =
      Memory.get<FlatHashMap>(P.Address + WordBytes + VectorBytes);
  if (!isPowerOf2_64(Table.LastSlot + 1) || Table.Count > Table.LastSlot + 1)
    return;
  // An entry has a distance that is negative if it is free, a key and a
  // pointer. The key is an address, or before LibTorch 2.2 a string.
  for (const uint64_t KeyBytes : StringSizes) {
    const uint64_t Stride = KeyBytes + 2 * WordBytes;
    std::vector<uint64_t> States;
    for (uint64_t I = 0; I < Table.LastSlot + Table.MaxLookups &&
                         States.size() <= Table.Count && !isOutOfTime();
         ++I)
      if (const uint64_t Entry = Table.Entries + I * Stride;
          Memory.get<int8_t>(Entry) >= 0)
        States.push_back(Memory.word(Entry + Stride - WordBytes));
    if (States.size() != Table.Count || !all_of(States, [&](uint64_t State) {
          const DynamicClass *Class = Rtti.classOf(State);
          return Class && Class->Bases.back().Mangled ==
                              "N5torch5optim19OptimizerParamStateE";
        }))
      continue;
    // A container may gather optimizers without end.
    const PathId History = Names.closed(
        P.Path, Names.isInContainer(P.Path) ? OptimizerState : HistoryPart);
    for (const uint64_t State : States)
      visitOptimizerState(P.at(State, Types.builtIn(Type::Tensor))
                              .named(Names.closed(P.Path, OptimizerState)),
                          History);
    return;
  }
}

void Walk::visitOptimizerState(const Place &State, PathId History) {
  const DynamicClass &Class = *Rtti.classOf(State.Address);
  // The members after the virtual table: a number, a tensor or a deque of them.
  const StringRef Members =
      StringSwitch<StringRef>(Class.Bases[0].Mangled)
          .Case("N5torch5optim13SGDParamStateE", "T")
          .Case("N5torch5optim17AdagradParamStateE", "Tn")
          .Case("N5torch5optim14AdamParamStateE", "nTTT")
          .Case("N5torch5optim15AdamWParamStateE", "nTTT")
          .Case("N5torch5optim17RMSpropParamStateE", "nTTT")
          .Case("N5torch5optim15LBFGSParamStateE", "nnnnTTTDDD")
          .Default("");
  if (Members.empty() && Class.Described)
    enqueue(State.at(State.Address, *Class.Described));
  uint64_t At = State.Address + WordBytes;
  for (const char Member : Members) {
    if (Member == 'T')
      visitTensor(State.at(At, *State.Of));
    // A deque's iterators follow its map and the map's size.
    if (Member == 'D')
      visitDeque(State.named(History), At + 2 * WordBytes);
    At += Member == 'D' ? DequeBytes : WordBytes;
  }
}

} // namespace torchtidy::confirm
