//===- NoncontiguousDataPtr.cpp - torch-noncontiguous-data-ptr ------------===//

#include "Checks/Pointers/Orders.h"
#include "Checks/Pointers/Uses.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;
using torchtidy::ir::Node;
using torchtidy::ir::Op;

namespace torchtidy::checks {

/// Whether no part of an index moves in steps of one element, so that the code
/// has its own idea of the strides.
static bool isStrided(const Value &Index) {
  const auto *N = Index.as<Number>();
  return N && !N->constant() && all_of(N->terms(), [](const Term &T) {
           return std::abs(T.Scale) > 1 || T.Of->Is == Quantity::Product ||
                  T.Of->Is == Quantity::Wrapped;
         });
}

/// Whether `Statement` is `total += p[i]` or `p[i] *= k`, for which the order
/// of the elements does not matter.
static bool ignoresOrder(const Node &Statement, const Node &Element) {
  if (Statement.Code != Op::Statement || !Statement.size() ||
      Statement[0].Code != Op::Update)
    return false;
  bool Indexes = false;
  ir::walk(Statement, [&](const Node &N) {
    Indexes |= N.Code == Op::Library && N.Name == "operator[]" &&
               N.Children[0]->size() && Element[0].size() &&
               N[0][0].Number != Element[0][0].Number;
  });
  return !Indexes;
}

namespace {
/// On some path, a contiguous tensor's dimensions were put in another order.
struct Reordered : Mark {
  Site At;
};

/// Its memory is an image's, whatever its sizes say, so a flat read gets the
/// pixels right. The fault is torch-blob-layout-mismatch's.
struct Mislabelled : Mark {};
} // namespace

static void followMislabelled(Watch &W) {
  bool &JustWrapped = W.keep<bool>();
  onMeeting(W, [&](const Meeting &M) {
    JustWrapped = M.How == Meeting::Blob && M.T.Contiguous == Tri::Yes &&
                  misreading(W.X, M) == Misreading::Planar;
  });
  W.OnLibrary.Produced += [&](const Product &P, const Tensor &, Marks &Tags) {
    if (std::exchange(JustWrapped, false))
      Tags.add(W.mark<Mislabelled>(Mark::OnEveryPath));
    else if (P.Rules && !P.Inputs.empty() && !P.By.choosesFormat() &&
             (P.Aliases == Tri::Yes || W.X.M.has(P.By.Name, Trait::Pointwise) ||
              P.Rules->Shape == ShapeRule::Stack))
      Tags.copy<Mislabelled>(tensorOf(P.Inputs[0]).Tags);
  };
}

/// Whether `permute` moves dimensions of a tensor of unknown rank past each
/// other. The program would not do so if it expected them to be 1.
static bool reorders(const Machine &X, const Product &P) {
  const Tensor &Of = tensorOf(P.Inputs[0]);
  const auto Order = elementsOf(P.By[1]);
  if (P.Rules->Shape != ShapeRule::Permute || !Order || Of.Sizes ||
      Of.Contiguous != Tri::Yes)
    return false;
  SmallVector<int64_t> Moved;
  for (const Value &Dim : *Order) {
    if (Dim.constant().value_or(-1) < 0)
      return false;
    if (!X.sizeOf(Of, Dim.constant()).is(1))
      Moved.push_back(*Dim.constant());
  }
  // A batch in front is often of one.
  if (Order->size() > 3 || Moved.size() == 2)
    erase(Moved, 0);
  return !is_sorted(Moved);
}

/// `Asked` are the tensors whose layout the program may have tested.
static void followReordering(Watch &W, const DenseSet<Id> &Asked) {
  W.OnLibrary.Produced += [&](const Product &P, const Tensor &T, Marks &Tags) {
    if (!P.Rules || P.Inputs.size() != 1 || T.Contiguous == Tri::Yes ||
        P.By.choosesFormat())
      return;
    const Tensor &Of = tensorOf(P.Inputs[0]);
    if (T.Permuted || reorders(W.X, P)) {
      auto *New = W.mark<Reordered>(Mark::Newest);
      New->At = T.StridedFrom;
      Tags.add(New);
    } else if (none_of(Of.Handles, [&](Id H) { return Asked.contains(H); }) &&
               (W.X.M.has(P.By.Name, Trait::Pointwise) ||
                (P.Aliases == Tri::Yes &&
                 is_contained({ShapeRule::Same, ShapeRule::Squeeze,
                               ShapeRule::Unsqueeze},
                              P.Rules->Shape)))) {
      Tags.copy<Reordered>(Of.Tags);
    }
  };
  W.OnLibrary.Rehoused +=
      [](const Tensor &, Marks &Tags) { Tags.clear<Reordered>(); };
}

/// To transpose a tensor that has no values yet is to choose its layout.
static void followChosenLayouts(Watch &W, DenseSet<Id> &Asked) {
  // How many calls have got each `empty` tensor.
  auto &Uses = W.keep<DenseMap<Id, unsigned>>();
  W.On.Used += [&Uses](const Value &V, const Node &, ArrayRef<Operand>) {
    if (const auto *T = V.as<Tensor>(); T && Uses.contains(T->Identity))
      ++Uses[T->Identity];
  };
  W.OnLibrary.Produced += [&](const Product &P, const Tensor &T, Marks &) {
    if (T.Identity && P.Rules && W.X.M.has(P.By.Name, Trait::Uninitialised))
      Uses[T.Identity] = 0;
    else if (T.Permuted && P.Aliases == Tri::Yes && P.Inputs.size() == 1 &&
             Uses.lookup(tensorOf(P.Inputs[0]).Identity) == 1)
      Asked.insert(T.Handles.begin(), T.Handles.end());
  };
}

/// Null if the tensor's own facts decide.
static const Reordered *sometimesReordered(const Tensor &T) {
  return T.Contiguous == Tri::Maybe ? T.Tags.find<Reordered>() : nullptr;
}

void noncontiguousDataPtr(Watch &W) {
  const Machine &X = W.X;
  // The pointers into strided tensors, each with its first use as flat memory.
  auto &Strided = W.keep<MapVector<const Exposure *, Site>>();
  // The tensors whose layout the program asks for, and so may allow for.
  auto &Asked = W.keep<DenseSet<Id>>();
  const auto UseFlat = [&Strided](const RawData &Data, const Site &At) {
    for (const Exposure *E : Data.Sources)
      if (auto *const Known = Strided.find(E);
          Known != Strided.end() && !Known->second)
        Known->second = At;
  };

  followReordering(W, Asked);
  followChosenLayouts(W, Asked);
  followMislabelled(W);
  W.OnLibrary.Exposed += [&](const Call &C, const Exposure &E) {
    if (E.IsData && C.At.Type != Kind::Accessor && X.answers() &&
        (E.Of.Contiguous == Tri::No || sometimesReordered(E.Of)) &&
        !(E.Of.Tags.find<Reordered>() && E.Of.Tags.find<Mislabelled>()))
      Strided[&E];
  };
  onPointerUse(W, [UseFlat](const PointerUse &Use) {
    if (Use.Passed)
      UseFlat(Use.Data, Use.At);
  });
  W.OnLibrary.Called += [&, UseFlat](const Call &C,
                                     std::optional<Action> Does) {
    if (Does == Action::Strides || Does == Action::IsContiguous)
      if (const auto *T = C.Args[0].Val.as<Tensor>())
        Asked.insert(T->Handles.begin(), T->Handles.end());
    const auto *Data = C.Args.empty() ? nullptr : C.Args[0].Val.as<RawData>();
    // The first element is where it should be.
    if (!Data || (Does != Action::Element && Does != Action::Advance) ||
        C[1].constant() == 0)
      return;
    if (Data->Sources[0]->Of.Permuted ||
                sometimesReordered(Data->Sources[0]->Of)
            ? Does != Action::Element || !ignoresOrder(*X.Statement, C.At)
            : !isStrided(C[1]))
      UseFlat(*Data, X.site(C.At));
  };
  W.On.Finished += [&] {
    for (const auto &[E, Use] : Strided)
      if (Use &&
          none_of(E->Of.Handles, [&](Id H) { return Asked.contains(H); }))
        W.report(Draft(E->At, nullptr,
                       quoted(nameOf(E->Receiver), "this tensor") +
                           " is not contiguous but is read as flat memory, "
                           "which gives the wrong elements")
                     .about(nameOf(E->Receiver))
                     .note(sometimesReordered(E->Of)
                               ? sometimesReordered(E->Of)->At
                               : E->Of.StridedFrom,
                           "it becomes strided here")
                     .note(Use, "the pointer is used here")
                     .advise("keep the result of 'contiguous()' in a variable, "
                             "and read that"));
  };
}

} // namespace torchtidy::checks
