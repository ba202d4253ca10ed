//===- Meetings.h - Where a tensor and a grid share bytes -------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_CHECKS_POINTERS_MEETINGS_H
#define LIBTORCH_TIDY_LIB_CHECKS_POINTERS_MEETINGS_H

#include "Analysis/Library/Grids/Grid.h"
#include "Checks/Watch.h"

namespace torchtidy::checks {

/// A call that takes the bytes of a tensor for those of an image or a matrix,
/// or the other way round.
struct Meeting {
  enum Form : uint8_t {
    Blob, ///< The tensor is made over the grid.
    Wrap, ///< The grid is made over the tensor.
    Copy,
  };
  Form How = Blob;
  const Call &By;
  const Tensor &T;
  /// Null for a blob.
  const Exposure *Through = nullptr;
  bool IsImage = false;
  Grid Other;
  /// The grid's memory, unless that is the tensor's.
  const Object *Memory = nullptr;

  /// How messages name the tensor.
  std::string tensor() const {
    return quoted(nameOf(Through ? Through->Receiver : nullptr), "the tensor");
  }
};

void onMeeting(Watch &W, std::function<void(const Meeting &)> Observer);

} // namespace torchtidy::checks

#endif // LIBTORCH_TIDY_LIB_CHECKS_POINTERS_MEETINGS_H
