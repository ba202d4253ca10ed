//===- Errors.cpp - What Clang's errors mean to us ------------------------===//

#include "Errors.h"
#include "libtorch-tidy/Parse/Parse.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Basic/TokenKinds.h"

using namespace clang;

namespace torchtidy::driver {

bool isDialect(unsigned Error) {
  return llvm::is_contained<unsigned>(
      {diag::err_constexpr_var_requires_const_init,
       diag::err_constexpr_var_non_literal, diag::err_typename_missing,
       diag::err_template_kw_missing, diag::err_member_extra_qualification,
       diag::err_missing_dependent_template_keyword,
       diag::err_goto_into_protected_scope, diag::err_ref_bad_target,
       diag::err_mismatched_exception_spec,
       diag::err_param_default_argument_redefinition,
       diag::err_template_param_shadow, diag::err_asm_invalid_input_constraint,
       diag::err_asm_invalid_output_constraint},
      Error);
}

static bool isRedefinition(unsigned Error) {
  return llvm::is_contained<unsigned>(
      {diag::err_redefinition, diag::err_redefinition_different_concept,
       diag::err_redefinition_different_kind,
       diag::err_redefinition_different_namespace_alias,
       diag::err_redefinition_different_type,
       diag::err_redefinition_different_typedef,
       diag::err_redefinition_extern_inline,
       diag::err_redefinition_of_enumerator, diag::err_redefinition_of_label,
       diag::err_nested_redefinition, diag::err_param_redefinition,
       diag::err_template_param_default_arg_redefinition},
      Error);
}

static bool isRedeclaration(unsigned Error) {
  return llvm::is_contained<unsigned>(
      {diag::err_redeclaration_different_type,
       diag::err_conflicting_types,
       diag::err_extern_c_global_conflict,
       diag::err_enum_redeclare_type_mismatch,
       diag::err_partial_spec_redeclared,
       diag::err_deduction_guide_redeclared,
       diag::err_abi_tag_on_redeclaration,
       diag::err_alignas_mismatch,
       diag::err_builtin_redeclare,
       diag::err_different_asm_label,
       diag::err_anonymous_record_member_redecl,
       diag::err_tag_definition_of_typedef,
       diag::err_tag_reference_conflict,
       diag::err_using_decl_conflict,
       diag::err_using_decl_conflict_reverse,
       diag::err_template_different_requires_clause,
       diag::err_template_different_type_constraint,
       diag::err_template_nontype_parm_different_type,
       diag::err_template_param_different_kind,
       diag::err_template_param_list_different_arity,
       diag::err_template_parameter_pack_non_pack},
      Error);
}

static bool isAmbiguity(unsigned Error) {
  return llvm::is_contained<unsigned>(
      {diag::err_addr_ovl_ambiguous, diag::err_conditional_ambiguous,
       diag::err_conditional_ambiguous_ovl,
       diag::err_deduced_class_template_ctor_ambiguous,
       diag::err_explicit_instantiation_ambiguous,
       diag::err_function_template_spec_ambiguous,
       diag::err_nested_name_member_ref_lookup_ambiguous,
       diag::err_ovl_ambiguous_call, diag::err_ovl_ambiguous_conversion_in_cast,
       diag::err_ovl_ambiguous_init, diag::err_ovl_ambiguous_member_call,
       diag::err_ovl_ambiguous_object_call, diag::err_ovl_ambiguous_oper_binary,
       diag::err_ovl_ambiguous_oper_unary,
       diag::err_ovl_ambiguous_subscript_call,
       diag::err_partial_spec_ordering_ambiguous, diag::err_ref_init_ambiguous,
       diag::err_temp_copy_ambiguous, diag::err_typecheck_ambiguous_condition},
      Error);
}

bool isClashOfNames(unsigned Error) {
  return isRedefinition(Error) || isRedeclaration(Error) ||
         Error == diag::err_ambiguous_reference;
}

bool isClash(unsigned Error) {
  return isClashOfNames(Error) || isAmbiguity(Error);
}

bool isAboutMethod(unsigned Error) {
  return llvm::is_contained<unsigned>(
      {diag::err_ovl_no_viable_member_function_in_call,
       diag::err_ovl_ambiguous_member_call,
       diag::err_member_function_call_bad_cvr,
       diag::err_member_function_call_bad_ref},
      Error);
}

static bool isSyntaxError(unsigned Error) {
  return (Error >= diag::DIAG_START_PARSE && Error < diag::DIAG_START_AST) ||
         llvm::is_contained<unsigned>(
             {diag::err_expected, diag::err_expected_after,
              diag::err_expected_either, diag::err_expected_namespace_name,
              diag::err_expected_string_literal, diag::err_pp_expects_filename,
              diag::err_pp_expected_comma_in_arg_list,
              diag::err_pp_expected_ident_in_arg_list,
              diag::err_pp_expected_rparen,
              diag::err_pp_expected_value_in_expr},
             Error);
}

StringRef kindOf(const Diagnostic &Error) {
  const unsigned ID = Error.getID();
  if (isRedefinition(ID))
    return error_kind::Redefinition;
  if (llvm::is_contained<unsigned>({diag::err_pp_unterminated_conditional,
                                    diag::err_unterm_macro_invoc,
                                    diag::err_unterminated_block_comment,
                                    diag::err_pragma_attribute_no_pop_eof},
                                   ID))
    return error_kind::Unterminated;
  if (!isSyntaxError(ID))
    return "";
  for (unsigned I = 0; I < Error.getNumArgs(); ++I)
    if (Error.getArgKind(I) == DiagnosticsEngine::ak_tokenkind &&
        Error.getRawArg(I) == tok::r_brace)
      return error_kind::MissingBrace;
  return error_kind::Syntax;
}

} // namespace torchtidy::driver
