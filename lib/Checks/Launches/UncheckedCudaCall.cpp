//===- UncheckedCudaCall.cpp - torch-unchecked-cuda-call ------------------===//

#include "Checks/Launches/Unfetched.h"

using namespace llvm;

namespace torchtidy::checks {

static bool givesStatus(const Call &C, std::optional<Action> Does) {
  return is_contained({Action::SetDevice, Action::Transfer, Action::UseEvent,
                       Action::Synchronise, Action::ClaimMemory,
                       Action::CallRuntime},
                      Does) &&
         !names::runtimeName(C.At.Name).empty();
}

namespace {

/// Follows the statuses that the program keeps.
class Statuses {
public:
  explicit Statuses(Watch &W) : W(W), X(W.X) {
    W.OnLibrary.Answered +=
        [this](const Call &C, std::optional<Action> Does, const Value &Result) {
          if (Does == Action::CheckLaunch)
            Kept.clear();
          else if (Result.as<Number>() && X.answers() && givesStatus(C, Does))
            Kept.push_back({*Result.as<Number>(), X.site(C.At),
                            Does == Action::ClaimMemory});
        };
    W.On.Loaded += [this](const Value &V) {
      if (Status *S = find(V))
        S->Read = true;
    };
    W.On.Stored += [this](const Store &S) {
      if (S.How == Store::Assigned && !S.Collects)
        overwritten(S);
      if (S.How == Store::Returned && !find(S.New))
        for (Status &One : Kept)
          if (One.Claims && One.At.In == X.Function &&
              X.Now.Facts.isNonZero(One.Code))
            One.Survived = X.site(S.At);
    };
    // A helper of the project's own may clear the error.
    W.On.UnknownCall += [this](const Call &C, const Value &) {
      if (mayFetch(C))
        Kept.clear();
    };
    W.On.EntryReturned +=
        [this](const ir::Symbol &F, const Value &, const Value &) {
          // A whole program most often gives up after such a failure.
          if (&F != F.Home->Main && !X.CallerMissed)
            reportPending();
          Kept.clear();
        };
  }

private:
  struct Status {
    Number Code;
    Site At;
    /// The call allocates, so a program may well go on after its failure.
    bool Claims = false;
    bool Read = false;
    /// Where its function returns although it has failed.
    Site Survived = {};
  };

  Status *find(const Value &V) {
    const auto It = find_if(Kept, [&](const Status &S) {
      return V.as<Number>() && S.Code == *V.as<Number>();
    });
    return It == Kept.end() ? nullptr : &*It;
  }

  void overwritten(const Store &S) {
    const Status *Lost = find(S.Old);
    if (!Lost || Lost->Read || !find(S.New) ||
        X.isConditional(Lost->Code.born()))
      return;
    W.report(Draft(Lost->At, nullptr,
                   "the status of " + workOf(*Lost->At.At) +
                       " is overwritten before it is read, so the code goes on "
                       "after a failure")
                 .about(Lost->At.At->Name)
                 .note(X.site(S.At), "it is overwritten here")
                 .advise("check each status before the next call"));
  }

  void reportPending() {
    for (const Status &S : Kept)
      if (S.Survived)
        W.report(Draft(S.At, nullptr,
                       "when " + workOf(*S.At.At) +
                           " fails its error stays pending, so PyTorch's next "
                           "check of a launch throws it")
                     .about(S.At.At->Name)
                     .note(S.Survived, "the failure is handled here")
                     .advise("clear it with 'cudaGetLastError()'"));
  }

  Watch &W;
  const Machine &X;
  /// Those of the current call from outside, since the last error was fetched.
  std::vector<Status> Kept;
};

} // namespace

static Draft describe(const Machine &X, const Call &C) {
  Draft D(X.site(C.At), nullptr,
          "the status of " + workOf(C.At) +
              " is dropped, so the code goes on after a failure");
  shareCause(D, enclosingFunction(X), C);
  const names::Included &Check = spellingIn(*X.Function).StatusCheck;
  const auto [Open, Close] = Check.Text.split('$');
  const ir::Span &Where = C.At.Where;
  std::vector<Edit> Fix;
  // The macro is a statement, so it cannot stand for a part of one.
  if (C.At.is(ir::Editable) && X.Statement->Number &&
      Where.contains(X.Statement->Where)) {
    Fix = replace(C.At, Where.Begin, Where.Begin, Open);
    addEdits(Fix, replace(C.At, Where.End, Where.End, Close));
  }
  D.about(C.Name).fix(withInclude(Fix, *X.Function, Check.Header),
                      "check it; a failure will then throw");
  return D;
}

void uncheckedCudaCall(Watch &W) {
  const Machine &X = W.X;
  W.keep<Statuses>(W);
  Unfetched &Errors = W.keep<Unfetched>(W);
  W.OnLibrary.Called += [&](const Call &C, std::optional<Action> Does) {
    if (!C.At.is(ir::Discarded) || !X.answers() || !givesStatus(C, Does))
      return;
    // A destructor has no way to report it, nor has a scope guard's callback.
    if (any_of(X.Stack, [](const Activation *A) {
          return A->Function->is(ir::Destructor) ||
                 (A->CalledAt && A->CalledAt.At->Code == ir::Op::Declare);
        }))
      W.excuse(X.site(C.At));
    else
      Errors.add(C, [&] { return describe(X, C); });
  };
  // The kernel runs on whatever the failed call has left undone.
  W.On.Launched += [&Errors](const Call &) { Errors.expire(); };
}

} // namespace torchtidy::checks
