//===- Text.h - The IR's text form ------------------------------*- C++ -*-===//
//
// One node a line, indented by depth: `op key=value key="string"...`.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_IR_TEXT_H
#define LIBTORCH_TIDY_IR_TEXT_H

#include "libtorch-tidy/IR/IR.h"
#include "llvm/Support/Error.h"
#include <memory>

namespace torchtidy::ir {

void print(const Node &Root, llvm::raw_ostream &OS);

/// Checks the syntax, not that each operation has the children it needs.
llvm::Expected<std::unique_ptr<Unit>> parse(llvm::StringRef Text);

} // namespace torchtidy::ir

#endif // LIBTORCH_TIDY_IR_TEXT_H
