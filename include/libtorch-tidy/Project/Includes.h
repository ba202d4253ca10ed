//===- Includes.h - Following includes without parsing ----------*- C++ -*-===//
//
// Reads `#include` lines, ignoring conditions. That is enough to tell
// which files use LibTorch and which folders they need; the parse has the last
// word on everything else.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_PROJECT_INCLUDES_H
#define LIBTORCH_TIDY_PROJECT_INCLUDES_H

#include "libtorch-tidy/Project/Command.h"
#include "libtorch-tidy/Project/Mentions.h"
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
    /// It is within an `#if` other than one that opens the file.
    bool IsConditional = false;
  };
  struct File {
    std::vector<Directive> Directives;
    Mentions Names;
    size_t Bytes = 0;
    /// It seems to launch a kernel.
    bool Launches = false;
    /// The macros that its includes name, and those that it defines as headers.
    std::vector<std::string> IncludedMacros;
    llvm::StringMap<Directive> HeaderMacros;
    /// Why it cannot be read.
    std::string Unreadable;
    /// Only its start was scanned.
    bool TooLarge = false;
    bool IsUtf16 = false;
    /// It has a module declaration or an import. See `ModuleUnit`.
    bool UsesModules = false;
    std::string Provides;
    std::vector<std::string> Imports;
  };
  struct Closure {
    /// The user's headers that are reached.
    llvm::StringSet<> Headers;
    std::vector<std::string> TorchHeaders;
    bool MentionsTorch = false;
    bool UsesModules = false;
    std::vector<std::string> Imports;
    /// Why one of the files must not be given to Clang.
    std::string Problem;
  };
  /// What lies past a closure that has none of LibTorch's headers.
  struct Beyond {
    /// Another library's header includes one.
    bool ReachesTorch = false;
    /// A macro names one of the user's includes.
    bool IncludesByMacro = false;
    /// The user's files have a bare or a qualified `Tensor`, which no header
    /// that was found explains.
    bool BareTensor = false, QualifiedTensor = false;
    /// The first header that the user's files include and that is nowhere.
    std::string Missing;
  };
  /// May add a folder to the command, and returns the header's path if it is
  /// one of the user's.
  using Resolver = llvm::function_ref<std::string(const Directive &,
                                                  llvm::StringRef Includer)>;

  const File &read(llvm::StringRef Path);
  /// Has a header exist that the build would generate. The first text stays.
  void provide(llvm::StringRef Path, llvm::StringRef Text);
  const std::map<std::string, std::string> &provided() const {
    return Provided;
  }
  Closure closure(const Command &C, Resolver Missing = nullptr);
  Beyond beyond(const Command &C, const Closure &Reached);
  bool exists(const llvm::Twine &Path);
  /// Whether `Text` is anywhere in the file of `C` or in the headers reached.
  bool mentions(const Command &C, const Closure &Reached, llvm::StringRef Text);

private:
  struct Header {
    std::string Path;
    /// It is in a folder of libraries, not of the user's code.
    bool IsSystem = false;
  };
  std::optional<Header> locate(llvm::ArrayRef<IncludeDir> Dirs,
                               const Directive &D, llvm::StringRef Includer);

  llvm::StringMap<File> Files;
  llvm::StringMap<bool> Existing;
  std::map<std::string, std::string> Provided;
  /// By include path, the libraries' headers that lead to none of LibTorch's.
  llvm::StringMap<llvm::StringSet<>> WithoutTorch;
  /// By text, and then by file.
  llvm::StringMap<llvm::StringMap<bool>> Mentioned;
};

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_PROJECT_INCLUDES_H
