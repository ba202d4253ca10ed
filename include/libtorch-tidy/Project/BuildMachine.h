//===- BuildMachine.h - Where a compile database was written ----*- C++ -*-===//
//
// A database that comes from a container, another checkout or Windows names the
// project's files by paths that are not theirs here. If it lists
// /srv/app/src/a.cpp and the checkout has src/a.cpp, then /srv/app was the
// checkout, and every path below it is read as one below the checkout.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_PROJECT_BUILDMACHINE_H
#define LIBTORCH_TIDY_PROJECT_BUILDMACHINE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace torchtidy::driver {

/// Whether `Path` starts with a drive or a network share.
bool isWindowsPath(llvm::StringRef Path);

/// By default, this machine.
struct BuildMachine {
  /// A folder there, and the same folder here.
  struct Move {
    std::string From, To;
  };
  /// An entry of the database, with paths from `resolve`.
  struct Source {
    std::string File, Directory;
  };

  /// Looks for `Sources` below each of the folders in `Candidates`, and sets
  /// `Moves` if most of them are below one. `Build` is the database's folder.
  void findMoves(llvm::ArrayRef<Source> Sources,
                 llvm::ArrayRef<std::string> Candidates, llvm::StringRef Build);

  std::string withSlashes(llvm::StringRef Path) const;
  /// An absolute path there, in the form of one here: `C:\a` is `/c:/a`.
  std::string resolve(llvm::StringRef Path, llvm::StringRef Directory) const;
  /// Where `Path` is here. `Directory` is here too.
  std::string locate(llvm::StringRef Path, llvm::StringRef Directory) const;
  bool isElsewhere() const { return IsWindows || !Moves.empty(); }

  bool IsWindows = false;
  /// The checkout's, and then the build folder's if that lay outside it.
  std::vector<Move> Moves;
};

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_PROJECT_BUILDMACHINE_H
