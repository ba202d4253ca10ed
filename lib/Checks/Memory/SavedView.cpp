//===- SavedView.cpp - torch-saved-view -----------------------------------===//

#include "Checks/Memory/Shares.h"

using namespace llvm;

namespace torchtidy::checks {
namespace {

/// A view of a part of its storage.
struct Excerpt : Mark {
  float Part = 1;
  /// The size of the tensor that it was cut from, if that is known.
  std::optional<int64_t> WholeBytes;
  Site At;
};

void cut(Watch &W, const Product &P, Marks &Tags) {
  const Tensor &From = tensorOf(P.Inputs[0]);
  const float Part = P.Cuts.empty() ? 1 : Shares::of(P).Part;
  if (Part >= 1)
    return Tags.copy<Excerpt>(From.Tags);
  const Excerpt *Before = From.Tags.find<Excerpt>();
  Excerpt *New =
      Before ? W.copyOf(*Before) : W.mark<Excerpt>(Mark::OnEveryPath);
  if (const auto Count = elementCount(From.Sizes); Count && !Before)
    New->WholeBytes = *Count * std::max(elementBytes(From.Type), 1U);
  New->Part *= Part;
  New->At = W.X.site(P.By.At);
  Tags.add(New);
}

/// Tensors that are saved together share one copy of their storage.
float partSaved(const Tensor &T, ArrayRef<Value> All) {
  float Part = 0;
  for (const Value &Other : All) {
    const auto *Beside = Other.as<Tensor>();
    if (Beside && Beside != &T && T.storage() && Beside->storage() &&
        T.storage() != Beside->storage())
      continue;
    const Excerpt *View = Beside ? Beside->Tags.find<Excerpt>() : nullptr;
    Part += View ? View->Part : 1;
  }
  return Part;
}

void saved(Watch &W, const Call &C, const Value &Given, ArrayRef<Value> All) {
  const auto *T = Given.as<Tensor>();
  const Excerpt *View = T ? T->Tags.find<Excerpt>() : nullptr;
  if (!View || T->MayBeCopy || !W.X.answers() ||
      any_of(T->Memory, std::mem_fn(&Storage::Sometimes)) ||
      partSaved(*T, All) >
          (View->WholeBytes ? SmallShare : SmallShareOfUnknown))
    return;
  const ir::Node *Written = C[0].as<Tensor>() ? Given.From : nullptr;
  const Site At = W.X.site(C.At);
  Draft D(At, Written,
          (Written ? quoted(nameOf(Written), "this tensor")
                   : "a tensor in this list") +
              " is a small view, but '" + C.Name +
              "' writes all of its parent's storage");
  if (View->WholeBytes) {
    D->Option = "MinWastedBytes";
    D->Amount = static_cast<uint64_t>(static_cast<double>(*View->WholeBytes) *
                                      (1 - View->Part));
  }
  if (View->At.Statement != At.Statement)
    D.note(View->At, "the view is taken here");
  W.report(D.about(nameOf(Written))
               .fix(appendToArgument(At, Written, names::CallClone),
                    "save a clone"));
}

} // namespace

void savedView(Watch &W) {
  W.keep<Shares>(W);
  W.OnLibrary.Produced += [&W](const Product &P, const Tensor &, Marks &Tags) {
    if (P.Aliases == Tri::Yes && !P.Inputs.empty())
      cut(W, P, Tags);
  };
  W.OnLibrary.Rehoused +=
      [](const Tensor &, Marks &Tags) { Tags.clear<Excerpt>(); };
  W.OnLibrary.Called += [&W](const Call &C, std::optional<Action> Does) {
    if (Does != Action::Save)
      return;
    const auto All = elementsOf(C[0]).value_or(SmallVector<Value, 4>{C[0]});
    for (const Value &Given : All)
      saved(W, C, Given, All);
  };
}

} // namespace torchtidy::checks
