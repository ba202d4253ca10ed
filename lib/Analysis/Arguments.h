//===- Arguments.h - Whether a call accepts what it is given ----*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_ANALYSIS_ARGUMENTS_H
#define LIBTORCH_TIDY_LIB_ANALYSIS_ARGUMENTS_H

#include "Operands.h"

namespace torchtidy::analysis {

class Interpreter;

/// `Name` is that of the operator's plain form.
void examineOperator(Interpreter &I, const Call &C, llvm::StringRef Name);
/// `Module` is the place of a library layer called `Name`.
void examineLayer(Interpreter &I, const Call &C, llvm::StringRef Name,
                  const Value &Module);
/// `Module` holds the contents of a loss module, if there is one.
void examineLoss(Interpreter &I, const Call &C, const Loss &Function,
                 const Value &Module);

// Indices.cpp
/// Dimensions, and indices that are numbers.
void examinePositions(Interpreter &I, const Call &C, llvm::StringRef Name);
/// A tensor of indices into `Size` things, which may be unknown.
void examineIndices(Interpreter &I, const Call &C, llvm::StringRef Name,
                    const Value &Indices, int64_t Size, const Site &SizeFrom,
                    std::optional<int64_t> Ignored = {});
int64_t extentOf(const Tensor &T, std::optional<int64_t> Dim);
/// Where `T` was allocated, if that is known.
Site originOf(const Tensor &T);

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_LIB_ANALYSIS_ARGUMENTS_H
