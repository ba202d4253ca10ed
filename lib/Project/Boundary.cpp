//===- Boundary.cpp - Which files a fix may edit --------------------------===//

#include "libtorch-tidy/Project/Boundary.h"
#include "libtorch-tidy/Project/Tree.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using sys::path::parent_path;

namespace torchtidy::driver {

/// Wider than what a scan leaves out, since a missed edit costs little.
static bool mayBeBuildDir(StringRef Dir) {
  const StringRef Name = sys::path::filename(Dir);
  return isBuildDir(Dir.str()) ||
         (!isProjectTop(Dir) &&
          (sys::fs::exists(Dir + "/compile_commands.json") || Name == "out" ||
           Name == "_build" || Name.starts_with("build-")));
}

/// Looks at the folders between `Root` and `File`.
static StringRef whyNotBelow(StringRef Root, StringRef File) {
  for (StringRef Dir = parent_path(File); isBelow(Dir, Root);
       Dir = parent_path(Dir)) {
    if (mayBeBuildDir(Dir))
      return "it is in a build folder";
    if (isInstalled(Dir.str()) || sys::fs::exists(Dir + "/.git"))
      return "it belongs to another project";
  }
  return {};
}

StringRef whyNotOwn(StringRef File, ArrayRef<std::string> Paths) {
  const std::string Real = realPath(File);
  // What lies in a build folder is a project of its own, if the user is in it.
  const std::string Here = realPath(absolutePath("."));
  for (StringRef Dir = parent_path(Real);
       Dir.size() > 1 && Dir != Here && !isBelow(Here, Dir) &&
       !sys::fs::exists(Dir + "/.git");
       Dir = parent_path(Dir))
    if (isConfigured(Dir.str()))
      return "it is in a build folder";
  StringRef Why = "it is outside the project";
  for (const std::string &Path : Paths)
    if (const std::string Root = projectRoot(realPath(Path));
        isBelow(Real, Root) && (Why = whyNotBelow(Root, Real)).empty())
      break;
  return Why;
}

} // namespace torchtidy::driver
