//===- Launches.cpp - Lowering CUDA kernel launches -----------------------===//

#include "FunctionLowering.h"
#include "libtorch-tidy/Model/Parameters.h"

using namespace clang;

namespace torchtidy::lowering {

using ir::Node;

/// The argument of a macro such as AT_DISPATCH is still written in the file.
/// The fixes are spelled for CUDA, and not for HIP.
static bool isEditable(UnitLowering &U, const Expr *E) {
  return U.Files.isWritten(E->getBeginLoc()) &&
         U.Files.isWritten(E->getEndLoc()) && !U.find("hipStream_t");
}

void FunctionLowering::describeRuntimeCall(Node &N, const CallExpr *E) {
  if (!isEditable(U, E) || N.size() != E->getNumArgs())
    return;
  N.Flags |= ir::Editable;
  for (const auto [Arg, Written] : llvm::zip(N.Children, E->arguments()))
    if (Arg->Label == parameters::Stream && !Arg->is(ir::Implicit))
      at(Arg, Written->getSourceRange());
}

/// Whether the kernel's text has `Name[i]` or `Name + i`, and not just
/// `Name[0]`.
static bool indexes(ArrayRef<Word> Kernel, StringRef Name) {
  for (size_t I = 1; I + 3 < Kernel.size(); ++I)
    if (Kernel[I].Text == Name && isUnqualified(Kernel, I) &&
        (Kernel[I + 1].is(tok::l_square)
             ? !Kernel[I + 2].is(tok::numeric_constant) ||
                   !Kernel[I + 3].is(tok::r_square)
             : !Kernel[I - 1].is(tok::star) &&
                   (Kernel[I + 1].is(tok::plus) ||
                    Kernel[I + 1].is(tok::plusequal))))
      return true;
  return false;
}

/// The driver does not parse a kernel's body, so this goes by its words.
static void labelArrays(UnitLowering &U, const FunctionDecl *Kernel,
                        ArrayRef<Node *> Arguments) {
  if (const FunctionDecl *Pattern = Kernel->getTemplateInstantiationPattern())
    Kernel = Pattern;
  if (!Kernel->isDefined(Kernel) || !Kernel->getLocation().isFileID() ||
      Kernel->getNumParams() != Arguments.size())
    return;
  const ArrayRef<Word> Text = U.Text.statementAt(Kernel->getLocation());
  for (const auto [Param, Argument] :
       llvm::zip(Kernel->parameters(), Arguments))
    if (Param->getType()->isPointerType() && indexes(Text, Param->getName()))
      Argument->Label = parameters::IndexedByKernel;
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
  if (const FunctionDecl *Kernel = E->getDirectCallee()) {
    N->Text = U.IR.save(Kernel->getNameAsString());
    labelArrays(U, Kernel, ArrayRef(Operands).drop_front(4));
  }
  if (isEditable(U, E)) {
    N->Flags |= ir::Editable;
    N->Number = U.Files.span(Config->getRParenLoc()).Begin;
  }
  if (!Operands[3]->is(ir::Implicit))
    at(Operands[3], Config->getArg(3)->getSourceRange());
  return N;
}

} // namespace torchtidy::lowering
