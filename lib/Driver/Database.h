//===- Database.h - Reading a compile database ------------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_DRIVER_DATABASE_H
#define LIBTORCH_TIDY_LIB_DRIVER_DATABASE_H

#include "Includes.h"
#include "llvm/Support/Error.h"
#include <memory>

namespace clang::tooling {
class CompilationDatabase;
} // namespace clang::tooling

namespace torchtidy::driver {

/// The folders in which a build of the code at `Path` usually is, nearest
/// first.
std::vector<std::string> usualBuildDirs(llvm::StringRef Path);

class Database {
public:
  /// `Path` is the file, or the folder that holds it.
  static llvm::Expected<std::unique_ptr<Database>> load(llvm::StringRef Path);
  ~Database();

  const std::string &path() const { return Path; }
  /// The C++ and CUDA files, sorted.
  const std::vector<std::string> &files() const { return Files; }
  /// For a file that is not listed, the command of the most similar one.
  std::optional<Command> command(llvm::StringRef File,
                                 IncludeScanner &Scanner) const;
  bool lists(llvm::StringRef File) const;
  bool listsAnyBelow(llvm::StringRef Dir) const;

private:
  Database();

  std::string Path;
  std::vector<std::string> Files;
  /// The build may have reached the project through a link, or this run may.
  llvm::StringMap<std::string> ByRealPath;
  std::unique_ptr<clang::tooling::CompilationDatabase> Commands;
};

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_DRIVER_DATABASE_H
