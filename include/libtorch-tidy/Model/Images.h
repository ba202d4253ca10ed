//===- Images.h - OpenCV's codes and small classes --------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_MODEL_IMAGES_H
#define LIBTORCH_TIDY_MODEL_IMAGES_H

#include "libtorch-tidy/Model/DType.h"
#include "llvm/ADT/ArrayRef.h"

namespace torchtidy::images {

/// As far as it is known.
struct Pixel {
  DType Depth = DType::Unknown;
  /// Zero if unknown.
  int64_t Channels = 0;
};

/// From a type such as `CV_32FC3`. Unknown if negative.
Pixel ofType(int64_t Code);
/// What `imread` gives for a mode such as `IMREAD_COLOR`.
Pixel ofReadMode(int64_t Mode);
/// What `cvtColor` gives for a code such as `COLOR_BGR2RGB`. Zero for one that
/// is not listed, which may also change the size.
int64_t channelsAfterConversion(int64_t Code);

/// The fields that a size's, a rectangle's or a range's numbers go to.
llvm::ArrayRef<llvm::StringLiteral> fieldsOf(llvm::StringRef Class);

/// The image class itself. Those derived from it convert what they are given.
constexpr llvm::StringLiteral PlainClass = "Mat";

} // namespace torchtidy::images

#endif // LIBTORCH_TIDY_MODEL_IMAGES_H
