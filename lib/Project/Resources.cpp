//===- Resources.cpp - Where Clang's own headers are ----------------------===//

#include "libtorch-tidy/Project/Resources.h"
#include "clang/Basic/Version.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <dlfcn.h>

using namespace llvm;

namespace torchtidy {

static std::string findResourceDir() {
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
