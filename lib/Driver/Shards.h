//===- Shards.h - Splitting the work across machines ------------*- C++ -*-===//
//
// Parsing is nearly all of the work, so a shard parses its part of the files
// and puts their IR in its JSON output. Merging links all of it and analyses
// again, which finds what only shows across files. With --diff, a shard adds
// its part of the base in the same way.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_DRIVER_SHARDS_H
#define LIBTORCH_TIDY_LIB_DRIVER_SHARDS_H

#include "Session.h"
#include "libtorch-tidy/Project/Command.h"

namespace torchtidy::driver {

/// Leaves the commands that belong to this shard, and says which files do. The
/// first shard has those that no command names.
FileFilter selectShard(std::vector<Command> &Commands, const Options &Opts);

/// The `shard` member of the JSON output. `Total` counts all shards' files.
llvm::json::Object describeShard(Session &S, const Options &Opts, size_t Total);

/// What the shards say about the base of a change.
struct ShardedBase {
  /// Set if they all have their part of the same commit.
  std::string Commit;
  BaseUnits Units;
  /// What chose their files and flags.
  Options Request;
};

/// Adds the units of the shards at `Paths`, and a problem for each shard that
/// is not among them.
llvm::Error readShards(llvm::ArrayRef<std::string> Paths, Session &Into,
                       ShardedBase &Base);

/// Analyses the shards that `Opts` names as one, and returns the exit status.
int mergeShards(const Options &Opts);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_DRIVER_SHARDS_H
