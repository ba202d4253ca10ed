//===- Installation.cpp - Where the runtime's files are -------------------===//

#include "Installation.h"
#include "libtorch-tidy/Support/Files.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace torchtidy::confirm {

Expected<std::string> installedFile(StringRef Relative) {
  std::string Path = installationPrefix() + "/" + Relative.str();
  if (!sys::fs::exists(Path))
    return createStringError("the installation is incomplete: '" + Path +
                             "' is missing");
  return Path;
}

Expected<std::string> cacheFolder(StringRef Name) {
  SmallString<256> Path(cacheRoot());
  if (Path.empty())
    return createStringError(
        "there is no home folder for a cache; set LIBTORCH_TIDY_CACHE");
  sys::path::append(Path, Name);
  if (std::error_code Error = sys::fs::create_directories(Path))
    return createStringError("cannot create '" + Path +
                             "': " + Error.message() +
                             "; set LIBTORCH_TIDY_CACHE to a writable folder");
  return canonicalPath(Path);
}

void say(const Twine &Message) {
  errs() << ("libtorch-tidy: " + Message + "\n").str();
}

} // namespace torchtidy::confirm
