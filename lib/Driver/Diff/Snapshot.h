//===- Snapshot.h - The files as they were before a change ------*- C++ -*-===//
//
// A temporary folder stands for the root of the file system. The files that the
// change altered are written into it from git, and all else is a symbolic link
// to the real thing. So it is cheap, and what git does not know is there too:
// build folders, generated headers, a LibTorch, and the folders around the
// repository. With `src/a.cpp` changed in /p:
//
//   FOLDER/usr -> /usr            FOLDER/p/src/a.cpp, as it was
//   FOLDER/p/build -> /p/build    FOLDER/p/src/b.cpp -> /p/src/b.cpp
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_DRIVER_DIFF_SNAPSHOT_H
#define LIBTORCH_TIDY_LIB_DRIVER_DIFF_SNAPSHOT_H

#include "Options.h"
#include "libtorch-tidy/Project/Tree.h"
#include "libtorch-tidy/Report/Changes.h"

namespace torchtidy::driver {

class Snapshot final : public EarlierTree {
public:
  /// `Scope` holds the paths of the run, as it spells them.
  static llvm::Expected<std::unique_ptr<Snapshot>>
  take(const Changes &Changed, llvm::ArrayRef<std::string> Scope);
  Snapshot(const Snapshot &) = delete;
  Snapshot &operator=(const Snapshot &) = delete;
  ~Snapshot() override;

  /// The same path in the snapshot. One outside the repository stays as it is.
  std::string locate(llvm::StringRef Path) const;
  std::string before(llvm::StringRef Path) const override;
  std::string now(llvm::StringRef Path) const override;
  std::string restore(llvm::StringRef Text) const override;
  void locate(Command &C) const override;
  void restore(Command &C) const override;
  /// With `--config-file` by its earlier name, or unset if the base lacks it.
  Options withConfigFile(Options Opts) const;

  /// Whether reading `Path` reads something that the change altered.
  bool differs(llvm::StringRef Path) const;
  bool differsBelow(llvm::StringRef Dir) const;

  const Changes &Changed;
  /// Of the working tree.
  Tree Files;
  std::string Folder;

private:
  explicit Snapshot(const Changes &Changed) : Changed(Changed) {}
  std::string folderBefore(llvm::StringRef Dir) const;
  void open(llvm::StringRef Path);
  llvm::Error fill(const std::string &Dir, bool IsNew);

  /// The paths that the change added, altered or removed.
  llvm::StringSet<> Altered;
  /// The folders that are made anew, with names that each must be asked for.
  std::map<std::string, std::set<std::string>> Opened;
  std::vector<std::string> Created;
  mutable llvm::StringMap<bool> Differing;
};

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_DRIVER_DIFF_SNAPSHOT_H
