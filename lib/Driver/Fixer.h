//===- Fixer.h - Applying fixes to files ------------------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_DRIVER_FIXER_H
#define LIBTORCH_TIDY_LIB_DRIVER_FIXER_H

#include "libtorch-tidy/Finding.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

namespace torchtidy::driver {

/// Applies each fix whole or not at all, and replaces each file atomically. A
/// file is left alone unless it still has the hash in `HashWhenRead`. `Applied`
/// counts the fixes even when others fail.
llvm::Error applyFixes(llvm::ArrayRef<Finding> Findings, bool WithNotes,
                       const llvm::StringMap<uint64_t> &HashWhenRead,
                       unsigned &Applied);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_DRIVER_FIXER_H
