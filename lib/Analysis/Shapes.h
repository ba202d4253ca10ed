//===- Shapes.h - Sizes and layout of an operator's result ------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_ANALYSIS_SHAPES_H
#define LIBTORCH_TIDY_LIB_ANALYSIS_SHAPES_H

#include "Operands.h"
#include "Views.h"

namespace torchtidy::analysis {

struct Geometry {
  Shape Sizes;
  IdSet SizedBy;
  /// When the operand was made.
  Id Born = 0;
  Made How = Made::Otherwise;
  Tri Contiguous = Tri::Maybe;
  Cut Covers;
  /// Whether indexing gives a view rather than a copy.
  Tri IsView = Tri::Yes;
  /// The rank is unknown and could well be zero.
  bool MayBeScalar = false;
};

/// `Inputs` are the call's tensors; the first is the one operated on.
Geometry inferGeometry(const Operator &Rules, const Call &C,
                       llvm::ArrayRef<Value> Inputs);

/// A dimension's position, if the rank is known and it is in range.
std::optional<size_t> axis(const Shape &Sizes, std::optional<int64_t> Dim,
                           int64_t Extra = 0);

/// A size that the program asks for.
int64_t requestedSize(const Value &V);
/// The sizes in `List`, where -1 takes what is left of the elements of `From`.
Shape requestedShape(const Value &List, const Shape &From);

inline bool exceedsOne(int64_t Size) { return Size > 1 || Size == RuntimeSize; }

// ViewShapes.cpp
/// Applies `Rule` if it is one under which the result's layout follows from the
/// operand's, and returns whether it is.
bool applyViewRule(Geometry &G, const Call &C, ShapeRule Rule);

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_LIB_ANALYSIS_SHAPES_H
