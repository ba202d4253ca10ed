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
/// `Weights` holds a loss module's own weights.
Value applyLoss(Interpreter &I, const Call &C, const Loss &Function,
                const Value &Weights = {});
Value writeInPlace(Interpreter &I, const Call &C);

// Properties.cpp
/// What a call's options, dtype and device arguments ask for.
struct Request {
  std::optional<DType> Type;
  std::optional<Device> Place;
  Tri RequiresGrad = Tri::No;
};
Request requestOf(llvm::ArrayRef<Operand> Args);
Value makeOptions(const Call &C);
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
/// The result of a user module's `forward` whose body is not visible.
Value forwardUnseen(Interpreter &I, const Call &C, const Value &Module);
bool isFrozen(Interpreter &I, const Value &Module);
/// Notes that invisible code may freeze the modules in `V`.
void mayFreeze(Interpreter &I, const Value &V);
/// Notes that a module's parameters were replaced by ones of any dtype.
void reloadModule(Interpreter &I, const Operand &Module);

// Datasets.cpp
std::optional<Value> actOnData(Interpreter &I, const Call &C, Action Does);

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_LIB_ANALYSIS_LIBRARY_H
