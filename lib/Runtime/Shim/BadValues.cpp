//===- BadValues.cpp - Find an element that is out of range ---------------===//
//
// Only ordinary operations are used, so on a device they follow the program's
// own work on the current stream.
//
//===----------------------------------------------------------------------===//

#include "BadValues.h"

#include <cmath>
#include <sstream>

namespace torchtidy::shim {
namespace {

/// Up to this many elements, one copy to the host costs less than the launches
/// of a check on the device. With more, the host would also start its threads.
constexpr int64_t MaxCopiedElements = 32767;

/// The index of a gather is often one column, expanded.
at::Tensor withoutRepeats(at::Tensor Values) {
  for (int64_t D = 0; D < Values.dim(); ++D)
    if (Values.stride(D) == 0 && Values.size(D) > 1)
      Values = Values.narrow(D, 0, 1);
  return Values;
}

/// Gaps between the elements are copied too, since closing them is a launch.
at::Tensor onHostIfSmall(const at::Tensor &Values) {
  int64_t Span = 1;
  for (int64_t D = 0; D < Values.dim(); ++D)
    Span += (Values.size(D) - 1) * Values.stride(D);
  if (Values.is_cpu() || Span > MaxCopiedElements)
    return Values;
  return Values.as_strided({Span}, {1})
      .cpu()
      .as_strided(Values.sizes(), Values.strides());
}

/// Written so that NaN is outside.
at::Tensor insideRange(const at::Tensor &Values, const Requirement &Required) {
  at::Tensor Inside = Values.ge(Required.Low);
  Inside.logical_and_(Required.Also == Pattern::Weights
                          ? Values.lt(INFINITY)
                          : Values.le(Required.High));
  if (Required.Ignored)
    Inside.logical_or_(Values.eq(*Required.Ignored));
  return Inside;
}

at::Tensor acceptable(const at::Tensor &Values, const Requirement &Required) {
  at::Tensor Good = insideRange(Values, Required);
  if (Required.Also == Pattern::Weights)
    Good.logical_and_(Values.ne(0).any(-1, /*keepdim=*/true));
  if (int64_t Pairs = Values.numel() - 1; Required.Also == Pattern::Ascending)
    Good.narrow(0, 1, Pairs)
        .logical_and_(
            Values.narrow(0, 1, Pairs).ge(Values.narrow(0, 0, Pairs)));
  return Good;
}

std::string positionText(int64_t Flat, c10::IntArrayRef Shape) {
  std::string Text;
  for (size_t D = Shape.size(); D-- > 0; Flat /= Shape[D])
    Text.insert(0, (D ? ", " : "") + std::to_string(Flat % Shape[D]));
  return "[" + Text + "]";
}

} // namespace

std::optional<BadValue> findBadValue(const Requirement &Required) {
  if (Required.Values.numel() == 0)
    return std::nullopt;
  at::Tensor Values = onHostIfSmall(withoutRepeats(Required.Values));
  // A narrow type may not hold the bounds.
  if (!Values.is_floating_point())
    Values = Values.to(at::kLong);
  at::Tensor Good = acceptable(Values, Required);
  if (Good.all().item().toBool())
    return std::nullopt;

  Good = Good.cpu().contiguous();
  const auto *Flags = static_cast<const bool *>(Good.const_data_ptr());
  int64_t At = std::find(Flags, Flags + Good.numel(), false) - Flags;
  if (At == Good.numel() || (Required.IsRead && !Required.IsRead(At)))
    return std::nullopt;
  at::Tensor Bad = Values.cpu().reshape({-1}).select(0, At);
  std::ostringstream Text;
  Text.precision(9);
  if (Bad.is_floating_point())
    Text << Bad.item().toDouble();
  else
    Text << Bad.item().toLong();
  return BadValue{Required, Text.str(), positionText(At, Values.sizes()),
                  insideRange(Bad, Required).item().toBool()};
}

std::string BadValue::describe(const std::string &Op) const {
  std::string Text =
      std::string(Broken.What) + " " + Value + " at position " + Position;
  if (IsInRange && Broken.Also == Pattern::Ascending)
    return Text + " is below the one before it in " + Op;
  if (IsInRange)
    return Text + " begins a row with no positive weight in " + Op;
  Text += " is out of range for " + Broken.Against + " in " + Op +
          "; the valid range is [" + std::to_string(Broken.Low) + ", ";
  Text += Broken.High == INT64_MAX ? "inf)" : std::to_string(Broken.High) + "]";
  if (Broken.Ignored)
    Text += " or the ignore_index " + std::to_string(*Broken.Ignored);
  return Text;
}

} // namespace torchtidy::shim
