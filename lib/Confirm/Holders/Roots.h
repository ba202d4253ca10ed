//===- Roots.h - The variables that a walk starts from ----------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_CONFIRM_HOLDERS_ROOTS_H
#define LIBTORCH_TIDY_LIB_CONFIRM_HOLDERS_ROOTS_H

#include "Stacks.h"
#include "Trace/SourceText.h"
#include "Types.h"

#include <map>

namespace torchtidy::confirm {

struct Root {
  /// Empty for `this`, and for the lambda that is running.
  std::string Name;
  uint64_t Address = 0;
  const Type *Of = nullptr;
  bool IsLocal = false;
};

/// Finds the variables that are alive. Being in scope is not enough: before its
/// declaration has run, a variable's slot has whatever was there before, which
/// in a loop is the last iteration's tensor.
class RootFinder {
public:
  /// Globals come first, and then each thread's frames from the outermost.
  std::vector<Root> find(llvm::ArrayRef<LoadedBinary> Binaries,
                         const Stacks &Threads, TypeTable &Types,
                         ProcessMemory &Memory);

private:
  struct Variable {
    llvm::DWARFDie Die;
    llvm::SmallVector<uint8_t, 4> Location;
    bool IsParameter = false;
  };
  /// What is known of a frame that is stopped at one call.
  struct CallSite {
    llvm::ArrayRef<uint8_t> FrameBase;
    std::vector<Variable> Variables;
    bool IsInDestructor = false;
  };

  const CallSite &callSite(Binary &In, uint64_t Address);
  void addFunction(llvm::DWARFDie Function, llvm::DWARFDie Inlined,
                   const llvm::DILineInfo &Where, uint64_t Address,
                   CallSite &Into);
  bool isConstructed(llvm::DWARFDie Local, const llvm::DILineInfo &Where);

  std::map<std::pair<Binary *, uint64_t>, CallSite> CallSites;
  SourceText Sources;
};

} // namespace torchtidy::confirm

#endif // LIBTORCH_TIDY_LIB_CONFIRM_HOLDERS_ROOTS_H
