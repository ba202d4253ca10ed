//===- Verdicts.cpp - Join findings to what was seen ----------------------===//
//
// Storing a tensor runs no operation, so a finding's own line is often not in
// the trace at all. A finding therefore carries the statements that produced
// its value, and matches a call that has any frame in one of them.
//
//===----------------------------------------------------------------------===//

#include "Verdicts.h"
#include "Figures.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace torchtidy::confirm {
namespace {

bool isAboutStoredValue(StringRef Check) {
  return Check == check_name::retainedGraph ||
         Check == check_name::retainedView;
}

bool isObservable(StringRef Check) {
  return isAboutStoredValue(Check) ||
         is_contained({check_name::lossDTypeMismatch,
                       check_name::lossShapeMismatch,
                       check_name::inputDTypeMismatch, check_name::indexType,
                       check_name::indexOutOfRange, check_name::missingNoGrad},
                      Check);
}

bool isSameFile(StringRef A, StringRef B) {
  // A program built on another machine, or with a prefix map, names files that
  // are not here.
  return A == B || (sys::path::filename(A) == sys::path::filename(B) &&
                    (!sys::fs::exists(A) || !sys::fs::exists(B)));
}

/// A finding, and the calls that ran in each of its origins.
class Target {
public:
  Target(const Finding &F, ArrayRef<Process> Processes, SourceText &Sources)
      : F(F) {
    std::vector<LineRange> Origins = F.Origins;
    if (Origins.empty() || (Origins.size() == 1 && isAboutStoredValue(F.Check)))
      append_range(Origins, Sources.guessOrigins(F.Where));
    // The other faults are in the call itself, wherever its inputs came from.
    if (!isAboutStoredValue(F.Check))
      erase_if(Origins, [&, First = Origins[0]](const LineRange &R) {
        return R.File != First.File || R.First != First.First;
      });
    std::vector<const Statement *> Nearer; // The origins so far.
    for (LineRange &R : Origins) {
      R.File = canonicalPath(R.File);
      const Statement *Text = Sources.statementAt(R.File, R.First);
      // A helper has other callers too. Where it ran for this finding, the
      // statement that calls it is on the stack, and is a nearer origin.
      auto IsOwn = [&](const SourceFrame &S) {
        return covers(R, S) && (Nearer.empty() || !Text ||
                                (!Text->isReturn() &&
                                 none_of(Nearer, [&](const Statement *Caller) {
                                   return Caller->calls(S.shortName());
                                 })));
      };
      std::vector<const Call *> &Calls = CallsByOrigin.emplace_back();
      for (const Process &P : Processes)
        for (const Call &C : P.Calls)
          if (any_of(C.Frames, IsOwn))
            Calls.push_back(&C);
      if (Text)
        Nearer.push_back(Text);
    }
  }

  /// How many statements that made a new tensor stand between `C` and the
  /// finding, or nothing if `C` is in none of its origins.
  std::optional<int> distanceTo(const Call &C) const {
    int Distance = 0;
    for (const std::vector<const Call *> &Calls : CallsByOrigin) {
      if (is_contained(Calls, &C))
        return Distance;
      Distance += any_of(Calls, [](const Call *Other) {
        return Other->Op != "aten::to" && Other->Op != "aten::contiguous";
      });
    }
    return std::nullopt;
  }

  std::vector<const Call *> calls() const {
    SetVector<const Call *, std::vector<const Call *>> All;
    for (const std::vector<const Call *> &Calls : CallsByOrigin)
      All.insert(Calls.begin(), Calls.end());
    return All.takeVector();
  }

  const Finding &F;

private:
  bool covers(const LineRange &R, const SourceFrame &Frame) const {
    if (!Frame.Where.Line)
      return Frame.Function == F.Function;
    return R.First <= Frame.Where.Line && Frame.Where.Line <= R.Last &&
           isSameFile(R.File, Frame.Where.File);
  }

