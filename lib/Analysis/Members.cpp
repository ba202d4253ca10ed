//===- Members.cpp - Whether a module's members are registered ------------===//

#include "Library.h"
#include "libtorch-tidy/Model/Names.h"

using namespace llvm;
using torchtidy::ir::Node;
using torchtidy::ir::Op;

namespace torchtidy::analysis {

void Members::built(Id Identity, StringRef Class) {
  const Layer *Rules = I.M.layer(Class);
  Modules[Identity] = {Rules && Rules->HasParameters,
                       I.M.has(Class, Trait::HasMode)};
}

bool Members::isUntouched(Id Identity) const {
  const auto It = Modules.find(Identity);
  return It != Modules.end() && !It->second.Loaded;
}

void Members::loaded(const IdSet &Below) {
  for (const Id One : Below)
    if (isBuilt(One))
      Modules[One].Loaded = true;
}

IdSet Members::modulesIn(const Value &V) const {
  IdSet Found;
  if (const auto *P = V.as<Pointer>()) {
    for (const Address &A : P->Targets)
      if (const auto Identity =
              member(I, Value::of(Pointer{{A}}), ModuleIdentity).constant())
        unite(Found, {static_cast<Id>(*Identity)});
  } else if (const auto *R = V.as<Record>()) {
    if (const auto Identity = R->field(ModuleIdentity).constant())
      return {static_cast<Id>(*Identity)};
    for (const auto &Slot : R->Slots)
      unite(Found, modulesIn(Slot.second));
  }
  return Found;
}

void Members::registerChild(Id Parent, const Value &Child) {
  const IdSet Children = modulesIn(Child);
  exempt(Children);
  for (const Id One : Children)
    if (isBuilt(One))
      unite(Modules[One].Parents, {Parent});
  if (isBuilt(Parent))
    unite(Modules[Parent].Children, Children);
}

void Members::registerTensor(Id Parent, const Value &Given) {
  if (const auto *T = Given.as<Tensor>())
    exempt(T->Handles);
  if (isBuilt(Parent))
    Modules[Parent].HasParameters = true;
}

void Members::exempt(const Value &V, bool OnlyParts) {
  const IdSet Except = OnlyParts ? modulesIn(V) : IdSet();
  I.Now.walk(V, I.Join, [&](const Value &Part) {
    if (const auto *T = Part.as<Tensor>()) {
      exempt(T->Handles);
      exempt(T->Owners);
    } else if (const auto *R = Part.as<Record>();
               R && R->field(ModuleIdentity).constant() &&
               !is_contained(Except, *R->field(ModuleIdentity).constant())) {
      Exempt.insert(*R->field(ModuleIdentity).constant());
    }
  });
}

void Members::handOut(const Value &V, const Value &Owner) {
  const IdSet Whole = modulesIn(Owner);
  for (const Id Part : modulesIn(V))
    if (!binary_search(Whole, Part) && isBuilt(Part) &&
        any_of(Whole, [&](Id Parent) {
          return isBuilt(Parent) &&
                 binary_search(Modules[Parent].Children, Part);
        }))
      Exempt.insert(Part);
}

/// The member of a module that a store's target is, or is an element of.
static const Node *memberOf(const Node &Store) {
  const Node *N = Store.size() ? Store.Children[0] : nullptr;
  while (N && N->size() &&
         (N->Code == Op::Load || (N->Code == Op::Library &&
                                  (N->On == Kind::List || N->On == Kind::Map))))
    N = N->Children[0];
  return N && N->Code == Op::Field && N->is(ir::OfModule) ? N : nullptr;
}

/// Whether `F` tests the device of the member that `Store` sets, or of any
/// member around `Store`, as code does that keeps caches where its inputs are.
static bool followsDevice(const ir::Symbol &F, const Node &Store,
                          const Model &M) {
  const auto Asks = [&](const Node &Within, StringRef Only) {
    bool Found = false;
    ir::walk(Within, [&](const Node &Test) {
      if (Test.Code == Op::Binary)
        ir::walk(Test, [&](const Node &N) {
          Found |= N.Code == Op::Library &&
                   M.action(N.On, N.Name) == Action::GetDevice && memberOf(N) &&
                   (Only.empty() || memberOf(N)->Name == Only);
        });
    });
    return Found;
  };
  bool Follows = Asks(*F.Decl, memberOf(Store)->Name);
  ir::walk(*F.Decl, [&](const Node &Branch) {
    if (Branch.Code == Op::If && Asks(Branch[0], {}))
      ir::walk(Branch, [&](const Node &N) { Follows |= &N == &Store; });
  });
  return Follows;
}

void Members::storedTensor(const Value &Old, const Value &New,
                           const Unregistered &Store) {
  const Tensor &T = *New.as<Tensor>();
  const Node &At = *Store.Store;
  const bool OfLayer = At[0].On == Kind::Module;
  const bool WasRegistered =
      OfLayer || (Old.as<Tensor>() && Old.as<Tensor>()->Registered);
  // A weight that is computed from others, or is another's, is put there on
  // purpose.
  if (T.Registered || T.Handles.size() != 1 ||
      (OfLayer && T.Attachment != Graph::None && T.Attachment != Graph::Leaf))
    return;
  if (!OfLayer && WasRegistered && Old.as<Tensor>()->Owners.empty() &&
      followsDevice(*I.Function, At, I.M))
    return;
  const bool Converted =
      At.size() == 2 && At[1].Code == Op::Library && At[1].size() &&
      At[1][0].size() &&
      is_contained({At[1][0].Name, At[1][0][0].Name}, names::RegisterParameter);
  if (!WasRegistered && !Converted &&
      !(T.Attachment == Graph::Leaf && I.Function->is(ir::Constructor) &&
        T.Born > I.frameStart()))
    return;
  Member &Kept = Stored.emplace_back(Member{T.Handles[0], Store});
  Kept.Fault.Value = New.From;
  Kept.Fault.IsTensor = true;
  Kept.Fault.Replaces = WasRegistered || Converted;
}

void Members::stored(const Value &Place, const Value &Old, const Value &New,
                     const Node &At) {
  if (!memberOf(At) || I.Reports != Reporting::Everything)
    return;
  const Unregistered Fault{{I.site(At)}, &At};
  if (New.as<Tensor>())
    return storedTensor(Old, New, Fault);
  const IdSet Gone = modulesIn(Old), Added = modulesIn(New);
  // A default that is overwritten before it is used needs no registration.
  for (Member &M : Stored)
    M.Overwritten |=
        binary_search(Gone, M.What) && I.Function->is(ir::Constructor);
  Address Holder = Place.as<Pointer>()->Targets[0];
  while (!Holder.Path.empty() && Holder.Path.pop_back_val().isElement()) {
  }
  for (const Id Parent : modulesIn(Value::of(Pointer{{Holder}})))
    if (isBuilt(Parent))
      unite(Modules[Parent].Children, Added);
  for (const Id One : Added)
    if (isBuilt(One))
      Stored.emplace_back(Member{One, Fault}).Fault.Replaces =
          !I.Function->is(ir::Constructor) &&
          any_of(Gone, [&](Id Was) { return Exempt.contains(Was); });
}

bool Members::has(Id Root, bool Module::*Property) const {
  IdSet Queue{Root};
  for (size_t N = 0; N < Queue.size(); ++N) {
    const auto It = Modules.find(Queue[N]);
    if (It == Modules.end())
      continue;
    if (It->second.*Property)
      return true;
    // A container of layers that are also registered elsewhere hides nothing.
    for (const Id Child : It->second.Children)
      if (!is_contained(Queue, Child) &&
          !(isBuilt(Child) && Modules.at(Child).Parents.size() > 1))
        Queue.push_back(Child);
  }
  return false;
}

void Members::finish() {
  for (Member &M : Stored) {
    Unregistered &Fault = M.Fault;
    Fault.HasParameters = Fault.IsTensor || has(M.What, &Module::HasParameters);
    if (Exempt.contains(M.What) || (I.Incomplete && !Fault.Replaces)) {
      I.Seen.UnregisteredMembers.excuse(Fault.At);
      continue;
    }
    if (M.Overwritten ||
        !(Fault.HasParameters || has(M.What, &Module::HasMode)))
      continue;
    I.Seen.UnregisteredMembers.add(Fault);
    if (Fault.IsTensor && (*Fault.Store)[0].On == Kind::Module)
      I.Seen.LostWrites.add({{Fault.At, Fault.Value}, LostWrite::Parameter});
  }
}

} // namespace torchtidy::analysis
