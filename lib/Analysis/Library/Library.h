//===- Library.h - What library calls do ------------------------*- C++ -*-===//
//
// The model names an operator's rules or a function's action; these implement
// them. Each `act` function returns nothing for an action that is not its own.
// Those that take a constant machine are also there for observers.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_ANALYSIS_LIBRARY_LIBRARY_H
#define LIBTORCH_TIDY_LIB_ANALYSIS_LIBRARY_LIBRARY_H

#include "Analysis/Library/Machine.h"
#include "libtorch-tidy/Model/Names.h"
#include "libtorch-tidy/Model/Parameters.h"

namespace torchtidy::analysis {

// Fields of library objects that no C++ code can name.
constexpr llvm::StringLiteral ModuleChildren = "$children";
/// Among children whose order is not known, those that were added last.
constexpr llvm::StringLiteral LastChildren = "$last";
constexpr llvm::StringLiteral ParameterType = "$dtype";
constexpr llvm::StringLiteral ParameterDevice = "$device";
/// Set until a checkpoint may have given a layer weights of other sizes.
constexpr llvm::StringLiteral AsBuilt = "$as-built";
/// The tensors of an optimizer's group.
constexpr llvm::StringLiteral OptimisedTensors = "$optimised";
/// In a list of sizes, the exposure that it points into.
constexpr llvm::StringLiteral ListSource = "$source";

/// Whether `F` is the `forward` of a module, or with `ir::OfAutograd` that of
/// an autograd function.
inline bool isForward(const ir::Symbol &F, ir::Flag Of = ir::OfModule) {
  return F.is(Of) && F.Decl->Label == names::Forward;
}
/// Whether `F` is the `backward` of an autograd function.
inline bool isBackward(const ir::Symbol &F) {
  return F.is(ir::OfAutograd) && F.Decl->Label == names::Backward;
}

// Dispatch.cpp
/// `V` as the result of `C`, which may have to be a place.
Value yieldValue(Machine &I, const Call &C, Value V);
/// The object at `Place` as the result of `C`, which may have to be a value.
Value yieldPlace(Machine &I, const Call &C, const Value &Place);

// Std/Containers.cpp
std::optional<Value> actOnContainer(Machine &I, const Call &C, Action Does);
Value makeContainer(Machine &I, const Call &C);
/// The place of the element that the innermost loop's iteration is at.
Value currentElement(Machine &I, const Value &Container);
/// An iterator moved on to the innermost loop's iteration.
Value advance(Machine &I, const Value &Iterator);

// Std/Callables.cpp
std::optional<Value> actOnCallable(Machine &I, const Call &C, Action Does);
/// Calls a function of the program's or an operator, with the arguments of
/// `With`. Nothing if it is unknown.
std::optional<Value> callValue(Machine &I, const Operand &Callable,
                               const Call &With);

// Std/Buffers.cpp
std::optional<Value> actOnBuffer(Machine &I, const Call &C, Action Does);

// Torch/Compiled.cpp
std::optional<Value> actOnCompiled(Machine &I, const Call &C, Action Does);

// Torch/Operators.cpp
/// Nothing if `C` is not a tensor operation.
std::optional<Value> callOperator(Machine &I, const Call &C);
Value applyOperator(Machine &I, const Call &C, const Operator &Rules);

// Torch/Types.cpp
Element resultType(const Machine &I, const Call &C, const Operator &Rules,
                   llvm::ArrayRef<Value> Inputs, std::optional<DType> Asked);

// Torch/Losses.cpp
/// `Weights` holds a loss module's own weights.
Value applyLoss(Machine &I, const Call &C, const Loss &Function,
                const Value &Weights = {});

// Torch/InPlace.cpp
Value writeInPlace(Machine &I, const Call &C);
/// `squeeze_` and the like change a handle's shape, not its data.
Value reshapeInPlace(Machine &I, const Call &C, const Operator &Rules);
/// `C` gives `Self` other data or another size.
void replaceData(Machine &I, const Tensor &Self, const Call &C, Action Does);

// Torch/Contents.cpp
/// Sets what is known of the values in `T`, the result of `C`.
void inferContents(const Machine &I, const Call &C, const Operator &Rules,
                   llvm::ArrayRef<Value> Inputs, Tensor &T);
/// Marks `T` as probabilities if the operator or layer `Name` gives those.
void activate(const Machine &I, const Call &C, llvm::StringRef Name, Tensor &T);

// Torch/Options.cpp
/// The device that a string or a device stands for.
Value deviceArgument(const Value &V);
/// What a call's options, dtype and device arguments ask for.
struct Request {
  std::optional<DType> Type;
  std::optional<Device> Place;
  Tri RequiresGrad = Tri::No;
};
Request requestOf(llvm::ArrayRef<Operand> Args);
/// For `to` and its kin.
Request conversionRequest(const Model &M, const Call &C);
Value makeOptions(const Call &C);
std::optional<Value> actOnOptions(Machine &I, const Call &C, Action Does);

// Torch/Gpu.cpp
std::optional<Value> actOnGpu(Machine &I, const Call &C, Action Does);
/// A grid or a block, from its three sizes.
Value makeDim3(llvm::ArrayRef<Operand> Sizes);

// Torch/Properties.cpp
std::optional<Value> actOnTensor(Machine &I, const Call &C, Action Does);

// Torch/RawPointers.cpp
/// Indexing and arithmetic on a pointer into a tensor, or on a list of sizes.
std::optional<Value> actOnExposure(Machine &I, const Call &C, Action Does);
/// The result of `C`, which asks for sizes or strides.
Value exposeList(Machine &I, const Call &C, Record List);
/// `List` as a copy that owns its elements.
Value ownedCopy(const Value &List);

// Torch/Autograd.cpp
std::optional<Value> actOnGraph(Machine &I, const Call &C, Action Does);
/// For grad mode or for the current device.
Value makeGuard(Machine &I, const Call &C);
Tri gradModeOf(const Value &Flag);

// Torch/Modules.cpp
std::optional<Value> actOnModule(Machine &I, const Call &C, Action Does);
Value makeModule(Machine &I, const Call &C);
Value member(const Machine &I, const Value &Module, llvm::StringRef Name);
/// Zero unless `Contents` is a module with an identity.
Id moduleIn(const Value &Contents);
/// Whether `V` is a module or points to one.
bool isModule(const Machine &I, const Value &V);
Id identityOf(Machine &I, const Value &Module);
/// Visits a module and the modules registered below it.
void forEachModule(const Machine &I, const Value &Root,
                   llvm::function_ref<void(const Value &)> Visit);
IdSet identitiesBelow(Machine &I, const Value &Root);

// Torch/Parameters.cpp
/// A layer's options; unknown once the program has replaced its weight.
Value sizingOptions(const Machine &I, const Value &Module);
TypeTag parameterType(const Machine &I, const Value &Module,
                      bool OrPresumed = false);
/// A tensor like the module's parameters.
Value parameterOf(const Machine &I, const Value &Module, IdSet Owners = {});
Value withSizes(const Value &Parameter, Shape Sizes);
/// `C` is a call of the module's `to`.
void moveModule(Machine &I, const Call &C, const Value &Module);
/// Notes that invisible code may have moved a module to another device.
void mayMove(Machine &I, const Value &Module);
void mayConvert(Machine &I, const Value &Module);
/// Notes that a module's parameters were replaced by ones of any dtype.
void reloadModule(Machine &I, const Operand &Module);

// Torch/Layers.cpp
/// `C` holds the arguments alone. `Declared` is the module's static class.
Value forward(Machine &I, const Call &C, const Value &Module,
              llvm::StringRef Declared, unsigned Depth = 0);
/// Whether `eval()` changes what the library's layer `Class` computes.
bool hasMode(const Machine &I, llvm::StringRef Class, const Value &Module);
/// Whether a script is given no tensor, as a loader or a getter is.
bool isChore(const Machine &I, const Call &C);

// Torch/Optimizers.cpp
Value makeOptimizer(Machine &I, const Call &C);
std::optional<Value> actOnOptimizer(Machine &I, const Call &C, Action Does);

// Torch/Datasets.cpp
/// Gives a built-in dataset the tensors that it holds.
void loadDataset(Machine &I, const Call &C, Record &Dataset);
std::optional<Value> actOnData(Machine &I, const Call &C, Action Does);

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_LIB_ANALYSIS_LIBRARY_LIBRARY_H
