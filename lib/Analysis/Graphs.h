//===- Graphs.h - Autograd graphs and who holds them ------------*- C++ -*-===//
//
// The interpreter builds the graph that LibTorch would, with one more kind of
// node: each store puts a *hold* between the tensor and its history. "Is this
// differentiated through that holder?" is then "does backward reach its hold?",
// and a holder grows if it has one store's holds from two iterations.
// Graphs.cpp builds the graph, and Growth.cpp looks for holders that grow.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_ANALYSIS_GRAPHS_H
#define LIBTORCH_TIDY_LIB_ANALYSIS_GRAPHS_H

#include "Execution.h"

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
  /// The loop that picks what it trains, as a loop over layers does.
  Id Varies = 0;
  bool Differentiated = false;
  bool Escaped = false;
  /// It escaped in this very run, not just to other callers.
  bool Leaked = false;
  size_t Index = 0;
  /// The last traversal that came here.
  unsigned Mark = 0;

  // For a hold:
  Growth::Form How = Growth::Carried;
  Id HolderBorn = 0;
  const ir::Node *Value = nullptr;
  /// Where it is in the stored struct or tuple.
  std::optional<Key> Field;
  bool OwnsBuffer = false;
  /// The store ran inside a loop of the program's own.
  bool InLoop = false;
  bool Reportable = false;
  /// The call of the function that has the store.
  Site Call;
  /// A hold from the same store that the holder still had.
  GraphNode *Earlier = nullptr;
};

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
  static void strip(Tensor &T);

  /// `V` with a hold on each of its tensors. The new holds go to `Made`.
  Value hold(const Value &V, const ir::Node &Store, Growth::Form How,
             Id HolderBorn, llvm::SmallVectorImpl<GraphNode *> &Made);
  /// Notes which of the holds in `Holder` came before the ones just `Made`.
  void follow(llvm::ArrayRef<GraphNode *> Made, const Value &Holder);
  /// Adds the histories of `Sources` to that of `Target`, and returns what
  /// makes the same change to another view of it.
  std::function<Tensor(Tensor)> accumulate(const Value &Target,
                                           llvm::ArrayRef<Value> Sources,
                                           const ir::Node &Store,
                                           Id HolderBorn);
  /// Notes that a holder lets go of `Old`, by detaching it or otherwise.
  void cut(const Value &Old, bool ByDetaching);
  /// Code that is not visible gets `V`. Given one tensor, it may detach a
  /// state, but is not taken to empty a collection.
  void mayCut(const Value &V, bool IsOneTensor);

  /// `Consumes` is null for a pass that records a graph of its own.
  void differentiate(llvm::ArrayRef<Value> Roots, const BackwardPass *Consumes);
  const BackwardPass *pass(const ir::Node &At, bool Retains);
  /// Notes that invisible code may differentiate the holds made after `Since`.
  void escape(const Tensor &T, Id Since = 0);

  struct Usage {
    /// A graph surely begins among the nodes.
    bool Begins = false;
    bool Differentiated = false;
    bool Leaked = false;
  };
  /// Nodes are numbered in the order of their making.
  size_t size() const { return Nodes.size(); }
  Usage usage(size_t First, size_t Last) const;
  /// The sorted numbers of the nodes below `V` that were made after `Since`.
  std::vector<size_t> reached(const Value &V, Id Since);

  /// Looks for growth at the end of a loop's last iteration.
  void endLoop(const Loop &L);
  /// Looks for an autograd function's `Outputs` among what it `Saved`.
  void findCycles(const IdSet &Outputs, const Value &Saved);
  /// Hands what was found to the observations.
  void finish();

private:
  struct Cuts {
    Id Detached = 0;
    Id Reset = 0;
  };

  GraphNode *make(GraphNode::Form Is, const ir::Node *At);
  /// Visits each node once. `Visit` returns whether to go on to its inputs.
  void traverse(llvm::ArrayRef<GraphNode *> From,
                llvm::function_ref<bool(GraphNode &)> Visit);
  /// The holds by which `T` itself is kept, not those deeper in its history.
  llvm::SmallVector<GraphNode *> topHolds(const Tensor &T);
  void prove(GraphNode *Root);
  GraphNode *earlierHold(GraphNode &Hold, const Loop &L);
  void examine(GraphNode &Hold, const Tensor &Carrier, const Loop &L);
  Growth describe(GraphNode &Hold, Id Since);

  Execution &X;
  std::deque<GraphNode> Nodes;
  std::deque<BackwardPass> Passes;
  llvm::DenseMap<const ir::Node *, Cuts> CutsByStore;
  std::vector<std::pair<GraphNode *, Growth>> Found;
  unsigned Traversals = 0;
};

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_LIB_ANALYSIS_GRAPHS_H
