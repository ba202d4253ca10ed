//===- Orders.h - Whether sizes fit a grid's order in memory ----*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_CHECKS_POINTERS_ORDERS_H
#define LIBTORCH_TIDY_LIB_CHECKS_POINTERS_ORDERS_H

#include "Checks/Pointers/Meetings.h"

namespace torchtidy::checks {

/// How a contiguous tensor's sizes misread a grid.
enum class Misreading : uint8_t {
  None,
  Planar,   ///< They have an image's channels first.
  Swapped,  ///< They have the columns first, and the memory has the rows.
  ByRows,   ///< They have the rows first, and the memory has the columns.
  Unpadded, ///< They leave no room for the gaps between a crop's rows.
};

Misreading misreading(const Machine &X, const Meeting &M);

/// Whether the grid may have as many rows as columns, so that reading it in the
/// other order only transposes it.
bool mayBeSquare(const Machine &X, const Grid &G);

} // namespace torchtidy::checks

#endif // LIBTORCH_TIDY_LIB_CHECKS_POINTERS_ORDERS_H