  std::vector<std::vector<const Call *>> CallsByOrigin;
};

void adopt(JudgedFinding &J, const Observation &O, Verdict Result) {
  J.Result = Result;
  J.Evidence = O.Evidence;
  J.Figures = O.Figures;
  J.Notes = O.Notes;
}

/// The verdict of a finding that no observation matches.
void judgeByCalls(JudgedFinding &J, ArrayRef<const Call *> Calls, bool Exited) {
  if (Calls.empty()) {
    J.Evidence = "no tensor operation ran in these statements";
    return;
  }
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
  StringRef Check = J.Subject.Check;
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
    // Arguments are recorded for a line's first calls, and a later one may
    // fail.
    Seen =
        Failed ? Failed->Op + " threw an exception" : "no dtype was rejected";
    if (Failed && Failed->Hits > 2)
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
  J.Evidence = "it ran " + countOf(Hits, "time") + ", and " + Seen;
}

JudgedFinding reportAlone(const Observation &O, Symbols &Names) {
  JudgedFinding J;
  adopt(J, O, O.Alone);
  J.FoundAtRunTime = true;
  Finding &F = J.Subject;
  F.Check = O.Check.str();
  ArrayRef<SourceFrame> Frames = O.At->Frames;
  if (!Frames.empty()) {
    F.Where = Frames[0].Where;
    F.Function = Frames[0].Function;
    F.Variable = Names.variableFor(Frames);
  }
  F.Message = O.Message;
  if (StringRef Rest = O.Message; Rest.consume_front("{0}"))
    F.Message = (F.Variable.empty() ? "the result of " + O.At->Op
                                    : "'" + F.Variable + "'") +
                Rest.str();
  F.Id = utohexstr(
      xxh3_64bits(join_items('\n', F.Check, sys::path::filename(F.Where.File),
                             F.Function, F.Variable, O.At->Op)),
      /*LowerCase=*/true, /*Width=*/16);
  if (isAboutStoredValue(F.Check) && !O.At->Holder.empty() &&
      O.At->Holder != F.Variable)
    F.Message += ", in '" + O.At->Holder + "'";
  constexpr size_t MaxCallers = 3;
  for (const SourceFrame &Caller :
       Frames.drop_front(!Frames.empty()).take_front(MaxCallers))
    if (Caller.Where.Line)
      J.Notes.push_back({Caller.Where, "called from here"});
  return J;
}

} // namespace

StringRef verdictName(Verdict V) {
  switch (V) {
  case Verdict::NotReached:
    return "not-reached";
  case Verdict::NotObserved:
    return "not-observed";
  case Verdict::Suspected:
    return "suspected";
  case Verdict::Confirmed:
    return "confirmed";
  }
  llvm_unreachable("unknown verdict");
}

std::vector<JudgedFinding> judge(ArrayRef<Finding> Findings,
                                 ArrayRef<Process> Processes, Symbols &Names) {
  std::vector<Observation> Seen;
  bool HasLines = false;
  bool HasFrames = false;
  bool Exited = true;
  for (const Process &P : Processes) {
    findRetainedGraphs(P, Seen);
    findRetainedViews(P, Seen);
    findBadCalls(P, Seen);
    Exited &= P.Data.exitedNormally();
    for (const Call &C : P.Calls) {
      HasFrames |= !C.Frames.empty();
      HasLines |= !C.Frames.empty() && C.Frames[0].Where.Line;
    }
  }
  // The strongest first, and of equals the first to run.
  sort(Seen, [](const Observation &A, const Observation &B) {
    return std::tie(A.OnFinding, A.Bytes, B.At) >
           std::tie(B.OnFinding, B.Bytes, A.At);
  });

  std::vector<Target> Targets;
  std::vector<JudgedFinding> Results;
  for (const Finding &F : Findings) {
    Targets.emplace_back(F, Processes, Names.sources());
    Results.push_back({F});
  }

  std::vector<const Observation *> Unclaimed;
  std::set<std::pair<StringRef, std::string>> Reported;
  for (const Observation &O : Seen) {
    // Findings may share an origin. What is seen there belongs to those that
    // store that very tensor, rather than something computed from it.
    std::map<int, std::vector<size_t>> ByDistance;
    for (auto [I, T] : enumerate(Targets))
      if (T.F.Check == O.Check)
        if (std::optional<int> Distance = T.distanceTo(*O.At))
          ByDistance[*Distance].push_back(I);
    if (ByDistance.empty() ||
        (ByDistance.begin()->first > 0 && O.OnFinding < Verdict::Confirmed)) {
      Unclaimed.push_back(&O);
      continue;
    }
    Reported.emplace(O.Check, O.At->place());
    for (size_t I : ByDistance.begin()->second)
      if (Results[I].Result < O.OnFinding)
        adopt(Results[I], O, O.OnFinding);
  }

  for (auto [J, T] : zip(Results, Targets)) {
    if (J.Result != Verdict::NotReached)
      continue;
    if (isObservable(T.F.Check) && (HasLines || !HasFrames)) {
      judgeByCalls(J, T.calls(), Exited);
      continue;
    }
    J.Result = Verdict::Suspected;
    J.StaticOnly = true;
    J.Evidence = isObservable(T.F.Check)
                     ? "a static finding only: the program's lines are unknown"
                     : "a static finding only: a run cannot observe this check";
  }

  for (const Observation *O : Unclaimed)
    // Without a frame of the user's, as in Python, only a bad index is of use.
    if (O->Alone >= Verdict::Suspected &&
        (!O->At->Frames.empty() || O->At->Rejected) &&
        Reported.emplace(O->Check, O->At->place()).second)
      Results.push_back(reportAlone(*O, Names));
  return Results;
}

} // namespace torchtidy::confirm
