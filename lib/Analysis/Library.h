//===- Library.h - What library calls do ------------------------*- C++ -*-===//
//
// The model names an operator's rules or a function's action; these implement
// them. Each `act` function returns nothing for an action that is not its own.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_ANALYSIS_LIBRARY_H
#define LIBTORCH_TIDY_LIB_ANALYSIS_LIBRARY_H

#include "Interpreter.h"

namespace torchtidy::analysis {

// Fields of library objects that no C++ code can name.
constexpr llvm::StringLiteral SavedMode = "$mode";
constexpr llvm::StringLiteral SavedInference = "$inference";
constexpr llvm::StringLiteral GuardStart = "$start";
constexpr llvm::StringLiteral ModuleChildren = "$children";
constexpr llvm::StringLiteral ParameterType = "$dtype";
constexpr llvm::StringLiteral ModuleIdentity = "$identity";
constexpr llvm::StringLiteral NotDifferentiable = "$not-differentiable";

// Library.cpp
Value callLibrary(Interpreter &I, Call &C);
Value makeObject(Interpreter &I, Call &C);
/// `V` as the result of `C`, which may have to be a place.
Value yieldValue(Interpreter &I, const Call &C, Value V);
/// The object at `Place` as the result of `C`, which may have to be a value.
Value yieldPlace(Interpreter &I, const Call &C, const Value &Place);

// Containers.cpp
std::optional<Value> actOnContainer(Interpreter &I, const Call &C, Action Does);
Value makeContainer(Interpreter &I, const Call &C);
void changeContainer(Interpreter &I, const Value &Place,
                     llvm::function_ref<void(Record &)> Change);
/// The place of the element that the innermost loop's iteration is at.
Value currentElement(Interpreter &I, const Value &Container);
/// An iterator moved on to the innermost loop's iteration.
Value advance(Interpreter &I, const Value &Iterator);

// Operators.cpp
/// Nothing if `C` is not a tensor operation.
std::optional<Value> callOperator(Interpreter &I, const Call &C);
Value applyOperator(Interpreter &I, const Call &C, const Operator &Rules);

// Losses.cpp
/// `Weights` holds a loss module's own weights.
Value applyLoss(Interpreter &I, const Call &C, const Loss &Function,
                const Value &Weights = {});

// InPlace.cpp
Value writeInPlace(Interpreter &I, const Call &C);
/// `squeeze_` and the like change a handle's shape, not its data.
Value reshapeInPlace(Interpreter &I, const Call &C, const Operator &Rules);

// Contents.cpp
/// Sets what is known of the values in `T`, the result of `C`.
void inferContents(Interpreter &I, const Call &C, const Operator &Rules,
                   llvm::ArrayRef<Value> Inputs, Tensor &T);
/// Marks `T` as probabilities if the operator or layer `Name` gives those.
void activate(Interpreter &I, const Call &C, llvm::StringRef Name, Tensor &T);
/// Whether nothing can have written to `T` since it was made.
bool isUnchanged(const Tensor &T);

// LostWrites.cpp
void examineRebinding(Interpreter &I, const Value &Place, const Value &Old,
                      const Value &New, const ir::Node &At);
/// `C` writes to its first argument, a tensor.
void examineWrite(Interpreter &I, const Call &C);

// Discards.cpp
void findDiscards(const ir::Symbol &F, const Model &M, Observations &Seen);

// Buffers.cpp
std::optional<Value> actOnBuffer(Interpreter &I, const Call &C, Action Does);
/// An image, or a proxy for one.
Value makeImage(Interpreter &I, const Call &C);

// Properties.cpp
/// The device that a string or a device stands for.
Value deviceArgument(const Value &V);
/// What a call's options, dtype and device arguments ask for.
struct Request {
  std::optional<DType> Type;
  std::optional<Device> Place;
  Tri RequiresGrad = Tri::No;
};
Request requestOf(llvm::ArrayRef<Operand> Args);
Value makeOptions(const Call &C);
/// `C` gives `Self` other data or another size.
void replaceData(Interpreter &I, const Tensor &Self, const Call &C,
                 Action Does);
std::optional<Value> actOnTensor(Interpreter &I, const Call &C, Action Does);
/// What is known of a tensor, as `key=value` words.
std::string describe(const Value &V);

// Autograd.cpp
std::optional<Value> actOnGraph(Interpreter &I, const Call &C, Action Does);
Value makeGuard(Interpreter &I, const Call &C);
Tri gradModeOf(const Value &Flag);

// Modules.cpp
std::optional<Value> actOnModule(Interpreter &I, const Call &C, Action Does);
Value makeModule(Interpreter &I, const Call &C);
Value member(Interpreter &I, const Value &Module, llvm::StringRef Name);
Id identityOf(Interpreter &I, const Value &Module);
/// Visits a module and the modules registered below it.
void forEachModule(Interpreter &I, const Value &Root,
                   llvm::function_ref<void(const Value &)> Visit);
IdSet identitiesBelow(Interpreter &I, const Value &Root);
TypeTag parameterType(Interpreter &I, const Value &Module,
                      bool OrPresumed = false);
/// A tensor like the module's parameters.
Value parameterOf(Interpreter &I, const Value &Module, IdSet Owners = {});
/// Notes that invisible code may have moved a module to another device.
void mayMove(Interpreter &I, const Value &Module);
/// Notes that invisible code gets the modules and optimizers that `V` leads to.
void mayChangeModules(Interpreter &I, const Value &V);
bool isFrozen(Interpreter &I, const Value &Module);
/// Notes that invisible code may freeze the modules in `V`.
void mayFreeze(Interpreter &I, const Value &V);
/// Notes that a module's parameters were replaced by ones of any dtype.
void reloadModule(Interpreter &I, const Operand &Module);

// Layers.cpp
/// `C` holds the arguments alone. `Declared` is the module's static class.
Value forward(Interpreter &I, const Call &C, const Value &Module,
              llvm::StringRef Declared, unsigned Depth = 0);
/// The result of a user module's `forward` whose body is not visible.
Value forwardUnseen(Interpreter &I, const Call &C, const Value &Module);

// Datasets.cpp
/// Gives a built-in dataset the tensors that it holds.
void loadDataset(Interpreter &I, const Call &C, Record &Dataset);
std::optional<Value> actOnData(Interpreter &I, const Call &C, Action Does);

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_LIB_ANALYSIS_LIBRARY_H
