//===- Runs.cpp - Running groups, in parallel and once --------------------===//

#include "Analysis/Entry/Runs.h"
#include "Analysis/Entry/Caller.h"
#include "libtorch-tidy/Support/Pack.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/ThreadPool.h"

using namespace llvm;
using torchtidy::ir::Symbol;

namespace torchtidy::analysis {

/// A run that is out of steps is tried again with less depth, and says so.
static constexpr Limits Attempts[] = {
    {16, 8'000'000}, {3, 4'000'000}, {1, 8'000'000}};
static constexpr size_t MaxShares = 3;
/// Its code has been read already, so it gets one short attempt.
static constexpr Limits WhenSupposed{16, 250'000};

/// A shorter run costs less than its entry in the store.
static constexpr uint64_t MinStoredSteps = 1000;
/// How many results a group keeps, for the ways in which its callees are built.
static constexpr size_t MaxStored = 8;

static auto fields(Mention &M) { return std::tie(M.Key, M.Unit, M.Flag); }
static auto fields(RunResult &R) {
  return std::tie(R.Finished, R.Seen, R.Partly, R.Entered, R.HandedOver, R.Used,
                  R.Shallow, R.ChangesDefault);
}

struct StoredRun {
  std::vector<Question> Asked;
  uint64_t Answers = 0;
  RunResult Result;
};
static auto fields(StoredRun &S) {
  return std::tie(S.Asked, S.Answers, S.Result);
}

static Mention mention(const Symbol &F, bool Flag) {
  return {F.Decl->Name.str(), F.Home->Root->Name.str(), Flag};
}

/// Whether `N` has a statement or an arm of `?:` that uses a tensor, and was
/// not reached.
static bool hasGap(const ir::Node &N, const Reach &Reached, bool Missed) {
  if (Missed && N.Type == Kind::Tensor)
    return true;
  return any_of(N.Children, [&](const ir::Node *Part) {
    const bool IsStatement =
        is_contained({ir::Op::Statement, ir::Op::Return}, Part->Code) ||
        (N.Code == ir::Op::Choose && Part != N.Children[0]);
    return hasGap(*Part, Reached,
                  IsStatement ? !Reached.Statements.contains(Part) : Missed);
  });
}

/// The words that both claims have.
static std::string common(StringRef A, StringRef B) {
  SmallVector<StringRef> Words(split(A, ' '));
  erase_if(Words, [&](StringRef W) { return !is_contained(split(B, ' '), W); });
  return llvm::join(Words, " ");
}

/// A line in a loop is described in its last iteration, and otherwise by what
/// holds on every path to it.
static void describeProbes(Machine &I, StringRef Probe, RunResult &Into) {
  I.Probe = Probe;
  const auto Visits = std::make_shared<DenseMap<const ir::Node *, Id>>();
  I.Probed += [&I, &Into, Visits](const Call &C) {
    std::string Text;
    raw_string_ostream OS(Text);
    if (const auto *T = C[0].as<Tensor>()) {
      T->describe(OS);
    } else if (const auto *N = C[0].as<Number>()) {
      const Interval Range = I.Now.Facts.range(*N);
      N->print(OS << " value=");
      if (Range.Low != INT64_MIN)
        OS << " min=" << Range.Low;
      if (Range.High != INT64_MAX)
        OS << " max=" << Range.High;
    }
    const ir::Span &At = I.site(C.At).span();
    const Id Before = std::exchange((*Visits)[&C.At], I.tick());
    const bool Replaces = !Before || any_of(I.Loops, [&](const Loop &L) {
      return L.Start < Before && Before < L.Iteration;
    });
    std::string &Claim = Into.Claims[{At.File.str(), At.Line}];
    Claim = Replaces ? StringRef(Text).ltrim().str() : common(Claim, Text);
  };
}

RunResult Runs::execute(const Group &G, Reader &Source) const {
  Limits Failed;
  uint64_t Steps = 0;
  for (Limits Bounds :
       G.Supposed ? ArrayRef(WhenSupposed) : ArrayRef(Attempts)) {
    // A class's methods share one run, and each is an entry point.
    if (!Failed.Steps && !G.Supposed)
      Bounds.Steps *= std::min(G.Members.size(), MaxShares);
    // An attempt is pointless if one just like it has failed.
    if (Bounds.CallDepth >= Failed.CallDepth && Bounds.Steps <= Failed.Steps)
      continue;
    RunResult Result;
    Machine I(Source, M, Bounds);
    describeProbes(I, Opts.Probe, Result);
    const std::unique_ptr<Observer> Watching = Observe(I);
    callGroup(I, Source, G);
    Steps += I.Steps;
    const Reach &Reached = I.Reached;
    if (I.exhausted()) {
      Failed = {static_cast<unsigned>(Reached.Deepest), Bounds.Steps};
      continue;
    }
    I.On.Finished();
    Result.Finished = true;
    Result.Steps = Steps;
    Result.Seen = Watching->result();
    Result.ChangesDefault = !I.Now.Live || I.Now.DefaultType != DType::Float32;
    for (const auto &[F, KnownReceiver] : Reached.Entered)
      (hasGap(*F->body(), Reached, false) ? Result.Partly : Result.Entered)
          .push_back(mention(*F, KnownReceiver));
    for (const auto &[F, GradOn] : Reached.HandedOver)
      Result.HandedOver.push_back(mention(*F, GradOn));
    for (const auto &[F, GradOn] : Reached.Used)
      Result.Used.push_back(mention(*F, GradOn));
    if (Bounds.CallDepth < Attempts[0].CallDepth &&
        Reached.Deepest >= Bounds.CallDepth)
      for (const Group::Member &One : G.Members)
        if (One.Reports != Reporting::Nothing &&
            Reached.WentDeep.contains(One.Of->Function))
          Result.Shallow.push_back(mention(*One.Of->Function, false));
    return Result;
  }
  RunResult GivenUp;
  GivenUp.ChangesDefault = true;
  GivenUp.Steps = Steps;
  return GivenUp;
}

uint64_t Runs::nameOf(const Group &G) { return Hash.of(G) ^ M.digest(); }

static std::vector<StoredRun> load(RunStore &Store, uint64_t Name) {
  const std::optional<std::string> Bytes = Store.load(Name);
  return (Bytes ? unpack<std::vector<StoredRun>>(*Bytes) : std::nullopt)
      .value_or(std::vector<StoredRun>());
}

std::optional<RunResult> Runs::recall(const Group &G, Reader &Source) {
  for (StoredRun &Old : load(*Opts.Store, nameOf(G)))
    if (Source.answer(Old.Asked, Hash) == Old.Answers)
      return std::move(Old.Result);
  return std::nullopt;
}

void Runs::remember(const Group &G, Reader &Source, const RunResult &Result) {
  StoredRun New{Source.asked(), 0, Result};
  New.Answers = Source.answer(New.Asked, Hash).value_or(0);
  std::vector<StoredRun> All = load(*Opts.Store, nameOf(G));
  All.insert(All.begin(), std::move(New));
  All.resize(std::min(All.size(), MaxStored));
  Opts.Store->save(nameOf(G), pack(All));
}

std::vector<RunResult> Runs::run(ArrayRef<Group> Groups) {
  const bool Stores = Opts.Store && Opts.Probe.empty();
  std::vector<RunResult> Results(Groups.size());
  std::deque<std::pair<size_t, Reader>> Pending;
  for (const auto [N, G] : enumerate(Groups)) {
    Reader Source(P, Calls, G);
    if (std::optional<RunResult> Old =
            Stores ? recall(G, Source) : std::nullopt)
      Results[N] = std::move(*Old);
    else
      Pending.emplace_back(N, std::move(Source));
  }

  const auto Run = [&](std::pair<size_t, Reader> &One) {
    // Runs share nothing that they change, so the others are still good.
    RunResult &Result = Results[One.first];
    if (!CrashRecoveryContext().RunSafely(
            [&] { Result = execute(Groups[One.first], One.second); }))
      Result.Crashed = Result.ChangesDefault = true;
  };
  if (Opts.Threads > 1 && Pending.size() > 1) {
    DefaultThreadPool Pool(hardware_concurrency(Opts.Threads));
    for (auto &One : Pending)
      Pool.async(Run, std::ref(One));
    Pool.wait();
  } else {
    for_each(Pending, Run);
  }
  for (auto &[N, Source] : Pending)
    if (Stores && Results[N].Steps >= MinStoredSteps)
      remember(Groups[N], Source, Results[N]);
  return Results;
}

std::string Runs::survey() const {
  const Group None;
  Reader Source(P, Calls, None);
  Machine I(Source, M, {});
  const std::unique_ptr<Observer> Watching = Observe(I);
  for (const CallGraph::Item *One : Calls.order())
    if (One->UsesTorch || One->Function->is(ir::UsesTorch))
      I.On.Surveyed(*One->Function);
  return Watching->result();
}

} // namespace torchtidy::analysis
