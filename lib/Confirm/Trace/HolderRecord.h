//===- HolderRecord.h - What one search for holders found -------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_CONFIRM_TRACE_HOLDERRECORD_H
#define LIBTORCH_TIDY_LIB_CONFIRM_TRACE_HOLDERRECORD_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/JSON.h"

#include <string>
#include <vector>

namespace torchtidy::confirm {

/// The storages or tensors of one site that the same variables hold.
struct HeldGroup {
  int64_t Site = 0;
  /// The likeliest owner first.
  std::vector<std::string> Holders;
  int64_t Count = 0;
  // For storages only.
  int64_t Bytes = 0;
  std::string Device;
};

struct HolderRecord {
  int64_t Snapshot = 0;
  /// Whether it saw every thread and had the time to follow everything.
  bool IsComplete = false;
  std::vector<HeldGroup> Storages;
  /// Those that the program holds, including any whose holder was not found.
  std::vector<HeldGroup> Tensors;
};

bool fromJSON(const llvm::json::Value &V, HolderRecord &R, llvm::json::Path P);

// A holder is a path, and perhaps a part of it in brackets: `net (gradients)`.
constexpr llvm::StringLiteral GradientsPart = "gradients";
constexpr llvm::StringLiteral GraphPart = "graph";
/// The last steps of one LBFGS optimizer, of which it keeps a fixed number.
constexpr llvm::StringLiteral HistoryPart = "history";
constexpr llvm::StringLiteral UnreachableHolder = "(unreachable)";

/// Empty if `Path` is.
std::string withPart(llvm::StringRef Path, llvm::StringRef Part);
std::pair<llvm::StringRef, llvm::StringRef> splitPart(llvm::StringRef Holder);

} // namespace torchtidy::confirm

#endif // LIBTORCH_TIDY_LIB_CONFIRM_TRACE_HOLDERRECORD_H
