//===- Inference.h - Flags for a file that no database lists ----*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_DRIVER_INFERENCE_H
#define LIBTORCH_TIDY_LIB_DRIVER_INFERENCE_H

#include "Includes.h"
#include <functional>
#include <map>

namespace torchtidy::driver {

class Inference {
public:
  using HeaderLister = std::function<llvm::ArrayRef<std::string>()>;
  Inference(IncludeScanner &Scanner, HeaderLister ProjectHeaders)
      : Scanner(Scanner), ProjectHeaders(std::move(ProjectHeaders)) {}

  /// Adds the folder that has the header. Returns the header's path if it is
  /// one of the user's.
  std::string include(Command &C, const IncludeScanner::Directive &D,
                      llvm::StringRef Includer);
  /// Adds the build files' macros. `Reached` is what the file includes.
  void macros(Command &C, const IncludeScanner::Closure &Reached);
  /// Adds what PyTorch's builder gives to an extension. `Listed` says that a
  /// database has the file.
  void extension(Command &C, bool Listed);

  /// The includes that were found nowhere, with a file that has each.
  std::map<std::string, std::string> MissingHeaders;

private:
  std::optional<std::string> systemFolder(llvm::StringRef Spelling);

  IncludeScanner &Scanner;
  HeaderLister ProjectHeaders;
  llvm::StringMap<std::optional<std::string>> SystemFolders;
};

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_DRIVER_INFERENCE_H
