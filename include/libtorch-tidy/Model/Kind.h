//===- Kind.h - The roles that C++ types play -------------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_MODEL_KIND_H
#define LIBTORCH_TIDY_MODEL_KIND_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <optional>

namespace torchtidy {

enum class Kind : uint8_t {
  Other,
  Void,
  Bool,
  Int,
  Real,
  String,
  Stream,
  Tensor,
  DType,
  Device,
  Options,  ///< TensorOptions.
  Settings, ///< A module's or functional's options, or a Slice.
  Guard,    ///< Sets grad mode for its lifetime.
  List,
  Map,
  Tuple,
  Wrapper,  ///< Stands for what it holds: optional, IValue, Scalar.
  Function, ///< A closure or std::function.
  Pointer,  ///< A raw pointer or an iterator.
  Owner,    ///< A smart pointer or a module holder.
  Record,   ///< A class of the user's.
  Module,   ///< A library module.
  Script,   ///< A TorchScript module.
  Optimizer,
  Data,    ///< A library dataset, transform or loader.
  Context, ///< AutogradContext.
  Thread,
  DeviceGuard, ///< Sets the current device for its lifetime.
  Scope,       ///< Any other guard.
  Queue,       ///< A CUDA stream of LibTorch's.
  Accessor,
  Compiled, ///< The runner of a model that AOTInductor has compiled.
  Extent,   ///< OpenCV's sizes, rectangles and ranges.
  Buffer,   ///< An Eigen matrix or map, whose numbers are not followed.
  Image,    ///< cv::Mat, whose copies share one buffer.
};

constexpr unsigned KindCount = static_cast<unsigned>(Kind::Image) + 1;

llvm::StringRef kindName(Kind K);
std::optional<Kind> kindFromName(llvm::StringRef Name);

inline bool isScalar(Kind K) { return K >= Kind::Bool && K <= Kind::String; }

} // namespace torchtidy

#endif // LIBTORCH_TIDY_MODEL_KIND_H
