//===- ResponseFiles.cpp - Files that hold more flags ---------------------===//

#include "ResponseFiles.h"
#include "libtorch-tidy/Support/Files.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace torchtidy::driver {

std::vector<std::string> splitWords(StringRef Line, bool AsWindows) {
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Words;
  (AsWindows ? cl::TokenizeWindowsCommandLine : cl::TokenizeGNUCommandLine)(
      Line, Saver, Words, /*MarkEOLs=*/false);
  return {Words.begin(), Words.end()};
}

void ResponseFiles::read(StringRef Name,
                         function_ref<void(ArrayRef<std::string>)> Use) {
  const std::string Path = realPath(Machine.locate(Name, C.Directory));
  const auto Fail = [&](const std::string &Why) {
    C.Unread.push_back("cannot read the flags in '" + Path + "': " + Why);
  };
  if (is_contained(Open, Path))
    return Fail("it includes itself");
  if (sys::fs::exists(Path) && !sys::fs::is_regular_file(Path))
    return Fail("it is not a regular file");
  Expected<std::string> Text = readInput(Path);
  if (!Text)
    return Fail(toString(Text.takeError()));
  C.FlagFiles.push_back(Path);
  Open.push_back(Path);
  Use(splitWords(*Text, AsWindows));
  Open.pop_back();
}

std::vector<std::string> ResponseFiles::expand(ArrayRef<std::string> Words) {
  std::vector<std::string> All;
  for (StringRef Word : Words) {
    // Apple's linker has such paths as @rpath and @loader_path.
    const bool ForLinker = !All.empty() && All.back() == "-Xlinker";
    if (ForLinker || !Word.consume_front("@"))
      All.push_back(Word.str());
    // CMake's map of C++ modules exists only after a build, and has no macros.
    else if (!Word.ends_with(".modmap"))
      read(Word, [&](ArrayRef<std::string> More) {
        append_range(All, expand(More));
      });
  }
  return All;
}

} // namespace torchtidy::driver
