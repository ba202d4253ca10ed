//===- MemoryTable.h - Live tensors, by their lines -------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_CONFIRM_JUDGE_MEMORYTABLE_H
#define LIBTORCH_TIDY_LIB_CONFIRM_JUDGE_MEMORYTABLE_H

#include "Figures.h"
#include "Trace/Process.h"

namespace torchtidy::confirm {

/// A growing line matters once it holds one part in this of the total.
constexpr int64_t SizeableShare = 20;

constexpr llvm::StringLiteral LossBufferAdvice =
    "a scalar loss can own a buffer the size of its input, even after "
    "detach(); keep item() or a clone()";

/// The bytes that were held at one snapshot.
struct Reading {
  int64_t Ops = 0;
  int64_t Steps = 0;
  int64_t Bytes = 0;
};

struct MemoryLine {
  bool keepsLossBuffers() const {
    return Growing && Largest && Largest->isLoss() &&
           Bytes > Tensors * MaxScalarBytes;
  }

  /// The call that holds most. Null in the row for graph nodes.
  const Call *Largest = nullptr;
  Position Where;
  std::string Function;
  /// As `Call::place` says it.
  std::string Place;
  std::string Variable;
  /// The container that they were found in, or empty.
  std::string Holder;
  std::string Device;
  /// The tensors that own the bytes; for a line that made only views, those.
  int64_t Tensors = 0;
  /// A storage counts once, at the line that allocated it.
  int64_t Bytes = 0;
  /// In the row for graph nodes, their number.
  int64_t Nodes = 0;
  bool Growing = false;
  /// Per backward pass, or if `PerStep` is false per execution of the line.
  int64_t Growth = 0;
  bool PerStep = true;
  /// How many operations ran while it grew.
  int64_t GrowthOps = 0;
  /// In the first process that the table was given.
  std::vector<Reading> History;
};

/// Sums rows from any number of processes.
class MemoryTable {
public:
  /// The rows are from `At`, or if that is null from their device's peak.
  /// Growth is judged from the first `Snapshots` snapshots of `P`.
  void add(const Process &P, llvm::ArrayRef<MemoryUse> Rows, const Snapshot *At,
           size_t Snapshots, Symbols &Names);

  /// Adds a row for the graph nodes that `At` counted.
  void addNodes(const Process &P, const Snapshot &At, size_t Snapshots);

  /// The total on a device, at the points of the lines' histories.
  std::vector<Reading> historyOf(llvm::StringRef Device) const;
  /// Sizeable growing lines first, and otherwise the largest.
  std::vector<MemoryLine> lines() const;
  std::map<std::string, int64_t> bytesByDevice() const;

private:
  void merge(const Process &P, MemoryLine New);

  const Process *First = nullptr;
  std::map<std::pair<std::string, std::string>, MemoryLine> Lines;
};

} // namespace torchtidy::confirm

#endif // LIBTORCH_TIDY_LIB_CONFIRM_JUDGE_MEMORYTABLE_H
