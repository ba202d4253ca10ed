//===- Grids.cpp - Lowering OpenCV's images and Eigen's matrices ----------===//

#include "FunctionLowering.h"
#include "libtorch-tidy/Model/Parameters.h"

using namespace clang;

namespace torchtidy::lowering {

using ir::Node;

Node *FunctionLowering::imageMember(const Expr *E) {
  const auto *Member = dyn_cast<MemberExpr>(E->IgnoreParenImpCasts());
  const auto *Field =
      Member ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr;
  const auto *Class =
      Field ? dyn_cast<CXXRecordDecl>(Field->getParent()) : nullptr;
  if (!Class || TypeOf.kindOf(Class) != Kind::Image ||
      !U.M.action(Kind::Image, Field->getName()))
    return nullptr;
  Node *Image = load(receiverPlace(Member->getBase()),
                     U.Context.getCanonicalTagType(Class));
  return library(Kind::Image, U.IR.save(Field->getName()), Image, false);
}

static SmallVector<int64_t> integerArguments(const CXXRecordDecl *Record) {
  SmallVector<int64_t> Found;
  if (const auto *Instance =
          dyn_cast_or_null<ClassTemplateSpecializationDecl>(Record))
    for (const TemplateArgument &A : Instance->getTemplateArgs().asArray())
      if (A.getKind() == TemplateArgument::Integral)
        Found.push_back(A.getAsIntegral().getExtValue());
  return Found;
}

/// The types are `Matrix<T, Rows, Columns, Options, ...>` and
/// `Map<Matrix, Alignment, Stride<Outer, Inner>>`.
void FunctionLowering::matrixArguments(QualType T, Nodes &Out) {
  const CXXRecordDecl *Matrix = recordOf(T);
  bool Packed = true;
  if (TypeOf.flagsOf(T) & ir::Borrows) {
    Packed = integerArguments(recordOf(typeArgument(Matrix, 2))) ==
             SmallVector<int64_t>{0, 0};
    Matrix = recordOf(typeArgument(Matrix, 0));
  }
  const SmallVector<int64_t> Fixed = integerArguments(Matrix);
  if (Fixed.size() < 3)
    return;
  const auto Add = [&](StringRef Label, int64_t Value) {
    Node *N = Out.emplace_back(number(Value));
    N->Label = Label;
    N->Flags |= ir::Implicit;
  };
  Add(parameters::FixedRows, Fixed[0]);
  Add(parameters::FixedColumns, Fixed[1]);
  if (Packed)
    Add(parameters::ByColumns, !(Fixed[2] & 1));
}

} // namespace torchtidy::lowering
