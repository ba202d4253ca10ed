//===- Analysis.h - Following tensors through a program ---------*- C++ -*-===//
//
// docs/architecture.md explains the method and its limits.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_ANALYSIS_ANALYSIS_H
#define LIBTORCH_TIDY_ANALYSIS_ANALYSIS_H

#include "libtorch-tidy/Analysis/Observations.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace torchtidy::analysis {

struct Options {
  /// The name of a function whose argument is to be described, for debugging
  /// and for testing the model.
  llvm::StringRef Probe;
};

/// The result points into `P` and `M`.
Observations analyse(const ir::Program &P, const Model &M,
                     const Options &Opts = {});

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_ANALYSIS_ANALYSIS_H
