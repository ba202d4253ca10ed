//===- Paths.h - The names along a walk -------------------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_CONFIRM_HOLDERS_PATHS_H
#define LIBTORCH_TIDY_LIB_CONFIRM_HOLDERS_PATHS_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace torchtidy::confirm {

using PathId = uint32_t;

/// A variable and the members that lead on from it. All the elements of a
/// container share a path, so there are few.
class Paths {
public:
  /// `Variable` is empty for `this`.
  PathId root(llvm::StringRef Variable);
  /// In a recursive structure, every level gets the path of the first.
  PathId member(PathId From, llvm::StringRef Class, llvm::StringRef Member);
  PathId element(PathId From);
  /// A path to which nothing more is added. `Part` is said in brackets.
  PathId closed(PathId From, llvm::StringRef Part = "");

  /// The place of its variable among the roots.
  PathId rootOf(PathId Path) const { return Nodes[Path].Root; }
  bool isInContainer(PathId Path) const;
  llvm::StringRef part(PathId Path) const { return Nodes[Path].Part; }
  /// It ends at the last container: `agents[].memory`, not
  /// `agents[].memory[].state`. Empty if it has no variable or member.
  std::string name(PathId Path) const;

private:
  struct Node {
    std::string Text;
    PathId Root = 0;
    PathId Parent = 0;
    /// The class whose member the last step took.
    llvm::StringRef Class;
    llvm::StringRef Part;
    bool IsClosed = false;
  };
  enum Step : uint8_t { Member, Element, Close };
  /// Returns the path that a step leads to, and whether it is still to be
  /// filled in.
  std::pair<PathId, bool> step(PathId From, Step Kind, llvm::StringRef Label);

  std::vector<Node> Nodes;
  llvm::DenseMap<std::tuple<PathId, unsigned, const char *>, PathId> Steps;
};

} // namespace torchtidy::confirm

#endif // LIBTORCH_TIDY_LIB_CONFIRM_HOLDERS_PATHS_H
