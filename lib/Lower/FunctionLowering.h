//===- FunctionLowering.h - Lowering one function ---------------*- C++ -*-===//
//
// The members are defined in the file named above each group.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_LOWER_FUNCTIONLOWERING_H
#define LIBTORCH_TIDY_LIB_LOWER_FUNCTIONLOWERING_H

#include "Guards.h"
#include "UnitLowering.h"

namespace torchtidy::lowering {

class FunctionLowering {
public:
  explicit FunctionLowering(UnitLowering &U) : U(U), TypeOf(U.TypeOf) {}

  // Functions.cpp. Each returns null if the code is nested too deeply.
  ir::Node *function(const clang::FunctionDecl *F);
  ir::Node *defaults(const clang::CXXRecordDecl *Record);
  /// Also null if another unit defines the variable.
  ir::Node *global(const clang::VarDecl *Variable);

  /// Whether any of the code became a `havoc`.
  bool hasUnknownCode() const { return !Explained.empty(); }
  /// Whether an error made that of a call to LibTorch.
  bool lostTensorCall() const { return LostTensorCall; }

private:
  using Node = ir::Node;
  using Op = ir::Op;
  using Expr = clang::Expr;
  using Nodes = llvm::SmallVector<Node *, 4>;
  using Arguments = llvm::ArrayRef<const Expr *>;

  /// Counts one level of recursion for as long as it lives.
  class Nesting {
  public:
    explicit Nesting(FunctionLowering &L);
    ~Nesting() { --L.Depth; }

  private:
    FunctionLowering &L;
  };

  Node *make(Op Code, llvm::ArrayRef<Node *> Children = {},
             llvm::StringRef Name = {});
  Node *number(int64_t Value);
  Node *at(Node *N, clang::SourceRange Range);
  Node *memberInitialiser(const clang::CXXCtorInitializer *Initialiser);
  Node *defaultMember(const clang::FieldDecl *Member);

  // Statements.cpp
  Node *statement(const clang::Stmt *S);
  /// One whose declarations end with it.
  Node *scope(const clang::Stmt *S);
  Node *fullExpression(Node *Effect, clang::SourceRange Range);
  Node *compound(const clang::CompoundStmt *Block);
  /// `Gaps` is empty, or as `gapsIn` gives them.
  Node *block(llvm::ArrayRef<const clang::Stmt *> Statements,
              llvm::ArrayRef<llvm::ArrayRef<Word>> Gaps = {});
  Node *declarations(const clang::DeclStmt *S);
  Node *expressionStatement(const Expr *E);
  void appendStatement(const clang::Stmt *S, Nodes &Out);
  Node *declaration(const clang::VarDecl *Variable);
  Node *declare(const clang::VarDecl *Variable);
  Node *ifStatement(const clang::IfStmt *If);
  Node *forLoop(const clang::ForStmt *For);
  Node *rangeLoop(const clang::CXXForRangeStmt *For);
  Node *loop(const clang::Stmt *Whole, const Expr *Condition,
             llvm::ArrayRef<const clang::Stmt *> Body, const Expr *Step,
             Node *Counter = nullptr, Node *Test = nullptr);
  Node *countedLoop(const clang::CXXForRangeStmt *For,
                    const clang::CallExpr *Range);
  Node *listedLoop(const clang::CXXForRangeStmt *For, unsigned Count);
  Node *returnStatement(const clang::ReturnStmt *Return);

  // Expressions.cpp
  /// An address for a glvalue, else a value.
  Node *natural(const Expr *E);
  Node *value(const Expr *E);
  Node *place(const Expr *E);
  Node *condition(const Expr *E);
  Node *constant(const Expr *E);
  Node *load(Node *Place, clang::QualType T);
  Node *describe(Node *N, const Expr *E);
  llvm::StringRef holderName(const Expr *E);
  Node *variable(const clang::ValueDecl *D);
  Node *functionValue(const clang::FunctionDecl *F);
  Node *field(Node *Object, const clang::FieldDecl *Member);
  Node *cast(const clang::CastExpr *E);
  Node *unary(const clang::UnaryOperator *E);
  Node *binary(const clang::BinaryOperator *E);
  Node *closure(const clang::LambdaExpr *E);
  Node *opaque(const Expr *E);

  // Calls.cpp
  Node *call(const clang::CallExpr *E);
  Node *receiverPlace(const Expr *Object);
  Node *userCall(const clang::CallExpr *E, const clang::FunctionDecl *Callee,
                 const Expr *Object, Arguments Args);
  void userArguments(const clang::FunctionDecl *Callee, Arguments Args,
                     Nodes &Out);
  Node *libraryCall(const clang::CallExpr *E, const clang::FunctionDecl *Callee,
                    const Expr *Object, Arguments Args);
  Node *libraryIdiom(const clang::CallExpr *E,
                     const clang::FunctionDecl *Callee, Arguments Args);
  void libraryArguments(const clang::FunctionDecl *Callee, Arguments Args,
                        Nodes &Out);
  Node *library(Kind On, llvm::StringRef Name, llvm::ArrayRef<Node *> Operands,
                bool IsPlace);
  Node *unpack(const clang::CallExpr *Tie, Node *Source, const Expr *Whole);
  Node *assignment(const clang::CallExpr *E, const Expr *Target,
                   const Expr *Source);
  Node *assign(Node *Target, Node *Source, const Expr *Whole,
               const Expr *Named);

  // Discards.cpp
  /// An expression statement.
  Node *discarded(const Expr *E);
  void describeDiscardedTensor(Node &N, const clang::CallExpr *E);
  const Expr *assignableRoot(const Expr *E);
  Node *guardLookalike(const clang::FunctionDecl *F);

