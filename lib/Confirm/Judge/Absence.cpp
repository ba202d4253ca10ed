//===- Absence.cpp - The verdict when no fault was seen -------------------===//

#include "Figures.h"
#include "Verdicts.h"

using namespace llvm;

namespace torchtidy::confirm {
namespace {

/// The guard has read every index of these calls, or LibTorch has on the host.
bool haveCheckedIndices(ArrayRef<const Call *> Calls) {
  return none_of(Calls, [](const Call *C) { return C->Unchecked; }) &&
         any_of(Calls, [](const Call *C) {
           return C->Checked || checksOnHost(C->Op);
         });
}

} // namespace

void leaveUnjudged(JudgedFinding &J, StringRef Why) {
  J.Result = Verdict::Suspected;
  J.StaticOnly = true;
  J.Evidence = "a static finding only: " + Why.str();
}

void judgeByCalls(JudgedFinding &J, ArrayRef<const Call *> Calls, bool Exited) {
  if (Calls.empty()) {
    J.Evidence = "no tensor operation ran in these statements";
    return;
  }
  const StringRef Check = J.Subject.Check;
  if (Check == check_name::indexOutOfRange && !haveCheckedIndices(Calls))
    return leaveUnjudged(J, "the statement ran, but its indices were not "
                            "checked");
  int64_t Hits = 1;
  int64_t Attached = 0;
  int64_t Consumed = 0;
  const ArgumentTypes *Loss = nullptr;
  const Call *Failed = nullptr;
  for (const Call *C : Calls) {
    Hits = std::max(Hits, C->Hits);
    Attached += C->Attached;
    Consumed += C->Consumed;
    if (C->isLoss())
      Loss = C->Dtypes.data();
    if (C->Threw && !C->Rejected)
      Failed = C;
  }
  J.Result = Verdict::NotObserved;
  J.Figures["calls"] = Hits;
  std::string Seen = "every index was in range";
  if (Check == check_name::retainedGraph) {
    Seen = "no graphs piled up, other than to be differentiated";
  } else if (Check == check_name::retainedView) {
    Seen = "no view kept a larger storage alive";
  } else if (Check == check_name::lossDTypeMismatch) {
    Seen = Loss ? describeArguments(*Loss) : "no floating types were mixed";
  } else if (Check == check_name::lossShapeMismatch) {
    Seen = "no loss broadcast both of its operands";
  } else if (Check == check_name::inputDTypeMismatch ||
             Check == check_name::indexType) {
    Seen =
        Failed ? Failed->Op + " threw an exception" : "no dtype was rejected";
    // A trace may have the arguments of a line's first two calls alone.
    if (Failed && Failed->FailedWith.empty() && Failed->Hits > 2)
      J.Result = Verdict::Suspected;
  } else if (Check == check_name::missingNoGrad) {
    Seen = !Attached  ? "no graph was recorded"
           : Consumed ? "its graph was differentiated"
                      : "recorded a graph for " + countOf(Attached, "result") +
                            ", none of which was differentiated";
    if (Attached && !Consumed)
      J.Result = Exited ? Verdict::Confirmed : Verdict::Suspected;
    J.Figures["attached_results"] = Attached;
  }
  // Whether a store itself ran is unknown.
  const bool IsStore =
      Check == check_name::retainedGraph || Check == check_name::retainedView;
  J.Evidence = (IsStore ? "its value was computed " : "it ran ") +
               countOf(Hits, "time") + ", and " + Seen;
}

} // namespace torchtidy::confirm
