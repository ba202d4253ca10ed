//===- Unwinder.cpp - The frames of another process's stack ---------------===//
//
// LLVM's reader parses a library's whole table, and LibTorch's has hundreds of
// thousands of entries. This looks each one up in `.eh_frame_hdr`.
//
//===----------------------------------------------------------------------===//

#include "Unwinder.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/Support/DataExtractor.h"

using namespace llvm;
using namespace llvm::dwarf;

namespace torchtidy::confirm {
namespace {

constexpr size_t MaxFrames = 2048;
constexpr uint32_t MaxEntryBytes = 1 << 20;
/// Version 1, then the only encodings that linkers use: 32-bit offsets.
constexpr uint32_t IndexHeader = 0x3b031b01;
/// x86-64's factor for the offsets of saved registers.
constexpr int64_t OffsetFactor = -8;

/// How to find the caller's value of a register.
struct Rule {
  enum { Same, Unknown, AtOffset, AtExpression } Kind = Same;
  int64_t Offset = 0;
  ArrayRef<uint8_t> Expression;
};

struct Row {
  uint64_t TopRegister = Rsp;
  int64_t TopOffset = 0;
  ArrayRef<uint8_t> TopExpression;
  std::array<Rule, protocol::RegisterCount> Rules;
};

/// A function's entry in `.eh_frame`, and the common entry that it refers to.
class FrameEntry {
public:
  bool read(uint64_t Code, ProcessMemory &Memory);
  std::optional<Row> rowAt(uint64_t Code) const;

  uint64_t Function = 0;

private:
  bool execute(ArrayRef<uint8_t> Program, uint64_t Until, const Row &Initial,
               Row &Now) const;

