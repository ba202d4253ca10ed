//===- Views.cpp - Storages and who holds them ----------------------------===//

#include "Views.h"
#include "Graphs.h"
#include "libtorch-tidy/Model/Names.h"
#include "llvm/Support/CheckedArithmetic.h"
#include <cmath>

using namespace llvm;

namespace torchtidy::analysis {

/// One plane of an RGB image is still a small part of it.
static constexpr float SmallShare = 0.34F;
/// Without a size to show, a column of a few is not worth a warning.
static constexpr float SmallShareOfUnknown = 0.125F;

static bool isSmall(const ViewRef &Ref) {
  return Ref.Seen->Share <= SmallShare && !Ref.Seen->Of->Shared;
}

std::optional<int64_t> elementCount(const Shape &Sizes) {
  if (!Sizes)
    return std::nullopt;
  // The cap leaves room to multiply by an element's size.
  std::optional<int64_t> Count = 1;
  for (const int64_t Size : *Sizes)
    if (Size < 0 || !(Count = checkedMul(*Count, Size)) || *Count >> 56)
      return std::nullopt;
  return Count;
}

void Views::allocate(Tensor &T, const ir::Node &At) {
  Storage &S = Storages.emplace_back();
  S.Born = X.tick();
  T.Memory = {S.Born};
  S.At = X.site(At);
  S.Elements = elementCount(T.Sizes);
  S.ElementBytes = elementBytes(T.Type);
  T.Views = {{&AllViews.emplace_back(View{&S, S.Born, S.At, 1, S.Elements})}};
}

void Views::narrow(Tensor &T, const Cut &Part, const ir::Node &At) {
  if (Part.Share >= 1)
    return;
  for (ViewRef &Ref : T.Views) {
    const View &Old = *Ref.Seen;
    View &New = AllViews.emplace_back(
        View{Old.Of, X.tick(), X.site(At), Old.Share * Part.Share,
             elementCount(T.Sizes), Part.Pieces.has_value(),
             Old.Proportional || Part.Proportional, Old.Sweeps});
    append_range(New.Sweeps, Part.Sweeps);
    Ref = {&New, nullptr, Part.Pieces.value_or(1)};
    AnySmall |= isSmall(Ref);
  }
}

Value Views::pick(const Value &V) {
  const auto *T = V.as<Tensor>();
  if (!T || none_of(T->Views, [](const ViewRef &R) { return R.Seen->Listed; }))
    return V;
  Tensor Piece = *T;
  if (Piece.Born < V.Varies)
    Piece.PickedIn = V.Varies;
  for (ViewRef &Ref : Piece.Views)
    if (Ref.Seen->Listed) {
      View &One = AllViews.emplace_back(*Ref.Seen);
      One.Born = X.tick();
      One.Listed = false;
      Ref = {&One};
    }
  return V.with(std::move(Piece));
}

void Views::written(const Tensor &T) {
  for (const ViewRef &Ref : T.Views)
    Ref.Seen->Of->Written = true;
}

void Views::share(const Tensor &T) {
  // A callee that gets only a small view does not come to hold the rest.
  for (const ViewRef &Ref : T.Views)
    Ref.Seen->Of->Shared |= !isSmall(Ref);
}

void Views::copied(const Tensor &T) {
  for (const ViewRef &Ref : T.Views)
    if (Ref.Kept && Ref.Kept->How == PinnedView::Returned)
      Ref.Kept->Superseded = true;
}

void Views::name(const Value &V, StringRef Name) {
  if (const auto *T = V.as<Tensor>())
    for (const ViewRef &Ref : T->Views)
      if (Ref.Seen->Share == 1 && Ref.Seen->Of->Name.empty())
        Ref.Seen->Of->Name = Name;
}

void Views::release(const Value &Old, const Value &New, const ir::Node &At) {
  rewriteTensors(Old, [&](const Tensor &T, const Value &) {
    for (const ViewRef &Ref : T.Views)
      if (!isSmall(Ref)) {
        Storage &S = *Ref.Seen->Of;
        S.Released = X.site(At);
        S.ReleasedAt = X.tick();
        S.WasReset = New.isEmpty();
      }
    return std::nullopt;
  });
}

/// How many different views like `Seen` a loop can take.
static float viewsTaken(const Loop &L, const View &Seen) {
  if (L.Trips)
    return static_cast<float>(*L.Trips);
  for (const auto &[Along, Step] : Seen.Sweeps)
    if (Along == L.Start)
      return 1 / Step;
  return INFINITY;
}

Value Views::keep(const Value &V, PinnedView::Form How, const ir::Node &At,
                  bool Collects, Id HolderBorn) {
  if (!AnySmall)
    return V;
  const auto Mark = [&](const Tensor &T,
                        const Value &Handle) -> std::optional<Tensor> {
    if (none_of(T.Views, isSmall))
      return std::nullopt;
    if (How == PinnedView::Returned) {
      // A graph needs the parent in any case, and `forward` is written for
      // training even where a caller runs it without.
      const bool Attached = T.Attachment == Graph::Attached ||
                            (X.Function->is(ir::OfModule) &&
                             (T.Attachment != Graph::None ||
                              X.Function->Decl->Label == names::Forward));
      if (Attached) {
        X.Seen.ViewKeeps[keyOf(X.site(At))].ReturnsAttached = true;
        return std::nullopt;
      }
    }
    Tensor Kept = T;
    for (ViewRef &Ref : Kept.Views) {
      if (!isSmall(Ref))
        continue;
      Keep New{How, X.site(At), X.tick(), Handle.From};
      if (Keep *Old = Ref.Kept) {
        const bool Passing =
            How == PinnedView::Returned || How == PinnedView::Local;
        if (Passing && Old->How != PinnedView::Local)
          continue;
        // `t = t[0]; return t;` goes wrong at the assignment.
        if (How == PinnedView::Returned &&
            Old->At.At == Ref.Seen->Of->Released.At)
          New = {PinnedView::Stored, Old->At, New.Born, Old->Value};
        // A capture is still the place to act when its closure is stored.
        if (Old->How == PinnedView::Captured && !V.as<Tensor>())
          New = *Old;
        Old->Superseded = true;
      }
      Ref.Kept = &Keeps.emplace_back(New);
      Ref.Kept->Superseded = false;
      Ref.Kept->Reportable = X.Reports == Reporting::Everything;
      for (const Loop &L : X.Loops) {
        if (Collects && L.Start != X.OnceIn && Ref.Seen->Of->Born < L.Start &&
            L.Iteration < Ref.Seen->Born)
          Ref.Copies *= viewsTaken(L, *Ref.Seen);
        Ref.Kept->PerIteration |=
            L.In == X.Function && L.Iteration < HolderBorn;
        Ref.Kept->Lingers |= !L.IsCalls && HolderBorn < L.Start &&
                             L.Iteration < Ref.Seen->Of->Born &&
                             L.Undecided < X.Undecided;
      }
    }
    return Kept;
  };
  return X.rewriteOwned(V, X.Loops.empty() ? 0 : X.Loops.back().Iteration,
                        Mark);
}

void Views::enrol(const Value &V, Census &Out) const {
  if (const auto *T = V.as<Tensor>())
    for (const ViewRef &Ref : T->Views)
      Out[Ref.Seen->Of->Born].push_back(
          {Ref, T->History, T->Attachment == Graph::Attached});
}

Views::Census Views::census(const Census *Wanted, const Value &Extra,
                            Id Before) {
  Census All;
  const auto Enrol = [&](const Value &V) { enrol(V, All); };
  X.Steps += X.Now.size() / 4;
  X.Now.walkObjects([&](const Object &O) { return O.Born < Before; }, Enrol);
  X.Now.walk(Extra, X.Join, Enrol);
  for (auto It = All.begin(); Wanted && It != All.end();)
    It = Wanted->count(It->first) ? std::next(It) : All.erase(It);
  return All;
}

/// The part of a storage that its holders cover, if that is small.
std::optional<float> Views::pinnedShare(const Holders &All) {
  // The views that a loop's iterations take at one line each stand for all.
  SmallDenseSet<const void *> Counted;
  float Covered = 0;
  for (const Holder &H : All) {
    const View &Seen = *H.Ref.Seen;
    const bool Several = H.Ref.Copies > 1 && !Seen.Listed;
    if (Counted.insert(Several ? static_cast<const void *>(Seen.At.At) : &Seen)
            .second)
      Covered += Seen.Share * H.Ref.Copies;
  }
  const Storage &S = *All.front().Ref.Seen->Of;
  const bool Measured = S.Elements || any_of(All, [](const Holder &H) {
                          return H.Ref.Seen->Proportional;
                        });
  if (S.Shared || Covered > (Measured ? SmallShare : SmallShareOfUnknown))
    return std::nullopt;
  return Covered;
}

void Views::record(const Holders &All, float Covered, bool WithLocals) {
  if (X.Reports != Reporting::Everything)
    return;
  for (const Holder &H : All) {
    const View &Seen = *H.Ref.Seen;
    const Storage &S = *Seen.Of;
    const Keep *Kept = H.Ref.Kept;
    const auto Age = [](const Holder &O) {
      return O.Ref.Kept ? O.Ref.Kept->Born : 0;
    };
    if (any_of(All, [&](const Holder &O) {
          return O.Ref.Seen == &Seen && Age(O) > Age(H);
        }))
      continue;
    // Code narrows its own variables all the time, and they soon die.
    const bool IsLocal = !Kept || Kept->How == PinnedView::Local;
    const bool Lingers = Kept && Kept->Lingers && !X.Loops.empty() &&
                         S.Born < X.Loops.back().Iteration;
    if (IsLocal &&
        !(WithLocals && !H.Attached && (Kept || S.ReleasedAt > Seen.Born) &&
          (S.Elements || S.WasReset || Lingers)))
      continue;
    if (IsLocal && Kept && Kept->PerIteration)
      continue;
    if ((H.Attached && !S.Elements) || (Kept && !Kept->Reportable))
      continue;

    PinnedView P;
    P.How = Kept ? Kept->How : PinnedView::Local;
    P.Kept = Kept ? Kept->At : Seen.At;
    P.Value = Kept ? Kept->Value : Seen.At.At;
    P.Taken = Seen.At;
    P.Allocated = S.At;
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
    Found.push_back({H, P});
  }
}

Value Views::returned(const Value &Result, Id Start, bool Open) {
  Census Wanted;
  if (AnySmall)
    X.Now.walk(Result, X.Join, [&](const Value &V) {
      if (V.as<Tensor>() && any_of(V.as<Tensor>()->Views, isSmall))
        enrol(V, Wanted);
    });
  if (Wanted.empty())
    return Result;
  DenseSet<const Storage *> Pinned;
  for (const auto &[Born, All] : census(&Wanted, Result, Start)) {
    const Storage &S = *All.front().Ref.Seen->Of;
    const std::optional<float> Covered = pinnedShare(All);
    if (!Covered || std::max(S.Born, S.ReleasedAt) < Start)
      continue;
    Pinned.insert(&S);
    if (Open)
      record(All, *Covered, /*WithLocals=*/false);
  }
  // Where the parent lives on, this return is not to blame for what follows.
  return X.rewriteOwned(Result, Start, [&](const Tensor &T, const Value &) {
    Tensor Cleared = T;
    for (ViewRef &Ref : Cleared.Views)
      if (Ref.Kept && Ref.Kept->How == PinnedView::Returned &&
          Ref.Kept->Born > Start && !Pinned.contains(Ref.Seen->Of))
        Ref.Kept = nullptr;
    return std::optional(std::move(Cleared));
  });
}

void Views::findPinned(ArrayRef<const Object *> Dying, const Value &Extra) {
  if (!AnySmall || !X.Now.Live || X.Reports != Reporting::Everything)
    return;
  Census Wanted;
  for (const Object *O : Dying)
    if (const Value *Contents = X.Now.find(O))
      X.Now.walk(*Contents, X.Join, [&](const Value &V) {
        if (V.as<Tensor>() && any_of(V.as<Tensor>()->Views, isSmall))
          enrol(V, Wanted);
      });
  if (!Dying.empty() && Wanted.empty())
    return;
  for (const auto &[Born, All] :
       census(Dying.empty() ? nullptr : &Wanted, Extra))
    if (const std::optional<float> Covered = pinnedShare(All))
      record(All, *Covered, /*WithLocals=*/true);
}

void Views::finish() {
  for (auto &[By, What] : Found) {
    if ((By.Ref.Kept && By.Ref.Kept->Superseded) ||
        (By.Attached && (By.History->Differentiated || By.History->Escaped)))
      continue;
    X.Seen.ViewKeeps[keyOf(What.Kept)].Views.push_back(What);
  }
}

} // namespace torchtidy::analysis
