//===- Analysis.h - Following tensors through a program ---------*- C++ -*-===//
//
// docs/architecture.md explains the method and its limits.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_ANALYSIS_ANALYSIS_H
#define LIBTORCH_TIDY_ANALYSIS_ANALYSIS_H

#include "libtorch-tidy/IR/Program.h"
#include "libtorch-tidy/Model/Model.h"
#include <map>
#include <memory>

namespace torchtidy::analysis {

class Machine;

/// Watches one run.
class Observer {
public:
  virtual ~Observer() = default;
  /// What it has seen, once the run has ended.
  virtual std::string result() = 0;
};

/// It may be called on several threads at once.
using MakeObserver = llvm::function_ref<std::unique_ptr<Observer>(Machine &)>;

/// Keeps the results of runs for later ones, by the same build of the program.
class RunStore {
public:
  virtual ~RunStore() = default;
  virtual std::optional<std::string> load(uint64_t Name) = 0;
  virtual void save(uint64_t Name, std::string Contents) = 0;
};

struct Options {
  /// The name of a function whose argument is to be described, for debugging
  /// and for testing the model.
  llvm::StringRef Probe;
  unsigned Threads = 1;
  RunStore *Store = nullptr;
};

struct Skipped {
  ir::Span Where;
  llvm::StringRef Function;
  llvm::StringRef Why;
  const ir::Node *Unit = nullptr;
};

struct Outcome {
  /// The observers' results, in an order that depends only on the program.
  std::vector<std::string> Results;
  std::vector<Skipped> SkippedFunctions;
  /// What is known of the argument of each call to `Options::Probe`, by file
  /// and line.
  std::map<std::pair<std::string, unsigned>, std::string> Claims;
};

/// The result points into `P`.
Outcome analyse(const ir::Program &P, const Model &M, MakeObserver Observe,
                const Options &Opts = {});

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_ANALYSIS_ANALYSIS_H
