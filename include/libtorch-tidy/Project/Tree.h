//===- Tree.h - The files of a project --------------------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_PROJECT_TREE_H
#define LIBTORCH_TIDY_PROJECT_TREE_H

#include "libtorch-tidy/Support/Files.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/FileSystem/UniqueID.h"
#include <set>
#include <string>
#include <vector>

namespace torchtidy::driver {

/// Sorted.
std::vector<std::string> subfolders(const llvm::Twine &Dir);

bool isHeaderFile(llvm::StringRef Path);
/// Whether it is a part of another file, as a `.inl` or a `.tpp` is.
bool isFragment(llvm::StringRef Path);

bool hasBuildFile(llvm::StringRef Dir);
/// Whether it is a repository, or has a build file.
bool isProjectTop(llvm::StringRef Dir);
/// The folder that holds the project in which `Path` lies: the repository, or
/// else the outermost of the enclosing folders that have a build file.
std::string projectRoot(llvm::StringRef Path);
/// Where nothing marks a project's top, it may be as far up as the user is,
/// short of a home or temporary folder.
std::string widestRoot(llvm::StringRef Path, llvm::StringRef UserFolder = ".");

/// A build made in the source folder does not turn that into either of these.
bool isConfigured(const std::string &Dir);
bool isBuildDir(const std::string &Dir);
/// Whether it is a copy of LibTorch, or an environment of packages.
bool isInstalled(const std::string &Dir);
/// Whether it is where a system keeps its libraries, as `/usr/include` is.
bool isSystemFolder(llvm::StringRef Dir);
/// Whether a folder of this name holds copies of other projects.
bool isVendorFolder(llvm::StringRef Name);
/// Whether there is one between `Root` and `Path`.
bool isVendored(llvm::StringRef Path, llvm::StringRef Root);

struct Tree {
  std::vector<std::string> Sources;
  std::vector<std::string> Headers;
  std::vector<std::string> Fragments;
  /// Each `CMakeLists.txt` and `setup.py`.
  std::vector<std::string> Scripts;
  /// Files that are never parsed alone, but that can call C++ by name.
  std::vector<std::string> OtherCode;
  // Folders that are not entered:
  std::vector<std::string> BuildDirs;
  std::vector<std::string> TorchCopies;
  /// Folders that could not be listed, with the reason.
  std::vector<std::string> Unreadable;
  /// The links to folders, whether they were followed or not.
  std::vector<std::string> Links;
  /// Those that lead to too many files to be a folder of sources.
  std::vector<std::string> Oversized;

  /// Adds what is below `Dir` in sorted order, and then what only its links
  /// lead to.
  void scan(const std::string &Dir);

private:
  void addFile(const std::string &Path);
  void addFolder(const std::string &Dir);
  void follow(const std::string &Link, const std::string &Top);

  std::set<llvm::sys::fs::UniqueID> Entered;
};

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_PROJECT_TREE_H
