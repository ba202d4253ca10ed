//===- Verdicts.cpp - Join findings to what was seen ----------------------===//
//
// Storing a tensor runs no operation, so a finding's own line is often not in
// the trace at all. A finding therefore carries the statements that produced
// its value, and matches a call that has any frame in one of them.
//
//===----------------------------------------------------------------------===//

#include "Verdicts.h"
#include "Stores.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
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

  /// Whether `C` ran in the finding's own statement.
  bool ran(const Call *C) const { return is_contained(CallsByOrigin[0], C); }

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

std::string digest(StringRef Text) {
  return utohexstr(xxh3_64bits(Text), /*LowerCase=*/true, /*Width=*/16);
}

void adopt(JudgedFinding &J, const Observation &O, Verdict Result) {
  J.Result = Result;
  J.Evidence = O.Evidence;
  J.Figures = O.Figures;
  J.Notes = O.Notes;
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
  F.Id = digest(join_items('\n', F.Check, sys::path::filename(F.Where.File),
                           F.Function, F.Variable, O.At->Op));
  if (isAboutStoredValue(F.Check) && isVariableName(O.At->Holder) &&
      O.At->Holder != F.Variable)
    F.Message += ", in '" + O.At->Holder + "'";
  constexpr size_t MaxCallers = 3;
  for (const SourceFrame &Caller :
       Frames.drop_front(!Frames.empty()).take_front(MaxCallers))
    if (Caller.Where.Line)
      J.Notes.push_back({Caller.Where, "called from here"});
  return J;
}

/// Where a kept tensor got its name: two callers of one helper leak apart.
std::string causeOf(const Observation &O, SourceText &Sources) {
  if (isAboutStoredValue(O.Check))
    for (const SourceFrame &F : O.At->Frames)
      if (const Statement *S = Sources.statementAt(F.Where.File, F.Where.Line);
          !S || !S->isReturn())
        return F.Where.File + ":" + utostr(F.Where.Line) + F.Function + " " +
               O.At->Holder;
  return O.At->place();
}

class Judge {
public:
  Judge(ArrayRef<Finding> Findings, ArrayRef<Process> Processes, Symbols &Names)
      : Processes(Processes), Names(Names) {
    for (const Finding &F : Findings) {
      Targets.emplace_back(F, Processes, Names.sources());
      Results.push_back({F});
    }
  }

  std::vector<JudgedFinding> run() {
    std::vector<Observation> Seen;
    for (const Process &P : Processes) {
      findRetainedGraphs(P, Seen);
      findRetainedViews(P, Seen);
      findBadCalls(P, Seen);
      findFatalErrors(P, Seen);
      findNonFinite(P, Seen);
      findMemoryGrowth(P, Names, Seen);
    }
    // The strongest first, and of equals the first to run.
    sort(Seen, [](const Observation &A, const Observation &B) {
      return std::tie(A.OnFinding, A.Bytes, B.At) >
             std::tie(B.OnFinding, B.Bytes, A.At);
    });
    std::vector<const Observation *> Unclaimed;
    for (const Observation &O : Seen)
      if (!claim(O))
        Unclaimed.push_back(&O);
    judgeTheRest();
    for (const Observation &O : Seen)
      if (O.Check == check_name::uncaughtError)
        suspectLinesOf(O);
    // The faults that explain others come first.
    for (const bool OnlyAtRunTime : {false, true})
      for (const Observation *O : Unclaimed)
        if (isRunRule(O->Check) == OnlyAtRunTime)
          report(*O);
    return std::move(Results);
  }

private:
  /// Gives `O` to the findings that it bears out, and returns whether they
  /// account for it.
  bool claim(const Observation &O) {
    // Findings may share an origin. What is seen there belongs to those that
    // store that very tensor, rather than something computed from it.
    std::map<int, std::vector<size_t>> ByDistance;
    for (auto [I, T] : enumerate(Targets))
      if (T.F.Check == O.Check)
        if (std::optional<int> Distance = T.distanceTo(*O.At))
          ByDistance[*Distance].push_back(I);
    if (ByDistance.empty() ||
        (ByDistance.begin()->first > 0 && O.OnFinding < Verdict::Confirmed))
      return false;

    const std::vector<size_t> &Rivals = ByDistance.begin()->second;
    bool Accounted = false;
    for (size_t I : Rivals) {
      const bool Ran = isKnownToRun(I, O, Rivals);
      const Verdict Result =
          Ran ? O.OnFinding : std::min(O.OnFinding, Verdict::Suspected);
      Accounted |= Ran;
      if (Results[I].Result >= Result)
        continue;
      adopt(Results[I], O, Result);
      if (!Ran)
        Results[I].Evidence +=
            "; but the run cannot tell whether this store is one that ran" +
            (isVariableName(O.At->Holder)
                 ? ", and found the tensors in '" + O.At->Holder + "'"
                 : "");
    }
    if (Accounted) {
      Reported.emplace(O.Check, causeOf(O, Names.sources()));
      Standing.push_back(&O);
    }
    return Accounted;
  }

