//===- NoncontiguousDataPtr.cpp - torch-noncontiguous-data-ptr ------------===//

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

  W.OnLibrary.Exposed += [&](const Call &C, const Exposure &E) {
    if (E.IsData && C.At.Type != Kind::Accessor && X.answers() &&
        E.Of.Contiguous == Tri::No)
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
    if (Data->Sources[0]->Of.Permuted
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
                     .note(E->Of.StridedFrom, "it becomes strided here")
                     .note(Use, "the pointer is used here")
                     .advise("keep the result of 'contiguous()' in a variable, "
                             "and read that"));
  };
}

} // namespace torchtidy::checks
