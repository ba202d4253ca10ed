//===- Clues.cpp - What an error says of a name ---------------------------===//

#include "Guesses.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"

using namespace clang;

namespace torchtidy::driver {

bool hasGuessedBase(const CXXRecordDecl *Class, StringRef Name) {
  if (!Class || !Class->hasDefinition())
    return false;
  return (isGuessed(Class) && Class->getName() == Name) ||
         llvm::any_of(Class->bases(), [&](const CXXBaseSpecifier &Base) {
           return hasGuessedBase(Base.getType()->getAsCXXRecordDecl(), Name);
         });
}

template <class T>
static const T *pointer(const Diagnostic &Error, unsigned Argument) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<const T *>(Error.getRawArg(Argument));
}

static const CXXRecordDecl *classOf(const Diagnostic &Error,
                                    unsigned Argument) {
  if (Argument >= Error.getNumArgs() ||
      Error.getArgKind(Argument) != DiagnosticsEngine::ak_qualtype)
    return nullptr;
  const QualType T = QualType::getFromOpaquePtr(pointer<void>(Error, Argument));
  return T.isNull() ? nullptr : T.getNonReferenceType()->getAsCXXRecordDecl();
}

Clue::Clue(const Diagnostic &Error) : Where(Error.getLocation()) {
  const DeclContext *In = nullptr;
  for (unsigned I = 0; I < Error.getNumArgs(); ++I)
    if (Error.getArgKind(I) == DiagnosticsEngine::ak_declcontext)
      In = pointer<DeclContext>(Error, I);
    else if (!I && Error.getArgKind(I) == DiagnosticsEngine::ak_declarationname)
      Name = DeclarationName::getFromOpaqueInteger(Error.getRawArg(I))
                 .getAsString();
    else if (!I && Error.getArgKind(I) == DiagnosticsEngine::ak_identifierinfo)
      Name = Error.getArgIdentifier(I)->getName();
    else if (const CXXRecordDecl *Class = classOf(Error, I);
             Class && !Class->hasDefinition())
      Needed = Class;
  const auto IsUnknown = [&](unsigned I) {
    return hasGuessedBase(classOf(Error, I), "Unknown");
  };

  switch (Error.getID()) {
  case diag::err_undeclared_var_use:
  case diag::err_unknown_typename:
  case diag::err_no_template:
  case diag::err_unknown_template_name:
  case diag::err_expected_class_name:
  case diag::err_expected_namespace_name:
  case diag::err_expected_type:
  case diag::err_no_member:
  case diag::err_no_member_template:
  case diag::err_typename_nested_not_found:
    Kind = Unknown;
    break;
  case diag::err_template_instantiate_undefined: {
    SmallString<128> Message;
    Error.FormatDiagnostic(Message);
    Name = Message.str();
    Kind = Incomplete;
    return;
  }
  case diag::err_bad_cxx_cast_generic:
    Kind = IsUnknown(1) ? Retyped : Other;
    return;
  case diag::err_decomp_decl_wrong_number_bindings:
    Kind = IsUnknown(0) ? Unpacked : Other;
    return;
  case diag::err_typecheck_member_reference_struct_union:
    Kind = Shadowed;
    return;
  case diag::err_ovl_ambiguous_oper_binary:
    if (Error.getNumRanges() == 2 && IsUnknown(2))
      Index = Error.getRange(1).getAsRange();
    return;
  case diag::err_redefinition:
  case diag::err_redefinition_different_kind:
  case diag::err_redefinition_different_type:
  case diag::err_redefinition_different_typedef:
  case diag::err_using_decl_conflict_reverse:
  case diag::err_ambiguous_reference:
    Kind = Clash;
    return;
  default:
    return;
  }
  if (const auto *Class = dyn_cast_or_null<CXXRecordDecl>(In))
    Kind = hasGuessedBase(Class, "Unknown") ? UnknownMember
           : hasGuessedBase(Class, "Base")  ? Inherited
                                            : Other;
  else if (In && !In->isFileContext())
    Kind = Other;
  for (; In; In = In->getParent())
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(In);
        Namespace && !Namespace->isInline() && Namespace->getIdentifier())
      Scope.insert(0, Namespace->getName().str() + "::");
}

} // namespace torchtidy::driver
