//===- Views.h - Storages that only small views keep alive ------*- C++ -*-===//
//
// A storage is *pinned* if all that still refer to it are small views. After
// `auto row = rand({1000, 1000})[0];`, `row` pins 4 MB to use 4 KB.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_CHECKS_MEMORY_VIEWS_H
#define LIBTORCH_TIDY_LIB_CHECKS_MEMORY_VIEWS_H

#include "Checks/Watch.h"

namespace torchtidy::checks {

struct PinnedView {
  enum Form : uint8_t { Stored, Returned, Captured, Local };
  Form How = Stored;
  Site Kept;
  const ir::Node *Expression = nullptr;
  Site Taken;
  Site Allocated;
  /// Where the parent was reset or reassigned, if it was.
  Site Released;
  llvm::StringRef Parent;
  std::optional<int64_t> ViewBytes;
  std::optional<int64_t> StorageBytes;
  /// The bytes that no kept view covers.
  std::optional<int64_t> WastedBytes;
};

/// Tells of each at the end of the run, and excuses the returns of views that
/// have a graph.
void onPinned(Watch &W, std::function<void(const PinnedView &)> Observer);

} // namespace torchtidy::checks

#endif // LIBTORCH_TIDY_LIB_CHECKS_MEMORY_VIEWS_H
