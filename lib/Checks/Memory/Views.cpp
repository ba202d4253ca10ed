//===- Views.cpp - Storages that only small views keep alive --------------===//

#include "Checks/Memory/Views.h"
#include "Checks/Memory/Shares.h"
#include "libtorch-tidy/IR/Branches.h"
#include <cmath>

using namespace llvm;
using torchtidy::ir::Node;
using torchtidy::ir::Symbol;

namespace torchtidy::checks {
namespace {

struct Allocation {
  const Storage *Of = nullptr;
  std::optional<int64_t> Elements;
  unsigned ElementBytes = 0;
  /// The variable that first held all of it.
  StringRef Name;
  /// Code that is not visible may hold it.
  bool Shared = false;
  /// Where a holder of most of it was last overwritten.
  Site Released;
  Id ReleasedAt = 0;
  bool WasReset = false;
  /// When the program last asked whether a tensor is only a part of it.
  Id AskedAt = 0;
};

struct View : Share {
  Allocation *Of = nullptr;
  Id Born = 0;
  Site At;
  std::optional<int64_t> Elements;

  bool isSmall() const { return Part <= SmallShare && !Of->Shared; }
};

/// A statement that put a small view somewhere.
struct Keep {
  PinnedView::Form How = PinnedView::Stored;
  Site At;
  Id Born = 0;
  const Node *Expression = nullptr;
  /// A later statement is the better place to act.
  bool Superseded = false;
  bool Reportable = false;
  /// A variable gets it in some iterations only, and has it during the rest.
  bool Lingers = false;
  /// Its holder is declared in the body of a loop.
  bool PerIteration = false;
};

struct Viewing : Mark {
  const View *Seen = nullptr;
  /// Where the program last put it.
  Keep *Kept = nullptr;
  /// How many such views this stands for; may be infinite.
  float Copies = 1;
};

/// The program has asked whether a tensor is only a part of the storage that is
/// the subject, and has copied it on some path. It has thus seen to its views.
struct Compacted : Mark {};

struct Holder {
  const Viewing *Ref = nullptr;
  const GraphNode *History = nullptr;
  bool Attached = false;
};
using Holders = SmallVector<Holder, 2>;
/// By the storage's age.
using Census = std::map<Id, Holders>;

void enrol(const Value &V, Census &Into, bool OnlySmall) {
  if (const auto *T = V.as<Tensor>())
    for (const Viewing *Ref : T->Tags.all<Viewing>())
      if (!OnlySmall || Ref->Seen->isSmall())
        Into[Ref->Seen->Of->Of->Born].push_back(
            {Ref, T->History, T->Attachment == Graph::Attached});
}

/// The part of a storage that its holders cover, if that is small.
std::optional<float> pinnedShare(const Holders &All) {
  // The views that a loop's iterations take at one line each stand for all.
  SmallDenseSet<const void *> Counted;
  float Covered = 0;
  bool Measured = false;
  for (const Holder &H : All) {
    const View &Seen = *H.Ref->Seen;
    const bool Several = H.Ref->Copies > 1 && !Seen.Listed;
    if (Counted.insert(Several ? static_cast<const void *>(Seen.At.At) : &Seen)
            .second)
      Covered += Seen.Part * H.Ref->Copies;
    Measured |= Seen.Proportional || Seen.Of->Elements;
  }
  if (All.front().Ref->Seen->Of->Shared ||
      Covered > (Measured ? SmallShare : SmallShareOfUnknown))
    return std::nullopt;
  return Covered;
}

/// How many different views like `Seen` a loop can take.
float viewsTaken(const Loop &L, const View &Seen) {
  if (L.Trips)
    return static_cast<float>(*L.Trips);
  for (const auto &[Along, Step] : Seen.Sweeps)
    if (Along == L.Start)
      return 1 / Step;
  return INFINITY;
}

PinnedView describe(const Viewing &Ref, float Covered) {
  const View &Seen = *Ref.Seen;
  const Allocation &S = *Seen.Of;
  PinnedView P{PinnedView::Local, Seen.At, Seen.At.At, Seen.At, S.Of->At};
  if (const Keep *Kept = Ref.Kept)
    std::tie(P.How, P.Kept, P.Expression) =
        std::tie(Kept->How, Kept->At, Kept->Expression);
  if (S.ReleasedAt > Seen.Born)
    P.Released = S.Released;
  P.Parent = S.Name;
  if (S.Elements) {
    // An unknown dtype is at least as wide as this for the threshold.
    const int64_t Bytes = *S.Elements * (S.ElementBytes ? S.ElementBytes : 4);
    P.WastedBytes =
        static_cast<int64_t>(static_cast<double>(Bytes) * (1 - Covered));
    if (S.ElementBytes)
      P.StorageBytes = Bytes;
  }
  if (Seen.Elements && S.ElementBytes)
    P.ViewBytes = *Seen.Elements * S.ElementBytes;
  return P;
}

class Views {
public:
  explicit Views(Watch &W);
  void finish(function_ref<void(const PinnedView &)> Observer) const;

private:
  Viewing *viewing(View New, float Copies = 1);
  void produced(const Product &P, const Tensor &T, Marks &Tags);
  void pick(Value &V);
  void stored(const Store &S);
  bool isRepeated(const Loop &L) const;
  Viewing *keep(Viewing &Ref, Keep New, const Store &S);
  void keep(const Store &S, PinnedView::Form How);
  void returned(Value &Result);
  Census census(const Census *Wanted, const Value &Extra,
                Id Before = ~Id()) const;
  void record(const Holders &All, float Covered, bool WithLocals);
  /// Among the storages that `Dying` hold, or all if that is empty. `Extra` is
  /// a holder outside the state.
  void findPinned(ArrayRef<const Object *> Dying, const Value &Extra);

