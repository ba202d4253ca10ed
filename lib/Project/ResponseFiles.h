//===- ResponseFiles.h - Files that hold more flags -------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_PROJECT_RESPONSEFILES_H
#define LIBTORCH_TIDY_LIB_PROJECT_RESPONSEFILES_H

#include "libtorch-tidy/Project/BuildMachine.h"
#include "libtorch-tidy/Project/Command.h"

namespace torchtidy::driver {

/// Splits a command line by the quoting rules of Windows, or else of a shell.
std::vector<std::string> splitWords(llvm::StringRef Line, bool AsWindows);

/// Reads the files of flags that one command names. A file that cannot be read
/// is recorded in the command's `Unread`.
class ResponseFiles {
public:
  ResponseFiles(Command &C, const BuildMachine &Machine, bool AsWindows)
      : C(C), Machine(Machine), AsWindows(AsWindows) {}

  /// Replaces each `@FILE` with the file's words.
  std::vector<std::string> expand(llvm::ArrayRef<std::string> Words);
  /// Calls `Use` with the words of the file, which may name further files.
  void read(llvm::StringRef Name,
            llvm::function_ref<void(llvm::ArrayRef<std::string>)> Use);

private:
  Command &C;
  const BuildMachine &Machine;
  bool AsWindows;
  /// The files that are being read, outermost first.
  std::vector<std::string> Open;
};

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_PROJECT_RESPONSEFILES_H
