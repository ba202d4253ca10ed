//===- Runs.h - Running groups, in parallel and once ------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_ANALYSIS_ENTRY_RUNS_H
#define LIBTORCH_TIDY_LIB_ANALYSIS_ENTRY_RUNS_H

#include "Analysis/Entry/Reader.h"
#include "libtorch-tidy/Analysis/Analysis.h"

namespace torchtidy::analysis {

/// A function in a result, named so that it can be stored.
struct Mention {
  std::string Key;
  std::string Unit;
  bool Flag = false;
};

struct RunResult {
  /// False if it crashed, or if every attempt ran out of steps.
  bool Finished = false;
  /// Its observer's result.
  std::string Seen;
  /// Like `Entered`, but it left out some of their work on tensors.
  std::vector<Mention> Partly;
  /// As in `Reach`.
  std::vector<Mention> Entered;
  std::vector<Mention> HandedOver;
  std::vector<Mention> Used;
  /// The members whose calls were not all followed to their full depth.
  std::vector<Mention> Shallow;
  /// It may leave the default dtype changed.
  bool ChangesDefault = false;

  // These are not stored.
  bool Crashed = false;
  uint64_t Steps = 0;
  decltype(Outcome::Claims) Claims;
};

class Runs {
public:
  Runs(const ir::Program &P, const Model &M, const CallGraph &Calls,
       MakeObserver Observe, const Options &Opts)
      : P(P), M(M), Calls(Calls), Observe(Observe), Opts(Opts), Hash(Calls) {}

  /// One result for each group, which depends on none of the others.
  std::vector<RunResult> run(llvm::ArrayRef<Group> Groups);
  /// Shows each function that has to do with LibTorch to an observer.
  std::string survey() const;

private:
  RunResult execute(const Group &G, Reader &Source) const;
  std::optional<RunResult> recall(const Group &G, Reader &Source);
  void remember(const Group &G, Reader &Source, const RunResult &Result);
  uint64_t nameOf(const Group &G);

  const ir::Program &P;
  const Model &M;
  const CallGraph &Calls;
  MakeObserver Observe;
  const Options &Opts;
  Digests Hash;
};

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_LIB_ANALYSIS_ENTRY_RUNS_H
