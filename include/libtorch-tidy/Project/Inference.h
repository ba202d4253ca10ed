//===- Inference.h - Flags for a file that no database lists ----*- C++ -*-===//

#ifndef LIBTORCH_TIDY_PROJECT_INFERENCE_H
#define LIBTORCH_TIDY_PROJECT_INFERENCE_H

#include "libtorch-tidy/Project/Includes.h"
#include "libtorch-tidy/Project/Tree.h"
#include <functional>

namespace torchtidy::driver {

class Inference {
public:
  using TreeLister = std::function<const Tree &()>;
  Inference(IncludeScanner &Scanner, TreeLister ProjectFiles)
      : Scanner(Scanner), ProjectFiles(std::move(ProjectFiles)) {}

  /// Adds the folder that has the header. Returns the header's path if it is
  /// one of the user's.
  std::string include(Command &C, const IncludeScanner::Directive &D,
                      llvm::StringRef Includer);
  /// Adds what PyTorch's builder gives to an extension. `Listed` says that a
  /// database has the file.
  void extension(Command &C, bool Listed);

private:
  std::optional<std::string> systemFolder(llvm::StringRef Spelling);

  IncludeScanner &Scanner;
  TreeLister ProjectFiles;
  llvm::StringMap<std::optional<std::string>> SystemFolders;
};

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_PROJECT_INFERENCE_H
