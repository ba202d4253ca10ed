//===- Images.cpp - OpenCV's codes and small classes ----------------------===//

#include "libtorch-tidy/Model/Images.h"
#include "libtorch-tidy/Model/Parameters.h"

using namespace llvm;

namespace torchtidy::images {

Pixel ofType(int64_t Code) {
  static constexpr DType Depths[] = {
      DType::UInt8, DType::Int8,    DType::Int16,   DType::Int16,
      DType::Int32, DType::Float32, DType::Float64, DType::Unknown};
  if (Code < 0)
    return {};
  // The depth is in the low bits. OpenCV 5 gives it more of them, so a larger
  // code has another meaning there.
  return {Depths[Code & 7], Code < 32 ? (Code >> 3) + 1 : 0};
}

Pixel ofReadMode(int64_t Mode) {
  // Modes other than greyscale and colour keep the file's own.
  return Mode == 0 || Mode == 1 ? Pixel{DType::UInt8, Mode ? 3 : 1} : Pixel();
}

int64_t channelsAfterConversion(int64_t Code) {
  // Between BGR, RGB, those with alpha, and grey.
  static constexpr int64_t First[] = {4, 3, 4, 3, 3, 4, 1, 1, 3, 4, 1, 1};
  if (Code >= 0 && Code < static_cast<int64_t>(std::size(First)))
    return First[Code];
  // To and from XYZ, YCrCb, HSV, Lab, Luv, HLS and YUV, and from Bayer
  // patterns.
  return Code >= 32 && Code <= 85 ? 3 : 0;
}

ArrayRef<StringLiteral> fieldsOf(StringRef Class) {
  static constexpr StringLiteral Rectangle[] = {
      parameters::Left, parameters::Top, parameters::Width, parameters::Height};
  static constexpr StringLiteral Range[] = {parameters::Start, parameters::End};
  return Class == "Range"
             ? ArrayRef(Range)
             : ArrayRef(Rectangle).take_back(Class == "Rect_" ? 4 : 2);
}

} // namespace torchtidy::images
