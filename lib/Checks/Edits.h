//===- Edits.h - Source edits for fixes -------------------------*- C++ -*-===//
//
// Each function returns no edits where the source cannot be changed, as inside
// a macro.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_CHECKS_EDITS_H
#define LIBTORCH_TIDY_LIB_CHECKS_EDITS_H

#include "libtorch-tidy/Finding.h"
#include "libtorch-tidy/IR/IR.h"

namespace torchtidy::checks {

/// Appends `Call`, such as ".detach()", to a tensor expression.
std::vector<Edit> appendCall(const ir::Node *Expression,
                             const llvm::Twine &Call);

/// Adds a statement after another.
std::vector<Edit> insertAfter(const ir::Node *Statement,
                              const llvm::Twine &Text);

/// Adds the edits of `More` that `Into` lacks.
void addEdits(std::vector<Edit> &Into, llvm::ArrayRef<Edit> More);

} // namespace torchtidy::checks

#endif // LIBTORCH_TIDY_LIB_CHECKS_EDITS_H
