//===- Installation.h - Where the runtime's files are -----------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_CONFIRM_LAUNCH_INSTALLATION_H
#define LIBTORCH_TIDY_LIB_CONFIRM_LAUNCH_INSTALLATION_H

#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

#include <string>

namespace torchtidy::confirm {

/// `Relative` below the folder that holds this program's `bin`, if it exists.
llvm::Expected<std::string> installedFile(llvm::StringRef Relative);

/// Creates and returns a folder of the user's cache.
llvm::Expected<std::string> cacheFolder(llvm::StringRef Name);

/// Writes `libtorch-tidy: Message` to standard error, in one piece.
void say(const llvm::Twine &Message);

} // namespace torchtidy::confirm

#endif // LIBTORCH_TIDY_LIB_CONFIRM_LAUNCH_INSTALLATION_H