  // Grids.cpp
  /// A question to an image, if `E` is a member that the model knows.
  Node *imageMember(const Expr *E);
  /// Adds what a matrix's type says of its sizes and its order.
  void matrixArguments(clang::QualType T, Nodes &Out);

  // Launches.cpp
  Node *launch(const clang::CUDAKernelCallExpr *E);
  /// Records what a fix needs to know about a call of CUDA's runtime.
  void describeRuntimeCall(Node &N, const clang::CallExpr *E);

  // Construction.cpp
  Node *initialise(Node *Target, clang::QualType T, const Expr *Init);
  /// A user class's key, or the model's name for a library class.
  llvm::StringRef className(clang::QualType T);
  Node *construct(const clang::CXXConstructExpr *E);
  /// Builds a `T` as `emplace` or `make_shared` would, choosing the
  /// constructor when `Chosen` is null.
  Node *build(clang::QualType T, Arguments Args,
              const clang::CXXConstructorDecl *Chosen = nullptr);
  Node *buildAt(Node *Target, clang::QualType T, Arguments Args,
                const clang::CXXConstructorDecl *Chosen = nullptr);
  Node *buildOwner(clang::QualType T, Arguments Args);
  const clang::CXXConstructorDecl *
  chooseConstructor(const clang::CXXRecordDecl *Record, Arguments Args);
  bool isCopy(clang::QualType T, Arguments Args,
              const clang::CXXConstructorDecl *Chosen);
  Node *aggregate(clang::QualType T, Arguments Elements);

  // Recovery/Havoc.cpp
  /// The parts of some damaged code that have a type.
  struct Understood {
    llvm::SmallVector<Stretch, 4> Text;
    /// What those call that are in a macro's body, and so have no text.
    llvm::SmallVector<llvm::StringRef, 0> Calls;
  };
  /// Without `Text`, that of `E` is taken. Without `E`, the code was dropped.
  Node *untyped(const Expr *E, Stretch Text, bool AsPlace);
  Node *havoc(llvm::ArrayRef<Word> Written, Nodes Operands);
  void appendTypedParts(const Expr *E, Nodes &Out, Understood &Read);
  void note(const clang::Stmt *Typed, Understood &Read);
  void appendEffects(llvm::ArrayRef<Word> Text, Nodes &Out);
  Node *launchIn(llvm::ArrayRef<Word> Text, size_t Open);
  llvm::SmallVector<const clang::NamedDecl *, 2> lookUp(llvm::StringRef Text);
  llvm::SmallVector<const clang::NamedDecl *, 2>
  declarationsOf(llvm::StringRef Text);
  llvm::SmallVector<const clang::ValueDecl *>
  namedIn(llvm::ArrayRef<Word> Text);
  Node *namedOperand(const clang::ValueDecl *D);

  // Recovery/Losses.cpp
  bool isTensorScope(llvm::StringRef Text);
  bool hasFailedCall(const Expr *E);
  bool isTensorMethod(llvm::ArrayRef<Word> Text, size_t I);
  bool hasTensorCall(llvm::ArrayRef<Word> Text, const Understood &Read);

  // Recovery/Deductions.cpp
  bool mayGiveTensor(const clang::NamedDecl *D);
  bool hasTensorIn(llvm::ArrayRef<Word> Text);
  bool hasTensorIn(const Expr *E);
  bool isLostTensor(const clang::VarDecl *Variable, llvm::ArrayRef<Word> Text);
  bool declaresTensor(llvm::ArrayRef<Word> Dropped);
  bool losesTensorToLambda(const clang::Stmt *S);

  // Recovery/PossibleGuards.cpp
  bool namesTensor(llvm::ArrayRef<Word> Text);
  bool passesData(llvm::ArrayRef<Word> Arguments);
  void appendPossibleGuard(llvm::ArrayRef<Word> Statement, Nodes &Out);
  void appendUnknownGuards(bool OfGradMode, Nodes &Out);

  // Recovery/Gaps.cpp. Those that return a node give null if all is sound.
  std::vector<llvm::ArrayRef<Word>> gapsIn(const clang::CompoundStmt *Block);
  void appendDropped(llvm::ArrayRef<Word> Gap, Nodes &Steps);
  Node *droppedBetween(clang::SourceRange Range,
                       llvm::ArrayRef<clang::SourceRange> Parts);
  Node *emptyStatement(const clang::NullStmt *S);
  Node *damagedDeclaration(const clang::VarDecl *Variable,
                           const clang::DeclStmt *Whole);
  Node *unexplainedError(const clang::Stmt *S);
  void captureByName(const clang::LambdaExpr *E, Nodes &Fields);

  UnitLowering &U;
  Types &TypeOf;
  const clang::FunctionDecl *Current = nullptr;
  llvm::DenseMap<const clang::ValueDecl *, unsigned> Slots;
  unsigned SlotCount = 0;
  /// A lambda's captures, with a null key for `this`.
  llvm::DenseMap<const clang::ValueDecl *, clang::LambdaCaptureKind> Captures;
  /// The parameters, captures and locals that are in scope.
  llvm::SmallVector<const clang::ValueDecl *> Visible;
  /// Of the innermost block that is written out.
  Stretch BlockText;
  /// The text that has become unknown code.
  llvm::SmallVector<Stretch, 0> Explained;
  bool LostTensorCall = false;
  /// The repeated tests in force, with their guard numbers.
  llvm::SmallVector<std::pair<llvm::FoldingSetNodeID, unsigned>, 0> Guards;
  unsigned GuardCount = 0;
  unsigned Depth = 0;
  bool TooDeep = false;
};

} // namespace torchtidy::lowering

#endif // LIBTORCH_TIDY_LIB_LOWER_FUNCTIONLOWERING_H
