//===- Blobs.h - Tensors that borrow a buffer -------------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_ANALYSIS_BLOBS_H
#define LIBTORCH_TIDY_LIB_ANALYSIS_BLOBS_H

#include "Operands.h"
#include <deque>

namespace torchtidy::analysis {

class Interpreter;

/// One call of `from_blob`.
struct Loan {
  Address Buffer;
  Site At;
  Id Born = 0;
  /// The buffer was moved to an owner that is not followed.
  bool Moved = false;
  /// Its last store was followed by a use, so a holder may be only scratch.
  bool Used = false;
};

struct LoanEnd {
  DanglingBlob::Fate How = DanglingBlob::Destroyed;
  Site At;
};

class Blobs {
public:
  explicit Blobs(Interpreter &I) : I(I) {}

  /// `T` is the result of `C`, a call of `from_blob`.
  void lend(Tensor &T, const Call &C);
  /// Marks the borrowing tensors in `V` as stored at `Holder`, or as returned
  /// if that is null.
  Value keep(const Value &V, const Value *Holder, const ir::Node &At);

  /// What happens to the container or object at `Place`.
  void moved(const Value &Place);
  void reserved(const Value &Place);
  void grown(const Value &Place, const ir::Node &At);
  void resized(const Value &Place, const Value &Length, const ir::Node &At);
  void freed(const Value &Place, const ir::Node &At);

  /// Reports the tensors in `V` whose buffer is gone. `Others` are values that
  /// may own one and are not in the state.
  void use(const Value &V, const ir::Node &At,
           llvm::ArrayRef<Operand> Others = {});
  /// The same for a tensor that code which is not visible can reach.
  void leave(const Tensor &T, const Value &Result);

private:
  void end(const Value &Place, DanglingBlob::Fate How, const ir::Node &At,
           Id Since = 0);
  bool isOwned(const Object &Buffer, llvm::ArrayRef<Operand> Others) const;
  bool report(const Borrow &B, const Site &Use, llvm::ArrayRef<Operand> Others);

  Interpreter &I;
  std::deque<Loan> Loans;
  std::deque<LoanEnd> Endings;
  std::vector<Address> Roomy;
};

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_LIB_ANALYSIS_BLOBS_H
