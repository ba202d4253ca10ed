//===- Imports.h - The interfaces that a file imports -----------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_PROJECT_BUILD_IMPORTS_H
#define LIBTORCH_TIDY_LIB_PROJECT_BUILD_IMPORTS_H

#include "libtorch-tidy/Project/Includes.h"

namespace torchtidy::driver {

/// Finds interfaces by the module's name, among the sources of one project.
class ModuleIndex {
public:
  ModuleIndex(llvm::ArrayRef<std::string> Sources, IncludeScanner &Scanner);

  /// Has `C` include the interfaces of `Modules`, each after those that it
  /// imports. Returns whether that added any.
  bool import(llvm::ArrayRef<std::string> Modules, Command &C) const;

private:
  void visit(llvm::StringRef Module, Command &C, llvm::StringSet<> &Seen) const;

  IncludeScanner &Scanner;
  llvm::StringMap<std::vector<std::string>> Providers;
};

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_PROJECT_BUILD_IMPORTS_H