  Watch &W;
  const Machine &X;
  Shares Estimates;
  std::deque<Allocation> Allocations;
  std::deque<View> AllViews;
  std::deque<Keep> Keeps;
  std::vector<std::pair<Holder, PinnedView>> Found;
  /// The stores into maps from which single entries are erased.
  DenseSet<const Node *> Evicted;
  bool AnySmall = false;
};

} // namespace

Views::Views(Watch &W) : W(W), X(W.X), Estimates(W) {
  W.OnLibrary.Produced += [this](const Product &P, const Tensor &T,
                                 Marks &Tags) { produced(P, T, Tags); };
  W.On.Loaded += [this](Value &V) { pick(V); };
  W.On.Stored += [this](const Store &S) { stored(S); };
  W.On.Dropped += [this](const Value &Old, const Value &New, const Node &At) {
    visitTensors(Old, [&](const Tensor &T, const Value &) {
      for (const Viewing *Ref : T.Tags.all<Viewing>())
        if (Allocation &S = *Ref->Seen->Of; !Ref->Seen->isSmall()) {
          S.Released = X.site(At);
          S.ReleasedAt = X.tick();
          S.WasReset = New.isEmpty();
        }
    });
  };
  // A callee that gets only a small view does not come to hold the rest.
  const auto Share = [](const Tensor &T) {
    for (const Viewing *Ref : T.Tags.all<Viewing>())
      Ref->Seen->Of->Shared |= !Ref->Seen->isSmall();
  };
  W.On.Escaped += Share;
  W.OnLibrary.Shared += Share;
  W.OnLibrary.Called += [this](const Call &C, std::optional<Action> Does) {
    const auto *T = C.Args.empty() ? nullptr : C.Args[0].Val.as<Tensor>();
    const Operator *Row = T && !X.Path.empty() ? X.M.op(C.Name) : nullptr;
    const bool Copies = Row && Row->Storage == StorageRule::Fresh &&
                        X.M.has(C.Name, Trait::KeepsValues);
    if (!Copies && (!T || Does != Action::AskStorage))
      return;
    for (const Viewing *Ref : T->Tags.all<Viewing>())
      if (Allocation &S = *Ref->Seen->Of; !Copies) {
        S.AskedAt = X.tick();
      } else if (S.AskedAt > X.frameStart()) {
        this->W.path().add(this->W.mark<Compacted>(Mark::Newest, S.Of->Born));
        if (Ref->Kept)
          Ref->Kept->Superseded = true;
      }
  };
  W.OnLibrary.Rehoused +=
      [](const Tensor &, Marks &Tags) { Tags.clear<Viewing>(); };
  W.OnLibrary.Called += [this](const Call &C, std::optional<Action> Does) {
    if (Does == Action::Remove && C.At.On == Kind::Map)
      X.forEachTensor(C[0], [&](const Tensor &T) {
        for (const Viewing *Ref : T.Tags.all<Viewing>())
          if (Ref->Kept)
            Evicted.insert(Ref->Kept->At.At);
      });
  };
  W.On.ScopeEnds +=
      [this](ArrayRef<const Object *> Dying, const Value &Leaving) {
        findPinned(Dying, Leaving);
      };
  W.On.Unrolled += [this](const Loop &L) {
    if (!L.IsCalls)
      findPinned({}, {});
  };
  W.On.EntryReturned += [this](const Symbol &, const Value &Result,
                               const Value &) { findPinned({}, Result); };
}

Viewing *Views::viewing(View New, float Copies) {
  New.Born = X.tick();
  auto *Ref = W.mark<Viewing>();
  Ref->Seen = &AllViews.emplace_back(std::move(New));
  Ref->Copies = Copies;
  AnySmall |= Ref->Seen->isSmall();
  return Ref;
}

void Views::produced(const Product &P, const Tensor &T, Marks &Tags) {
  const std::optional<int64_t> Elements =
      elementCount(T.Sizes, /*AtMost=*/true);
  if (P.Aliases == Tri::No) {
    // A caller that copies what it was returned has dealt with it.
    if (P.Rules && P.Rules->Shape == ShapeRule::Same && P.Inputs.size() == 1)
      for (const Viewing *Ref : tensorOf(P.Inputs[0]).Tags.all<Viewing>())
        if (Ref->Kept && Ref->Kept->How == PinnedView::Returned)
          Ref->Kept->Superseded = true;
    if (const Storage *S = T.storage())
      Tags.add(viewing({Share(),
                        &Allocations.emplace_back(
                            Allocation{S, Elements, elementBytes(T.Type)}),
                        0, S->At, Elements}));
    return;
  }
  if (P.Inputs.empty())
    return;
  const Share Cut = P.Aliases == Tri::Yes ? Shares::of(P) : Share();
  for (Viewing *Ref : tensorOf(P.Inputs[0]).Tags.all<Viewing>()) {
    if (Cut.Part >= 1) {
      // It may hold all that its operand did, and it may be a harmless copy.
      if (P.Aliases == Tri::Yes || Ref->Seen->Part == 1)
        Tags.add(Ref);
      continue;
    }
    View New = *Ref->Seen;
    New.At = X.site(P.By.At);
    New.Part *= Cut.Part;
    New.Elements = Elements;
    New.Listed = Cut.Listed;
    New.Proportional |= Cut.Proportional;
    append_range(New.Sweeps, Cut.Sweeps);
    Tags.add(viewing(std::move(New), Cut.Listed ? INFINITY : 1));
  }
}

/// What is read from a list of pieces is one of them.
void Views::pick(Value &V) {
  const auto IsListed = [](const Viewing *Ref) { return Ref->Seen->Listed; };
  if (V.as<Tensor>() && any_of(tensorOf(V).Tags.all<Viewing>(), IsListed))
    V = Watch::markIn(V, [&](const Tensor &, const Value &, Marks &Tags) {
      Tags.change<Viewing>([&](Viewing &Ref) {
        View One = *Ref.Seen;
        return std::exchange(One.Listed, false) ? viewing(One) : &Ref;
      });
    });
}

void Views::stored(const Store &S) {
  if (const auto *T = S.New.as<Tensor>();
      T && S.Place.as<Pointer>() && S.How != Store::Inserted)
    for (const Viewing *Ref : T->Tags.all<Viewing>())
      if (Ref->Seen->Part == 1 && Ref->Seen->Of->Name.empty())
        Ref->Seen->Of->Name = S.At.Text;
  if (!AnySmall)
    return;
  if (S.How == Store::Inserted || S.How == Store::Captured) {
    keep(S,
         S.How == Store::Captured ? PinnedView::Captured : PinnedView::Stored);
  } else if (S.How == Store::Assigned &&
             (S.At.Code != ir::Op::Assign || S.At.Type != Kind::Pointer)) {
    const Address &Target = S.Place.as<Pointer>()->Targets[0];
    const bool IsLocal =
        Target.Base->Life <= Object::Temporary && Target.Path.empty() &&
        Target.Base->Born > X.frameStart() && S.New.as<Tensor>();
    keep(S, IsLocal ? PinnedView::Local : PinnedView::Stored);
  } else if (S.How == Store::Returned && !X.Function->is(ir::IsPlace)) {
    keep(S, PinnedView::Returned);
    returned(S.New);
  }
}

/// Whether more than one of a loop's iterations may get here.
bool Views::isRepeated(const Loop &L) const {
  return !X.isOneIterationOf(L) &&
         !(L.At && any_of(drop_begin(X.Path, L.Depth), [&](const Decision &D) {
             return ir::runsOnce(*L.At, *D.Choice, D.Arm);
           }));
}

Viewing *Views::keep(Viewing &Ref, Keep New, const Store &S) {
  const View &Seen = *Ref.Seen;
  if (Keep *Old = Ref.Kept) {
    if ((New.How == PinnedView::Returned || New.How == PinnedView::Local) &&
        Old->How != PinnedView::Local)
      return &Ref;
    // `t = t[0]; return t;` goes wrong at the assignment.
    if (New.How == PinnedView::Returned && Old->At.At == Seen.Of->Released.At)
      New = {PinnedView::Stored, Old->At, New.Born, Old->Expression};
    // A capture is still the place to act when its closure is stored.
    if (Old->How == PinnedView::Captured && !S.New.as<Tensor>())
      New = *Old;
    Old->Superseded = true;
  }
  Viewing *Kept = W.copyOf(Ref);
  New.Superseded = false;
  New.Reportable = X.answers() && !W.path().find<Compacted>(Seen.Of->Of->Born);
  const Id HolderBorn = S.How == Store::Assigned ? bornOf(S.Place) : 0;
  const Id Allocated = Seen.Of->Of->Born;
  // In a map that outlives their parent and drops its entries one by one, the
  // last of the views keeps all.
  const bool LeavesAlone =
      Evicted.contains(&S.At) && bornOf(S.Place) < Allocated;
  for (const Loop &L : X.Loops) {
    if (S.Collects && !LeavesAlone && Allocated < L.Start &&
        L.Iteration < Seen.Born && isRepeated(L))
      Kept->Copies *= viewsTaken(L, Seen);
    New.PerIteration |= L.In == X.Function && L.Iteration < HolderBorn;
    New.Lingers |= !L.IsCalls && HolderBorn < L.Start &&
                   L.Iteration < Allocated && L.Depth < X.Path.size();
  }
  Kept->Kept = &Keeps.emplace_back(New);
  return Kept;
}

void Views::keep(const Store &S, PinnedView::Form How) {
  const auto IsSmall = [](const Viewing *Ref) { return Ref->Seen->isSmall(); };
  S.New = W.markOwned(
      S.New, X.Loops.empty() ? 0 : X.Loops.back().Iteration,
      [&](const Tensor &T, const Value &Handle, Marks &Tags) {
        if (none_of(Tags.all<Viewing>(), IsSmall))
          return;
        // A graph needs the parent in any case, and `forward` is written for
        // training even where a caller runs it without.
        if (How == PinnedView::Returned &&
            (T.Attachment == Graph::Attached || isForward(*X.Function) ||
             (X.Function->is(ir::OfModule) && T.Attachment != Graph::None)))
          return W.excuse(X.site(S.At));
        Tags.change<Viewing>([&](Viewing &Ref) {
          return IsSmall(&Ref)
                     ? keep(Ref, {How, X.site(S.At), X.tick(), Handle.From}, S)
                     : &Ref;
        });
      });
}

/// All that hold the storages in `Wanted`, or any storage if it is null,
/// leaving out the variables made after `Before`.
Census Views::census(const Census *Wanted, const Value &Extra,
                     Id Before) const {
  Census All;
  const auto Enrol = [&](const Value &V) {
    const auto *T = V.as<Tensor>();
    if (T && (!Wanted || any_of(T->Memory, [&](const Storage *S) {
          return Wanted->count(S->Born);
        })))
      enrol(V, All, /*OnlySmall=*/false);
  };
  X.Steps += X.Now.size() / 4;
  X.Now.walkObjects([&](const Object &O) { return O.Born < Before; }, Enrol);
  X.walk(Extra, Enrol);
  for (auto It = All.begin(); Wanted && It != All.end();)
    It = Wanted->count(It->first) ? std::next(It) : All.erase(It);
  return All;
}

void Views::record(const Holders &All, float Covered, bool WithLocals) {
  const auto Age = [](const Holder &H) {
    return H.Ref->Kept ? H.Ref->Kept->Born : 0;
  };
  for (const Holder &H : All) {
    const View &Seen = *H.Ref->Seen;
    const Allocation &S = *Seen.Of;
    const Keep *Kept = H.Ref->Kept;
    if (any_of(All, [&](const Holder &O) {
          return O.Ref->Seen == &Seen && Age(O) > Age(H);
        }))
      continue;
    // Code narrows its own variables all the time, and they soon die.
    const bool IsLocal = !Kept || Kept->How == PinnedView::Local;
    const bool Lingers = Kept && Kept->Lingers && !X.Loops.empty() &&
                         S.Of->Born < X.Loops.back().Iteration;
    if (IsLocal &&
        !(WithLocals && !H.Attached && (Kept || S.ReleasedAt > Seen.Born) &&
          (S.Elements || S.WasReset || Lingers) &&
          !(Kept && Kept->PerIteration)))
      continue;
    if (X.answers() && (!H.Attached || S.Elements) &&
        (!Kept || Kept->Reportable))
      Found.emplace_back(H, describe(*H.Ref, Covered));
  }
}

/// The function's locals are about to die.
void Views::returned(Value &Result) {
  Census Wanted;
  X.walk(Result, [&](const Value &V) { enrol(V, Wanted, /*OnlySmall=*/true); });
  if (Wanted.empty())
    return;
  const Id Start = X.frameStart();
  // Callers that are not visible get such a result too.
  const bool Open = X.Stack.size() == 1 || X.Function->is(ir::Virtual) ||
                    !X.Function->is(ir::Internal | ir::Private);
  DenseSet<const Allocation *> Pinned;
  for (const auto &[Born, All] : census(&Wanted, Result, Start)) {
    const Allocation &S = *All.front().Ref->Seen->Of;
    const std::optional<float> Covered = pinnedShare(All);
    if (!Covered || std::max(Born, S.ReleasedAt) < Start)
      continue;
    Pinned.insert(&S);
    if (Open)
      record(All, *Covered, /*WithLocals=*/false);
  }
  // Where the parent lives on, this return is not to blame for what follows.
  Result = W.markOwned(
      Result, Start, [&](const Tensor &, const Value &, Marks &Tags) {
        Tags.change<Viewing>([&](Viewing &Ref) {
          if (!Ref.Kept || Ref.Kept->How != PinnedView::Returned ||
              Ref.Kept->Born < Start || Pinned.contains(Ref.Seen->Of))
            return &Ref;
          Viewing *Cleared = W.copyOf(Ref);
          Cleared->Kept = nullptr;
          return Cleared;
        });
      });
}

void Views::findPinned(ArrayRef<const Object *> Dying, const Value &Extra) {
  if (!AnySmall || !X.Now.Live || !X.answers())
    return;
  Census Wanted;
  for (const Object *O : Dying)
    if (const Value *Contents = X.Now.find(O))
      X.walk(*Contents,
             [&](const Value &V) { enrol(V, Wanted, /*OnlySmall=*/true); });
  if (!Dying.empty() && Wanted.empty())
    return;
  for (const auto &[Born, All] :
       census(Dying.empty() ? nullptr : &Wanted, Extra))
    if (const std::optional<float> Covered = pinnedShare(All))
      record(All, *Covered, /*WithLocals=*/true);
}

void Views::finish(function_ref<void(const PinnedView &)> Observer) const {
  for (const auto &[By, What] : Found)
    if (!(By.Ref->Kept && By.Ref->Kept->Superseded) &&
        !(By.History &&
          (By.History->Differentiated || (By.Attached && By.History->Escaped))))
      Observer(What);
}

void onPinned(Watch &W, std::function<void(const PinnedView &)> Observer) {
  W.On.Finished += [&All = W.keep<Views>(W), Observer = std::move(Observer)] {
    All.finish(Observer);
  };
}

} // namespace torchtidy::checks
