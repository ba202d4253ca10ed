//===- FlowBuilder.h - From Clang's AST to the flows ------------*- C++ -*-===//
//
// The members are defined in the file named above each group.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_LOWER_PROOF_FLOWBUILDER_H
#define LIBTORCH_TIDY_LIB_LOWER_PROOF_FLOWBUILDER_H

#include "../UnitLowering.h"
#include "Flows.h"
#include "Text.h"

namespace torchtidy::lowering::proof {

class FlowBuilder {
public:
  FlowBuilder(UnitLowering &U, Text &Source, Flows &Out)
      : U(U), TypeOf(U.TypeOf), Source(Source), F(Out) {}

  // FlowStatements.cpp
  /// Adds the functions and globals among `Roots`, and all that they use.
  void build(llvm::ArrayRef<const clang::NamedDecl *> Roots);

private:
  using Expr = clang::Expr;
  using Arguments = llvm::ArrayRef<const Expr *>;

  /// Deeper code is left out, so that this fits a 1 MB thread stack.
  static constexpr unsigned MaxDepth = 400;

  /// A copy of a type that holds references names the same objects.
  enum class Holds : uint8_t { Nothing, Values, References };

  struct Call {
    const clang::CallExpr *At = nullptr;
    const clang::FunctionDecl *Callee = nullptr;
    const Expr *Object = nullptr;
    Arguments Args;
    /// Without its scope.
    std::string Name;
  };

  /// How a variable was mentioned, to tell whether a move is its last use.
  struct History {
    const Expr *Last = nullptr;
    Time LastAt = 0;
    bool SharesStatement = false;
    bool Referenced = false;
  };
  struct Move {
    Place *From = nullptr;
    const Expr *Operand = nullptr;
    Time LoopBody = 0;
  };

  // FlowPlaces.cpp
  Holds holds(clang::QualType T);
  Holds holds(const clang::CXXRecordDecl *Record);
  /// Notes the user's classes among a library template's arguments.
  void lend(clang::QualType T);
  void lend(llvm::ArrayRef<clang::TemplateArgument> List);
  void read(clang::SourceLocation Name);
  Routine &routine(const clang::FunctionDecl *Function);
  Place *temporary(uint8_t Hazards = 0);
  /// Null unless `T` holds tensors.
  Place *unknown(clang::QualType T, bool IsReference);
  Place *variable(const clang::ValueDecl *D);
  Place *result(const clang::FunctionDecl *Function);
  static void mark(Place *P, uint8_t Hazards);
  static void link(Place *From, Place *To, uint8_t Links);
  /// Gives `To`, which is declared with type `T`, the value `From`.
  void bind(Place *From, Place *To, clang::QualType T);

  // FlowStatements.cpp
  void function(Routine &R);
  void statement(const clang::Stmt *S);
  void block(const clang::CompoundStmt *Block);
  void loop(llvm::ArrayRef<const clang::Stmt *> Head, const clang::Stmt *Body);
  void declare(const clang::VarDecl *Variable);
  void initialise(const clang::ValueDecl *D, const Expr *Init);
  void settleMoves();

  // FlowExpressions.cpp
  /// Null unless `E` holds tensors.
  Place *evaluate(const Expr *E);
  Place *compute(const Expr *E);
  /// As `evaluate`, for a position in which a temporary could stand instead.
  Place *use(const Expr *E, Use::Role As);
  Place *opaque(const clang::Stmt *S);
  Place *name(const Expr *E, const clang::ValueDecl *D,
              clang::SourceLocation Loc);
  Place *cast(const clang::CastExpr *E);
  Place *list(const Expr *E, Arguments Elements);
  void lambda(const clang::LambdaExpr *E);
  Place *moved(const Expr *Operand);

  // FlowCalls.cpp
  Place *call(const clang::CallExpr *E);
  Place *construct(const clang::CXXConstructExpr *E);
  void pass(const clang::FunctionDecl *Callee, Arguments Args);
  Place *userCall(const Call &C);
  Place *unknownCall(const Call &C);
  /// Puts the tensors among `Args` into a container.
  void fill(Place *Container, clang::QualType T,
            const clang::FunctionDecl *Callee, Arguments Args);
  Place *containerCall(const Call &C);
  std::optional<Place *> standardCall(const Call &C);
  std::optional<Place *> algorithmCall(const Call &C);
  /// Takes a vector's mention in `Operand` to leave it its memory.
  void borrow(const Expr *Operand);

  // FlowOperators.cpp
  std::optional<Place *> tensorCall(const Call &C);
  std::optional<Place *> moduleCall(const Call &C);
  /// The row for a call, if the model is sure to describe it.
  const Operator *rowFor(const Call &C, llvm::StringRef Name);
  bool isLoss(const Call &C);
  bool makesNewTensor(const Expr *E);
  Place *applyOperator(const Call &C, const Operator &Row);
  Place *applyInPlace(const Call &C);
  Place *applyLoss(const Call &C);
  /// The dtype that options name, or nothing if they may say more than a dtype
  /// and a device.
  std::optional<DType> plainOptions(const Expr *E);
  /// Nothing unless it has that value in every build.
  std::optional<int64_t> constantOf(const Expr *E);
  bool keepsContiguous(const Call &C, const Operator &Row);
  const clang::VarDecl *wrappedBuffer(const Call &C);
  static Call describe(const clang::CallExpr *E);

  UnitLowering &U;
  Types &TypeOf;
  Text &Source;
  Flows &F;

  llvm::DenseMap<const clang::Decl *, Place *> Places;
  llvm::DenseMap<const clang::CXXRecordDecl *, Holds> Holders;
  llvm::DenseSet<const clang::Decl *> LentTypes;
  llvm::DenseMap<const Place *, History> Histories;
  std::vector<Move> Moves;
  /// Tensors that are made with the default dtype.
  std::vector<Place *> Defaulted;
  bool SetsDefaultDType = false;
  llvm::DenseSet<const Expr *> Borrowed;
  /// The arguments of calls that keep nothing of them.
  llvm::DenseSet<const Expr *> Consumed;
  std::vector<Routine *> PendingFunctions;
  std::vector<std::pair<const clang::ValueDecl *, const Expr *>> PendingValues;

  Routine *Current = nullptr;
  Time Now = 1;
  llvm::SmallVector<Loop, 2> Loops;
  /// The variables that the statements on every way here have assigned.
  llvm::SmallVector<const Place *> Assigned;
  bool UnderInferenceGuard = false;
  unsigned Tries = 0;
  unsigned Depth = 0;
  /// Nothing but copies lies between this expression and a `return`.
  bool Returning = false;
};

} // namespace torchtidy::lowering::proof

#endif // LIBTORCH_TIDY_LIB_LOWER_PROOF_FLOWBUILDER_H
