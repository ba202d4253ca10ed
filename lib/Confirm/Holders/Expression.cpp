//===- Expression.cpp - DWARF's location expressions ----------------------===//

#include "Expression.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/Support/DataExtractor.h"

using namespace llvm;
using namespace llvm::dwarf;

namespace torchtidy::confirm {
namespace {

/// What an expression says of a variable, or of `Bytes` of one.
struct Piece {
  std::optional<uint64_t> Result;
  /// The result is the contents, and not their address.
  bool IsValue = false;
  uint64_t Bytes = 0;
};

/// Stops at the first operation that it does not know.
SmallVector<Piece, 4> run(ArrayRef<uint8_t> Expression, const StackFrame &Frame,
                          ProcessMemory &Memory) {
  const DataExtractor Data(Expression, /*IsLittleEndian=*/true, WordBytes);
  SmallVector<Piece, 4> Pieces;
  SmallVector<std::optional<uint64_t>> Stack;
  bool IsValue = false;
  auto Pop = [&] {
    return Stack.empty() ? std::nullopt : Stack.pop_back_val();
  };
  auto Push = [&](std::optional<uint64_t> Value, uint64_t Offset = 0) {
    Stack.push_back(Value ? std::optional(*Value + Offset) : std::nullopt);
  };
  auto RegisterValue = [&](uint64_t Number) {
    return Number < Frame.Values.size() ? Frame.Values[Number] : std::nullopt;
  };

  for (uint64_t At = 0; At < Expression.size();) {
    const uint8_t Op = Data.getU8(&At);
    if (Op >= DW_OP_lit0 && Op <= DW_OP_lit31) {
      Push(Op - DW_OP_lit0);
    } else if (Op >= DW_OP_reg0 && Op <= DW_OP_reg31) {
      Push(RegisterValue(Op - DW_OP_reg0));
      IsValue = true;
    } else if (Op >= DW_OP_breg0 && Op <= DW_OP_breg31) {
      Push(RegisterValue(Op - DW_OP_breg0), Data.getSLEB128(&At));
    } else if (Op == DW_OP_fbreg) {
      Push(Frame.Base, Data.getSLEB128(&At));
    } else if (Op == DW_OP_call_frame_cfa) {
      Push(Frame.Top);
    } else if (Op == DW_OP_constu) {
      Push(Data.getULEB128(&At));
    } else if (Op == DW_OP_consts) {
      Push(Data.getSLEB128(&At));
    } else if (Op == DW_OP_plus_uconst) {
      Push(Pop(), Data.getULEB128(&At));
    } else if (Op == DW_OP_plus || Op == DW_OP_minus) {
      const std::optional<uint64_t> Right = Pop();
      const std::optional<uint64_t> Left = Pop();
      Push(Right ? Left : Right,
           Op == DW_OP_plus ? Right.value_or(0) : -Right.value_or(0));
    } else if (Op == DW_OP_deref) {
      const std::optional<uint64_t> Address = Pop();
      Push(Address ? std::optional(Memory.word(*Address)) : Address);
    } else if (Op == DW_OP_stack_value) {
      IsValue = true;
    } else if (Op == DW_OP_piece) {
      Pieces.push_back(
          {Pop(), std::exchange(IsValue, false), Data.getULEB128(&At)});
      Stack.clear();
    } else {
      return Pieces;
    }
  }
  if (Pieces.empty())
    Pieces.push_back({Pop(), IsValue, 0});
  return Pieces;
}

} // namespace

std::optional<uint64_t> evaluate(ArrayRef<uint8_t> Expression,
                                 const StackFrame &Frame,
                                 ProcessMemory &Memory) {
  const SmallVector<Piece, 4> Pieces = run(Expression, Frame, Memory);
  return Pieces.size() == 1 ? Pieces[0].Result : std::nullopt;
}

std::optional<uint64_t> locate(ArrayRef<uint8_t> Expression,
                               const StackFrame &Frame, ProcessMemory &Memory) {
  SmallVector<uint8_t, 64> Contents;
  for (const Piece &P : run(Expression, Frame, Memory)) {
    if (!P.Bytes && (!P.IsValue || !P.Result))
      return P.Result;
    const uint64_t Bytes = P.Bytes ? P.Bytes : WordBytes;
    if (Bytes > ProcessMemory::PageBytes)
      break;
    Contents.append(Bytes, 0);
    uint8_t *Into = Contents.end() - Bytes;
    if (P.Result && P.IsValue)
      std::memcpy(Into, &*P.Result, std::min(Bytes, WordBytes));
    else if (P.Result)
      Memory.read(*P.Result, Into, Bytes);
  }
  if (Contents.empty())
    return std::nullopt;
  return Memory.invent(Contents);
}

} // namespace torchtidy::confirm
