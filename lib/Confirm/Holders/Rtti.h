//===- Rtti.h - What a polymorphic object really is -------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_CONFIRM_HOLDERS_RTTI_H
#define LIBTORCH_TIDY_LIB_CONFIRM_HOLDERS_RTTI_H

#include "Types.h"

#include <map>

namespace torchtidy::confirm {

struct DynamicClass {
  struct Base {
    /// As `std::type_info::name` gives it.
    std::string Mangled;
    int64_t Offset = 0;
  };
  /// From the part that was pointed to, to the complete object.
  int64_t ToComplete = 0;
  /// The class itself, and then all its bases.
  std::vector<Base> Bases;
  /// Null if the debug information does not describe it.
  const Type *Described = nullptr;
};

/// Reads the Itanium ABI's virtual tables and type information.
class RttiReader {
public:
  RttiReader(ProcessMemory &Memory, llvm::ArrayRef<LoadedBinary> Binaries,
             TypeTable &Types)
      : Memory(Memory), Binaries(Binaries), Types(Types) {}

  /// Null if the object does not begin with a pointer to a virtual table.
  const DynamicClass *classOf(uint64_t Object);

private:
  std::string nameIn(uint64_t TypeInfo);
  void addBases(uint64_t TypeInfo, uint64_t Complete, int64_t Offset,
                DynamicClass &Into);
  const Type *describe(uint64_t Table, const std::string &Mangled);

  ProcessMemory &Memory;
  llvm::ArrayRef<LoadedBinary> Binaries;
  TypeTable &Types;
  std::map<uint64_t, DynamicClass> ByTable;
};

} // namespace torchtidy::confirm

#endif // LIBTORCH_TIDY_LIB_CONFIRM_HOLDERS_RTTI_H
