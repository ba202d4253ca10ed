//===- Caller.h - Standing in for callers that are not visible --*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_ANALYSIS_ENTRY_CALLER_H
#define LIBTORCH_TIDY_LIB_ANALYSIS_ENTRY_CALLER_H

#include "Analysis/Entry/Reader.h"
#include "Analysis/Library/Machine.h"

namespace torchtidy::analysis {

/// Constructs the group's object, and calls its members over and over.
void callGroup(Machine &I, Reader &Source, const Group &G);

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_LIB_ANALYSIS_ENTRY_CALLER_H
