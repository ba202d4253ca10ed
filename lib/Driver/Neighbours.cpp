//===- Neighbours.cpp - The names that a project's other files use --------===//

#include "Neighbours.h"
#include "Words.h"
#include "libtorch-tidy/Project/Modules.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace torchtidy::driver {

/// Two files that begin a line with `int main(` are two programs.
static bool definesMain(StringRef Text) {
  return Text.contains("\nint main(") || Text.contains("\nint main (");
}

bool Neighbours::any(const ir::UnitInfo &Unit, StringRef Key, Test Passes) {
  const std::string Own = realPath(Unit.Root->Name);
  const auto [Answer, New] = Known.try_emplace({Own, Key.str()});
  if (!New)
    return Answer->second;
  const auto [Project, Unseen] = Projects.try_emplace(widestRoot(Own));
  Tree &Files = Project->second;
  if (Unseen)
    Files.scan(Project->first);
  std::vector<StringRef> All;
  append_range(All,
               concat<const std::string>(Files.Sources, Files.Headers,
                                         Files.Fragments, Files.OtherCode));
  for (const ir::UnitInfo &Other : Linked.units())
    if (!isBelow(Other.Root->Name, Project->first))
      All.push_back(Other.Root->Name);
  return Answer->second =
             !Files.Unreadable.empty() || any_of(All, [&](StringRef File) {
               const std::optional<std::string> Text =
                   expectedToOptional(readSource(File));
               return (!Text || Passes(File, *Text)) && realPath(File) != Own;
             });
}

bool Neighbours::mayUse(StringRef Name, const ir::UnitInfo &Unit) {
  return any(Unit, Name, [&](StringRef File, StringRef Text) {
    return Text.contains(Name) && is_contained(wordsOf(Text), Name) &&
           !(Unit.Main && isSourceFile(File) && definesMain(Text));
  });
}

bool Neighbours::mayInclude(const ir::UnitInfo &Unit) {
  if (const auto Module = readModuleUnit(readFile(Unit.Root->Name));
      Module && !Module->Provides.empty())
    return true;
  const StringRef Name = sys::path::filename(Unit.Root->Name);
  return any(Unit, "", [&](StringRef, StringRef Text) {
    return Text.contains(Name) &&
           any_of(split(Text, '\n'), [&](StringRef Line) {
             return Line.contains(Name) && Line.contains('#');
           });
  });
}

} // namespace torchtidy::driver
