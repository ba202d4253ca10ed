//===- Code.h - All that a run may know of the program ----------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_ANALYSIS_ENGINE_CODE_H
#define LIBTORCH_TIDY_LIB_ANALYSIS_ENGINE_CODE_H

#include "libtorch-tidy/IR/Program.h"

namespace torchtidy::analysis {

/// A run asks for nothing else, so the answers decide its result.
class Code {
public:
  virtual ~Code() = default;

  // As for `ir::Program`.
  virtual const ir::Symbol *resolve(llvm::StringRef Key,
                                    const ir::UnitInfo &From) = 0;
  virtual llvm::ArrayRef<const ir::Symbol *>
  overriders(llvm::StringRef Key, const ir::UnitInfo &From) = 0;
  virtual llvm::ArrayRef<const ir::Symbol *>
  methods(const ir::Symbol &Class) = 0;
  /// The class itself and its bases, nearest first.
  virtual llvm::ArrayRef<const ir::Symbol *>
  lineage(const ir::Symbol &Class) = 0;
  /// The definition in `In` itself, if there is one.
  virtual const ir::Symbol *own(llvm::StringRef Key,
                                const ir::UnitInfo &In) = 0;

  /// Whether a function, or anything that it calls, has to do with LibTorch.
  virtual bool usesTorch(const ir::Symbol &Function) const = 0;
  /// Whether a mutable global still has its initial value when first used.
  virtual bool startsInitialised(const ir::Symbol &Global) = 0;
};

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_LIB_ANALYSIS_ENGINE_CODE_H
