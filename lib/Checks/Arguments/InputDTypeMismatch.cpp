//===- InputDTypeMismatch.cpp - torch-input-dtype-mismatch ----------------===//

#include "Checks/Watch.h"

using namespace llvm;

namespace torchtidy::checks {

/// Where autocast may convert them, half precision is left out.
static bool clash(DType A, DType B, bool Autocasts) {
  const auto Counts = [&](DType T) {
    return T != DType::Unknown &&
           !(Autocasts && (T == DType::Float16 || T == DType::BFloat16));
  };
  return A != B && Counts(A) && Counts(B);
}

static void compare(Watch &W, const Call &C, StringRef Name, const Value &Odd,
                    const Element &Wanted) {
  const Element &Given = tensorOf(Odd);
  if (!W.X.answersForValues() ||
      !clash(Given.Type, Wanted.Type, !W.X.M.has(Name, Trait::WritesOwnDType)))
    return;
  const Site At = W.X.site(C.At);
  Draft D(At, Odd.From,
          dtypeName(Given.Type) + " " + quoted(nameOf(Odd.From), "input") +
              " meets " + dtypeName(Wanted.Type) + " in '" + Name +
              "', which throws");
  if (Given.TypeFrom) {
    D.oneFor(*At.In, "it also meets " + dtypeName(Wanted.Type) + " here");
    D->Cause +=
        (":" + Twine(Given.TypeFrom.span().Begin) + dtypeName(Wanted.Type))
            .str();
    D->SuitsAnyInstance = false;
  }
  D.about(nameOf(Odd.From))
      .noteDType(Given.TypeFrom, "it", Given.Type)
      .noteDType(Wanted.TypeFrom, "the other side", Wanted.Type);
  W.report(D.fix(appendToArgument(At, Odd.From,
                                  names::callTo(constantFor(Wanted.Type, At))),
                 "convert it to " + dtypeName(Wanted.Type) +
                     ", unless it is the other side that should change"));
}

void inputDTypeMismatch(Watch &W) {
  W.OnLibrary.OperatorApplied += [&W](const Call &C, StringRef Name) {
    // The source follows the indices.
    if (W.X.M.has(Name, Trait::WritesOwnDType) && C[0].as<Tensor>() &&
        C[3].as<Tensor>())
      compare(W, C, Name, C[3], tensorOf(C.Args[0].Val));
    if (!W.X.M.has(Name, Trait::OneDType))
      return;
    const SmallVector<Value, 4> Inputs = C.tensors();
    for (const Value &Second : drop_begin(Inputs, !Inputs.empty())) {
      const bool IsUsual = tensorOf(Second).Type == DType::Float32 ||
                           tensorOf(Second).Attachment == Graph::Leaf;
      compare(W, C, Name, IsUsual ? Inputs[0] : Second,
              tensorOf(IsUsual ? Second : Inputs[0]));
    }
  };
  W.OnLibrary.LayerApplied +=
      [&W](const Call &C, StringRef Name, const Value &Module) {
        const Layer &Rules = *W.X.M.layer(Name);
        if (!C[0].as<Tensor>() || !Rules.HasParameters || Rules.TakesIndices)
          return;
        const TypeTag Own = parameterType(W.X, Module);
        compare(W, C, Name, C[0], {Own.Type, Own.From});
      };
}

} // namespace torchtidy::checks
