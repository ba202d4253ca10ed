//===- DType.cpp - Element types and their promotion ----------------------===//

#include "libtorch-tidy/Model/DType.h"
#include <algorithm>

using namespace llvm;

namespace torchtidy {
namespace {

struct Row {
  StringLiteral Name;
  StringLiteral Constant;
  StringLiteral SizedConstant;
  unsigned Bytes;
};

constexpr Row Rows[] = {{"unknown", "k", "k", 0},
                        {"bool", "kBool", "kBool", 1},
                        {"uint8", "kByte", "kUInt8", 1},
                        {"int8", "kChar", "kInt8", 1},
                        {"int16", "kShort", "kInt16", 2},
                        {"int32", "kInt", "kInt32", 4},
                        {"int64", "kLong", "kInt64", 8},
                        {"float16", "kHalf", "kFloat16", 2},
                        {"bfloat16", "kBFloat16", "kBFloat16", 2},
                        {"float32", "kFloat", "kFloat32", 4},
                        {"float64", "kDouble", "kFloat64", 8}};

const Row &row(DType T) { return Rows[static_cast<size_t>(T)]; }

int category(DType T) { return isFloating(T) ? 2 : T != DType::Bool; }

} // namespace

StringRef dtypeName(DType T) { return row(T).Name; }
StringRef dtypeConstant(DType T) { return row(T).Constant; }
StringRef dtypeSizedConstant(DType T) { return row(T).SizedConstant; }
unsigned elementBytes(DType T) { return row(T).Bytes; }

DType dtypeFromEnumerator(StringRef Name) {
  for (size_t I = 0; I < std::size(Rows); ++I)
    if (Rows[I].Constant.drop_front() == Name)
      return static_cast<DType>(I);
  return DType::Unknown;
}

DType promote(DType A, DType B) {
  const DType Low = std::min(A, B);
  const DType High = std::max(A, B);
  // Nothing real is wider than float64, whatever the other side is.
  if (Low == DType::Unknown)
    return High == DType::Float64 ? High : DType::Unknown;
  if (Low == DType::UInt8 && High == DType::Int8)
    return DType::Int16;
  if (Low == DType::Float16 && High == DType::BFloat16)
    return DType::Float32;
  return High;
}

DType promoteWeak(DType Strong, DType Weak) {
  if (isFloating(Strong))
    return Strong;
  if (Strong == DType::Unknown || Weak == DType::Unknown)
    return DType::Unknown;
  return category(Weak) > category(Strong) ? Weak : Strong;
}

} // namespace torchtidy
