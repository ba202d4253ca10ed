//===- Types.h - Where objects keep tensors ---------------------*- C++ -*-===//
//
// DWARF describes a container's pointers but not what they mean, so each of
// libstdc++'s is recognised by name and reduced to how it is walked.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_CONFIRM_HOLDERS_TYPES_H
#define LIBTORCH_TIDY_LIB_CONFIRM_HOLDERS_TYPES_H

#include "Binary.h"

#include <deque>

namespace torchtidy::confirm {

struct Type;

struct Field {
  /// Empty for a base class, and in a library's class.
  llvm::StringRef Name;
  uint64_t Offset = 0;
  const Type *Of = nullptr;
};

struct Type {
  enum Shape : uint8_t {
    Plain,  ///< Nothing that is followed.
    Record, ///< `Fields`.
    Tensor,
    // Pointers, at `Offset`, to an `Element`.
    Borrowed,
    Unique,
    Shared,
    UniqueArray,
    // Containers of `Element`s, whose own state is at `Offset`.
    Array,
    Vector,
    Deque,
    List,
    Chain, ///< Singly linked: a forward list or a hash table.
    Tree,
    /// One of `Fields` or none, as the byte at `Offset` says.
    Optional,
    Variant,
    // A function of the program reveals what these contain.
    Function,
    Any,
    // LibTorch's.
    Value,
    Module,
    Optimizer,
    /// Only the object's RTTI says what it is.
    Opaque
  };

  Shape Kind = Plain;
  llvm::StringRef Name;
  /// Zero if it is not known.
  uint64_t Bytes = 0;
  uint64_t Alignment = 1;
  uint64_t Offset = 0;
  const Type *Element = nullptr;
  std::vector<Field> Fields;
  bool IsPolymorphic = false;
  /// Whether it has a smart pointer or a container, and so a destructor.
  bool Owns = false;
  /// Whether a walk from it could come to a tensor.
  bool MayHold = false;
  /// The types that may hold a tensor if this one turns out to.
  std::vector<Type *> Users;
};

/// The types of one set of binaries.
class TypeTable {
public:
  explicit TypeTable(std::vector<Binary *> Binaries)
      : Binaries(std::move(Binaries)) {}

  const Type &get(llvm::DWARFDie Die) { return convert(Die); }
  /// Null if the program does not define it.
  const Type *named(llvm::StringRef QualifiedName);
  /// A type that the debug information may not describe.
  const Type &builtIn(Type::Shape Kind, const Type *Element = nullptr);
  /// What the manager function of a `std::function` or a `std::any` manages.
  /// Null unless that is kept on the heap.
  const Type *managedBy(llvm::DWARFDie Manager);

private:
  Type &convert(llvm::DWARFDie Die);
  llvm::DWARFDie define(llvm::DWARFDie Die) const;
  bool describeLibTorch(llvm::StringRef Name, llvm::DWARFDie Die, Type &T);
  bool describeStandard(llvm::StringRef Name, llvm::DWARFDie Die, Type &T);
  void describeMembers(llvm::DWARFDie Die, Type &T);
  void describeArray(llvm::DWARFDie Die, Type &T);
  void setElement(Type &T, Type::Shape Kind, Type &Element);
  std::optional<uint64_t> offsetOf(llvm::DWARFDie Class,
                                   llvm::StringRef Member) const;
  uint64_t alignmentOf(llvm::DWARFDie Die);

  std::vector<Binary *> Binaries;
  std::deque<Type> All;
  llvm::DenseMap<const llvm::DWARFDebugInfoEntry *, Type *> ByEntry;
  llvm::DenseMap<const llvm::DWARFDebugInfoEntry *, uint64_t> Alignments;
  llvm::DenseMap<std::pair<unsigned, const Type *>, Type *> BuiltIn;
  unsigned Depth = 0;
};

} // namespace torchtidy::confirm

#endif // LIBTORCH_TIDY_LIB_CONFIRM_HOLDERS_TYPES_H
