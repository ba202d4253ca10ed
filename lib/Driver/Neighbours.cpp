//===- Neighbours.cpp - The names that a project's other files use --------===//

#include "Neighbours.h"
#include "Options.h"
#include "Words.h"

using namespace llvm;

namespace torchtidy::driver {

/// Two files that begin a line with `int main(` are two programs.
static bool definesMain(StringRef Text) {
  return Text.contains("\nint main(") || Text.contains("\nint main (");
}

/// Where nothing marks a project's top, it may be as far up as the user is.
static std::string widestRoot(StringRef File) {
  const std::string Root = projectRoot(File);
  const std::string Here = realPath(absolutePath("."));
  return !isProjectTop(Root) && isBelow(Root, Here) && Here != "/" ? Here
                                                                   : Root;
}

bool Neighbours::mayUse(StringRef Name, const ir::UnitInfo &Unit) {
  const std::string Own = realPath(Unit.Root->Name);
  const auto [Answer, New] = Known.try_emplace({Own, Name.str()}, true);
  if (!New)
    return Answer->second;
  const auto [Project, Unseen] = Projects.try_emplace(widestRoot(Own));
  const std::string &Root = Project->first;
  Tree &Files = Project->second;
  if (Unseen)
    Files.scan(Root);
  const auto Uses = [&](const std::string &File) {
    if (realPath(File) == Own)
      return false;
    const std::optional<std::string> Text = expectedToOptional(readInput(File));
    return !Text || (StringRef(*Text).contains(Name) &&
                     is_contained(wordsOf(*Text), Name) &&
                     !(Unit.Main && isSourceFile(File) && definesMain(*Text)));
  };
  return Answer->second =
             !Files.Unreadable.empty() || any_of(Files.Sources, Uses) ||
             any_of(Files.Headers, Uses) ||
             any_of(Linked.units(), [&](const ir::UnitInfo &U) {
               return !isBelow(U.Root->Name, Root) && Uses(U.Root->Name.str());
             });
}

} // namespace torchtidy::driver
