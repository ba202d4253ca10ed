//===- Shapes.h - Sizes and layout of an operator's result ------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_ANALYSIS_LIBRARY_TORCH_SHAPES_H
#define LIBTORCH_TIDY_LIB_ANALYSIS_LIBRARY_TORCH_SHAPES_H

#include "Analysis/Library/Library.h"

namespace torchtidy::analysis {

struct Outline : Geometry {
  Tri Contiguous = Tri::Maybe;
  /// Whether indexing gives a view rather than a copy.
  Tri IsView = Tri::Yes;
  llvm::SmallVector<Cut, 1> Cuts;
};

/// `Inputs` are the call's tensors; the first is the one operated on.
Outline inferOutline(const Machine &I, const Operator &Rules, const Call &C,
                     llvm::ArrayRef<Value> Inputs);

/// A size that the program asks for.
Size requestedSize(const Value &V);
/// The sizes in `List`, where -1 takes what is left of the elements of `From`.
Shape requestedShape(const Machine &I, const Value &List, const Shape &From);

/// Nothing unless each has a number.
std::optional<Number> product(const Machine &I, llvm::ArrayRef<Size> Sizes);
/// Merges the dimensions from `Start` to `End`.
void flatten(const Machine &I, Geometry &G, std::optional<int64_t> Start,
             std::optional<int64_t> End);

// LayerShapes.cpp
/// A call of a layer, or of its functional form.
struct LayerCall {
  const Call &By;
  ShapeRule Rule;
  llvm::StringRef Name;
  Value Options;

  /// The functional form's arguments and weight, as the layer's options.
  static LayerCall ofFunction(const Machine &I, const Call &C, ShapeRule Rule);
  /// An option by its setter's name, or else by its place in the constructor.
  /// Empty if it has its default.
  Value option(llvm::StringRef Setter, int64_t Position = -1) const;
  /// How many dimensions follow the channels.
  size_t spatial() const { return names::spatialRank(Name); }
};
/// That of a linear layer's weight or an embedding's table.
Shape weightShape(ShapeRule Rule, const Value &Options);
Geometry layerShape(const Machine &I, const LayerCall &L, const Tensor &Input);

// ViewShapes.cpp
/// Applies `Rule` if it is one under which the result's layout follows from
/// that of `Self`, and returns whether it is.
bool applyViewRule(const Machine &I, Outline &G, const Call &C, ShapeRule Rule,
                   const Tensor &Self);

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_LIB_ANALYSIS_LIBRARY_TORCH_SHAPES_H
