//===- Tree.cpp - The files of a project ----------------------------------===//

#include "libtorch-tidy/Project/Tree.h"
#include "libtorch-tidy/Support/Files.h"
#include "libtorch-tidy/Support/Paths.h"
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

bool isFragment(StringRef Path) {
  return is_contained({".inl", ".ipp", ".tpp", ".tcc", ".txx", ".icc", ".inc",
                       ".impl", ".def", ".cuinl"},
                      sys::path::extension(Path));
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

std::string widestRoot(StringRef Path, StringRef UserFolder) {
  const std::string Root = projectRoot(Path), Here = absolutePath(UserFolder);
  SmallString<64> Home, Temporary;
  sys::path::home_directory(Home);
  sys::path::system_temp_directory(/*erasedOnReboot=*/true, Temporary);
  const auto HoldsAll = [&](StringRef Dir) {
    return Here == Dir || isBelow(Dir, Here);
  };
  // A repository in the user's own is a part of it, as a submodule is.
  return (isProjectTop(Root) && !exists(Here + "/.git")) ||
                 !isBelow(realPath(Root), realPath(Here)) || Here == "/" ||
                 HoldsAll(Home) || HoldsAll(Temporary)
             ? Root
             : Here;
}

static bool isTorchCopy(const std::string &Dir) {
  return exists(Dir + "/include/ATen/ATen.h") || exists(Dir + "/ATen/ATen.h") ||
         exists(Dir + "/aten/src/ATen/ATen.h");
}

bool isConfigured(const std::string &Dir) {
  return !exists(Dir + "/CMakeLists.txt") &&
         (exists(Dir + "/CMakeCache.txt") || exists(Dir + "/build.ninja"));
}

/// Whether a file or folder is one that a build tool leaves.
static bool isBuildOutput(StringRef Path) {
  const StringRef Name = sys::path::filename(Path);
  return is_contained({"CMakeCache.txt", "CMakeFiles", "build.ninja", "_deps",
                       "compile_commands.json", "meson-info", "config.status"},
                      Name) ||
         is_contained({".o", ".obj", ".a", ".so", ".vcxproj"},
                      sys::path::extension(Name)) ||
         (sys::fs::is_directory(Path) &&
          (Name.starts_with("temp.") || Name.starts_with("lib.") ||
           Name.starts_with("bdist.")));
}

/// Whether the top levels of a folder have code, and no sign of a build.
static bool holdsOnlySources(const std::string &Dir) {
  // setuptools copies the package to `build/lib`.
  if (exists(Dir + "/lib") &&
      (exists(Dir + "/../setup.py") || exists(Dir + "/../pyproject.toml")))
    return false;
  bool HasCode = false;
  std::error_code Error;
  for (sys::fs::recursive_directory_iterator
           It(Dir, Error, /*follow_symlinks=*/false),
       End;
       It != End && !Error; It.increment(Error)) {
    if (isBuildOutput(It->path()))
      return false;
    HasCode |= isSourceFile(It->path()) || isHeaderFile(It->path());
    if (It.level() >= 3)
      It.no_push();
  }
  return HasCode;
}

bool isBuildDir(const std::string &Dir) {
  const StringRef Name = sys::path::filename(Dir);
  return isConfigured(Dir) ||
         (!exists(Dir + "/CMakeLists.txt") &&
          ((Name == "build" && !holdsOnlySources(Dir)) ||
           Name == "CMakeFiles" || Name == "_deps" ||
           Name.starts_with("cmake-build-") ||
           (Name.starts_with("bazel-") && sys::fs::is_symlink_file(Dir))));
}

bool isInstalled(const std::string &Dir) {
  return isTorchCopy(Dir) || exists(Dir + "/pyvenv.cfg") ||
         exists(Dir + "/conda-meta") ||
         // Our own archive, unpacked in a checkout, has sources and headers.
         StringRef(Dir).ends_with("/share/libtorch-tidy") ||
         is_contained({"site-packages", "node_modules"},
                      sys::path::filename(Dir));
}

bool isSystemFolder(StringRef Dir) {
  return any_of(std::initializer_list<StringRef>{"/usr", "/opt", "/nix",
                                                 "/proc", "/sys", "/dev"},
                [&](StringRef Top) { return Dir == Top || isBelow(Dir, Top); });
}

bool isVendorFolder(StringRef Name) {
  return is_contained({"third_party", "third-party", "thirdparty", "3rdparty",
                       "vendor", "extern", "external"},
                      Name.lower());
}

bool isVendored(StringRef Path, StringRef Root) {
  const StringRef Inner = Path.substr(Root.size());
  return any_of(make_range(sys::path::begin(Inner), sys::path::end(Inner)),
                isVendorFolder);
}

static bool isOtherCode(StringRef Path) {
  return is_contained({".in", ".mm", ".sycl", ".pyx", ".pxd", ".i"},
                      sys::path::extension(Path));
}

/// Emacs's locks and macOS's attributes, which are named after their file.
static bool isSidecar(StringRef Path) {
  const StringRef Name = sys::path::filename(Path);
  return Name.starts_with(".#") || Name.starts_with("._");
}

void Tree::addFile(const std::string &Path) {
  if (isSidecar(Path))
    return;
  if (isSourceFile(Path))
    Sources.push_back(Path);
  else if (isHeaderFile(Path))
    Headers.push_back(Path);
  else if (isFragment(Path))
    Fragments.push_back(Path);
  else if (isOtherCode(Path))
    OtherCode.push_back(Path);
  else if (is_contained({"CMakeLists.txt", "setup.py"},
                        sys::path::filename(Path)))
    Scripts.push_back(Path);
}

void Tree::addFolder(const std::string &Dir) {
  if (sys::fs::UniqueID Identity;
      !sys::fs::getUniqueID(Dir, Identity) && !Entered.insert(Identity).second)
    return;
  std::error_code Error;
  for (const std::string &Path : entries(Dir, Error))
    if (!sys::fs::is_directory(Path))
      addFile(Path);
    else if (isInstalled(Path))
      TorchCopies.push_back(Path);
    else if (isBuildDir(Path))
      BuildDirs.push_back(Path);
    else if (sys::path::filename(Path).starts_with("."))
      continue;
    else if (sys::fs::is_symlink_file(Path))
      Links.push_back(Path);
    else
      addFolder(Path);
  if (Error)
    Unreadable.push_back(Dir + ": " + Error.message());
}

/// As a data set is.
static bool isHuge(const std::string &Dir) {
  constexpr size_t MaxEntries = 50'000;
  size_t Count = 0;
  std::error_code Error;
  for (sys::fs::recursive_directory_iterator
           It(Dir, Error, /*follow_symlinks=*/false),
       End;
       It != End && !Error && Count <= MaxEntries; It.increment(Error), ++Count)
    if (sys::path::filename(It->path()).starts_with("."))
      It.no_push();
  return Count > MaxEntries;
}

void Tree::follow(const std::string &Link, const std::string &Top) {
  const std::string Target = realPath(Link), Real = realPath(Top);
  const std::string Root = projectRoot(Real);
  if (sys::fs::UniqueID Identity;
      sys::fs::getUniqueID(Link, Identity) || Entered.count(Identity))
    return;
  // From a snapshot, a link outside the project may lead back to the original.
  if (const std::string Other = projectRoot(Target);
      Other != Root && StringRef(Root).ends_with(Other))
    return;
  // The project may itself be in a folder such as /opt.
  const bool IsLibrary =
      isVendored(Link, Top) ||
      (isBelow(Target, Root)
           ? isVendored(Target, Root)
           : isSystemFolder(Target) &&
                 !(isSystemFolder(
                       sys::path::parent_path(sys::path::parent_path(Root))) &&
                   isBelow(Target, sys::path::parent_path(Root))));
  if (IsLibrary || isBelow(Real, Target) || isBuildDir(Target) ||
      any_of(concat<const std::string>(BuildDirs, TorchCopies),
             [&](StringRef Dir) { return isBelow(Target, realPath(Dir)); }))
    return;
  if (isHuge(Target))
    Oversized.push_back(Link);
  else
    addFolder(Link);
}

void Tree::scan(const std::string &Dir) {
  addFolder(Dir);
  // Links come last, so that a file is known by its real name if it can be.
  for (size_t I = 0; I < Links.size(); ++I)
    follow(std::string(Links[I]), Dir);
}

} // namespace torchtidy::driver
