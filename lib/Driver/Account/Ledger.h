//===- Ledger.h - What became of each piece of tensor code ------*- C++ -*-===//
//
// After an error Clang may drop a whole class without a trace, so this starts
// from the declarations in the text, and asks each unit what it made of them.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_DRIVER_ACCOUNT_LEDGER_H
#define LIBTORCH_TIDY_LIB_DRIVER_ACCOUNT_LEDGER_H

#include "TensorWords.h"
#include "libtorch-tidy/Analysis/Analysis.h"
#include "libtorch-tidy/Parse/Units.h"
#include "libtorch-tidy/Report/Results.h"

namespace torchtidy::driver {

/// Tensor code that went unread, so that a file is only partly analysed.
struct Gap {
  /// The unit that answers for it.
  const Input *Unit = nullptr;
  SkippedCode Code;
  /// Otherwise it is another declaration, with an error.
  bool IsFunction = true;
  /// Those of the unit's errors that are in it.
  std::vector<const ir::Node *> Errors;
};

// The reasons for a gap that lowering and the analysis do not give.
constexpr llvm::StringLiteral HasError = "it contains a compile error";
constexpr llvm::StringLiteral LostToError = "Clang dropped it after an error";
constexpr llvm::StringLiteral WithoutTorch =
    "its file does not reach LibTorch's headers";
constexpr llvm::StringLiteral NoInstance = "nothing instantiates it";
constexpr llvm::StringLiteral NotReferenced = "no analysed code leads to it";
constexpr llvm::StringLiteral InFailedFile = "its file was not analysed";
constexpr llvm::StringLiteral TooManyConfigurations =
    "a conditional hides code of it, and there are too many configurations";

struct Ledger {
  /// Functions, each counted once.
  size_t Read = 0;
  std::vector<Gap> Gaps;
  std::vector<InactiveCode> Inactive;
};

/// `Skipped` are the functions that lowering or the analysis gave up on.
Ledger drawUpLedger(llvm::ArrayRef<const Input *> Units,
                    llvm::ArrayRef<analysis::Skipped> Skipped,
                    ProjectText &Text);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_DRIVER_ACCOUNT_LEDGER_H
