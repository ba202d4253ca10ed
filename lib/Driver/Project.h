//===- Project.h - Deciding which files to parse, and how -------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_DRIVER_PROJECT_H
#define LIBTORCH_TIDY_LIB_DRIVER_PROJECT_H

#include "Configuration.h"
#include "Database.h"
#include "Inference.h"
#include "Torch.h"
#include "Tree.h"
#include <map>

namespace torchtidy::driver {

class Project {
public:
  Project(const Options &Opts, Configuration &Config);

  /// Fills `Commands`. An error means that nothing can be analysed.
  llvm::Error plan();

  /// The files without LibTorch that seem to define one of `Names`. Each is
  /// returned once.
  std::vector<Command> definers(const llvm::StringSet<> &Names);

  std::vector<Command> Commands;
  /// Paths that were asked for and cannot be analysed, with the reason.
  std::vector<std::string> Problems;
  /// By path.
  std::map<std::string, std::unique_ptr<Database>> Databases;
  /// By include folder.
  std::map<std::string, TorchInstall> Torches;
  IncludeScanner Scanner;
  Inference Inferred;
  unsigned InferredCount = 0;

private:
  llvm::Expected<const Database *> databaseFor(llvm::StringRef Path);
  llvm::Error addFile(const std::string &File, const Database *DB, bool Named);
  llvm::Error addFolder(const std::string &Dir, const Database *DB);
  llvm::Expected<TorchInstall> torchFor(const Command &C, const Database *DB);
  const Tree &treeAt(const std::string &Dir);

  const Options &Opts;
  Configuration &Config;
  std::optional<TorchInstall> DefaultTorch;
  std::map<std::string, Tree> Trees;
  /// The folder that is being added, or the project of the file that is.
  std::string Root;
  /// With their links resolved.
  llvm::StringSet<> Added;
  llvm::StringSet<> Included;
  /// `Included`, as the sources reach them.
  llvm::StringSet<> Headers;
  std::vector<Command> Others;
};

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_DRIVER_PROJECT_H
