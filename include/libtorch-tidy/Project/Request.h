//===- Request.h - What a project is asked to plan --------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_PROJECT_REQUEST_H
#define LIBTORCH_TIDY_PROJECT_REQUEST_H

#include "libtorch-tidy/Project/Command.h"

namespace torchtidy::driver {

struct Request {
  std::vector<std::string> Paths;
  /// The flags of every file, in place of a build's.
  std::optional<std::vector<std::string>> Flags;
  /// A compile database, or its folder.
  std::string BuildPath;
  std::string Torch;
  /// Where the user is.
  std::string Folder = ".";

  /// Whether the files to check are those that the compile database lists.
  bool namesOnlyADatabase() const {
    return Paths.empty() && !BuildPath.empty() && !Flags;
  }
};

/// The user's flags for one file, around those of its build.
struct ExtraFlags {
  std::vector<std::string> Before;
  std::vector<std::string> After;
};

/// A copy of the working tree in another folder, as it was at another time.
class EarlierTree {
public:
  virtual ~EarlierTree() = default;

  /// From a path of the working tree to that in the copy, and back. Both follow
  /// a file that was renamed.
  virtual std::string before(llvm::StringRef Path) const = 0;
  virtual std::string now(llvm::StringRef Path) const = 0;
  /// Takes the copy's folder off each path in `Text`.
  virtual std::string restore(llvm::StringRef Text) const = 0;
  /// Moves the paths of a command into the copy, and back. The first also
  /// follows the headers and folders of headers that were renamed.
  virtual void locate(Command &C) const = 0;
  virtual void restore(Command &C) const = 0;
};

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_PROJECT_REQUEST_H
