//===- Files.h - Reading and writing whole files ----------------*- C++ -*-===//
//
// An error gives the cause and leaves it to the caller to name the file.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_SUPPORT_FILES_H
#define LIBTORCH_TIDY_SUPPORT_FILES_H

#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"
#include <string>

namespace torchtidy {

/// Room for a small model's weights as an array. The largest amalgamated
/// libraries have about 10 MiB.
constexpr uint64_t MaxSourceBytes = uint64_t{256} << 20;
/// Of a compile database, a shard, a trace and the like.
constexpr uint64_t MaxInputBytes = uint64_t{1} << 30;

/// The error for a file that is past `Limit`.
llvm::Error tooLarge(uint64_t Limit);

/// The first `Limit` bytes. A pipe or a device is refused, as it may never end.
llvm::Expected<std::string> readStart(const llvm::Twine &Path, uint64_t Limit);

/// The exact bytes of a regular file of up to `MaxSourceBytes`.
llvm::Expected<std::string> readSource(const llvm::Twine &Path);
/// Empty if `readSource` fails.
std::string readFile(const llvm::Twine &Path);

/// A file or pipe that the user names, of up to `MaxInputBytes`, as
/// `decodeText` gives it.
llvm::Expected<std::string> readInput(const llvm::Twine &Path);

/// Puts a new file in the place of whatever is at `Path`, atomically.
llvm::Error replaceFile(llvm::StringRef Path, llvm::StringRef Contents);

/// Writes a file of the user's: atomically, through to the disk, through links,
/// and keeping its permissions. A pipe, a device or `-` is simply written to.
llvm::Error writeFile(llvm::StringRef Path, llvm::StringRef Contents);

/// Whether it has the extension of a C++ or CUDA file that is compiled alone.
bool isSourceFile(llvm::StringRef Path);
/// Whether it has an extension that is kept for the interfaces of modules.
bool isModuleInterface(llvm::StringRef Path);

/// Where the program keeps what it can make again: `$LIBTORCH_TIDY_CACHE`, or a
/// folder in the user's cache. Empty if there is no home folder.
std::string cacheRoot();

} // namespace torchtidy

#endif // LIBTORCH_TIDY_SUPPORT_FILES_H
