//===- DebugInfo.cpp - What DWARF knows beyond line numbers ---------------===//

#include "DebugInfo.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/DebugInfo/DWARF/DWARFCompileUnit.h"
#include "llvm/Object/BuildID.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::dwarf;

namespace torchtidy::confirm {
namespace {

DWARFDie referenced(DWARFDie Die, dwarf::Attribute Name) {
  std::optional<DWARFFormValue> Value = Die.findRecursively(Name);
  // The reference is relative to the unit that holds it, which it remembers.
  return Value ? Die.getAttributeValueAsReferencedDie(*Value) : DWARFDie();
}

/// The type of `Die`, without qualifiers, references and aliases.
DWARFDie plainType(DWARFDie Die) {
  DWARFDie Type = referenced(Die, DW_AT_type);
  while (Type &&
         is_contained({DW_TAG_const_type, DW_TAG_typedef, DW_TAG_reference_type,
                       DW_TAG_rvalue_reference_type},
                      Type.getTag()))
    Type = referenced(Type, DW_AT_type);
  return Type;
}

StringRef nameOf(DWARFDie Die) {
  const char *Name = Die ? Die.getShortName() : nullptr;
  return Name ? Name : "";
}

DWARFDie concreteFunction(DWARFDie Die) {
  while (Die && Die.getTag() != DW_TAG_subprogram)
    Die = Die.getParent();
  return Die;
}

void collectTailCalls(DWARFDie Scope, std::vector<DWARFDie> &Into) {
  for (DWARFDie Child : Scope.children()) {
    if (Child.find({DW_AT_call_tail_call, DW_AT_GNU_tail_call}))
      Into.push_back(Child);
    else if (Child.getTag() != DW_TAG_subprogram)
      collectTailCalls(Child, Into);
  }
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

std::string DebugInfo::variableDeclaredAt(uint64_t Address, StringRef File,
                                          unsigned Line) {
  DWARFDie Best;
  auto Search = [&](DWARFDie Scope, const auto &Recurse) -> void {
    for (DWARFDie Child : Scope.children()) {
      // A block's ranges leave out code that was merged or hoisted, so all of
      // the function's blocks are searched.
      if (Child.getTag() == DW_TAG_lexical_block)
        Recurse(Child, Recurse);
      if (Child.getTag() != DW_TAG_variable || Child.getDeclLine() != Line ||
          nameOf(Child).empty() || nameOf(Child).starts_with("__") ||
          sys::path::filename(Child.getDeclFile(
              DILineInfoSpecifier::FileLineInfoKind::RawValue)) !=
              sys::path::filename(File))
        continue;
      // A number, such as a loop's counter, holds no tensor.
      DWARFDie Type = plainType(Child);
      if (Type && Type.getTag() != DW_TAG_base_type &&
          (!Best || nameOf(Type) == "Tensor"))
        Best = Child;
    }
  };
  for (DWARFDie Scope = functionAt(Address); Scope && !Best;
       Scope = Scope.getParent()) {
    if (Scope.isSubroutineDIE())
      Search(Scope, Search);
    if (Scope.isSubprogramDIE())
      break;
  }
  return nameOf(Best).str();
}

std::optional<uint64_t>
DebugInfo::directCallTarget(uint64_t ReturnAddress) const {
  const object::ObjectFile &Object = *File.getBinary();
  constexpr uint64_t CallLength = 5;
  constexpr char CallOpcode = '\xe8';
  if (Object.getArch() != Triple::x86_64)
    return std::nullopt;
  for (const object::SectionRef &Section : Object.sections()) {
    uint64_t End = ReturnAddress - Section.getAddress();
    if (!Section.isText() || End < CallLength || End > Section.getSize())
      continue;
    std::optional<StringRef> Code = expectedToOptional(Section.getContents());
    if (Code && End <= Code->size() && (*Code)[End - CallLength] == CallOpcode)
      return ReturnAddress + static_cast<int32_t>(support::endian::read32le(
                                 Code->data() + End - sizeof(int32_t)));
  }
  return std::nullopt;
}

std::optional<uint64_t> DebugInfo::tailCallBelow(uint64_t ReturnAddress,
                                                 uint64_t Inner, StringRef Op) {
  std::optional<uint64_t> Target = directCallTarget(ReturnAddress);
  DWARFDie Callee = Target ? concreteFunction(functionAt(*Target)) : DWARFDie();
  DWARFDie Next = Inner ? concreteFunction(functionAt(Inner)) : DWARFDie();
  if (!Callee || Callee == Next)
    return std::nullopt;

  std::vector<DWARFDie> Jumps;
  collectTailCalls(Callee, Jumps);
  if (Jumps.size() > 1) {
    // An operator's entry point is at::_ops::NAME::call.
    Op.consume_front("aten::");
    erase_if(Jumps, [&](DWARFDie Jump) {
      DWARFDie To = referenced(Jump, DW_AT_call_origin);
      const char *Name = To ? To.getName(DINameKind::LinkageName) : nullptr;
      return !Name || !StringRef(Name).contains(Next ? nameOf(Next) : Op);
    });
  }
  if (Jumps.size() != 1)
    return std::nullopt;
  if (auto Jump = toAddress(Jumps[0].find(DW_AT_call_pc)))
    return Jump;
  if (auto After =
          toAddress(Jumps[0].find({DW_AT_call_return_pc, DW_AT_low_pc})))
    return *After - 1;
  return std::nullopt;
}

} // namespace torchtidy::confirm