  std::vector<uint8_t> Own, Common;
  ArrayRef<uint8_t> OwnProgram, CommonProgram;
};

/// Leaves out the length, with which an entry begins.
std::vector<uint8_t> readEntry(uint64_t Address, ProcessMemory &Memory) {
  std::vector<uint8_t> Bytes(
      std::min(Memory.get<uint32_t>(Address), MaxEntryBytes));
  if (!Memory.read(Address + 4, Bytes.data(), Bytes.size()))
    Bytes.clear();
  return Bytes;
}

ArrayRef<uint8_t> takeBlock(const DataExtractor &Data, uint64_t &At) {
  const uint64_t Length = Data.getULEB128(&At);
  return arrayRefFromStringRef(Data.getBytes(&At, Length));
}

bool FrameEntry::read(uint64_t Code, ProcessMemory &Memory) {
  const Mapping *In = Memory.mappingAt(Code);
  const std::optional<LoadedImage> Image =
      In && In->Executable ? Memory.imageOf(*In) : std::nullopt;
  const uint64_t Index = Image ? Image->FrameIndex : 0;
  if (Memory.get<uint32_t>(Index) != IndexHeader)
    return false;
  // Sorted pairs of a function and its entry.
  auto Cell = [&](uint64_t Pair, uint64_t Half) {
    return Index + Memory.get<int32_t>(Index + 12 + 8 * Pair + 4 * Half);
  };
  uint64_t Low = 0;
  for (uint64_t High = Memory.get<uint32_t>(Index + 8); High - Low > 1;) {
    const uint64_t Middle = (Low + High) / 2;
    (Cell(Middle, 0) <= Code ? Low : High) = Middle;
  }
  Function = Cell(Low, 0);
  const uint64_t Address = Cell(Low, 1);

  Own = readEntry(Address, Memory);
  const DataExtractor OwnData(Own, /*IsLittleEndian=*/true, WordBytes);
  uint64_t At = 0;
  Common = readEntry(Address + 4 - OwnData.getU32(&At), Memory);
  OwnData.getU32(&At);
  if (Code - Function >= OwnData.getU32(&At))
    return false;
  std::ignore = takeBlock(OwnData, At);
  OwnProgram = ArrayRef(Own).drop_front(At);

  const DataExtractor Data(Common, /*IsLittleEndian=*/true, WordBytes);
  At = 5;
  // Above a signal's frame, the code may be halfway through any change.
  const StringRef Augmentation = Data.getCStrRef(&At);
  if (!Augmentation.starts_with("z") || Augmentation.contains('S') ||
      Data.getULEB128(&At) != 1 || Data.getSLEB128(&At) != OffsetFactor ||
      Data.getU8(&At) != Rip)
    return false;
  std::ignore = takeBlock(Data, At);
  CommonProgram = ArrayRef(Common).drop_front(At);
  return true;
}

bool FrameEntry::execute(ArrayRef<uint8_t> Program, uint64_t Until,
                         const Row &Initial, Row &Now) const {
  const DataExtractor Data(Program, /*IsLittleEndian=*/true, WordBytes);
  std::vector<Row> Remembered;
  uint64_t Code = Function;
  for (uint64_t At = 0; At < Program.size() && Code <= Until;) {
    const uint8_t Byte = Data.getU8(&At);
    // Three operations keep an operand in their low bits.
    const uint8_t Op = Byte & 0xc0 ? Byte & 0xc0 : Byte;
    auto Operand = [&] {
      return Byte & 0xc0 ? Byte & 0x3f : Data.getULEB128(&At);
    };
    auto Set = [&](uint64_t Number, const Rule &How) {
      if (Number < Now.Rules.size())
        Now.Rules[Number] = How;
    };
    switch (Op) {
    case DW_CFA_nop:
      break;
    case DW_CFA_advance_loc:
      Code += Operand();
      break;
    case DW_CFA_advance_loc1:
    case DW_CFA_advance_loc2:
    case DW_CFA_advance_loc4:
      Code += Data.getUnsigned(&At, 1 << (Op - DW_CFA_advance_loc1));
      break;
    case DW_CFA_offset:
    case DW_CFA_offset_extended:
    case DW_CFA_offset_extended_sf: {
      const uint64_t Number = Operand();
      const int64_t Offset = Op == DW_CFA_offset_extended_sf
                                 ? Data.getSLEB128(&At)
                                 : static_cast<int64_t>(Data.getULEB128(&At));
      Set(Number, {Rule::AtOffset, Offset * OffsetFactor});
      break;
    }
    case DW_CFA_expression: {
      const uint64_t Number = Operand();
      Set(Number, {Rule::AtExpression, 0, takeBlock(Data, At)});
      break;
    }
    case DW_CFA_restore:
    case DW_CFA_restore_extended:
      if (const uint64_t Number = Operand(); Number < Now.Rules.size())
        Set(Number, Initial.Rules[Number]);
      break;
    case DW_CFA_undefined:
      Set(Operand(), {Rule::Unknown});
      break;
    case DW_CFA_same_value:
      Set(Operand(), {});
      break;
    case DW_CFA_remember_state:
      Remembered.push_back(Now);
      break;
    case DW_CFA_restore_state:
      if (Remembered.empty())
        return false;
      Now = Remembered.back();
      Remembered.pop_back();
      break;
    case DW_CFA_def_cfa:
    case DW_CFA_def_cfa_register:
      Now.TopRegister = Operand();
      Now.TopExpression = {};
      if (Op == DW_CFA_def_cfa)
        Now.TopOffset = Operand();
      break;
    case DW_CFA_def_cfa_offset:
      Now.TopOffset = Operand();
      break;
    case DW_CFA_def_cfa_expression:
      Now.TopExpression = takeBlock(Data, At);
      break;
    case DW_CFA_GNU_args_size:
      Operand();
      break;
    default:
      return false;
    }
  }
  return true;
}

std::optional<Row> FrameEntry::rowAt(uint64_t Code) const {
  Row Initial;
  if (!execute(CommonProgram, Code, Row(), Initial))
    return std::nullopt;
  Row Now = Initial;
  if (!execute(OwnProgram, Code, Initial, Now) ||
      Now.TopRegister >= Now.Rules.size())
    return std::nullopt;
  return Now;
}

/// The kernel does not tell a blocked thread's frame pointer. If no callee has
/// saved it, the function's prologue says how far above the stack pointer it
/// is.
std::optional<uint64_t> framePointerByPrologue(uint64_t Function,
                                               uint64_t StackPointer,
                                               ProcessMemory &Memory) {
  const auto Bytes = Memory.get<std::array<char, 32>>(Function);
  StringRef Code(Bytes.data(), Bytes.size());
  Code.consume_front("\xf3\x0f\x1e\xfa");      // endbr64
  if (!Code.consume_front("\x55\x48\x89\xe5")) // push rbp; mov rbp, rsp
    return std::nullopt;
  // push r15, r14, r13, r12, rbx and rax
  for (StringRef Push :
       {"\x41\x57", "\x41\x56", "\x41\x55", "\x41\x54", "\x53", "\x50"})
    if (Code.consume_front(Push))
      StackPointer += WordBytes;
  if (Code.consume_front("\x48\x83\xec")) // sub rsp, imm8
    StackPointer += Code[0];
  else if (Code.consume_front("\x48\x83\xc4")) // add rsp, imm8
    StackPointer -= static_cast<int8_t>(Code[0]);
  else if (Code.consume_front("\x48\x81\xec")) // sub rsp, imm32
    StackPointer += Memory.get<uint32_t>(Function + Code.data() - Bytes.data());
  const Mapping *Caller = Memory.mappingAt(Memory.word(StackPointer + 8));
  if (!Caller || !Caller->Executable)
    return std::nullopt;
  return StackPointer;
}

Registers callerOf(const StackFrame &Frame, const Row &How,
                   ProcessMemory &Memory) {
  Registers Caller;
  auto Restore = [&](uint8_t Number) {
    const Rule &R = How.Rules[Number];
    if (R.Kind == Rule::Same)
      Caller[Number] = Frame.Values[Number];
    else if (R.Kind == Rule::AtOffset)
      Caller[Number] = Memory.word(*Frame.Top + R.Offset);
    else if (auto Address = evaluate(R.Expression, Frame, Memory))
      Caller[Number] = Memory.word(*Address);
  };
  for_each(PreservedRegisters, Restore);
  Restore(Rip);
  Caller[Rsp] = Frame.Top;
  return Caller;
}

} // namespace

UnwoundStack unwind(const Registers &Innermost, ProcessMemory &Memory) {
  UnwoundStack Stack;
  for (StackFrame Frame{Innermost};
       Frame.Values[Rip] && Stack.Frames.size() < MaxFrames;) {
    // The call is the instruction before the return address.
    const uint64_t Code = *Frame.Values[Rip] - !Stack.Frames.empty();
    FrameEntry Entry;
    const std::optional<Row> How =
        Entry.read(Code, Memory) ? Entry.rowAt(Code) : std::nullopt;
    if (!How)
      break;
    if (How->TopRegister == Rbp && !Frame.Values[Rbp])
      Frame.Values[Rbp] =
          framePointerByPrologue(Entry.Function, *Frame.Values[Rsp], Memory);
    if (!How->TopExpression.empty())
      Frame.Top = evaluate(How->TopExpression, Frame, Memory);
    else if (const std::optional<uint64_t> From =
                 Frame.Values[How->TopRegister])
      Frame.Top = *From + How->TopOffset;
    if (!Frame.Top || *Frame.Top <= *Frame.Values[Rsp])
      break;
    Stack.Frames.push_back(Frame);
    Stack.IsWhole = How->Rules[Rip].Kind == Rule::Unknown;
    Frame = {callerOf(Frame, *How, Memory)};
  }
  return Stack;
}

} // namespace torchtidy::confirm
