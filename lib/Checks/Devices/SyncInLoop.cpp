//===- SyncInLoop.cpp - torch-sync-in-loop --------------------------------===//

#include "Checks/Watch.h"

using namespace llvm;

namespace torchtidy::checks {
namespace {

/// Up to this many transfers cost about as much as one copy of them all.
constexpr int64_t FewTransfers = 8;

/// A loop picks it, element by element, from an older tensor.
struct Picked : Mark {
  Id Loop = 0;
};
/// It stands for the pieces that `split` or the like has made.
struct Pieces : Mark {};
/// It began as one example made into a batch, and a loop may have added no
/// more.
struct OneRow : Mark {};

Id pickedIn(const Tensor &T) {
  Id Innermost = 0;
  for (const Picked *P : T.Tags.all<Picked>())
    Innermost = std::max(Innermost, P->Loop);
  return Innermost;
}

class Syncs {
public:
  explicit Syncs(Watch &W)
      : W(W), X(W.X), IsPieces(W.mark<Pieces>()), IsOneRow(W.mark<OneRow>()) {
    W.OnLibrary.Produced +=
        [this](const Product &P, const Tensor &, Marks &Tags) {
          if (P.Rules && !P.Inputs.empty())
            produced(P, Tags);
        };
    W.On.Loaded += [this](Value &V) {
      if (V.as<Tensor>() && tensorOf(V).Tags.find<Pieces>())
        V = Watch::markIn(V, [&](const Tensor &T, const Value &, Marks &Tags) {
          Tags.clear<Pieces>();
          Tags.add(markFor(T.Born < V.Varies ? V.Varies : 0));
        });
    };
    W.OnLibrary.Measured += [this](const Call &C, const Value &Length) {
      if (C[1].constant() == 0 && C[0].as<Tensor>() &&
          tensorOf(C[0]).Tags.find<OneRow>())
        for (const Term &T : Length.as<Number>()->terms())
          MayBeOne.insert(T.Of);
    };
    W.OnLibrary.Called += [this](const Call &C, std::optional<Action> Does) {
      if (Does == Action::Item)
        fetch(C);
    };
    W.OnLibrary.OperatorApplied += [this](const Call &C, StringRef Name) {
      const auto *T = C.Args.empty() ? nullptr : C.Args[0].Val.as<Tensor>();
      if (T && pickedIn(*T) && X.M.op(Name)->Type == DTypeRule::Convert &&
          conversionRequest(X.M, C).Place == Device::Host &&
          (!T->Sizes || T->Sizes->size() <= 1))
        fetch(C);
    };
    W.On.LoopEnded += [this](const Loop &L) { judge(L); };
  }

private:
  Picked *markFor(Id Loop) {
    if (!Loop)
      return nullptr;
    Picked *&Known = ByLoop[Loop];
    if (!Known)
      (Known = W.mark<Picked>())->Loop = Loop;
    return Known;
  }

  /// The loop in which `Index` differs from one iteration to the next.
  Id varyingIn(const Value &Index) const {
    Id Found = 0;
    X.walk(Index.as<Pointer>() ? Value() : Index, [&](const Value &Part) {
      if (const auto *N = Part.as<Number>())
        for (const Loop &L : X.Loops)
          if (!L.IsCalls && N->born() > L.Start)
            Found = std::max(Found, L.Start);
    });
    return Found;
  }

  void produced(const Product &P, Marks &Tags) {
    const Call &C = P.By;
    const ShapeRule Rule = P.Rules->Shape;
    if (Rule == ShapeRule::Same || Rule == ShapeRule::Cat
            ? any_of(P.Inputs,
                     [](const Value &V) {
                       return tensorOf(V).Tags.find<OneRow>();
                     })
            : Rule == ShapeRule::Unsqueeze && C[1].constant() == 0)
      Tags.add(IsOneRow);
    if (!P.Cuts.empty() &&
        (P.Cuts[0].Is == Cut::Pieces || P.Cuts[0].Is == Cut::Chunks))
      Tags.add(IsPieces);
    // A mask selects many elements at once.
    if (Rule == ShapeRule::Index &&
        any_of(drop_begin(C.tensors()),
               [](const Value &V) { return tensorOf(V).Type == DType::Bool; }))
      return;
    Id Loop = 0;
    // What takes real work to compute is worth its own transfer.
    if (P.Rules->Storage != StorageRule::Fresh ||
        is_contained({ShapeRule::Same, ShapeRule::Broadcast, ShapeRule::Reduce},
                     Rule))
      for (const Value &Input : P.Inputs)
        Loop = std::max(Loop, pickedIn(tensorOf(Input)));
    if (Rule == ShapeRule::Index || Rule == ShapeRule::Select)
      if (const Id Varies = varyingIn(C.Args.back().Val);
          tensorOf(P.Inputs[0]).Born < Varies)
        Loop = std::max(Loop, Varies);
    Tags.add(markFor(Loop));
  }

  /// `C` brings its receiver's values to the host.
  void fetch(const Call &C) {
    const auto *T = C.Args[0].Val.as<Tensor>();
    if (!T || !pickedIn(*T) || !X.mayBeAccelerator(T->Place) || !X.answers())
      return;
    Draft D(X.site(C.At), nullptr,
            "'" + C.Name + "' waits for the device once for each element" +
                (T->Place == Device::Either ? ", if the chosen device is a GPU"
                                            : ""));
    Fetches.emplace_back(
        pickedIn(*T),
        std::move(
            D.note(T->PlaceFrom, "the tensor is on the device from here")
                .advise("copy the whole tensor with 'cpu()' before the loop")));
  }

  void judge(const Loop &L) {
    // Beside a forward pass, one wait an iteration costs little.
    const bool Dominates =
        X.lastPass() < L.Start &&
        L.Trips.value_or(FewTransfers + 1) > FewTransfers &&
        !(L.Last && any_of(L.Last->terms(), [&](const Term &T) {
            return MayBeOne.contains(T.Of);
          }));
    for (auto &[Loop, D] : Fetches)
      if (Loop == L.Start && Dominates)
        W.report(D);
    erase_if(Fetches,
             [&](const auto &Fetch) { return Fetch.first >= L.Start; });
  }

  Watch &W;
  const Machine &X;
  Pieces *IsPieces;
  OneRow *IsOneRow;
  DenseMap<Id, Picked *> ByLoop;
  /// A loop up to one of these sizes may well run only once.
  DenseSet<const Quantity *> MayBeOne;
  std::vector<std::pair<Id, Draft>> Fetches;
};

} // namespace

void syncInLoop(Watch &W) { W.keep<Syncs>(W); }

} // namespace torchtidy::checks
