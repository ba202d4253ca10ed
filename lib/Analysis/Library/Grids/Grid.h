//===- Grid.h - Images and matrices of other libraries ----------*- C++ -*-===//
//
// A *grid* is a `cv::Mat` or an Eigen matrix: memory with rows and columns. It
// is a record of the fields below, each of which may be unknown, and a pointer
// that is taken from it carries a copy of them.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_ANALYSIS_LIBRARY_GRIDS_GRID_H
#define LIBTORCH_TIDY_LIB_ANALYSIS_LIBRARY_GRIDS_GRID_H

#include "Analysis/Library/Library.h"

namespace torchtidy::analysis {

struct Grid {
  Grid() = default;
  /// All is unknown unless `V` is a record.
  explicit Grid(const Value &V);
  /// `Is` is `Kind::Image` or `Kind::Buffer`.
  Value record(Kind Is) const;
  /// Its data as a pointer that knows what it points to.
  Value describedData(Kind Is) const;
  TypeTag depth() const {
    return Depth.as<TypeTag>() ? *Depth.as<TypeTag>() : TypeTag();
  }

  /// Unknown for a matrix that owns its elements.
  Value Data;
  Value Rows;
  Value Columns;
  /// Of an image: the number and the type of the values in a pixel.
  Value Channels;
  Value Depth;
  /// Of a cropped image: a quantity for the bytes between two rows, whose site
  /// is the crop.
  Value Gap;
  /// Of a matrix: 1 if each column is in one piece, 0 if each row is.
  Value ByColumns;
};

// Grid.cpp
/// The pointer into a tensor that `V` is built over, or null.
const RawData *wrappedData(const Value &V);
/// The grid that `Of` is. Its unknown sizes get numbers, which it keeps.
Grid measure(Machine &I, const Operand &Of);
/// Whether the call asks only about a grid's sizes, and not its elements.
bool readsHeader(const Call &C, std::optional<Action> Does);
std::optional<Value> actOnGrid(Machine &I, const Call &C, Action Does);

// Images.cpp
/// An image, or a proxy for one.
Value makeImage(Machine &I, const Call &C);
Value makeExtent(const Call &C);
std::optional<Value> actOnImage(Machine &I, const Call &C, Action Does);

// Matrices.cpp
Value makeMatrix(Machine &I, const Call &C);
std::optional<Value> actOnMatrix(Machine &I, const Call &C, Action Does);
/// A method that has no result of its own may have changed the receiver.
void mayResize(Machine &I, const Call &C, std::optional<Action> Does);

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_LIB_ANALYSIS_LIBRARY_GRIDS_GRID_H
