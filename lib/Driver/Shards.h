//===- Shards.h - Splitting the work across machines ------------*- C++ -*-===//
//
// Parsing is nearly all of the work, so a shard parses its part of the files
// and puts their IR in its JSON output. Merging links all of it and analyses
// again, which finds what only shows across files.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_DRIVER_SHARDS_H
#define LIBTORCH_TIDY_LIB_DRIVER_SHARDS_H

#include "Command.h"
#include "Session.h"

namespace torchtidy::driver {

/// Leaves the commands that belong to this shard.
void selectShard(std::vector<Command> &Commands, const Options &Opts);

/// The `shard` member of the JSON output. `Total` counts all shards' files.
llvm::json::Object describeShard(const Session &S, const Options &Opts,
                                 size_t Total);

/// Adds the units of the shards at `Paths`, and a problem for each shard that
/// is not among them.
llvm::Error readShards(llvm::ArrayRef<std::string> Paths, Session &Into);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_DRIVER_SHARDS_H
