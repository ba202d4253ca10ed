//===- Edits.h - Source edits for fixes -------------------------*- C++ -*-===//
//
// Each function returns no edits where the source cannot be changed, as inside
// a macro.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_CHECKS_EDITS_H
#define LIBTORCH_TIDY_LIB_CHECKS_EDITS_H

#include "libtorch-tidy/Finding.h"
#include "libtorch-tidy/IR/Program.h"

namespace torchtidy::checks {

/// Appends `Call`, such as ".detach()", to a tensor expression. A tensor of the
/// stable ABI is passed to the function of that name, if there is one.
std::vector<Edit> appendCall(const ir::Node *Expression,
                             const llvm::Twine &Call);

/// Adds a statement after another, with braces around both if they need them.
std::vector<Edit> insertAfter(const ir::Node *Statement,
                              const llvm::Twine &Text);

std::vector<Edit> insertBefore(const ir::Node *Statement,
                               const llvm::Twine &Text);
/// Adds a statement at the start of a function.
std::vector<Edit> insertFirst(const ir::Symbol &Function,
                              const llvm::Twine &Text);

/// Replaces bytes of the file that holds `Within`.
std::vector<Edit> replace(const ir::Node &Within, int64_t Begin, int64_t End,
                          const llvm::Twine &Text);

/// Turns `target = value` into `target.Method(value)`.
std::vector<Edit> callInstead(const ir::Node &Assignment, const ir::Node *Value,
                              llvm::StringRef Method);

/// `Fix`, with an include of one of LibTorch's headers ahead of `Function`.
/// There is none in a file that may be compiled without those headers.
std::vector<Edit> withInclude(std::vector<Edit> Fix, const ir::Symbol &Function,
                              llvm::StringRef Header);

/// Adds the edits of `More` that `Into` lacks.
void addEdits(std::vector<Edit> &Into, llvm::ArrayRef<Edit> More);

} // namespace torchtidy::checks

#endif // LIBTORCH_TIDY_LIB_CHECKS_EDITS_H
