//===- Clang.h - The Clang headers that lowering uses -----------*- C++ -*-===//
//
// Gathered here so that they can be precompiled.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_LOWER_CLANG_H
#define LIBTORCH_TIDY_LIB_LOWER_CLANG_H

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

#endif // LIBTORCH_TIDY_LIB_LOWER_CLANG_H
