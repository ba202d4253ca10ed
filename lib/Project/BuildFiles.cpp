//===- BuildFiles.cpp - The standard that build files state ---------------===//

#include "BuildFiles.h"
#include "libtorch-tidy/Project/Tree.h"
#include "libtorch-tidy/Support/Files.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using sys::path::parent_path;

namespace torchtidy::driver {

/// From the one that holds `File` up to the project's root.
static SmallVector<StringRef> foldersAbove(StringRef File) {
  const size_t Top = std::max<size_t>(projectRoot(File).size(), 1);
  SmallVector<StringRef> Folders;
  for (StringRef Dir = parent_path(File); Dir.size() >= Top;
       Dir = parent_path(Dir))
    Folders.push_back(Dir);
  return Folders;
}

static void forEachMatch(StringRef Text, const Regex &Pattern,
                         function_ref<void(ArrayRef<StringRef>)> Visit) {
  for (SmallVector<StringRef> Parts; Pattern.match(Text, &Parts);
       Text = Text.substr(Parts[0].end() - Text.begin()))
    Visit(Parts);
}

unsigned declaredStandard(StringRef File) {
  static const Regex Pattern(
      "(CXX_STANDARD +|cxx_std_|std=[a-z]+\\+\\+)(1[147]|2[036])");
  unsigned Newest = 0;
  for (const StringRef Dir : foldersAbove(File)) {
    for (const char *Name : {"/CMakeLists.txt", "/setup.py", "/Makefile"})
      forEachMatch(readFile(Dir + Name), Pattern, [&](auto Parts) {
        Newest = std::max<unsigned>(Newest, std::stoi(Parts[2].str()));
      });
    if (Newest)
      break;
  }
  return Newest;
}

} // namespace torchtidy::driver
