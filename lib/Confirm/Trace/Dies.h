//===- Dies.h - Small questions about DWARF entries -------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_CONFIRM_TRACE_DIES_H
#define LIBTORCH_TIDY_LIB_CONFIRM_TRACE_DIES_H

#include "llvm/DebugInfo/DWARF/DWARFDie.h"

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
