//===- Tree.cpp - The files of a project ----------------------------------===//

#include "Tree.h"
#include "libtorch-tidy/Support/Files.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using sys::fs::exists;

namespace torchtidy::driver {

static std::vector<std::string> entries(const Twine &Dir,
                                        std::error_code &Error) {
  std::vector<std::string> Paths;
  for (sys::fs::directory_iterator It(Dir, Error), End; It != End && !Error;
       It.increment(Error))
    Paths.push_back(It->path());
  sort(Paths);
  return Paths;
}

std::vector<std::string> subfolders(const Twine &Dir) {
  std::error_code Ignored;
  std::vector<std::string> Paths = entries(Dir, Ignored);
  erase_if(Paths, [](const std::string &Path) {
    return !sys::fs::is_directory(Path);
  });
  return Paths;
}

bool isHeaderFile(StringRef Path) {
  return is_contained({".h", ".hpp", ".hh", ".hxx", ".h++", ".cuh"},
                      sys::path::extension(Path));
}

bool isBelow(StringRef Path, StringRef Dir) {
  return Path.consume_front(Dir.rtrim('/')) && Path.starts_with("/");
}

bool hasBuildFile(StringRef Dir) {
  return exists(Dir + "/CMakeLists.txt") || exists(Dir + "/setup.py") ||
         exists(Dir + "/Makefile");
}

bool isProjectTop(StringRef Dir) {
  return exists(Dir + "/.git") || hasBuildFile(Dir);
}

std::string projectRoot(StringRef Path) {
  const StringRef Start =
      sys::fs::is_directory(Path) ? Path : sys::path::parent_path(Path);
  StringRef Root = Start;
  for (StringRef Dir = Start; Dir.size() > 1;
       Dir = sys::path::parent_path(Dir)) {
    if (exists(Dir + "/.git"))
      return Dir.str();
    // What lies in a build folder is no part of the project around it.
    if (Dir != Start && exists(Dir + "/CMakeCache.txt") &&
        !exists(Dir + "/CMakeLists.txt"))
      break;
    if (isProjectTop(Dir))
      Root = Dir;
  }
  return Root.str();
}

static bool isTorchCopy(const std::string &Dir) {
  return exists(Dir + "/include/ATen/ATen.h") || exists(Dir + "/ATen/ATen.h") ||
         exists(Dir + "/aten/src/ATen/ATen.h");
}

bool isConfigured(const std::string &Dir) {
  return !exists(Dir + "/CMakeLists.txt") &&
         (exists(Dir + "/CMakeCache.txt") || exists(Dir + "/build.ninja"));
}

bool isBuildDir(const std::string &Dir) {
  const StringRef Name = sys::path::filename(Dir);
  return isConfigured(Dir) ||
         (!exists(Dir + "/CMakeLists.txt") &&
          (Name == "build" || Name == "CMakeFiles" || Name == "_deps" ||
           Name.starts_with("cmake-build-")));
}

bool isInstalled(const std::string &Dir) {
  return isTorchCopy(Dir) || exists(Dir + "/pyvenv.cfg") ||
         exists(Dir + "/conda-meta") ||
         is_contained({"site-packages", "node_modules"},
                      sys::path::filename(Dir));
}

static bool isOtherCode(StringRef Path) {
  return is_contained({".inl", ".ipp", ".tpp", ".tcc", ".inc", ".def", ".in",
                       ".cppm", ".ixx", ".mm", ".hip", ".sycl", ".pyx", ".pxd",
                       ".i"},
                      sys::path::extension(Path));
}

/// Emacs's locks and macOS's attributes, which are named after their file.
static bool isSidecar(StringRef Path) {
  const StringRef Name = sys::path::filename(Path);
  return Name.starts_with(".#") || Name.starts_with("._");
}

void Tree::scan(const std::string &Dir) {
  std::error_code Error;
  for (const std::string &Path : entries(Dir, Error)) {
    if (!sys::fs::is_directory(Path)) {
      if ((isSourceFile(Path) || isHeaderFile(Path)) && !isSidecar(Path))
        (isSourceFile(Path) ? Sources : Headers).push_back(Path);
      else if (isOtherCode(Path) && !isSidecar(Path))
        OtherCode.push_back(Path);
    } else if (isInstalled(Path)) {
      TorchCopies.push_back(Path);
    } else if (isBuildDir(Path)) {
      BuildDirs.push_back(Path);
    } else if (!sys::path::filename(Path).starts_with(".") &&
               !sys::fs::is_symlink_file(Path)) {
      scan(Path);
    }
  }
  if (Error)
    Unreadable.push_back(Dir + ": " + Error.message());
}

} // namespace torchtidy::driver
