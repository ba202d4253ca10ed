//===- Events.h - What library calls announce -------------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_ANALYSIS_LIBRARY_EVENTS_H
#define LIBTORCH_TIDY_LIB_ANALYSIS_LIBRARY_EVENTS_H

#include "Analysis/Domain/State.h"
#include "Analysis/Engine/Events.h"
#include "libtorch-tidy/Model/Model.h"

namespace torchtidy::analysis {

/// What a view takes of one of its operand's dimensions.
struct Cut {
  enum Form : uint8_t {
    Element,
    Window,
    Pieces, ///< A list of windows of one length.
    Chunks, ///< A list of `Stride` windows.
    Diagonal,
  };
  Form Is = Element;
  std::optional<int64_t> Dim;
  /// The dimension's size before; for a diagonal, the longer side.
  Size Extent;
  /// How many elements it asks for, if that is a constant.
  std::optional<int64_t> Length;
  Value Start;
  /// A slice's end, or the length of a `narrow`.
  Value End;
  /// Zero if it is not known.
  int64_t Stride = 1;
};

/// How a call made a tensor.
struct Product {
  const Call &By;
  /// The operator's rules or the layer's, if it is either.
  const Operator *Rules = nullptr;
  const Layer *AsLayer = nullptr;
  /// The first is the one operated on.
  llvm::ArrayRef<Value> Inputs;
  /// Whether it shares the storage of that one.
  Tri Aliases = Tri::No;
  llvm::ArrayRef<Cut> Cuts;
  /// A layer's class and identity, if they are known.
  llvm::StringRef Class;
  Id Module = 0;

  llvm::StringRef name() const { return AsLayer ? Class : By.Name; }
};

/// A call of a module from code that is not itself in a forward pass.
struct ForwardPass {
  Site At;
  Id Born = 0;
  /// The numbers of the graph nodes that it made.
  size_t First = 0;
  size_t Last = 0;
  Id Module = 0;
  const Switch *InEval = nullptr;
  /// Something ran that behaves differently in evaluation mode.
  bool ModeMatters = false;
};

struct Optimizer {
  Id Identity = 0;
  /// Null if it was made elsewhere.
  Site Made;
  llvm::StringRef Class;
  /// The modules and the loose tensors that it updates; empty if unknown.
  IdSet Owners;
};

struct LibraryEvents {
  /// Any library function, before it acts.
  Event<const Call &, std::optional<Action>> Called;

  /// The same call has given this result.
  Event<const Call &, std::optional<Action>, const Value &> Answered;

  // Tensors.
  /// These get their arguments, and have not acted yet. An operator's name is
  /// that of its plain form. A loss's module is unknown if there is none.
  Event<const Call &, llvm::StringRef> OperatorApplied;
  Event<const Call &, llvm::StringRef, const Value & /*Module*/> LayerApplied;
  Event<const Call &, const Loss &, const Value & /*Module*/> LossApplied;
  /// A container runs its modules, which are not followed one by one.
  Event<const Call &, const Value & /*Module*/> ChildrenApplied;
  /// An observer may mark the new tensor.
  Event<const Product &, const Tensor &, Marks &> Produced;
  /// The call writes to its first argument.
  Event<const Call &> Written;
  /// The tensor gets other memory. An observer may change its marks.
  Event<const Tensor &, Marks &> Rehoused;
  /// The library may keep the tensor where the analysis does not see it.
  Event<const Tensor &> Kept;
  /// Something that is not followed may view its memory.
  Event<const Tensor &> Shared;
  Event<const Call &, const Value & /*Size*/> Measured;

  // Pointers into tensors.
  Event<const Call &, const Exposure &> Exposed;
  /// The callee works on the pointers that it is given.
  Event<const Call &, bool /*OnHost*/> PointersPassed;
  /// A packed image or matrix is made over memory that it does not own.
  Event<const Call &, const Value &> Wrapped;

  /// A guard or a call sets the current device or stream.
  Event<const Call &> DeviceChosen;

  // Training.
  Event<const Call &, const ForwardPass &> Forwarded;
  /// The pass is null if it keeps the graph for another.
  Event<const Call &, Action, const BackwardPass *> Differentiating;
  /// An autograd function has returned these, and kept `Saved` in its context.
  Event<const IdSet & /*Outputs*/, const Value & /*Saved*/> FunctionApplied;
  /// A switch comes into force, or a call undoes it.
  Event<const Switch &, bool /*InForce*/> Switched;
  Event<const Call &, const Optimizer &> OptimizerMade;
  Event<const Call &, const Optimizer &> Stepped;
  /// An optimizer, or else some modules, have their gradients cleared.
  Event<const Optimizer *, const IdSet & /*Modules*/> Cleared;
  /// `Child` is a module, a list of them or a tensor.
  Event<Id /*Parent*/, const Value & /*Child*/> Registered;
  /// The program freezes these modules or puts them in evaluation mode.
  Event<const IdSet &> SetAside;
  /// Code that is not visible gets whatever modules are in the value.
  Event<const Value &, bool /*MayTrain*/> ModulesLost;
};

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_LIB_ANALYSIS_LIBRARY_EVENTS_H
