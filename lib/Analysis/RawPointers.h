//===- RawPointers.h - Pointers into tensors --------------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_ANALYSIS_RAWPOINTERS_H
#define LIBTORCH_TIDY_LIB_ANALYSIS_RAWPOINTERS_H

#include "Operands.h"
#include <deque>

namespace torchtidy::analysis {

class Interpreter;

/// One call of `data_ptr`, `accessor`, `sizes` or `strides`.
struct Exposure {
  Site At;
  const ir::Node *Receiver = nullptr;
  Tensor Of;
  /// The memory or handle that some tensor must still have; zero if code that
  /// is not visible may own it.
  Id Needs = 0;
  bool IsData = false;
  bool IsFlat = false;
  bool Reportable = false;
  bool UnderFlag = false;
  /// It was used while valid, so a holder may be only scratch.
  bool Used = false;
  Site FlatUse;
};

class RawPointers {
public:
  explicit RawPointers(Interpreter &I) : I(I) {}

  Value exposeData(const Call &C);
  /// `List` as the result of `C`, which asks for sizes or strides.
  Value exposeList(const Call &C, const Value &List);
  /// `List` as a copy that owns its elements.
  static Value copyOf(const Value &List);
  /// Arithmetic and indexing. Nothing unless the receiver is such a pointer.
  std::optional<Value> act(const Call &C, Action Does);

  /// The host reads or writes through `Place`.
  void touch(const Value &Place);
  /// The callee of `C` works on the pointers that it is given.
  void pass(const Call &C, bool OnHost);
  /// Code that is not visible gets `V`, which is `Result` or is in the state.
  void leave(const Value &V, const Value &Result);

  /// Code that is not visible may hold `T`.
  void share(const Tensor &T);
  /// The program asked how `T` is laid out, so it may allow for that.
  void askedLayout(const Tensor &T);
  /// When a tensor's data was last exposed.
  Id lastExposure() const { return Last; }

  void finish();

private:
  bool isHeld(Id Needed, llvm::ArrayRef<Operand> Others) const;
  void use(const Value &V, const Site &At, llvm::ArrayRef<Operand> Others,
           bool Flat, bool OnHost);

  Interpreter &I;
  std::deque<Exposure> Exposures;
  llvm::DenseSet<Id> Shared;
  llvm::DenseSet<Id> Asked;
  Id Last = 0;
};

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_LIB_ANALYSIS_RAWPOINTERS_H
