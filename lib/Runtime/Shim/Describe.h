//===- Describe.h - Source lines for messages given at once -----*- C++ -*-===//
//
// The trace holds addresses. What has to be said while the program runs is
// symbolised by the driver if there is one, and otherwise by addr2line.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_RUNTIME_SHIM_DESCRIBE_H
#define LIBTORCH_TIDY_RUNTIME_SHIM_DESCRIBE_H

#include "Snapshots.h"

#include <string>

namespace torchtidy::shim {

/// The user's `file:line` for a site, or failing that a function or address.
std::string describeSite(const Site &Where);

std::string describeSnapshot(const SnapshotResult &Snapshot);

/// Records a failed allocation, with who held the memory.
void reportOutOfMemory(const Site *Where, const FailedAllocation &Failed);

} // namespace torchtidy::shim

#endif // LIBTORCH_TIDY_RUNTIME_SHIM_DESCRIBE_H
