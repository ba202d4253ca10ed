//===- Resources.cpp - Where the standard headers are ---------------------===//

#include "libtorch-tidy/Project/Resources.h"
#include "libtorch-tidy/Support/Paths.h"
#include "clang/Basic/Version.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <dlfcn.h>

#if CLANG_VERSION_MAJOR < 22
#include "clang/Frontend/Utils.h"
#else
#include "clang/Driver/CreateInvocationFromArgs.h"
#endif

using namespace llvm;

namespace torchtidy {

std::string bundledFolder(const char *Name) {
  const std::string Path =
      installationPrefix() + "/share/libtorch-tidy/bundled/" + Name;
  return sys::fs::is_directory(Path) ? Path : "";
}

/// The folders that Clang searches by itself, given `Sysroot` if that is not
/// empty.
static std::vector<std::string> searchedFolders(const std::string &Sysroot) {
  const std::string Resources = "-resource-dir=" + clangResourceDir();
  const std::string Root = "--sysroot=" + Sysroot;
  std::vector<const char *> Args{"/usr/bin/clang++", "-fsyntax-only",
                                 Resources.c_str(), "-xc++", "-"};
  if (!Sysroot.empty())
    Args.push_back(Root.c_str());
  std::vector<std::string> Folders;
  if (const auto Invocation = clang::createInvocation(Args))
    for (const auto &Entry : Invocation->getHeaderSearchOpts().UserEntries)
      Folders.push_back(Entry.Path);
  return Folders;
}

static bool hasStandardHeaders() {
  const std::vector<std::string> Folders = searchedFolders("");
  // LibTorch needs C++17.
  return all_of(std::array{"/stdio.h", "/string_view"}, [&](const char *Name) {
    return any_of(Folders, [&](const std::string &Folder) {
      return sys::fs::exists(Folder + Name);
    });
  });
}

const std::string &fallbackSysroot() {
  static const std::string Dir = [] {
    const std::string Bundled = bundledFolder("sysroot");
    return Bundled.empty() || hasStandardHeaders() ? "" : Bundled;
  }();
  return Dir;
}

std::vector<std::string> fallbackIncludes() {
  return fallbackSysroot().empty() ? std::vector<std::string>()
                                   : searchedFolders(fallbackSysroot());
}

static std::string findResourceDir() {
  if (std::string Bundled = bundledFolder("clang"); !Bundled.empty())
    return Bundled;
  Dl_info Library;
  if (!dladdr(reinterpret_cast<void *>(&clang::getClangFullVersion), &Library))
    return TORCHTIDY_RESOURCE_DIR;
  // LLVM's own layout, Debian's, and that with a lib64.
  for (const char *Lib :
       {"", "/../llvm-" CLANG_VERSION_MAJOR_STRING "/lib", "/../lib"})
    if (SmallString<256> Dir;
        !sys::fs::real_path(sys::path::parent_path(Library.dli_fname) + Lib +
                                "/clang/" CLANG_VERSION_MAJOR_STRING,
                            Dir) &&
        sys::fs::exists(Dir + "/include/stddef.h"))
      return Dir.str().str();
  return TORCHTIDY_RESOURCE_DIR;
}

std::string clangResourceDir() {
  static const std::string Dir = findResourceDir();
  return Dir;
}

} // namespace torchtidy
