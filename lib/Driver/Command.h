//===- Command.h - How to parse one file ------------------------*- C++ -*-===//
//
// A build's command line, reduced to what changes the meaning of the code and
// sorted by role, so that any compiler's flags work and files can share a
// preamble.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_DRIVER_COMMAND_H
#define LIBTORCH_TIDY_LIB_DRIVER_COMMAND_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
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
  /// The LibTorch headers that the file seems to include, as spelled.
  std::vector<std::string> TorchHeaders;
  /// It is parsed only for the functions that other files call.
  bool Supporting = false;
  /// Why it cannot be parsed, if that is known beforehand.
  std::string Problem;

  /// Adds a compiler's arguments. Flags that this does not know are dropped
  /// unless `PassUnknown`: a build's may be for another compiler.
  void add(llvm::ArrayRef<std::string> Args, bool PassUnknown);
  void addInclude(llvm::StringRef Flag, llvm::StringRef Path);
  bool hasStandard() const;

  /// A Clang command line, up to but without the file.
  std::vector<std::string> arguments() const;
};

/// The name in `-DNAME=value` or `-UNAME`.
llvm::StringRef macroName(llvm::StringRef Flag);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_DRIVER_COMMAND_H
