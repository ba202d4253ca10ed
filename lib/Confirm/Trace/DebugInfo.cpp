//===- DebugInfo.cpp - What DWARF knows beyond line numbers ---------------===//

#include "DebugInfo.h"
#include "Dies.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/DebugInfo/DWARF/DWARFCompileUnit.h"
#include "llvm/Object/BuildID.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::dwarf;

namespace torchtidy::confirm {
namespace {

// x86-64's direct call and jump: an opcode and a 32-bit displacement.
constexpr uint64_t BranchLength = 5;
constexpr char CallOpcode = '\xe8';
constexpr char JumpOpcode = '\xe9';

uint64_t entryOf(DWARFDie Function) {
  auto Ranges =
      Function ? expectedToOptional(Function.getAddressRanges()) : std::nullopt;
  return Ranges && !Ranges->empty() ? Ranges->front().LowPC : 0;
}

} // namespace

std::unique_ptr<DebugInfo> DebugInfo::open(StringRef Path) {
  auto File = expectedToOptional(object::ObjectFile::createObjectFile(Path));
  if (!File)
    return nullptr;
  auto Info = std::make_unique<DebugInfo>();
  Info->File = std::move(*File);
  Info->Dwarf = DWARFContext::create(
      *Info->File.getBinary(), DWARFContext::ProcessDebugRelocations::Ignore,
      nullptr, "", consumeError, consumeError);
  return Info;
}

std::string DebugInfo::buildId() const {
  return toHex(object::getBuildID(File.getBinary()), /*LowerCase=*/true);
}

DWARFDie DebugInfo::functionAt(uint64_t Address) {
  SmallVector<DWARFDie, 4> Chain;
  if (DWARFCompileUnit *Unit = Dwarf->getCompileUnitForCodeAddress(Address))
    Unit->getInlinedChainForAddress(Address, Chain);
  return Chain.empty() ? DWARFDie() : Chain.front();
}

std::vector<DebugInfo::Local> DebugInfo::localsAt(uint64_t Address,
                                                  StringRef File) {
  std::vector<Local> Found;
  auto Search = [&](DWARFDie Scope, const auto &Recurse) -> void {
    for (DWARFDie Child : Scope.children()) {
      // A block's ranges leave out code that was merged or hoisted, so all of
      // the function's blocks are searched.
      if (Child.getTag() == DW_TAG_lexical_block)
        Recurse(Child, Recurse);
      if (Child.getTag() != DW_TAG_variable || !typeOf(Child) ||
          nameOf(Child).empty() || nameOf(Child).starts_with("__"))
        continue;
      const bool IsInFile =
          sys::path::filename(fileOf(Child)) == sys::path::filename(File);
      Found.push_back(
          {nameOf(Child), typeOf(Child).getTag() == DW_TAG_base_type,
           IsInFile ? static_cast<unsigned>(Child.getDeclLine()) : 0});
    }
  };
  for (DWARFDie Scope = functionAt(Address); Scope; Scope = Scope.getParent()) {
    if (Scope.isSubroutineDIE())
      Search(Scope, Search);
    if (Scope.isSubprogramDIE())
      break;
  }
  return Found;
}

std::optional<object::SectionRef>
DebugInfo::codeSectionAt(uint64_t Address) const {
  for (const object::SectionRef &Section : File.getBinary()->sections())
    if (Section.isText() && Address - Section.getAddress() < Section.getSize())
      return Section;
  return std::nullopt;
}

StringRef DebugInfo::codeFrom(uint64_t Address) const {
  std::optional<object::SectionRef> Section = codeSectionAt(Address);
  if (!Section || File.getBinary()->getArch() != Triple::x86_64)
    return "";
  return expectedToOptional(Section->getContents())
      .value_or("")
      .substr(Address - Section->getAddress());
}

std::optional<uint64_t> DebugInfo::branchTarget(uint64_t Address,
                                                char Opcode) const {
  StringRef Code = codeFrom(Address);
  if (Code.size() < BranchLength || Code[0] != Opcode)
    return std::nullopt;
  return Address + BranchLength +
         static_cast<int32_t>(support::endian::read32le(Code.data() + 1));
}

std::vector<uint64_t> DebugInfo::tailCallsOf(DWARFDie Function) {
  // Clang leaves many of them out of its call site entries. A byte that only
  // looks like a jump will not also lead to the start of a function.
  std::vector<uint64_t> Jumps;
  for (const DWARFAddressRange &Range :
       expectedToOptional(Function.getAddressRanges())
           .value_or(DWARFAddressRangesVector())) {
    StringRef Code =
        codeFrom(Range.LowPC).take_front(Range.HighPC - Range.LowPC);
    for (size_t At = Code.find(JumpOpcode); At != StringRef::npos;
         At = Code.find(JumpOpcode, At + 1)) {
      uint64_t Target = branchTarget(Range.LowPC + At, JumpOpcode).value_or(0);
      std::optional<object::SectionRef> Section = codeSectionAt(Target);
      if (!Section)
        continue;
      DWARFDie To = concreteFunction(functionAt(Target));
      if (expectedToOptional(Section->getName())
              .value_or("")
              .starts_with(".plt") ||
          (To != Function && entryOf(To) == Target))
        Jumps.push_back(Range.LowPC + At);
    }
  }
  return Jumps;
}

std::optional<uint64_t> DebugInfo::tailCallBelow(uint64_t ReturnAddress,
                                                 uint64_t Inner, StringRef Op) {
  std::optional<uint64_t> Target =
      branchTarget(ReturnAddress - BranchLength, CallOpcode);
  DWARFDie Callee = Target ? concreteFunction(functionAt(*Target)) : DWARFDie();
  DWARFDie Next = Inner ? concreteFunction(functionAt(Inner)) : DWARFDie();
  if (!Callee || Callee == Next)
    return std::nullopt;

  std::vector<uint64_t> Jumps = tailCallsOf(Callee);
  // A jump into LibTorch sits in an inlined wrapper that has the operator's
  // name.
  Op.consume_front("aten::");
  if (Jumps.size() > 1)
    erase_if(Jumps, [&](uint64_t Jump) {
      return Next ? branchTarget(Jump, JumpOpcode) != entryOf(Next)
                  : nameOf(functionAt(Jump)) != Op;
    });
  if (Jumps.size() != 1)
    return std::nullopt;
  return Jumps[0];
}

} // namespace torchtidy::confirm
