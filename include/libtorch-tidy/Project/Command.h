//===- Command.h - How to parse one file ------------------------*- C++ -*-===//
//
// A build's command line, reduced to what changes the meaning of the code and
// sorted by role, so that any compiler's flags work and files can share a
// preamble.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_PROJECT_COMMAND_H
#define LIBTORCH_TIDY_PROJECT_COMMAND_H

#include "libtorch-tidy/Finding.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace torchtidy::driver {

struct IncludeDir {
  /// `-I`, `-isystem`, `-iquote` or `-idirafter`.
  std::string Flag;
  std::string Path;

  bool operator==(const IncludeDir &O) const {
    return Flag == O.Flag && Path == O.Path;
  }
};

/// A flag such as `-O2`, which matters here only for the macros that it
/// defines. Clang gets it only if the user's code names one of them, so that
/// other files can still share a preamble.
struct DeferredFlag {
  std::string Flag;
  /// How those macros' names begin.
  std::vector<std::string> Macros;
};

/// Hashes of a command's flags, sorted.
using FlagSet = std::vector<uint64_t>;

/// Macros that no build gave, on top of a command that one did.
struct Assumption {
  /// Lines that are compiled thanks to some of them.
  struct Need {
    LineRange Lines;
    std::vector<std::string> Flags;
  };

  FlagSet Base;
  /// The flags of the whole project, and those among them that reach this file.
  std::string Configuration;
  std::vector<std::string> Flags;
  std::vector<Need> Needs;
};

struct Command {
  /// All paths are absolute.
  std::string File;
  std::string Directory;
  std::vector<std::string> Language;
  /// `-DNAME=value` and `-UNAME`, in order.
  std::vector<std::string> Macros;
  std::vector<IncludeDir> Includes;
  /// The headers of `-include`.
  std::vector<std::string> Forced;
  /// The headers that are libraries, although no folder of libraries has them.
  std::vector<std::string> Carried;
  std::vector<DeferredFlag> Deferred;
  /// The texts of the headers that the build would write, by their paths.
  std::map<std::string, std::string> Generated;
  /// It is a unit of a C++20 module, or imports one.
  bool UsesModules = false;
  /// The build says `-x cu`, whatever the file's name.
  bool CompiledAsCuda = false;
  /// The response files that its flags were read from.
  std::vector<std::string> FlagFiles;
  /// Why some of its flags are unknown, such as a response file that is gone.
  std::vector<std::string> Unread;
  /// The LibTorch headers that the file seems to include, as spelled.
  std::vector<std::string> TorchHeaders;
  /// It is parsed only for the functions that other files call.
  bool Supporting = false;
  /// It is parsed only because it bears on the files that were named.
  bool IsContext = false;
  /// The named headers that are read through it.
  std::vector<std::string> AnswersFor;
  /// The contents to parse in place of those files'. The result is then only
  /// good for its errors, which include those in the libraries' templates.
  std::optional<std::map<std::string, std::string>> Unsaved;
  /// Why it cannot be parsed, if that is known beforehand.
  std::string Problem;
  /// The flags are those of a compile database, or those after `--`.
  bool Exact = false;
  /// The project's headers that it includes, under any condition.
  std::vector<std::string> Headers;
  /// Set if the last of `Macros` are not the build's.
  std::optional<Assumption> Assumed;
  /// The file and offset of each arm of a conditional that it reaches, and that
  /// no configuration was left for.
  std::vector<std::pair<std::string, unsigned>> Untried;

  /// Puts the flags of `Earlier` before its own.
  void prepend(const Command &Earlier);
  void addInclude(llvm::StringRef Flag, llvm::StringRef Path);
  bool hasStandard() const;
  bool isCuda() const;

  /// A Clang command line, up to but without the file.
  std::vector<std::string> arguments() const;
  /// The folders that Clang takes from `CPATH` and `CPLUS_INCLUDE_PATH`.
  std::vector<IncludeDir> environmentIncludes() const;
  /// All that Clang is told, by its arguments or by the environment.
  std::vector<std::string> identity() const;
};

/// The name in `-DNAME=value` or `-UNAME`.
llvm::StringRef macroName(llvm::StringRef Flag);

/// Whether LibTorch's headers or the system's are known to look at it.
bool isLibraryMacro(llvm::StringRef Name);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_PROJECT_COMMAND_H
