//===- Table.h - What the checks are called ---------------------*- C++ -*-===//
//
// This needs no library, so that reports can name and rate a check without
// linking the analysis.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_CHECKS_TABLE_H
#define LIBTORCH_TIDY_CHECKS_TABLE_H

#include "llvm/ADT/StringRef.h"

namespace torchtidy {

enum class Severity : uint8_t {
  Result, ///< A crash or a wrong result.
  Memory,
  Speed,
};

struct CheckInfo {
  llvm::StringRef Name;
  Severity Level;
  llvm::StringRef Summary;
};

inline constexpr CheckInfo CheckTable[] = {
#define CHECK(Function, Kind, Level, Summary)                                  \
  {"torch-" Kind, Severity::Level, Summary},
#include "libtorch-tidy/Checks/Checks.def"
};

/// For code that means one check: `check_name::retainedGraph`.
namespace check_name {
#define CHECK(Function, Kind, Level, Summary)                                  \
  constexpr llvm::StringLiteral Function = "torch-" Kind;
#include "libtorch-tidy/Checks/Checks.def"
} // namespace check_name

inline const CheckInfo *findCheck(llvm::StringRef Name) {
  for (const CheckInfo &C : CheckTable)
    if (C.Name == Name)
      return &C;
  return nullptr;
}

} // namespace torchtidy

#endif // LIBTORCH_TIDY_CHECKS_TABLE_H
