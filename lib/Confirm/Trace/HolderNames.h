//===- HolderNames.h - Choose the names in a report -------------*- C++ -*-===//
//
// A search says who held each site's tensors at one snapshot. A row of a table
// is a source line at some other moment, so it gets a name only if the searches
// around that moment saw about as much, and agree.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_CONFIRM_TRACE_HOLDERNAMES_H
#define LIBTORCH_TIDY_LIB_CONFIRM_TRACE_HOLDERNAMES_H

#include "Process.h"

namespace torchtidy::confirm {

/// Renumbers the sites of `P`'s searches by `CallOf`, and sets each call's
/// `Holder`.
void nameHolders(Process &P, const std::map<int64_t, int64_t> &CallOf);

struct LineNames {
  std::string Variable;
  std::string Holder;
};

/// Names the line and device of `Row`, which is one of `Table`. That is the
/// table of `At`, or if `At` is null of the device's peak. A growing line is
/// named after what holds the growth.
LineNames nameLine(const Process &P, llvm::ArrayRef<MemoryUse> Table,
                   const MemoryUse &Row, const Snapshot *At, bool IsGrowing,
                   Symbols &Names);

} // namespace torchtidy::confirm

#endif // LIBTORCH_TIDY_LIB_CONFIRM_TRACE_HOLDERNAMES_H
