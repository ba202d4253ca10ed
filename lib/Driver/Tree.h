//===- Tree.h - The files of a project --------------------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_DRIVER_TREE_H
#define LIBTORCH_TIDY_LIB_DRIVER_TREE_H

#include "libtorch-tidy/Support/Files.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"
#include <string>
#include <vector>

namespace torchtidy::driver {

/// Sorted.
std::vector<std::string> subfolders(const llvm::Twine &Dir);

bool isHeaderFile(llvm::StringRef Path);
bool isBelow(llvm::StringRef Path, llvm::StringRef Dir);

bool hasBuildFile(llvm::StringRef Dir);
/// Whether it is a repository, or has a build file.
bool isProjectTop(llvm::StringRef Dir);
/// The folder that holds the project in which `Path` lies: the repository, or
/// else the outermost of the enclosing folders that have a build file.
std::string projectRoot(llvm::StringRef Path);

/// A build made in the source folder does not turn that into either of these.
bool isConfigured(const std::string &Dir);
bool isBuildDir(const std::string &Dir);
/// Whether it is a copy of LibTorch, or an environment of packages.
bool isInstalled(const std::string &Dir);

struct Tree {
  std::vector<std::string> Sources;
  std::vector<std::string> Headers;
  /// Files that are never parsed alone, but that can call C++ by name.
  std::vector<std::string> OtherCode;
  // Folders that are not entered:
  std::vector<std::string> BuildDirs;
  std::vector<std::string> TorchCopies;
  /// Folders that could not be listed, with the reason.
  std::vector<std::string> Unreadable;

  /// Adds what is below `Dir`, in sorted order.
  void scan(const std::string &Dir);
};

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_DRIVER_TREE_H
