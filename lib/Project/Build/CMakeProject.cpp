//===- CMakeProject.cpp - The configurations of a CMake project -----------===//

#include "CMakeProject.h"
#include "libtorch-tidy/Project/Database.h"
#include "libtorch-tidy/Project/Tree.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torchtidy::driver {

static constexpr size_t MaxConfigurations = 64;

static StringMap<std::string> readCache(const std::string &BuildDir) {
  StringMap<std::string> Entries;
  const std::string Text = readBuildFile(BuildDir + "/CMakeCache.txt");
  for (const StringRef Line : split(Text, '\n'))
    if (Line.contains('=') && !Line.starts_with("//") && !Line.starts_with("#"))
      Entries[Line.split('=').first.split(':').first] = Line.split('=').second;
  return Entries;
}

CMakeProject::CMakeProject(const std::string &Source, Checkout &Files)
    : In{Files, Source, Source + "/build"} {
  for (const std::string &Dir : usualBuildDirs(Source)) {
    StringMap<std::string> Cache = readCache(Dir);
    // In a snapshot, the path has a temporary folder before it.
    if (const std::string Home = Cache.lookup("CMAKE_HOME_DIRECTORY");
        !Home.empty() && (realPath(Home) == realPath(Source) ||
                          StringRef(Source).ends_with(Home))) {
      In.Binary = Dir;
      In.Cache = std::move(Cache);
      break;
    }
  }
  Default = &configuration({});
}

const CMakeModel &CMakeProject::configuration(const CMakeChoices &Assumed) {
  const auto [It, New] = Models.try_emplace(Assumed, In.Files);
  if (New)
    CMakeReader(In, It->second).configure(Assumed);
  return It->second;
}

void CMakeProject::explore() {
  if (!Folders.empty())
    return;
  CMakeModel Everything(In.Files);
  Needs = CMakeReader(In, Everything).explore();
  for (const CMakeModel *Model : {Default, &std::as_const(Everything)})
    for (const CMakeFolder &Folder : Model->Folders)
      Folders.insert(Folder.Source);
}

bool CMakeProject::reaches(StringRef Dir) {
  explore();
  return Folders.contains(Dir);
}

std::vector<DeclaredFlags> CMakeProject::flagsFor(StringRef File) {
  std::vector<DeclaredFlags> Found = Default->flagsFor(File);
  // A vendored library's tests and options would use up the configurations.
  if (!Found.empty() || isVendored(File, In.Source))
    return Found;
  explore();
  const auto Needed = Needs.find(In.Files.resolve(File));
  if (Needed == Needs.end() ||
      (Models.size() >= MaxConfigurations && !Models.count(Needed->second)))
    return {};
  return configuration(Needed->second).flagsFor(File);
}

} // namespace torchtidy::driver
