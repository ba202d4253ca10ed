//===- Flows.h - Where each tensor of a unit can go -------------*- C++ -*-===//
//
// A graph with a place for each variable, member and expression that holds
// tensors, and an edge wherever one can pass to another. It has every mention,
// whether or not it can run, and ignores their order. What is not understood
// marks its operands as escaping and its result as foreign.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_LOWER_PROOF_FLOWS_H
#define LIBTORCH_TIDY_LIB_LOWER_PROOF_FLOWS_H

#include "../Clang.h"
#include "libtorch-tidy/Model/DType.h"
#include "llvm/ADT/DenseSet.h"
#include <deque>

namespace torchtidy::lowering::proof {

/// What passes along an edge.
enum Link : uint8_t {
  SameTensor = 1U << 0, ///< The tensor itself.
  SameMemory = 1U << 1,
  SameGraph = 1U << 2, ///< Gradients can flow back along the edge.
  SameDType = 1U << 3,
  SameLayout = 1U << 4, ///< The target is contiguous if all such sources are.
  InPlace = 1U << 5,    ///< The graph goes into a tensor that exists already.
  Copy = SameTensor | SameMemory | SameGraph | SameDType | SameLayout,
};

/// What may be true of the tensors in a place.
enum Hazard : uint8_t {
  Escapes = 1U << 0, ///< Unknown code gets them, and may do anything.
  Foreign = 1U << 1, ///< Unknown code gave them, and may still have them.
  Undefined = 1U << 2,
  AsksGraph = 1U << 3, ///< They are differentiated, or asked about their graph.
  /// Whether a call on them throws, or how it rounds, may depend on their
  /// address or their graph.
  Sensitive = 1U << 4,
  Strided = 1U << 5,
  HasGraph = 1U << 6,
  Unknown = Escapes | Foreign,
};

/// Counts the statements in the order of the text.
using Time = unsigned;

struct Loop {
  Time Start = 0;
  Time BodyStart = 0;
};

/// A function, or the initialiser of a global or a member.
struct Routine {
  struct Caller {
    const Routine *In = nullptr;
    bool InTry = false;
  };

  /// Null for an initialiser.
  const clang::FunctionDecl *Decl = nullptr;
  /// All of its body is in the graph.
  bool Complete = false;
  bool Jumps = false;
  bool AddressTaken = false;
  /// The functions that it calls and whose bodies decide their result's type.
  llvm::SmallVector<const clang::FunctionDecl *, 0> Deduced;
  llvm::SmallVector<Caller, 1> Callers;
};

struct Place {
  struct Edge {
    Place *Other = nullptr;
    uint8_t Links = 0;
  };
  struct Write {
    const Routine *In = nullptr;
    Time When = 0;
  };

  uint8_t Hazards = 0;
  /// The hazards that it has if code outside the graph can name `Shared`.
  uint8_t IfNamed = 0;
  /// The function whose parameter or result it is, or else the global or the
  /// member itself. The proof rests on what that declaration says.
  const clang::NamedDecl *Shared = nullptr;
  /// The local variable or parameter that it is.
  const clang::ValueDecl *Local = nullptr;
  /// Zero unless it dies with a call of its function.
  Time Born = 0;
  /// The functions that mention it.
  llvm::SmallVector<const Routine *, 1> Users;
  /// Where its elements are changed.
  llvm::SmallVector<Write, 0> Writes;
  llvm::SmallVector<Edge, 1> In, Out;

  /// The dtype that it is made with.
  DType Type = DType::Unknown;
  /// It takes its source's dtype only if that is a floating one.
  bool Floats = false;
  /// It is a view of its source, or else a copy.
  bool MayCopy = false;
  /// The local buffer that `from_blob` wraps here.
  const clang::VarDecl *Buffer = nullptr;
};

/// An expression to which a fix might append a call.
struct Use {
  enum Role : uint8_t {
    Kept,     ///< It is stored.
    Returned, ///< It is, or is in, what a function returns.
    Term,     ///< It is added or written into another tensor.
    Argument, ///< A call is particular about its dtype.
  };

  Role As = Kept;
  const clang::Expr *Written = nullptr;
  Place *Source = nullptr;
  /// Stands for what the appended call would give.
  Place *Result = nullptr;
  const Routine *In = nullptr;
  Time When = 0;
  /// Outermost first.
  llvm::SmallVector<Loop, 2> Loops;
  bool InTry = false;
  bool MayBeInference = false;
  /// A variable's first value, which an assignment has replaced by now.
  const Place *Replaced = nullptr;
};

struct Flows {
  std::deque<Place> Places;
  std::deque<Routine> Routines;
  llvm::DenseMap<const clang::Decl *, Routine *> RoutineOf;
  std::vector<Use> Uses;
  /// The names in the text that the graph accounts for.
  llvm::DenseSet<clang::SourceLocation> Read;
  /// The user's classes that a library's template gets, and may call into.
  llvm::DenseSet<const clang::Decl *> Lent;
  /// Vectors whose memory may pass to another owner.
  llvm::DenseSet<const clang::VarDecl *> Surrendered;
  /// The unit uses a function or a global that another one defines.
  bool Unresolved = false;
  bool HasInferenceGuard = false;
  bool LendsInferenceGuard = false;
};

} // namespace torchtidy::lowering::proof

#endif // LIBTORCH_TIDY_LIB_LOWER_PROOF_FLOWS_H
