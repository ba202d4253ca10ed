//===- CMakeModel.cpp - The targets of one configuration ------------------===//

#include "CMakeModel.h"
#include "CMakeConditions.h"
#include "ResponseFiles.h"
#include "libtorch-tidy/Project/Cuda.h"
#include "libtorch-tidy/Project/Tree.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace torchtidy::driver {

using sys::path::parent_path;

static std::vector<std::string> listOf(const CMakeProperties &Properties,
                                       const Twine &Name,
                                       const CMakeFolder &Folder,
                                       StringRef Language = "CXX") {
  const auto It = Properties.find(Name.str());
  if (It == Properties.end())
    return {};
  return splitList(evaluateGenerators(It->second, Language,
                                      Folder.Properties.lookup("BUILD_TYPE")));
}

std::vector<const CMakeTarget *>
CMakeModel::dependencies(const CMakeTarget &T) const {
  SetVector<const CMakeTarget *> Reached;
  Reached.insert(&T);
  for (size_t I = 0; I < Reached.size(); ++I)
    for (const std::string &Name : listOf(
             Reached[I]->Properties,
             I || T.IsInterface ? "INTERFACE_LINK_LIBRARIES" : "LINK_LIBRARIES",
             *T.Folder))
      if (const CMakeTarget *Linked = ByName.lookup(Name))
        Reached.insert(Linked);
  return {Reached.begin() + (T.IsInterface ? 0 : 1), Reached.end()};
}

void CMakeModel::index() {
  std::vector<StringRef> Placed;
  const auto Place = [&](StringRef Dir, const CMakeTarget &T) {
    if (const auto [It, New] = ByFolder.try_emplace(Dir, &T); New)
      Placed.push_back(It->first());
  };
  for (const CMakeTarget &T : Targets)
    for (const std::string &Name :
         listOf(T.Properties, T.IsInterface ? "INTERFACE_SOURCES" : "SOURCES",
                *T.Folder)) {
      const std::string Path = absolutePath(Name, T.Folder->Source);
      if (!isDecided(Name) || !isSourceFile(Name))
        continue;
      auto &Compilers = BySource[Files.resolve(Path)];
      if (Compilers.empty() || Compilers.back() != &T)
        Compilers.push_back(&T);
      Place(parent_path(Path), T);
    }
  for (const CMakeTarget &T : Targets)
    for (const std::string &Dir :
         listOf(T.Properties, "INTERFACE_INCLUDE_DIRECTORIES", *T.Folder))
      Place(absolutePath(Dir, T.Folder->Source), T);
  // A folder with no files of a target's takes after those below it.
  for (size_t I = 0; I < Placed.size(); ++I)
    Place(parent_path(Placed[I]), *ByFolder.lookup(Placed[I]));
}

DeclaredFlags CMakeModel::flags(const CMakeTarget &T, StringRef File) const {
  const StringRef Language = isCudaFile(File) ? "CUDA" : "CXX";
  DeclaredFlags Result{{}, T.Folder->Binary, &Generated};
  std::vector<std::string> &Words = Result.Words;
  const auto AddLine = [&](StringRef Line) {
    append_range(Words, splitWords(Line, /*AsWindows=*/false));
  };
  const auto Add = [&](const CMakeProperties &From, StringRef Prefix,
                       const CMakeFolder &Folder) {
    const auto List = [&](StringRef Name) {
      return listOf(From, Prefix + Name, Folder, Language);
    };
    for (StringRef Macro : List("COMPILE_DEFINITIONS")) {
      Macro.consume_front("-D");
      if (!Macro.empty())
        Words.push_back("-D" + Macro.str());
    }
    const std::vector<std::string> System = List("SYSTEM_INCLUDE_DIRECTORIES");
    for (const std::string &Dir : List("INCLUDE_DIRECTORIES"))
      Words.insert(Words.end(), {is_contained(System, Dir) ? "-isystem" : "-I",
                                 absolutePath(Dir, Folder.Source)});
    for (StringRef Option : List("COMPILE_OPTIONS"))
      Option.consume_front("SHELL:") ? AddLine(Option)
                                     : Words.push_back(Option.str());
    for (const std::string &Line : List("COMPILE_FLAGS"))
      AddLine(Line);
    for (const StringRef Header : List("PRECOMPILE_HEADERS"))
      if (Language == "CXX")
        Words.insert(Words.end(), {"-include", Header.trim("<>\"").str()});
  };
  for (const std::string &Line :
       listOf(T.Folder->Properties, Language + "_FLAGS", *T.Folder))
    AddLine(Line);
  Add(T.Folder->Properties, "", *T.Folder);
  Add(T.Properties, "", *T.Folder);
  for (const CMakeTarget *Linked : dependencies(T))
    Add(Linked->Properties, "INTERFACE_", *Linked->Folder);
  if (const auto Own = SourceProperties.find(Files.resolve(File));
      Own != SourceProperties.end())
    Add(Own->second, "", *T.Folder);
  return Result;
}

std::vector<DeclaredFlags> CMakeModel::flagsFor(StringRef File) const {
  constexpr size_t MaxTargets = 64;
  std::vector<DeclaredFlags> All;
  for (const CMakeTarget *T : BySource.lookup(Files.resolve(File)))
    if (All.size() < MaxTargets)
      All.push_back(flags(*T, File));
  return All;
}

const CMakeFolder &CMakeModel::folderOf(StringRef File) const {
  const CMakeFolder *Nearest = &Folders.front();
  for (const CMakeFolder &Folder : Folders)
    if (isBelow(File, Folder.Source) &&
        Folder.Source.size() > Nearest->Source.size())
      Nearest = &Folder;
  return *Nearest;
}

DeclaredFlags CMakeModel::folderFlags(StringRef File) const {
  return flags({&folderOf(File), {}}, File);
}

DeclaredFlags CMakeModel::flagsNear(StringRef File) const {
  const size_t Top = std::max<size_t>(folderOf(File).Source.size(), 1);
  for (StringRef Dir = parent_path(File); Dir.size() >= Top;
       Dir = parent_path(Dir))
    if (const CMakeTarget *T = ByFolder.lookup(Dir))
      return flags(*T, File);
  return folderFlags(File);
}

} // namespace torchtidy::driver
