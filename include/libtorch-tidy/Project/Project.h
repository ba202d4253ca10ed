//===- Project.h - Deciding which files to parse, and how -------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_PROJECT_PROJECT_H
#define LIBTORCH_TIDY_PROJECT_PROJECT_H

#include "libtorch-tidy/Project/Database.h"
#include "libtorch-tidy/Project/Inference.h"
#include "libtorch-tidy/Project/Request.h"
#include "libtorch-tidy/Project/Torch.h"
#include "libtorch-tidy/Project/Tree.h"
#include "llvm/ADT/SetVector.h"
#include <map>

namespace torchtidy::driver {

class Builds;
class ModuleIndex;

class Project {
public:
  using FlagsByFile = std::function<ExtraFlags(llvm::StringRef File)>;

  Project(const Request &Asked, FlagsByFile ExtraFor);
  ~Project();

  /// Fills `Commands`. An error means that nothing can be analysed.
  llvm::Error plan();

  /// The flags of one file, for an editor. They have LibTorch's folders, if it
  /// is found, since the file may come to include it.
  llvm::Expected<Command> commandFor(const std::string &File);

  /// The files without LibTorch that seem to define one of `Names`. Each is
  /// returned once.
  std::vector<Command> definers(const llvm::StringSet<> &Names);

  /// Set to plan a run in that tree. Compile databases, and the user's flags,
  /// go on naming the working tree.
  const EarlierTree *Earlier = nullptr;

  /// A file has one for each distinct entry in its database, or else for each
  /// target that gives it other code.
  std::vector<Command> Commands;
  /// The files that were named and have nothing to do with LibTorch.
  std::vector<std::string> PassedOver;
  /// What the user should know, though the run goes on.
  std::vector<std::string> Warnings;
  /// Paths that were asked for and cannot be analysed, with the reason.
  std::vector<std::string> Problems;
  /// Those that are used.
  llvm::SetVector<const Database *> Databases;
  /// By include folder.
  std::map<std::string, TorchInstall> Torches;
  IncludeScanner Scanner;
  Inference Inferred;
  unsigned InferredCount = 0;

private:
  /// What a file has to do with LibTorch, under one command.
  struct Survey {
    IncludeScanner::Closure Reached;
    /// It is parsed with LibTorch's headers.
    bool UsesTorch = false;
    /// It does, or only a parse can tell.
    bool Relevant = false;
    /// A header that was not found, and might have shown that it does.
    std::string Missing;
    /// It has a `Tensor` that may come from that header.
    bool HasTensor = false;
  };

  /// The name that a compile database would have for `Path`.
  std::string present(llvm::StringRef Path) const {
    return Earlier ? Earlier->now(Path) : Path.str();
  }
  static void addOnce(std::vector<std::string> &Messages, std::string Message);
  // These three are in DatabaseChoice.cpp.
  llvm::Expected<const Database *> databaseAt(const std::string &Where,
                                              llvm::StringRef Path);
  llvm::Expected<const Database *> givenDatabase(llvm::StringRef Path);
  llvm::Expected<const Database *> databaseFor(llvm::StringRef Path);
  /// With the flags of the database or the build files, and of the user.
  std::vector<Command> commandsFor(const std::string &File, const Database *DB);
  /// Adds the folders of the headers that it finds by inference.
  Survey survey(Command &C, const Database *DB, bool Named);
  /// Also has `C` include the interfaces of the modules that it imports.
  IncludeScanner::Closure reach(Command &C, IncludeScanner::Resolver Infer);
  /// Adds the flags that `C` still lacks.
  llvm::Expected<Survey> complete(Command &C, const Database *DB, bool Named);
  llvm::Error addFile(const std::string &File, const Database *DB, bool Named);
  llvm::Error addFragment(const std::string &File, const Database *DB);
  llvm::Error addFolder(const std::string &Dir, const Database *DB);
  // These three are in Surroundings.cpp.
  bool mayHoldTensors(const std::string &Header, const Database *DB);
  llvm::Error addContext(llvm::ArrayRef<std::string> Files, const Database *DB);
  /// Adds the named headers, and the files that bear on any of `Named`.
  llvm::Error addSurroundings(llvm::ArrayRef<std::string> Named,
                              const Database *DB);
  llvm::Expected<TorchInstall> torchFor(const Command &C, const Database *DB);
  const Tree &treeAt(const std::string &Dir);
  Builds &builds();

  const Request &Asked;
  FlagsByFile ExtraFor;
  std::optional<TorchInstall> DefaultTorch;
  std::map<std::string, Tree> Trees;
  /// These two are by the project's root.
  std::map<std::string, std::unique_ptr<Builds>> BuildFiles;
  std::map<std::string, std::unique_ptr<ModuleIndex>> Modules;
  /// By the path that was given or searched.
  std::map<std::string, std::unique_ptr<Database>> Loaded;
  /// The folder that is being added, or the project of the file that is.
  std::string Root;
  /// With their links resolved.
  llvm::StringSet<> Added;
  llvm::StringSet<> Included;
  /// `Included`, as the sources reach them.
  llvm::StringSet<> Headers;
  /// Sources without LibTorch: those that `definers` may still return, and the
  /// named ones, which are parsed along with any that has it.
  std::vector<Command> Others, Companions;
};

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_PROJECT_PROJECT_H
