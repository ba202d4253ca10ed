//===- Group.h - What one run calls -----------------------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_ANALYSIS_ENTRY_GROUP_H
#define LIBTORCH_TIDY_LIB_ANALYSIS_ENTRY_GROUP_H

#include "Analysis/Engine/Interpreter.h"
#include "Analysis/Entry/CallGraph.h"

namespace torchtidy::analysis {

/// Functions that the made-up caller calls in turn.
struct Group {
  struct Member {
    const CallGraph::Item *Of = nullptr;
    Reporting Reports = Reporting::Nothing;
    Tri GradMode = Tri::Yes;
    /// As in `Execution`.
    bool CallerMissed = false;
  };

  const ir::Symbol *Class = nullptr;
  /// Constructors come first.
  llvm::SmallVector<Member> Members;
  /// Some of the class's methods are defined elsewhere.
  bool Incomplete = false;
  bool Repeats = false;
  /// As in `Execution`.
  bool Supposed = false;
  DType DefaultType = DType::Float32;

  const ir::Symbol &first() const { return *Members.front().Of->Function; }
};

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_LIB_ANALYSIS_ENTRY_GROUP_H
