//===- Parameters.h - The libraries' names for arguments --------*- C++ -*-===//
//
// Parameters, options and fields by which the analysis finds a call's parts.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_MODEL_PARAMETERS_H
#define LIBTORCH_TIDY_MODEL_PARAMETERS_H

#include "llvm/ADT/StringRef.h"

namespace torchtidy::parameters {

// Operands.
constexpr llvm::StringLiteral Self = "self";
constexpr llvm::StringLiteral Tensors = "tensors";
constexpr llvm::StringLiteral Weight = "weight";
constexpr llvm::StringLiteral Bias = "bias";
constexpr llvm::StringLiteral PosWeight = "pos_weight";
constexpr llvm::StringLiteral Target = "target";
constexpr llvm::StringLiteral Inputs = "inputs";
constexpr llvm::StringLiteral Options = "options";
constexpr llvm::StringLiteral Defaults = "defaults";
constexpr llvm::StringLiteral Severity = "severity";

// Dimensions and sizes.
constexpr llvm::StringLiteral Dim = "dim";
constexpr llvm::StringLiteral Dimensions = "dims";
constexpr llvm::StringLiteral Dim0 = "dim0";
constexpr llvm::StringLiteral Dim1 = "dim1";
constexpr llvm::StringLiteral StartDim = "start_dim";
constexpr llvm::StringLiteral EndDim = "end_dim";
constexpr llvm::StringLiteral KeepDim = "keepdim";
constexpr llvm::StringLiteral Size = "size";
constexpr llvm::StringLiteral Sizes = "sizes";
constexpr llvm::StringLiteral Shape = "shape";
constexpr llvm::StringLiteral Start = "start";
constexpr llvm::StringLiteral End = "end";
constexpr llvm::StringLiteral Step = "step";
constexpr llvm::StringLiteral Steps = "steps";
constexpr llvm::StringLiteral Length = "length";
constexpr llvm::StringLiteral Count = "k";
constexpr llvm::StringLiteral Columns = "m";
constexpr llvm::StringLiteral Offset = "offset";
constexpr llvm::StringLiteral Strides = "strides";

// What a result is to be.
constexpr llvm::StringLiteral Type = "dtype";
constexpr llvm::StringLiteral Device = "device";
constexpr llvm::StringLiteral RequiresGrad = "requires_grad";
constexpr llvm::StringLiteral MemoryFormat = "memory_format";
constexpr llvm::StringLiteral Copy = "copy";
constexpr llvm::StringLiteral RoundingMode = "rounding_mode";
constexpr llvm::StringLiteral FillValue = "fill_value";
constexpr llvm::StringLiteral Low = "low";
constexpr llvm::StringLiteral High = "high";
constexpr llvm::StringLiteral Deleter = "deleter";

// Backward passes.
constexpr llvm::StringLiteral CreateGraph = "create_graph";
constexpr llvm::StringLiteral RetainGraph = "retain_graph";
constexpr llvm::StringLiteral SavedData = "saved_data";

// Options of losses, layers and optimizers.
constexpr llvm::StringLiteral Reduction = "reduction";
constexpr llvm::StringLiteral IgnoreIndex = "ignore_index";
constexpr llvm::StringLiteral Bidirectional = "bidirectional";
constexpr llvm::StringLiteral Layers = "num_layers";
constexpr llvm::StringLiteral BatchFirst = "batch_first";
constexpr llvm::StringLiteral ProjSize = "proj_size";
constexpr llvm::StringLiteral Momentum = "momentum";
constexpr llvm::StringLiteral KernelSize = "kernel_size";
constexpr llvm::StringLiteral Stride = "stride";
constexpr llvm::StringLiteral Padding = "padding";
constexpr llvm::StringLiteral OutputPadding = "output_padding";
constexpr llvm::StringLiteral Dilation = "dilation";
constexpr llvm::StringLiteral Groups = "groups";
constexpr llvm::StringLiteral CeilMode = "ceil_mode";
constexpr llvm::StringLiteral OutputSize = "output_size";
constexpr llvm::StringLiteral Classes = "num_classes";
constexpr llvm::StringLiteral Probability = "p";
constexpr llvm::StringLiteral Dropout = "dropout";
constexpr llvm::StringLiteral Affine = "affine";
constexpr llvm::StringLiteral ElementwiseAffine = "elementwise_affine";
constexpr llvm::StringLiteral DropLast = "drop_last";
constexpr llvm::StringLiteral Train = "train";
constexpr llvm::StringLiteral Training = "training";
constexpr llvm::StringLiteral TracksStatistics = "track_running_stats";

// CUDA.
/// The label of a launch's argument that the kernel reads past its first
/// element.
constexpr llvm::StringLiteral IndexedByKernel = "$indexed";
constexpr llvm::StringLiteral Stream = "stream";
constexpr llvm::StringLiteral Direction = "kind";
constexpr llvm::StringLiteral Grid = "gridDim";
constexpr llvm::StringLiteral Block = "blockDim";
constexpr llvm::StringLiteral Axes[] = {"x", "y", "z"};

// OpenCV.
constexpr llvm::StringLiteral Data = "data";
constexpr llvm::StringLiteral GridRows = "rows";
constexpr llvm::StringLiteral GridColumns = "cols";
constexpr llvm::StringLiteral Left = "x";
constexpr llvm::StringLiteral Top = "y";
constexpr llvm::StringLiteral Width = "width";
constexpr llvm::StringLiteral Height = "height";
constexpr llvm::StringLiteral Depth = "ddepth";
constexpr llvm::StringLiteral Flags = "flags";

// What lowering adds from the type of an Eigen matrix.
constexpr llvm::StringLiteral FixedRows = "$rows";
constexpr llvm::StringLiteral FixedColumns = "$columns";
constexpr llvm::StringLiteral ByColumns = "$by-columns";

} // namespace torchtidy::parameters

#endif // LIBTORCH_TIDY_MODEL_PARAMETERS_H
