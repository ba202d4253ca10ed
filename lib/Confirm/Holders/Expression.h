//===- Expression.h - DWARF's location expressions --------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_CONFIRM_HOLDERS_EXPRESSION_H
#define LIBTORCH_TIDY_LIB_CONFIRM_HOLDERS_EXPRESSION_H

#include "ProcessMemory.h"
#include "libtorch-tidy/Runtime/HolderQuery.h"

namespace torchtidy::confirm {

/// By DWARF's numbers. A frame knows only those that its callees preserve.
using Registers = std::array<std::optional<uint64_t>, protocol::RegisterCount>;

enum Register : uint8_t { Rbx = 3, Rbp = 6, Rsp = 7, R12 = 12, Rip = 16 };
constexpr std::array<uint8_t, 6> PreservedRegisters{Rbx,     Rbp,     R12,
                                                    R12 + 1, R12 + 2, R12 + 3};

struct StackFrame {
  Registers Values;
  /// The caller's stack pointer before the call.
  std::optional<uint64_t> Top;
  /// What `DW_OP_fbreg` counts from.
  std::optional<uint64_t> Base;
};

/// The address that `Expression` computes, or the value of the register that it
/// names.
std::optional<uint64_t> evaluate(llvm::ArrayRef<uint8_t> Expression,
                                 const StackFrame &Frame,
                                 ProcessMemory &Memory);

/// The address of the variable that `Expression` locates. One in registers or
/// in pieces gets an invented address, and reads as zero where it is unknown.
std::optional<uint64_t> locate(llvm::ArrayRef<uint8_t> Expression,
                               const StackFrame &Frame, ProcessMemory &Memory);

} // namespace torchtidy::confirm

#endif // LIBTORCH_TIDY_LIB_CONFIRM_HOLDERS_EXPRESSION_H
