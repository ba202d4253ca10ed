//===- IR.h - A small structured tensor IR ----------------------*- C++ -*-===//
//
// A translation unit is one tree of uniform nodes. It keeps what the analysis
// and the fixes need, and nothing of Clang, so that it can be cached and linked
// with other units. Ops.def describes the operations.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_IR_IR_H
#define LIBTORCH_TIDY_IR_IR_H

#include "libtorch-tidy/Model/DType.h"
#include "libtorch-tidy/Model/Kind.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/StringSaver.h"

namespace torchtidy::ir {

enum class Op : uint8_t {
#define OP(Enumerator, Spelling) Enumerator,
#include "libtorch-tidy/IR/Ops.def"
};

enum Flag : uint32_t {
  // Expressions.
  IsPlace = 1U << 0,     ///< A call that yields an address.
  Mutable = 1U << 1,     ///< An argument that the callee may change.
  Editable = 1U << 2,    ///< Written in the file, not by a macro.
  NeedsParens = 1U << 3, ///< Binds more loosely than `.`.
  Moved = 1U << 4,       ///< `std::move(Text)`.
  Captured = 1U << 5,    ///< A lambda's capture by name.
  Implicit = 1U << 6,    ///< Not written: a default argument or capture.
  Extended = 1U << 7,    ///< A temporary that lasts as long as its scope.
  Initialises = 1U << 8, ///< An assignment that gives a first value.
  WholeTensor = 1U << 9, ///< An assignment to the tensor named `Text`.
  InBlock = 1U << 10,    ///< Another statement could follow this one.
  TestsLast = 1U << 11,  ///< A do-while loop.
  // Functions, calls to them, classes and globals.
  Virtual = 1U << 12,
  HasThis = 1U << 13,
  Constructor = 1U << 14,
  Destructor = 1U << 15,
  Internal = 1U << 16, ///< Other translation units cannot name it.
  InHeader = 1U << 17,
  Private = 1U << 18,
  Constant = 1U << 19,
  Lambda = 1U << 20,
  OfModule = 1U << 21,   ///< Is, or belongs to, a torch::nn::Module.
  OfAutograd = 1U << 22, ///< Belongs to a torch::autograd::Function.
  UsesTorch = 1U << 23,
  // More for expressions.
  Discarded = 1U << 24,      ///< Nothing uses the result.
  HasInPlaceForm = 1U << 25, ///< There is also a `name_`.
  InMacro = 1U << 26,
  Borrows = 1U << 27,      ///< Of a type that does not own its elements.
  Reallocates = 1U << 28,  ///< Is, or points to, a vector.
  Reinterprets = 1U << 29, ///< A `void *` that is cast to `Element`.
  MayDeclare = 1U << 30,   ///< A declaration could precede this statement.
  Stable = 1U << 31,       ///< A tensor of the stable ABI.
};

/// What a fix does to a tensor expression.
enum class Rewrite : uint8_t {
  Detach,
  DetachAndClone,
  Clone,
  /// Clones a tensor whose buffer is about to die.
  Rescue,
  /// Converts an argument, of whose dtype a call complains.
  Convert,
};

struct Span {
  llvm::StringRef File;
  unsigned Line = 0;
  unsigned Column = 0;
  unsigned LastLine = 0;
  /// Byte offsets.
  unsigned Begin = 0;
  unsigned End = 0;

  bool contains(const Span &Other) const {
    return File == Other.File && Begin <= Other.Begin && Other.End <= End;
  }
};

struct Node {
  Op Code = Op::Unknown;
  /// Of the result; for a place, of what it holds.
  Kind Type = Kind::Other;
  /// A library call's receiver; `Void` when it has none.
  Kind On = Kind::Other;
  /// The C++ type of a number, or of the numbers in a buffer.
  DType Element = DType::Unknown;
  uint32_t Flags = 0;
  int64_t Number = 0;
  llvm::StringRef Name;
  /// The parameter or field that this node fills in its parent.
  llvm::StringRef Label;
  /// How messages name it.
  llvm::StringRef Text;
  Span Where;
  llvm::ArrayRef<Node *> Children;

  bool is(uint32_t AnyOf) const { return (Flags & AnyOf) != 0; }
  const Node &operator[](size_t I) const { return *Children[I]; }
  size_t size() const { return Children.size(); }
  /// The first attribute child with this label, or the empty string.
  llvm::StringRef attribute(llvm::StringRef Key) const;
};

/// Calls `Visit` on `Root` and everything below it, parents first.
void walk(const Node &Root, llvm::function_ref<void(const Node &)> Visit);

/// Owns the nodes of one translation unit.
class Unit {
public:
  Unit() = default;
  Unit(const Unit &) = delete;
  Unit &operator=(const Unit &) = delete;

  Node *make(Op Code, llvm::ArrayRef<Node *> Children = {});
  void setChildren(Node &Parent, llvm::ArrayRef<Node *> Children);
  llvm::StringRef save(const llvm::Twine &Text) { return Strings.save(Text); }

  const Node *Root = nullptr;

private:
  llvm::BumpPtrAllocator Memory;
  llvm::UniqueStringSaver Strings{Memory};
};

} // namespace torchtidy::ir

#endif // LIBTORCH_TIDY_IR_IR_H
