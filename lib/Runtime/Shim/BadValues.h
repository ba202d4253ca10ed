//===- BadValues.h - Find an element that is out of range -------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_RUNTIME_SHIM_BADVALUES_H
#define LIBTORCH_TIDY_RUNTIME_SHIM_BADVALUES_H

#include <ATen/core/Tensor.h>
#include <functional>
#include <optional>
#include <string>

namespace torchtidy::shim {

enum class Throws : uint8_t { Error, IndexError };

/// What is required beyond a range.
enum class Pattern : uint8_t {
  Any,
  /// No value is below the one before it.
  Ascending,
  /// Any finite value is low enough, and no row is all zero.
  Weights
};

/// Requires that each of `Values` lie in [Low, High] or equal `Ignored`.
struct Requirement {
  at::Tensor Values;
  const char *What; ///< Such as "index".
  int64_t Low;
  int64_t High;
  std::string Against; ///< Such as "a table of 500 rows".
  Throws Type;
  Pattern Also = Pattern::Any;
  std::optional<int64_t> Ignored = std::nullopt;
  /// Whether the kernel gets as far as a flat position. It may wait for the
  /// device, so it is asked only about the first bad value.
  std::function<bool(int64_t)> IsRead = nullptr;
};

struct BadValue {
  Requirement Broken;
  std::string Value;
  std::string Position; ///< Such as "[1, 0]".
  /// Then it is the pattern that is broken.
  bool IsInRange;

  std::string describe(const std::string &Op) const;
};

/// Waits once for a device, unless there is a bad value.
std::optional<BadValue> findBadValue(const Requirement &Required);

} // namespace torchtidy::shim

#endif // LIBTORCH_TIDY_RUNTIME_SHIM_BADVALUES_H
