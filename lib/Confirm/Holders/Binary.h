//===- Binary.h - One file's debug information ------------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_CONFIRM_HOLDERS_BINARY_H
#define LIBTORCH_TIDY_LIB_CONFIRM_HOLDERS_BINARY_H

#include "ProcessMemory.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Object/ObjectFile.h"

namespace torchtidy::confirm {

/// The name with its namespaces and classes. Empty for a type that another
/// source file cannot name.
std::string qualifiedName(llvm::DWARFDie Die);
/// Whether it belongs to the standard library or to LibTorch.
bool isInLibrary(llvm::DWARFDie Die);
/// The entry that has `Die`'s place among namespaces and classes.
llvm::DWARFDie declarationOf(llvm::DWARFDie Die);

struct GlobalVariable {
  llvm::DWARFDie Die;
  /// In the file, or among a thread's variables.
  uint64_t Address = 0;
  bool IsThreadLocal = false;
};

class Binary {
public:
  /// Null unless the file has debug information and is `IsProgram` or uses
  /// LibTorch.
  static std::unique_ptr<Binary> open(llvm::StringRef Path, bool IsProgram);

  /// Reads the types and globals of one more source file. Returns false if
  /// there was none left.
  bool indexMore();

  /// A compiler describes a class in only some of the files that use it.
  llvm::DWARFDie definitionOf(llvm::StringRef QualifiedName) const {
    return Definitions.lookup(QualifiedName);
  }
  llvm::ArrayRef<GlobalVariable> globals() const { return Globals; }
  /// Where the file defines an exported variable, or 0.
  uint64_t exportedVariable(llvm::StringRef Symbol) const {
    return Exported.lookup(Symbol);
  }
  /// The function, not an inlined one, that has code at `Address`.
  llvm::DWARFDie functionAt(uint64_t Address);
  llvm::DWARFContext &dwarf() { return *Dwarf; }

private:
  void index(llvm::DWARFDie Scope, const std::string &Prefix, bool IsNameable);
  void addGlobal(llvm::DWARFDie Variable);

  llvm::object::OwningBinary<llvm::object::ObjectFile> File;
  std::unique_ptr<llvm::DWARFContext> Dwarf;
  unsigned IndexedUnits = 0;
  llvm::StringMap<llvm::DWARFDie> Definitions;
  std::vector<GlobalVariable> Globals;
  llvm::StringMap<uint64_t> Exported;
};

/// A binary in one process.
struct LoadedBinary {
  Binary *File = nullptr;
  std::string Path;
  LoadedImage Image;
  bool IsProgram = false;
};

/// The one that has code at `Address`, or null.
const LoadedBinary *binaryAt(uint64_t Address,
                             llvm::ArrayRef<LoadedBinary> Binaries,
                             const ProcessMemory &Memory);

} // namespace torchtidy::confirm

#endif // LIBTORCH_TIDY_LIB_CONFIRM_HOLDERS_BINARY_H
