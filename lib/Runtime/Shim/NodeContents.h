//===- NodeContents.h - What a graph node keeps alive -----------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_RUNTIME_SHIM_NODECONTENTS_H
#define LIBTORCH_TIDY_RUNTIME_SHIM_NODECONTENTS_H

#include <cstddef>
#include <vector>

namespace c10 {
struct TensorImpl;
} // namespace c10

namespace torch::autograd {
struct Node;
} // namespace torch::autograd

namespace torchtidy::shim {

struct NodeContents {
  /// The size of the node itself and of its edges: a lower bound on its heap.
  size_t Bytes = 0;
  std::vector<c10::TensorImpl *> Saved;
  /// The leaf into which the node accumulates gradients, if it does.
  c10::TensorImpl *Leaf = nullptr;
};

/// Reads `Node` without unpacking anything, so no hook or version check runs.
/// Only one thread may call this at a time.
void readNode(torch::autograd::Node &Node, NodeContents &Into);

} // namespace torchtidy::shim

#endif // LIBTORCH_TIDY_RUNTIME_SHIM_NODECONTENTS_H