  bool isKnownToRun(size_t Index, const Observation &O,
                    ArrayRef<size_t> Rivals) {
    const Target &T = Targets[Index];
    if (!isAboutStoredValue(O.Check) || T.ran(O.At) ||
        hasSurelyRun(T.F.Where, Processes, Names.sources()))
      return true;
    if (!isVariableName(O.At->Holder))
      return Rivals.size() == 1;
    const auto Likeness = [&](size_t I) {
      return holderLikeness(Targets[I].F, O.At->Holder, Names.sources());
    };
    // Each holder has a store that ran.
    const int64_t AsLikely = count_if(Rivals, [&](size_t Other) {
      return Likeness(Other) >= Likeness(Index);
    });
    return Likeness(Index) && AsLikely <= count(O.At->Holder, ',') + 1;
  }

  void judgeTheRest() {
    bool HasLines = false;
    bool HasFrames = false;
    bool Exited = true;
    for (const Process &P : Processes) {
      Exited &= P.Data.exitedNormally();
      for (const Call &C : P.Calls) {
        HasFrames |= !C.Frames.empty();
        HasLines |= !C.Frames.empty() && C.Frames[0].Where.Line;
      }
    }
    for (auto [J, T] : zip(Results, Targets)) {
      if (J.Result != Verdict::NotReached)
        continue;
      if (!isObservable(T.F.Check))
        leaveUnjudged(J, "a run cannot observe this check");
      else if (HasFrames && !HasLines)
        leaveUnjudged(J, "the program's lines are unknown");
      else
        judgeByCalls(J, T.calls(), Exited);
    }
  }

  /// Nothing on the line that ended the program is cleared.
  void suspectLinesOf(const Observation &Error) {
    for (auto [J, T] : zip(Results, Targets))
      if ((J.Result < Verdict::Suspected || J.StaticOnly) &&
          any_of(Error.Involved, [&T = T](auto *C) { return T.ran(C); })) {
        adopt(J, Error, Verdict::Suspected);
        J.StaticOnly = false;
        J.Evidence = "in this statement, " + Error.Message;
      }
  }

  /// One cause is one finding.
  bool isExplained(const Observation &O) const {
    return any_of(Standing, [&](const Observation *Cause) {
      if (O.Check == check_name::uncaughtError)
        return O.Alone == Verdict::Suspected && Cause->At == O.At &&
               !isAboutStoredValue(Cause->Check);
      if (O.Check != check_name::memoryGrowth)
        return false;
      if (Cause->Check == check_name::retainedView)
        return Cause->Involved[0]->place() == O.At->place();
      return Cause->Check == check_name::retainedGraph && O.IsInGraphs;
    });
  }

  void report(const Observation &O) {
    // Python's lines are unknown, and it prints its own errors with them.
    const bool IsOfUse =
        !O.At->Frames.empty() || O.At->Rejected ||
        O.Check == check_name::nonFinite ||
        (O.Check == check_name::uncaughtError && O.Alone == Verdict::Confirmed);
    if (O.Alone < Verdict::Suspected || !IsOfUse || isExplained(O) ||
        !Reported.emplace(O.Check, causeOf(O, Names.sources())).second)
      return;
    Standing.push_back(&O);
    JudgedFinding J = reportAlone(O, Names);
    // Two leaks through one helper have the same line.
    while (any_of(
        Results, [&](auto &Other) { return Other.Subject.Id == J.Subject.Id; }))
      J.Subject.Id = digest(J.Subject.Id);
    Results.push_back(std::move(J));
  }

  ArrayRef<Process> Processes;
  Symbols &Names;
  std::vector<Target> Targets;
  /// One for each target, and then those of the run alone.
  std::vector<JudgedFinding> Results;
  std::set<std::pair<StringRef, std::string>> Reported;
  /// The observations behind a finding.
  std::vector<const Observation *> Standing;
};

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
  return Judge(Findings, Processes, Names).run();
}

} // namespace torchtidy::confirm
