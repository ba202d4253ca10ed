//===- Rules.h - Every kind of finding --------------------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_REPORT_RULES_H
#define LIBTORCH_TIDY_REPORT_RULES_H

#include "libtorch-tidy/Checks/Table.h"
#include "llvm/ADT/STLExtras.h"

namespace torchtidy {

namespace check_name {
constexpr llvm::StringLiteral memoryGrowth = "torch-memory-growth";
constexpr llvm::StringLiteral nonFinite = "torch-non-finite";
constexpr llvm::StringLiteral uncaughtError = "torch-uncaught-error";
} // namespace check_name

/// What only a run can find. Each has a page in docs/checks.
inline constexpr CheckInfo RunRules[] = {
    {check_name::memoryGrowth, Severity::Memory,
     "the tensors of one line pile up for the whole run"},
    {check_name::nonFinite, Severity::Result,
     "a loss or a gradient is NaN or infinite"},
    {check_name::uncaughtError, Severity::Result,
     "an error from LibTorch ends the program"}};

inline auto allRules() {
  return llvm::concat<const CheckInfo>(CheckTable, RunRules);
}

/// A findings file may name a check of a later release.
inline Severity severityOf(llvm::StringRef Check) {
  for (const CheckInfo &Rule : allRules())
    if (Rule.Name == Check)
      return Rule.Level;
  return Severity::Result;
}

inline bool isRunRule(llvm::StringRef Check) {
  return llvm::any_of(
      RunRules, [&](const CheckInfo &Rule) { return Rule.Name == Check; });
}

} // namespace torchtidy

#endif // LIBTORCH_TIDY_REPORT_RULES_H
