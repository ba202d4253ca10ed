//===- Descriptions.h - Tensors in words ------------------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_ANALYSIS_DESCRIPTIONS_H
#define LIBTORCH_TIDY_ANALYSIS_DESCRIPTIONS_H

#include "libtorch-tidy/Analysis/Analysis.h"

namespace torchtidy::analysis {

/// What holds for a tensor every time that the analysis came to its name.
struct Description {
  std::string File;
  /// The offsets of the declaration's name, or of an expression that reads or
  /// assigns the tensor.
  unsigned Begin = 0, End = 0;
  bool IsDeclaration = false;
  /// Such as `[B, 64]`; empty if it is unknown.
  std::string Shape;
  /// Such as `float32 [B, 64], cuda, attached at line 41`.
  std::string Text;
};

class Describer {
public:
  /// Adds one of the ways in which the project is built.
  void add(const ir::Program &P, const Model &M, Options Opts);
  /// Leaves out the tensors of which nothing is known.
  std::vector<Description>
  finish(llvm::function_ref<bool(llvm::StringRef File)> IsWanted) const;

private:
  std::vector<std::string> Results;
};

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_ANALYSIS_DESCRIPTIONS_H
