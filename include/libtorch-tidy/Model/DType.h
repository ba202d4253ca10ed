//===- DType.h - Element types and their promotion --------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_MODEL_DTYPE_H
#define LIBTORCH_TIDY_MODEL_DTYPE_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>

namespace torchtidy {

/// Within a category, narrower types come first.
enum class DType : uint8_t {
  Unknown,
  Bool,
  UInt8,
  Int8,
  Int16,
  Int32,
  Int64,
  Float16,
  BFloat16,
  Float32,
  Float64,
};

inline bool isFloating(DType T) { return T >= DType::Float16; }
inline bool isIntegral(DType T) {
  return T != DType::Unknown && !isFloating(T);
}

/// Such as "float32".
llvm::StringRef dtypeName(DType T);
/// LibTorch's constant, such as "kFloat".
llvm::StringRef dtypeConstant(DType T);
/// The constant that states the width, such as "kFloat32". Only namespace
/// `torch` has those.
llvm::StringRef dtypeSizedConstant(DType T);
/// From an enumerator of `c10::ScalarType`, such as "Float".
DType dtypeFromEnumerator(llvm::StringRef Name);
/// Zero when unknown.
unsigned elementBytes(DType T);

/// The common type of two tensors of equal standing.
DType promote(DType A, DType B);
/// The common type when `Weak` belongs to a scalar or a 0-dim tensor, which
/// counts only if it is of a higher category than `Strong`.
DType promoteWeak(DType Strong, DType Weak);

} // namespace torchtidy

#endif // LIBTORCH_TIDY_MODEL_DTYPE_H
