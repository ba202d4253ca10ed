//===- Graph.h - The simulated autograd graph -------------------*- C++ -*-===//
//
// The interpreter builds the graph that LibTorch would, with one more kind of
// node: each store puts a *hold* between the tensor and its history. "Is this
// differentiated through that holder?" is then "does backward reach its hold?".
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_ANALYSIS_DOMAIN_GRAPH_H
#define LIBTORCH_TIDY_LIB_ANALYSIS_DOMAIN_GRAPH_H

#include "Analysis/Domain/Basics.h"

namespace torchtidy::analysis {

struct GraphNode {
  enum Form : uint8_t {
    Operation, ///< Without inputs, a history that was made elsewhere.
    Either,    ///< One of its inputs, after a join.
    Both,      ///< An in-place accumulation: the old history and a hold.
    Hold,
  };
  Form Is = Operation;
  Id Born = 0;
  Site At;
  llvm::SmallVector<GraphNode *, 2> Inputs;
  /// LibTorch surely made this node.
  bool Attached = false;
  /// It uses something trainable directly, so a new graph begins here.
  bool Begins = false;
  /// It may not exist, or may not lead to its inputs.
  bool Doubtful = false;
  /// It keeps tensors for the backward pass, which frees them.
  bool Saves = false;
  bool Differentiated = false;
  /// Code that is not visible may differentiate it.
  bool Escaped = false;
  /// It escaped in this very run, not just to other callers.
  bool Leaked = false;
  /// The loop that picks what it trains, as a loop over layers does.
  Id Varies = 0;
  /// Nodes are numbered in the order of their making.
  unsigned Index = 0;
  /// The last traversal that came here.
  mutable unsigned Visited = 0;
};

struct BackwardPass {
  Site At;
  Id Born = 0;
  bool Retains = false;
};

/// Either may be null.
inline const BackwardPass *later(const BackwardPass *A, const BackwardPass *B) {
  return !A || (B && A->Born < B->Born) ? B : A;
}

/// Gives the history of a tensor that has one of two. Either may be null.
using GraphMerger = std::function<GraphNode *(GraphNode *, GraphNode *)>;

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_LIB_ANALYSIS_DOMAIN_GRAPH_H
