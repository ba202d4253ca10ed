//===- Database.h - Reading a compile database ------------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_PROJECT_DATABASE_H
#define LIBTORCH_TIDY_PROJECT_DATABASE_H

#include "libtorch-tidy/Project/BuildMachine.h"
#include "libtorch-tidy/Project/Includes.h"
#include "llvm/Support/Error.h"
#include <memory>

namespace clang::tooling {
class CompilationDatabase;
struct CompileCommand;
} // namespace clang::tooling

namespace torchtidy::driver {

/// The folders in which a build of the code at `Path` usually is, nearest
/// first.
std::vector<std::string> usualBuildDirs(llvm::StringRef Path);

/// `Path`, unless it is a link to nowhere. Then it is the target as this
/// checkout has it, if it does: a container's link to /srv/app/out/a.json leads
/// to out/a.json.
std::string throughBrokenLink(const std::string &Path);

class Database {
public:
  /// `Path` is the file, or the folder that holds it. `Subject` is the file or
  /// folder to be checked, onto whose project a database from elsewhere is
  /// mapped. If that is empty, the database itself says what to check.
  static llvm::Expected<std::unique_ptr<Database>>
  load(llvm::StringRef Path, llvm::StringRef Subject);
  ~Database();

  const std::string &path() const { return Path; }
  const BuildMachine &machine() const { return Machine; }
  /// The C++ and CUDA files, sorted. Those of a unity build stand in place of
  /// the file that joins them.
  const std::vector<std::string> &files() const { return Files; }
  /// One for each of the file's entries. For a file that is not listed, that of
  /// the most similar one, if there is any.
  std::vector<Command> commands(llvm::StringRef File,
                                IncludeScanner &Scanner) const;
  bool lists(llvm::StringRef File) const;
  /// Only files that exist count.
  bool listsAnyBelow(llvm::StringRef Dir) const;

private:
  /// An entry, with its folder as it is here.
  struct Compilation {
    std::string Directory;
    /// Without the file.
    std::vector<std::string> Words;
  };

  Database();
  void index(llvm::ArrayRef<clang::tooling::CompileCommand> Entries);
  /// Whether its paths are those of the code to be checked.
  bool fits(llvm::StringRef Subject) const;
  void relocate(llvm::ArrayRef<clang::tooling::CompileCommand> Entries,
                llvm::StringRef Subject);
  Command command(llvm::StringRef File, const Compilation &Entry,
                  IncludeScanner &Scanner) const;

  std::string Path;
  BuildMachine Machine;
  std::vector<std::string> Files;
  /// The build may have reached the project through a link, or this run may.
  llvm::StringMap<std::vector<Compilation>> ByRealPath;
  /// Picks the listed file that is most like another.
  std::unique_ptr<clang::tooling::CompilationDatabase> Similar;
};

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_PROJECT_DATABASE_H
