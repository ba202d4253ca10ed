//===- LossDTypeMismatch.cpp - torch-loss-dtype-mismatch ------------------===//

#include "Context.h"
#include "Edits.h"

using namespace llvm;
using torchtidy::analysis::LossArgument;
using torchtidy::analysis::LossCall;

namespace torchtidy::checks {

static bool clash(DType A, DType B) {
  return std::min(A, B) == DType::Float32 && std::max(A, B) == DType::Float64;
}

static std::string describe(const LossArgument &A) {
  const StringRef Name = nameOf(A.Value);
  return (dtypeName(A.Type) + " " + A.Role +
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

namespace {
struct Mismatch {
  const LossArgument *Reference = nullptr;
  SmallVector<const LossArgument *, 2> Odd;
  Outcome Worst = Outcome::Silent;
};
} // namespace

/// The prediction sets the precision; if it is unknown, the float32 side does.
static Mismatch mismatchIn(const LossCall &Call) {
  Mismatch M;
  const auto OutcomeOf = [&](const LossArgument &A) {
    return Call.Function->outcome(A.Role, Call.Call.In->Home->TorchVersion,
                                  Call.FloatTarget);
  };
  M.Reference = &Call.Arguments.front();
  for (const LossArgument &A : Call.Arguments)
    if (M.Reference->Type == DType::Unknown && A.Type == DType::Float32 &&
        OutcomeOf(A))
      M.Reference = &A;
  for (const LossArgument &A : Call.Arguments)
    if (const std::optional<Outcome> Result = OutcomeOf(A);
        Result && clash(A.Type, M.Reference->Type)) {
      M.Odd.push_back(&A);
      if (M.Worst != Outcome::ThrowsForward && *Result != Outcome::Silent)
        M.Worst = *Result;
    }
  return M;
}

void lossDTypeMismatch(Context &C) {
  for (const auto &[Where, Calls] : C.Seen.LossCalls) {
    const auto Call = find_if(
        Calls, [](const LossCall &L) { return !mismatchIn(L).Odd.empty(); });
    if (Call == Calls.end())
      continue;
    const Mismatch M = mismatchIn(*Call);
    const LossArgument &Reference = *M.Reference;

    // Where the precision differs by caller, the fix has to ask the tensor.
    SmallPtrSet<const ir::Symbol *, 2> Functions;
    bool OnePrecision = true;
    for (const LossCall &Other : Calls) {
      Functions.insert(Other.Call.In);
      OnePrecision &= mismatchIn(Other).Reference->Type == Reference.Type;
    }
    const StringRef Name = nameOf(Reference.Value);
    const std::string Type =
        OnePrecision ? constantFor(Reference.Type, Call->Call, /*Sized=*/true)
                     : (Name + names::CallScalarType).str();
    const auto AtCall = [&](const LossArgument *A) {
      return A->Value && Call->Call.span().contains(A->Value->Where);
    };
    std::vector<Edit> Fix;
    if (C.coversTemplate(Functions) &&
        (OnePrecision || (!Name.empty() && all_of(M.Odd, AtCall))))
      for (const LossArgument *A : M.Odd)
        addEdits(Fix, appendCall(A->Value, names::callTo(Type)));

    const LossArgument &Odd = *M.Odd.front();
    Draft D(Call->Call, Odd.Value,
            describe(Odd) + " meets " + describe(Reference) + " in '" +
                Call->Function->Name + "'; " +
                consequence(M.Worst, Call->Call.In->Home->TorchVersion));
    D.about(nameOf(Odd.Value));
    for (const LossArgument *A : {&Reference, &Odd})
      D.noteDType(A->TypeFrom, "the " + A->Role, A->Type);
    // Only a call that throws has no results to change.
    const bool Throws = M.Worst == Outcome::ThrowsForward;
    const bool Safe =
        Throws && M.Odd.size() == 1 && AtCall(&Odd) && AtCall(&Reference) &&
        all_of(Call->Arguments, [&](const LossArgument &A) {
          return !A.Value || C.alwaysHas(A.Type, A.Value, Call->Call);
        });
    C.report(D.fix(std::move(Fix), Safe,
                   "convert the " + Odd.Role + " to " +
                       dtypeName(Reference.Type) +
                       (Throws ? ", unless another caller's precision differs"
                               : "; the loss is then rounded differently")));
  }
}

} // namespace torchtidy::checks
