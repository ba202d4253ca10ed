//===- Operands.h - The evaluated arguments of a call -----------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_ANALYSIS_DOMAIN_OPERANDS_H
#define LIBTORCH_TIDY_LIB_ANALYSIS_DOMAIN_OPERANDS_H

#include "Analysis/Domain/Value.h"

namespace torchtidy::analysis {

struct Operand {
  /// Null for an argument that the model itself supplies.
  const ir::Node *At = nullptr;
  Value Val;
  /// Where the value was read from; unknown for an rvalue.
  Value Place;

  Kind kind() const { return At ? At->Type : Kind::Other; }
};

struct Call {
  const ir::Node &At;
  /// The function's plain name.
  llvm::StringRef Name;
  /// The receiver, if there is one, comes first.
  llvm::SmallVector<Operand, 4> Args;

  /// Unknown past the end.
  Value operator[](size_t I) const {
    return I < Args.size() ? Args[I].Val : Value();
  }
  llvm::ArrayRef<Operand> rest() const {
    return llvm::ArrayRef(Args).drop_front(!Args.empty());
  }
  /// The same call with no more than its first `Count` arguments.
  Call leading(size_t Count) const {
    return {
        At, Name,
        llvm::SmallVector<Operand, 4>(llvm::ArrayRef(Args).take_front(Count))};
  }
  const Operand *operand(llvm::StringRef Parameter) const;
  /// Whether the program wrote an argument for it.
  bool isGiven(llvm::StringRef Parameter) const {
    return operand(Parameter) && !operand(Parameter)->At->is(ir::Implicit);
  }
  /// Whether it names a memory format, by itself or in a tensor's options.
  bool choosesFormat() const;
  /// An argument by its parameter's name, also from an options object. Empty
  /// if there is no such parameter.
  Value named(llvm::StringRef Parameter) const;
  std::optional<int64_t> integer(llvm::StringRef Parameter) const {
    return named(Parameter).constant();
  }
  /// `Default` if the argument is absent; nothing if it is not a constant.
  std::optional<int64_t> integerOr(llvm::StringRef Parameter,
                                   int64_t Default) const {
    return named(Parameter).isEmpty() ? Default : integer(Parameter);
  }
  /// The tensors among the arguments, including those in lists and options.
  llvm::SmallVector<Value, 4> tensors() const;
};

/// `V` must be a tensor, as those of `Call::tensors` are.
inline const Tensor &tensorOf(const Value &V) { return *V.as<Tensor>(); }

/// A list of exactly these elements.
Value makeList(llvm::ArrayRef<Value> Elements, Kind Is = Kind::List);
/// A list of any number of values like `Element`.
Value makeListOf(const Value &Element,
                 std::optional<int64_t> Length = std::nullopt);
/// The elements of a list whose length is known. A number counts as a list of
/// one, as it does for `IntArrayRef`.
std::optional<llvm::SmallVector<Value, 4>> elementsOf(const Value &List);

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_LIB_ANALYSIS_DOMAIN_OPERANDS_H
