//===- DebugInfo.h - What DWARF knows beyond line numbers -------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_CONFIRM_TRACE_DEBUGINFO_H
#define LIBTORCH_TIDY_LIB_CONFIRM_TRACE_DEBUGINFO_H

#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Object/ObjectFile.h"

#include <memory>
#include <optional>

namespace torchtidy::confirm {

class DebugInfo {
public:
  /// Returns null if `Path` is not an object file.
  static std::unique_ptr<DebugInfo> open(llvm::StringRef Path);

  /// In hexadecimal; empty if there is none.
  std::string buildId() const;

  struct Local {
    llvm::StringRef Name;
    /// It cannot hold a tensor.
    bool IsNumber = false;
    /// Zero if it is declared in another file.
    unsigned Line = 0;
  };
  /// The variables of the function that has code from `File` at `Address`.
  std::vector<Local> localsAt(uint64_t Address, llvm::StringRef File);

  /// If the call that returns to `ReturnAddress` went to a function that left
  /// by a tail call, and so has no frame, returns the address of that jump.
  /// `Inner` is an address in the next frame inward, or 0 if that is
  /// LibTorch's. `Op` chooses among several jumps.
  std::optional<uint64_t> tailCallBelow(uint64_t ReturnAddress, uint64_t Inner,
                                        llvm::StringRef Op);

private:
  std::optional<llvm::object::SectionRef> codeSectionAt(uint64_t Address) const;
  /// To the end of the section. Empty unless the code is x86-64's.
  llvm::StringRef codeFrom(uint64_t Address) const;
  std::optional<uint64_t> branchTarget(uint64_t Address, char Opcode) const;
  std::vector<uint64_t> tailCallsOf(llvm::DWARFDie Function);
  /// The innermost function, inlined or not, whose code is at `Address`.
  llvm::DWARFDie functionAt(uint64_t Address);

  llvm::object::OwningBinary<llvm::object::ObjectFile> File;
  std::unique_ptr<llvm::DWARFContext> Dwarf;
};

} // namespace torchtidy::confirm

#endif // LIBTORCH_TIDY_LIB_CONFIRM_TRACE_DEBUGINFO_H
