//===- Fixer.h - Applying fixes to files ------------------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_REPORT_FIXER_H
#define LIBTORCH_TIDY_REPORT_FIXER_H

#include "libtorch-tidy/Finding.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"
#include <map>

namespace torchtidy {

/// The safe fix, or else `WithNotes` that of a note.
llvm::ArrayRef<Edit> fixOf(const Finding &F, bool WithNotes);

/// The changes to one file.
struct FilePlan {
  std::vector<Edit> Edits;
  unsigned Fixes = 0;

  llvm::Expected<std::string> applyTo(const std::string &Old) const;
};

/// By path. A fix that overlaps an earlier one is left out whole.
std::map<std::string, FilePlan>
planFixes(llvm::ArrayRef<llvm::ArrayRef<Edit>> Fixes);

/// Replaces each file atomically. A file is left alone unless it may be written
/// and still has the hash in `HashWhenRead`. `Applied` counts the fixes even
/// when others fail.
llvm::Error applyFixes(llvm::ArrayRef<Finding> Findings, bool WithNotes,
                       const llvm::StringMap<uint64_t> &HashWhenRead,
                       unsigned &Applied);

} // namespace torchtidy

#endif // LIBTORCH_TIDY_REPORT_FIXER_H
