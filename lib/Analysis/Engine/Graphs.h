//===- Graphs.h - Building the autograd graph -------------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_ANALYSIS_ENGINE_GRAPHS_H
#define LIBTORCH_TIDY_LIB_ANALYSIS_ENGINE_GRAPHS_H

#include "Analysis/Engine/Events.h"

namespace torchtidy::analysis {

class Execution;

class Graphs {
public:
  explicit Graphs(Execution &X) : X(X) {}

  GraphNode *either(GraphNode *A, GraphNode *B);
  /// Gives a history to a tensor that comes from code which is not visible.
  void adopt(Tensor &T);

  struct Derivation {
    /// The operation has parameters of its own.
    Tri Trainable = Tri::No;
    Id Varies = 0;
    /// It is not known to be differentiable.
    bool Doubtful = false;
    bool Saves = false;
  };
  /// Gives `Result` the history of an operation on `Inputs`.
  void derive(Tensor &Result, llvm::ArrayRef<Value> Inputs, const ir::Node &At,
              Derivation How);
  /// Allows for `Result` being `Operand` itself or a view of it, which needs a
  /// gradient in any grad mode.
  static void mayAlias(Tensor &Result, const Tensor &Operand);
  /// What becomes of `T`, if anything, when `Changed` comes to need a gradient.
  static std::optional<Tensor> mayAttach(const Tensor &T,
                                         const Tensor &Changed);
  /// `T` may no longer be held, but a backward pass could still reach it.
  Tensor obscure(Tensor T);

  /// `V` with a hold on each of its tensors, which `By` then lists.
  Value hold(const Value &V, Holding &By);
  /// Adds the histories of `Sources` to that of `Target`, and returns what
  /// makes the same change to another view of it.
  std::function<Tensor(Tensor)>
  accumulate(const Value &Target, llvm::ArrayRef<Value> Sources, Holding By);

  /// `Consumes` is null for a pass that records a graph of its own.
  void differentiate(const Value &Roots, const BackwardPass *Consumes);
  const BackwardPass *pass(const ir::Node &At, bool Retains);
  /// Notes that invisible code may differentiate the holds made after `Since`.
  void escape(const Tensor &T, Id Since = 0);
  /// The program wants `T` to have its graph, though not for a backward pass.
  void want(const Tensor &T);

  /// Visits each node once. `Visit` returns whether to go on to its inputs.
  void traverse(llvm::ArrayRef<GraphNode *> From,
                llvm::function_ref<bool(const GraphNode &)> Visit) const;
  /// The holds by which `T` itself is kept, not those deeper in its history.
  llvm::SmallVector<const GraphNode *> topHolds(const Tensor &T) const;

  struct Usage {
    /// A graph surely begins among the nodes.
    bool Begins = false;
    bool Differentiated = false;
    bool Leaked = false;
  };
  size_t size() const { return Nodes.size(); }
  /// Of the operations numbered from `First` up to `Last`.
  Usage usage(size_t First, size_t Last) const;

private:
  GraphNode *make(GraphNode::Form Is, const ir::Node *At);
  void change(llvm::ArrayRef<GraphNode *> From,
              llvm::function_ref<bool(GraphNode &)> Visit) const;
  void prove(GraphNode *Root);

  Execution &X;
  std::deque<GraphNode> Nodes;
  std::deque<BackwardPass> Passes;
  mutable unsigned Traversals = 0;
};

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_LIB_ANALYSIS_ENGINE_GRAPHS_H
