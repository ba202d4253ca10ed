//===- Launches.cpp - Lowering CUDA kernel launches -----------------------===//

#include "FunctionLowering.h"

using namespace clang;

namespace torchtidy::lowering {

using ir::Node;

/// The fixes of launches are spelled for CUDA.
static bool isHip(ASTContext &Context) {
  return !Context.getTranslationUnitDecl()
              ->lookup(&Context.Idents.get("hipStream_t"))
              .empty();
}

Node *FunctionLowering::launch(const CUDAKernelCallExpr *E) {
  const CallExpr *Config = E->getConfig();
  if (!Config || Config->getNumArgs() != 4)
    return opaque(E);
  Nodes Operands;
  libraryArguments(nullptr, {Config->getArgs(), 4}, Operands);
  // What is passed by reference is not read on the host.
  for (const Expr *Arg : E->arguments())
    Operands.push_back(Arg->isGLValue() ? place(Arg) : value(Arg));
  Node *N = at(make(Op::Launch, Operands), E->getSourceRange());
  if (const FunctionDecl *Kernel = E->getDirectCallee())
    N->Text = U.IR.save(Kernel->getNameAsString());
  // The argument of a macro such as AT_DISPATCH is still written in the file.
  if (U.Files.isWritten(E->getBeginLoc()) &&
      U.Files.isWritten(E->getEndLoc()) && !isHip(U.Context)) {
    N->Flags |= ir::Editable;
    N->Number = U.Files.span(Config->getRParenLoc()).Begin;
  }
  if (!Operands[3]->is(ir::Implicit))
    at(Operands[3], Config->getArg(3)->getSourceRange());
  return N;
}

} // namespace torchtidy::lowering
