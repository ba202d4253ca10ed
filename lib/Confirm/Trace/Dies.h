//===- Dies.h - Small questions about DWARF entries -------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_CONFIRM_TRACE_DIES_H
#define LIBTORCH_TIDY_LIB_CONFIRM_TRACE_DIES_H

#include "llvm/DebugInfo/DWARF/DWARFContext.h"

namespace torchtidy::confirm {

inline llvm::StringRef nameOf(llvm::DWARFDie Die) {
  const char *Name = Die ? Die.getShortName() : nullptr;
  return Name ? Name : "";
}

/// The type of `Die`, without qualifiers and aliases.
inline llvm::DWARFDie typeOf(llvm::DWARFDie Die) {
  using namespace llvm::dwarf;
  do {
    // A reference is relative to the unit that holds it, which it remembers.
    auto Type = Die.findRecursively(DW_AT_type);
    Die = Type ? Die.getAttributeValueAsReferencedDie(*Type) : llvm::DWARFDie();
  } while (Die && (Die.getTag() == DW_TAG_const_type ||
                   Die.getTag() == DW_TAG_volatile_type ||
                   Die.getTag() == DW_TAG_restrict_type ||
                   Die.getTag() == DW_TAG_typedef));
  return Die;
}

/// The full path of the file that declares it. `getDeclFile` fails on a number
/// that GCC keeps in the abbreviation.
inline std::string fileOf(llvm::DWARFDie Die) {
  using namespace llvm::dwarf;
  for (const Attribute Link : {DW_AT_abstract_origin, DW_AT_specification})
    if (Die && !Die.find(DW_AT_decl_file) && Die.find(Link))
      Die = Die.getAttributeValueAsReferencedDie(Link);
  const auto Number = toUnsigned(Die.find(DW_AT_decl_file));
  std::string Path;
  if (!Number)
    return Path;
  llvm::DWARFUnit *Unit = Die.getDwarfUnit()->getLinkedUnit();
  if (const auto *Lines = Unit->getContext().getLineTableForUnit(Unit))
    Lines->getFileNameByIndex(
        *Number, Unit->getCompilationDir(),
        llvm::DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath, Path);
  return Path;
}

/// Not a union.
inline bool isClass(llvm::DWARFDie Die) {
  return Die.getTag() == llvm::dwarf::DW_TAG_class_type ||
         Die.getTag() == llvm::dwarf::DW_TAG_structure_type;
}

/// The function whose frame `Die` lives in.
inline llvm::DWARFDie concreteFunction(llvm::DWARFDie Die) {
  while (Die && !Die.isSubprogramDIE())
    Die = Die.getParent();
  return Die;
}

} // namespace torchtidy::confirm

#endif // LIBTORCH_TIDY_LIB_CONFIRM_TRACE_DIES_H
