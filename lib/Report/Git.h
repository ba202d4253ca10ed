//===- Git.h - Asking git, without changing the repository ------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_REPORT_GIT_H
#define LIBTORCH_TIDY_LIB_REPORT_GIT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace torchtidy {

struct Git {
  std::string Folder;
  /// The variables that name the repository in a hook are not about this one.
  bool IsSubmodule = false;

  /// Returns what git prints; an error holds what it complained of.
  llvm::Expected<std::string> run(llvm::ArrayRef<llvm::StringRef> Args,
                                  llvm::StringRef Input = {}) const;

  /// The contents of the objects that `Ids` name, in order.
  llvm::Expected<std::vector<std::string>>
  read(llvm::ArrayRef<llvm::StringRef> Ids) const;
};

} // namespace torchtidy

#endif // LIBTORCH_TIDY_LIB_REPORT_GIT_H
