//===- Losses.cpp - Whether an error hides a call to LibTorch -------------===//
//
// Unknown code that only takes a tensor loses nothing: a library's function is
// not followed either. A call that the model would have understood does.
//
//===----------------------------------------------------------------------===//

#include "../FunctionLowering.h"
#include "../Syntax.h"
#include "Damage.h"
#include "libtorch-tidy/Model/Names.h"

using namespace clang;

namespace torchtidy::lowering {

/// Whether it names LibTorch's operators or modules: `torch`, `nn` or an alias.
bool FunctionLowering::isTensorScope(StringRef Text) {
  if (names::isOperatorNamespace(Text))
    return true;
  const IdentifierInfo *Name = &U.Context.Idents.get(Text);
  const TranslationUnitDecl *Global = U.Context.getTranslationUnitDecl();
  for (const DeclContext *Scope = Current ? Current->getDeclContext() : Global;
       Scope; Scope = Scope->getParent())
    if (Scope->isFileContext())
      for (const NamedDecl *D : Scope->lookup(Name))
        if (const auto *Alias = dyn_cast<NamespaceAliasDecl>(D))
          return inTorchNamespace(Alias->getNamespace());
  return llvm::any_of(
      Global->lookup(&U.Context.Idents.get("torch")), [&](const NamedDecl *D) {
        const auto *Torch = dyn_cast<NamespaceDecl>(D);
        return Torch && Torch->lookup(Name).find_first<NamespaceDecl>();
      });
}

/// Whether the AST shows an attempt at a call to LibTorch that has no type.
bool FunctionLowering::hasFailedCall(const Expr *E) {
  bool Failed = false;
  const auto IsOperator = [](const NamedDecl *D) {
    return D->getIdentifier() && inTorchNamespace(D) &&
           !StringRef(qualifiedName(D)).contains("::detail::") &&
           !StringRef(qualifiedName(D)).contains("::cuda::") &&
           !StringRef(qualifiedName(D)).starts_with("c10::");
  };
  forEachStmt(E, [&](const Stmt *S) {
    const auto *Part = dyn_cast<Expr>(S);
    if (!Part || !(isUntyped(Part) || isa<ParenExpr, FullExpr>(Part)))
      return false;
    const auto *Call = dyn_cast<CallExpr>(Part);
    const auto *Attempt = dyn_cast<RecoveryExpr>(Part);
    const Expr *First = Call ? Call->getCallee()
                        : Attempt && !Attempt->subExpressions().empty()
                            ? Attempt->subExpressions().front()
                            : nullptr;
    if (!First || !U.Files.isWritten(First->getEndLoc()))
      return true;
    if (const auto *Overloads = dyn_cast<OverloadExpr>(First))
      Failed |= Overloads->getNumDecls() &&
                llvm::all_of(Overloads->decls(), IsOperator);
    else if (const auto *F = dyn_cast_or_null<FunctionDecl>(
                 First->getReferencedDeclOfCallee()))
      Failed |= IsOperator(F);
    // A member that the class does not have.
    else if (const CXXRecordDecl *Class = recordOf(First->getType());
             Class && Attempt && Attempt->subExpressions().size() == 1)
      Failed |= IsOperator(Class) && Attempt->getEndLoc() != First->getEndLoc();
    return true;
  });
  return Failed;
}

/// The expression that ends `Text` and that a `.` after it would apply to.
static ArrayRef<Word> receiverIn(ArrayRef<Word> Text) {
  int Depth = 0;
  size_t First = Text.size();
  for (; First; --First) {
    const Word &W = Text[First - 1];
    const bool Inside = Depth < 0;
    Depth += W.nesting();
    if (!Inside && !W.isName() &&
        !llvm::is_contained({tok::r_paren, tok::r_square, tok::period,
                             tok::arrow, tok::coloncolon, tok::kw_this},
                            W.Kind))
      break;
  }
  return Text.drop_front(First);
}

/// Whether the word at `I` is a tensor's method, after something other than a
/// variable of a known type that has a tensor in it, as in `all[i].relu`.
bool FunctionLowering::isTensorMethod(ArrayRef<Word> Text, size_t I) {
  if (!Text[I].isName() || isUnqualified(Text, I))
    return false;
  const ArrayRef<Word> Receiver = receiverIn(Text.take_front(I - 1));
  if (Receiver.size() == 1 &&
      llvm::all_of(namedIn(Receiver),
                   [](const ValueDecl *D) { return !D || isTyped(D); }))
    return false;
  const auto *At = U.Context.getTranslationUnitDecl()
                       ->lookup(&U.Context.Idents.get("at"))
                       .find_first<NamespaceDecl>();
  const auto *Tensor = At ? At->lookup(&U.Context.Idents.get("Tensor"))
                                .find_first<CXXRecordDecl>()
                          : nullptr;
  return Tensor &&
         findMember(Tensor->getDefinition(),
                    &U.Context.Idents.get(Text[I].Text)) &&
         hasTensorIn(Receiver);
}

/// Whether `Text` calls LibTorch, or launches a kernel, other than in `Read`.
bool FunctionLowering::hasTensorCall(ArrayRef<Word> Text,
                                     const Understood &Read) {
  for (size_t I = 0; I + 1 < Text.size(); ++I) {
    if (Text[I].InLibrary)
      continue;
    size_t Called = I;
    if (Text[I + 1].is(tok::coloncolon) && Text[I].isName() &&
        !(I && Text[I - 1].is(tok::coloncolon) && I > 1 &&
          Text[I - 2].isName())) {
      while (Called + 2 < Text.size() && Text[Called + 1].is(tok::coloncolon))
        Called += 2;
      // The rest of the library computes nothing that the analysis follows.
      if (Called == I || !isTensorScope(Text[I].Text) ||
          Text[I + 2].Text == "cuda")
        continue;
    } else if (isUnqualified(Text, I) &&
               llvm::any_of(lookUp(Text[I].Text), [&](const NamedDecl *D) {
                 return isa<VarDecl, FieldDecl>(D) &&
                        TypeOf.isTorchObject(
                            llvm::cast<ValueDecl>(D)->getType());
               })) {
      if (I + 2 < Text.size() &&
          llvm::is_contained({tok::period, tok::arrow}, Text[I + 1].Kind))
        Called += 2;
    } else if (!isTensorMethod(Text, I)) {
      continue;
    }
    if (Called + 1 < Text.size() &&
        (Text[Called + 1].is(tok::l_paren) ||
         Text[Called + 1].is(tok::l_square) ||
         ((Called > I || !isUnqualified(Text, I)) &&
          Text[Called + 1].is(tok::less))) &&
        !llvm::is_contained(Read.Calls, Text[Called].Text) &&
        llvm::none_of(Read.Text, [&](Stretch Typed) {
          return Typed && Typed.contains(Text[Called + 1].Loc);
        }))
      return true;
  }
  return false;
}

} // namespace torchtidy::lowering
