//===- Includes.h - Following includes without parsing ----------*- C++ -*-===//
//
// Reads `#include` lines as text, ignoring conditions. That is enough to tell
// which files use LibTorch and which folders they need; the parse has the last
// word on everything else.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_DRIVER_INCLUDES_H
#define LIBTORCH_TIDY_LIB_DRIVER_INCLUDES_H

#include "Command.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace torchtidy::driver {

/// Whether `Spelling`, as in an `#include`, names one of LibTorch's headers.
bool isTorchInclude(llvm::StringRef Spelling);

class IncludeScanner {
public:
  struct Directive {
    std::string Spelling;
    bool Angled = false;
  };
  struct File {
    std::vector<Directive> Directives;
    /// It names something in LibTorch's namespaces.
    bool MentionsTorch = false;
    /// Why it cannot be read.
    std::string Unreadable;
    /// Only its start was scanned.
    bool TooLarge = false;
    bool IsUtf16 = false;
  };
  struct Closure {
    /// The user's headers that are reached.
    llvm::StringSet<> Headers;
    std::vector<std::string> TorchHeaders;
    bool MentionsTorch = false;
    /// Why one of the files must not be given to Clang.
    std::string Problem;
  };
  /// May add a folder to the command, and returns the header's path if it is
  /// one of the user's.
  using Resolver = llvm::function_ref<std::string(const Directive &,
                                                  llvm::StringRef Includer)>;

  const File &read(llvm::StringRef Path);
  Closure closure(const Command &C, Resolver Missing = nullptr);
  bool exists(const llvm::Twine &Path);

private:
  /// Empty for a system header, and nothing if there is none.
  std::optional<std::string> locate(const Command &C, const Directive &D,
                                    llvm::StringRef Includer);

  llvm::StringMap<File> Files;
  llvm::StringMap<bool> Existing;
};

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_DRIVER_INCLUDES_H
