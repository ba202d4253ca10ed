//===- MemoryTable.h - Live tensors, by their lines -------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_CONFIRM_JUDGE_MEMORYTABLE_H
#define LIBTORCH_TIDY_LIB_CONFIRM_JUDGE_MEMORYTABLE_H

#include "Figures.h"
#include "Trace/Process.h"

namespace torchtidy::confirm {

struct MemoryLine {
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
  /// The tensors are results of a loss.
  bool IsLoss = false;
  bool Growing = false;
  /// Per backward pass, or if `PerStep` is false per execution of the line.
  int64_t Growth = 0;
  bool PerStep = true;
  /// Bytes against operations run, in the first process that has the line.
  std::vector<Point> History;
  /// The backward passes that had run at each point of `History`.
  std::vector<int64_t> HistorySteps;
};

/// Sums rows from any number of processes.
class MemoryTable {
public:
  /// Growth is judged from the first `Snapshots` snapshots of `P`.
  void add(const Process &P, llvm::ArrayRef<MemoryUse> Rows, size_t Snapshots,
           Symbols &Names);

  /// Sizeable growing lines first, and otherwise the largest.
  std::vector<MemoryLine> lines() const;
  std::map<std::string, int64_t> bytesByDevice() const;

private:
  std::map<std::pair<std::string, std::string>, MemoryLine> Lines;
};

} // namespace torchtidy::confirm

#endif // LIBTORCH_TIDY_LIB_CONFIRM_JUDGE_MEMORYTABLE_H
