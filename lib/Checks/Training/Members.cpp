//===- Members.cpp - Whether a module's members are registered ------------===//

#include "Checks/Training/Members.h"

using namespace llvm;
using torchtidy::ir::Node;
using torchtidy::ir::Op;
using torchtidy::ir::Symbol;

namespace torchtidy::checks {
namespace {

/// The member of a module that a store's target is, or is an element of.
const Node *memberOf(const Node &Store) {
  const Node *N = Store.size() ? Store.Children[0] : nullptr;
  while (N && N->size() &&
         (N->Code == Op::Load || (N->Code == Op::Library &&
                                  (N->On == Kind::List || N->On == Kind::Map))))
    N = N->Children[0];
  return N && N->Code == Op::Field && N->is(ir::OfModule) ? N : nullptr;
}

/// Whether `F` tests the device of the member that `Store` sets, or of any
/// member around `Store`, as code does that keeps caches where its inputs are.
bool followsDevice(const Symbol &F, const Node &Store, const Model &M) {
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

class Members {
public:
  explicit Members(Watch &W) : X(W.X) {
    W.On.Stored += [this](const Store &S) {
      if (S.How != Store::Declared && S.Place.as<Pointer>() && X.answers() &&
          memberOf(S.At))
        S.New.as<Tensor>() ? storedTensor(S) : storedModules(S);
    };
    W.OnLibrary.LayerApplied +=
        [this](const Call &, StringRef Name, const Value &Layer) {
          applied(*X.M.layer(Name), Layer);
        };
    // A program that gets at a layer's weights may give them their values.
    W.On.Loaded += [this](const Value &V) {
      if (V.as<Tensor>())
        Touched.insert(tensorOf(V).Owners.begin(), tensorOf(V).Owners.end());
    };
    W.OnLibrary.Registered +=
        [this](Id Parent, const Value &Child) { registered(Parent, Child); };
    W.OnLibrary.SetAside += [this](const IdSet &Some) { exempt(Some); };
    W.OnLibrary.OptimizerMade += [this](const Call &C, const Optimizer &) {
      for (const Value &Parameter : C.leading(1).tensors())
        exempt(Parameter, {});
    };
    // In a forward pass, a module may set up its own parts but not itself.
    W.OnLibrary.ModulesLost += [this](const Value &V, bool) {
      exempt(V, X.isInForwardPass() ? modulesIn(V) : IdSet());
    };
    W.On.UnknownCall += [this](const Call &C, const Value &Object) {
      // A base's constructor that is not visible may register anything.
      exempt(Object, {});
      for (const Operand &Arg : C.Args)
        if (Arg.Val.as<Tensor>())
          exempt(tensorOf(Arg.Val).Handles);
    };
    W.On.EntryReturned +=
        [this](const Symbol &F, const Value &Result, const Value &Self) {
          handOut(F.is(ir::IsPlace) ? X.read(Result) : Result, Self);
        };
  }

  void finish(function_ref<void(const Unregistered &)> Observer,
              const std::function<void(const Site &)> &Excuse) {
    for (Member &M : Stored) {
      Unregistered &Fault = M.Fault;
      Fault.HasParameters = Fault.IsTensor || has(M.What, /*OrMode=*/false);
      if (Exempt.contains(M.What) || (X.Incomplete && !Fault.Replaces)) {
        if (Excuse)
          Excuse(Fault.At);
      } else if (!M.Overwritten &&
                 !(Fault.PerCall && Touched.contains(M.What)) &&
                 (Fault.HasParameters || has(M.What, /*OrMode=*/true))) {
        Observer(Fault);
      }
    }
  }

private:
  struct Module {
    bool HasTensors = false;
    IdSet Children;
    /// Those that registered it.
    IdSet Parents;
  };
  struct Member {
    /// A module's identity, or a tensor's.
    Id What = 0;
    Unregistered Fault;
    bool Overwritten = false;
  };

  /// The modules that `V` holds directly or in containers.
  IdSet modulesIn(const Value &V) const {
    IdSet Found;
    if (const auto *P = V.as<Pointer>()) {
      for (const Address &A : P->Targets)
        if (const Id One = moduleIn(X.Now.read(A, X.Join)))
          unite(Found, {One});
    } else if (const auto *R = V.as<Record>()) {
      if (R->Module)
        return {R->Module};
      for (const auto &Slot : R->Slots)
        unite(Found, modulesIn(Slot.second));
    }
    return Found;
  }

  /// These are looked after in some other way.
  void exempt(const IdSet &Some) { Exempt.insert(Some.begin(), Some.end()); }

  void exempt(const Value &V, const IdSet &Except) {
    X.walk(V, [&](const Value &Part) {
      if (const auto *T = Part.as<Tensor>()) {
        exempt(T->Handles);
        exempt(T->Owners);
      } else if (moduleIn(Part) && !is_contained(Except, moduleIn(Part))) {
        Exempt.insert(moduleIn(Part));
      }
    });
  }

  void registered(Id Parent, const Value &Child) {
    if (const auto *T = Child.as<Tensor>()) {
      exempt(T->Handles);
      Modules[Parent].HasTensors = true;
    }
    const IdSet Children = modulesIn(Child);
    exempt(Children);
    for (const Id One : Children)
      unite(Modules[One].Parents, {Parent});
    unite(Modules[Parent].Children, Children);
  }

  /// A caller that is not visible gets `V` from a method of `Owner`.
  void handOut(const Value &V, const Value &Owner) {
    const IdSet Whole = modulesIn(Owner);
    for (const Id Part : modulesIn(V))
      if (!binary_search(Whole, Part) && any_of(Whole, [&](Id Parent) {
            return binary_search(Modules[Parent].Children, Part);
          }))
        Exempt.insert(Part);
  }

  void applied(const Layer &Rules, const Value &Place) {
    const Address *At = onlyTarget(Place);
    const Id Layer = At ? moduleIn(X.read(Place)) : 0;
    // A new norm layer has fixed weights, where the others have random ones.
    const bool IsRandom = Rules.HasParameters &&
                          Rules.Shape != ShapeRule::Same &&
                          (Rules.Shape < ShapeRule::BatchNorm ||
                           Rules.Shape > ShapeRule::LayerNorm);
    if (IsRandom && X.built(Layer) && X.answers() &&
        !sizingOptions(X, Place).isUnknown() &&
        any_of(X.Stack,
               [&](const Activation *A) {
                 return A->Start < Layer && isForward(*A->Function);
               }) &&
        X.built(Layer)->At.In == X.Function &&
        none_of(Stored, [&](const Member &M) { return M.What == Layer; }))
      Stored.push_back(
          {Layer, {X.built(Layer)->At, nullptr, false, false, true, true}});
  }

  void storedTensor(const Store &S) {
    const Tensor &T = tensorOf(S.New);
    const auto *Old = S.Old.as<Tensor>();
    const Node &At = S.At;
    const bool OfLayer = At[0].On == Kind::Module;
    const bool WasRegistered = OfLayer || (Old && Old->Registered);
    // A weight that is computed from others, or is another's, is put there on
    // purpose.
    const Node *Source = At.Children.back();
    if (OfLayer && T.Registered && Old)
      exempt(Old->Owners);
    if (T.Registered || T.Handles.size() != 1 ||
        (Source->Code == Op::Load && memberOf(*Source) &&
         T.Attachment == Graph::Unknown) ||
        (OfLayer && T.Attachment != Graph::None && T.Attachment != Graph::Leaf))
      return;
    if (!OfLayer && WasRegistered && Old->Owners.empty() &&
        followsDevice(*X.Function, At, X.M))
      return;
    const bool Converted = At.size() == 2 && At[1].Code == Op::Library &&
                           At[1].size() && At[1][0].size() &&
                           is_contained({At[1][0].Name, At[1][0][0].Name},
                                        names::RegisterParameter);
    if (WasRegistered || Converted ||
        (T.Attachment == Graph::Leaf && X.Function->is(ir::Constructor) &&
         T.Born > X.frameStart()))
      Stored.push_back({T.Handles[0],
                        {X.site(At), S.New.From, /*IsTensor=*/true,
                         WasRegistered || Converted}});
  }

  void storedModules(const Store &S) {
    const IdSet Gone = modulesIn(S.Old), Added = modulesIn(S.New);
    const bool Constructs = X.Function->is(ir::Constructor);
    // A default that is overwritten before it is used needs no registration.
    if (Constructs && !Gone.empty())
      for (Member &M : Stored)
        M.Overwritten |= binary_search(Gone, M.What);
    Address Holder = S.Place.as<Pointer>()->Targets[0];
    while (!Holder.Path.empty() && Holder.Path.pop_back_val().isElement()) {
    }
    for (const Id Parent : modulesIn(Value::pointerTo(Holder)))
      unite(Modules[Parent].Children, Added);
    const bool Replaces = !Constructs && any_of(Gone, [&](Id Was) {
      return Exempt.contains(Was);
    });
    for (const Id One : Added)
      if (X.built(One))
        Stored.push_back({One, {X.site(S.At), nullptr, false, Replaces}});
  }

  /// Whether a module or one below it has parameters, or with `OrMode` changes
  /// in evaluation mode.
  bool has(Id Root, bool OrMode) {
    SmallSetVector<Id, 8> Queue;
    Queue.insert(Root);
    for (size_t N = 0; N < Queue.size(); ++N) {
      const BuiltModule *Built = X.built(Queue[N]);
      if (!Built)
        continue;
      const Layer *Rules = X.M.layer(Built->Class);
      if (Modules[Queue[N]].HasTensors || (Rules && Rules->HasParameters) ||
          (OrMode && X.M.has(Built->Class, Trait::HasMode)))
        return true;
      // A container of layers that are also registered elsewhere hides nothing.
      for (const Id Child : Modules[Queue[N]].Children)
        if (Modules[Child].Parents.size() <= 1)
          Queue.insert(Child);
    }
    return false;
  }

  const Machine &X;
  std::map<Id, Module> Modules;
  std::vector<Member> Stored;
  DenseSet<Id> Exempt;
  DenseSet<Id> Touched;
};

} // namespace

void onUnregistered(Watch &W,
                    std::function<void(const Unregistered &)> Observer,
                    std::function<void(const Site &)> Excuse) {
  W.On.Finished +=
      [&All = W.keep<Members>(W), Observer = std::move(Observer),
       Excuse = std::move(Excuse)] { All.finish(Observer, Excuse); };
}

} // namespace torchtidy::checks
