//===- Binary.cpp - The debug information of one of the user's files ------===//

#include "Binary.h"
#include "Trace/Dies.h"
#include "llvm/DebugInfo/DWARF/DWARFCompileUnit.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::dwarf;

namespace torchtidy::confirm {
namespace {

bool usesLibTorch(const object::ELFObjectFileBase &File) {
  return any_of(File.getDynamicSymbolIterators(), [](const auto &Symbol) {
    const StringRef Name = expectedToOptional(Symbol.getName()).value_or("");
    return Name.starts_with("_ZN3c10") || Name.starts_with("_ZN2at");
  });
}

bool isLibTorch(StringRef Path) {
  const StringRef Name = sys::path::filename(Path);
  return any_of(ArrayRef<StringRef>{"libtorch.", "libtorch_", "libtorch-tidy",
                                    "libc10.", "libc10_"},
                [&](StringRef Prefix) { return Name.starts_with(Prefix); });
}

/// An anonymous namespace is another one in each source file.
std::string scopeName(DWARFDie Scope) {
  return Scope.getTag() == DW_TAG_namespace && nameOf(Scope).empty()
             ? "@" + std::to_string(
                         reinterpret_cast<uintptr_t>(Scope.getDwarfUnit()))
             : nameOf(Scope).str();
}

} // namespace

DWARFDie declarationOf(DWARFDie Die) {
  for (const Attribute Link : {DW_AT_abstract_origin, DW_AT_specification})
    if (const DWARFDie Earlier = Die.getAttributeValueAsReferencedDie(Link))
      Die = Earlier;
  return Die;
}

std::string qualifiedName(DWARFDie Die) {
  std::string Name = scopeName(Die);
  const DWARFDie Parent = declarationOf(Die).getParent();
  if (Name.empty() || !Parent || !Parent.getParent())
    return Name;
  if (Parent.getTag() != DW_TAG_namespace && !isClass(Parent))
    return "";
  const std::string Scope = qualifiedName(Parent);
  return Scope.empty() ? "" : Scope + "::" + Name;
}

bool isInLibrary(DWARFDie Die) {
  for (DWARFDie Parent;
       (Parent = declarationOf(Die).getParent()) && Parent.getParent();)
    Die = Parent;
  return Die.getTag() == DW_TAG_namespace &&
         is_contained({"std", "__gnu_cxx", "c10", "at", "torch", "caffe2",
                       "ska", "pybind11"},
                      nameOf(Die));
}

std::unique_ptr<Binary> Binary::open(StringRef Path, bool IsProgram) {
  if (!IsProgram && isLibTorch(Path))
    return nullptr;
  auto File = expectedToOptional(object::ObjectFile::createObjectFile(Path));
  const auto *Elf =
      File ? dyn_cast<object::ELFObjectFileBase>(File->getBinary()) : nullptr;
  if (!Elf || !Elf->hasDebugInfo() || (!IsProgram && !usesLibTorch(*Elf)))
    return nullptr;
  auto Result = std::make_unique<Binary>();
  Result->Dwarf =
      DWARFContext::create(*Elf, DWARFContext::ProcessDebugRelocations::Ignore,
                           nullptr, "", consumeError, consumeError);
  for (const object::ELFSymbolRef Symbol : Elf->getDynamicSymbolIterators())
    if (Symbol.getELFType() == ELF::STT_OBJECT && Symbol.getSize())
      Result->Exported[expectedToOptional(Symbol.getName()).value_or("")] =
          expectedToOptional(Symbol.getValue()).value_or(0);
  Result->File = std::move(*File);
  return Result;
}

bool Binary::indexMore() {
  if (IndexedUnits == Dwarf->getNumCompileUnits())
    return false;
  if (const DWARFDie Unit =
          Dwarf->getUnitAtIndex(IndexedUnits++)->getNonSkeletonUnitDIE(false))
    index(Unit, "", /*IsNameable=*/true);
  return true;
}

void Binary::index(DWARFDie Scope, const std::string &Prefix, bool IsNameable) {
  for (const DWARFDie Child : Scope.children()) {
    const Tag Kind = Child.getTag();
    if (Kind == DW_TAG_variable)
      addGlobal(Child);
    if (!Child.hasChildren())
      continue;
    if (Kind == DW_TAG_subprogram || Kind == DW_TAG_lexical_block) {
      index(Child, "", /*IsNameable=*/false);
    } else if (Kind == DW_TAG_namespace || isClass(Child)) {
      const std::string Name = !IsNameable ? ""
                               : Child.find(DW_AT_specification)
                                   ? qualifiedName(Child)
                                   : Prefix + scopeName(Child);
      const bool IsNamed = Name.size() > Prefix.size();
      if (IsNamed && Child.find(DW_AT_byte_size) &&
          !Child.find(DW_AT_declaration))
        Definitions.try_emplace(Name, Child);
      index(Child, IsNamed ? Name + "::" : "", IsNamed);
    }
  }
}

void Binary::addGlobal(DWARFDie Variable) {
  const std::optional<ArrayRef<uint8_t>> Expression =
      toBlock(Variable.find(DW_AT_location));
  if (!Expression)
    return;
  const DataExtractor Data(*Expression, /*IsLittleEndian=*/true, WordBytes);
  uint64_t At = 0;
  GlobalVariable New{Variable};
  const uint8_t Op = Data.getU8(&At);
  if (Op == DW_OP_addrx || Op == DW_OP_GNU_addr_index) {
    if (const auto Entry = Variable.getDwarfUnit()->getAddrOffsetSectionItem(
            Data.getULEB128(&At)))
      New.Address = Entry->Address;
  } else if (Op == DW_OP_addr || Op == DW_OP_const8u) {
    New.Address = Data.getU64(&At);
  }
  New.IsThreadLocal =
      Op == DW_OP_const8u &&
      is_contained({DW_OP_form_tls_address, DW_OP_GNU_push_tls_address},
                   Data.getU8(&At));
  // The linker leaves 0 for a copy that it has discarded.
  if (At == Expression->size() &&
      (Op == DW_OP_const8u ? New.IsThreadLocal : New.Address != 0) &&
      !isInLibrary(Variable))
    Globals.push_back(New);
}

DWARFDie Binary::functionAt(uint64_t Address) {
  DWARFCompileUnit *Unit = Dwarf->getCompileUnitForCodeAddress(Address);
  const DWARFDie Whole = Unit ? Unit->getNonSkeletonUnitDIE(false) : DWARFDie();
  return Whole ? concreteFunction(
                     Whole.getDwarfUnit()->getSubroutineForAddress(Address))
               : DWARFDie();
}

const LoadedBinary *binaryAt(uint64_t Address, ArrayRef<LoadedBinary> Binaries,
                             const ProcessMemory &Memory) {
  if (const Mapping *In = Memory.mappingAt(Address); In && In->Executable)
    for (const LoadedBinary &B : Binaries)
      if (B.Path == In->Path)
        return &B;
  return nullptr;
}

} // namespace torchtidy::confirm
