//===- LossDTypeMismatch.cpp - torch-loss-dtype-mismatch ------------------===//

#include "Checks/Watch.h"

using namespace llvm;
using torchtidy::ir::Node;

namespace torchtidy::checks {
namespace {

struct Argument {
  StringRef Role;
  Element Has;
  const Node *Expression = nullptr;
  /// What comes of its precision being another than the prediction's.
  std::optional<Outcome> IfMixed;
};

} // namespace

/// The prediction comes first.
static SmallVector<Argument, 5> argumentsOf(const Machine &X, const Call &C,
                                            const Loss &Function,
                                            const Value &Module) {
  const Value First = C[0], Last = C[Function.Operands.size() - 1];
  const auto *Input = First.as<Tensor>(), *Target = Last.as<Tensor>();
  // The target holds probabilities rather than class indices.
  const bool FloatTarget = Target && isFloating(Target->Type) &&
                           !(Input && Input->Sizes && Target->Sizes &&
                             Input->Sizes->size() != Target->Sizes->size());
  SmallVector<Argument, 5> All;
  const auto Add = [&](StringRef Role, const Value &V) {
    All.push_back(
        {Role, V.as<Tensor>() ? tensorOf(V).part<Element>() : Element(), V.From,
         Function.outcome(Role, X.Function->Home->TorchVersion, FloatTarget)});
  };
  for (const auto [N, Role] : enumerate(Function.Operands))
    Add(Role, C[N]);
  for (const StringRef Role : {parameters::Weight, parameters::PosWeight})
    Add(Role, Module.isUnknown() ? C.named(Role)
                                 : X.Join.part(Module, Key::field(Role)));
  return All;
}

static std::string describe(const Argument &A) {
  const StringRef Name = nameOf(A.Expression);
  return (dtypeName(A.Has.Type) + " " + A.Role +
          (Name.empty() ? "" : " " + quoted(Name, "")))
      .str();
}

static std::string consequence(Outcome Result, const VersionTuple &Version) {
  const std::string Library =
      Version.empty() ? "LibTorch" : "LibTorch " + Version.getAsString();
  if (Result == Outcome::Silent)
    return Library + " computes it silently in mixed precision";
  return Library + (Result == Outcome::ThrowsForward
                        ? " throws at this call"
                        : " throws later, in backward()");
}

static void reportIntegers(Watch &W, const Call &C, const Loss &Function,
                           const Argument &Input, const Argument &Target,
                           Outcome Result) {
  const Site At = W.X.site(C.At);
  const DType Wanted =
      isFloating(Input.Has.Type) ? Input.Has.Type : DType::Float32;
  W.report(Draft(At, Target.Expression,
                 describe(Target) + " goes into '" + Function.Name +
                     "', which takes floating-point values; " +
                     consequence(Result, At.In->Home->TorchVersion))
               .about(nameOf(Target.Expression))
               .noteDType(Target.Has.TypeFrom, "the target", Target.Has.Type)
               .fix(appendToArgument(At, Target.Expression,
                                     names::callTo(constantFor(Wanted, At))),
                    "convert the target to " + dtypeName(Wanted)));
}

static void examine(Watch &W, const Call &C, const Loss &Function,
                    const Value &Module) {
  const SmallVector<Argument, 5> All = argumentsOf(W.X, C, Function, Module);
  if (isIntegral(All[1].Has.Type) && W.X.answersForValues() &&
      W.X.M.has(Function.Name, Trait::FloatTarget))
    return reportIntegers(W, C, Function, All[0], All[1],
                          Outcome::ThrowsForward);
  if (isIntegral(All[1].Has.Type) &&
      All[1].IfMixed == Outcome::ThrowsBackward && W.X.answersForValues() &&
      C[0].as<Tensor>() &&
      tensorOf(C.Args[0].Val).Attachment == Graph::Attached)
    return reportIntegers(W, C, Function, All[0], All[1],
                          Outcome::ThrowsBackward);
  // The prediction sets the precision; if it is unknown, the float32 side does.
  const Argument *Reference = All.begin();
  for (const Argument &A : All)
    if (Reference->Has.Type == DType::Unknown && A.Has.Type == DType::Float32 &&
        A.IfMixed)
      Reference = &A;
  const DType Precision = Reference->Has.Type;
  const Site At = W.X.site(C.At);
  W.remark(At, dtypeName(Precision));

  SmallVector<const Argument *, 2> Odd;
  Outcome Worst = Outcome::Silent;
  for (const Argument &A : All)
    if (A.IfMixed && std::min(A.Has.Type, Precision) == DType::Float32 &&
        std::max(A.Has.Type, Precision) == DType::Float64) {
      Odd.push_back(&A);
      if (Worst != Outcome::ThrowsForward && A.IfMixed != Outcome::Silent)
        Worst = *A.IfMixed;
    }
  if (Odd.empty())
    return;

  const Argument &First = *Odd.front();
  Draft D(At, First.Expression,
          describe(First) + " meets " + describe(*Reference) + " in '" +
              Function.Name + "'; " +
              consequence(Worst, At.In->Home->TorchVersion));
  D.about(nameOf(First.Expression));
  for (const Argument *A : {Reference, &First})
    D.noteDType(A->Has.TypeFrom, "the " + A->Role, A->Has.Type);

  const auto AtCall = [&](const Argument *A) {
    return A->Expression && At.span().contains(A->Expression->Where);
  };
  const auto Convert = [&](const Twine &Type) {
    std::vector<Edit> Fix;
    for (const Argument *A : Odd)
      addEdits(Fix, appendCall(A->Expression, names::callTo(Type.str())));
    return Fix;
  };
  const bool Throws = Worst == Outcome::ThrowsForward;
  D.fix(Convert(constantFor(Precision, At, /*Sized=*/true)),
        "convert the " + First.Role + " to " + dtypeName(Precision) +
            (Throws ? ", unless another caller's precision differs"
                    : "; the loss is then rounded differently"));
  // Only a call that throws has no results to change.
  if (Throws && Odd.size() == 1 && AtCall(&First) && AtCall(Reference))
    for (const Argument &A : All)
      if (A.Expression)
        D.safeIf(ir::Rewrite::Convert, *A.Expression, At, A.Has.Type);
  // Where the precision differs by caller, the fix has to ask the tensor.
  const StringRef Name = nameOf(Reference->Expression);
  D->Alternatives.push_back({{D->At.File, D->At.Begin, D->At.Begin},
                             dtypeName(Precision).str(),
                             !Name.empty() && all_of(Odd, AtCall)
                                 ? Convert(Name + names::CallScalarType)
                                 : std::vector<Edit>(),
                             D->Advice});
  W.report(D);
}

void lossDTypeMismatch(Watch &W) {
  W.OnLibrary.LossApplied +=
      [&W](const Call &C, const Loss &Function, const Value &Module) {
        if (W.X.Reports != Reporting::Nothing)
          examine(W, C, Function, Module);
      };
}

} // namespace torchtidy::checks
