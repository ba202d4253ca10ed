//===- Errors.h - What Clang's errors mean to us ----------------*- C++ -*-===//
//
// Errors are told apart by their IDs, since their words change between releases
// and hold the names of the user's code.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_PARSE_ERRORS_H
#define LIBTORCH_TIDY_LIB_PARSE_ERRORS_H

#include "clang/Basic/Diagnostic.h"

namespace torchtidy::driver {

/// An error in code that GCC, nvcc or MSVC accepts, after which Clang's AST is
/// as theirs would be.
bool isDialect(unsigned Error);

/// Whether a declaration that the file never asked for could cause it.
bool isClash(unsigned Error);
/// The same, but not for a choice among overloads or conversions.
bool isClashOfNames(unsigned Error);

/// Whether what it names is a member function, and so in no operator's header.
bool isAboutMethod(unsigned Error);

/// One of `error_kind`, or empty.
llvm::StringRef kindOf(const clang::Diagnostic &Error);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_PARSE_ERRORS_H
