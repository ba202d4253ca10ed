//===- Cache.h - Parsed code, kept between runs -----------------*- C++ -*-===//
//
// Entries are named by a hash of what was asked, and list the files that the
// answer came from. They are written whole or not at all and carry a checksum,
// so that a concurrent run, a kill or a bad disk can only cause a miss.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_PARSE_CACHE_H
#define LIBTORCH_TIDY_PARSE_CACHE_H

#include "libtorch-tidy/Parse/ParseOptions.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

namespace torchtidy::driver {

/// Of a file's contents, or of the folders in a folder whose name ends in `/`.
/// Zero if there is nothing at `Path`.
uint64_t hashPath(llvm::StringRef Path);

/// A file that an entry was made from.
struct Dependency {
  /// Relative for a file in the cache.
  std::string Path;
  /// Its `hashPath`, so zero if the file must not exist.
  uint64_t Hash = 0;
  /// Of the size and time, which spare reading a library's thousands of
  /// headers. Zero for the user's files, which are always read.
  uint64_t Stamp = 0;
};

struct Entry {
  std::vector<Dependency> Dependencies;
  std::string Payload;

  std::string serialise() const;
  static std::optional<Entry> parse(llvm::StringRef Text);
};

class Cache {
public:
  /// With `NoCache`, or if the folder cannot be written, a temporary one.
  static llvm::Expected<std::unique_ptr<Cache>> open(const ParseOptions &Opts);
  static std::string folderFor(const ParseOptions &Opts);
  /// Enforces the size limit, or removes a temporary folder.
  ~Cache();

  /// A hash of our sources that shape a file's IR.
  static std::string loweringHash();
  /// A file name for what `Parts` describe, under this version of Clang.
  static std::string nameFor(llvm::ArrayRef<std::string> Parts,
                             llvm::StringRef Extension);
  std::string path(llvm::StringRef Name) const;

  /// Nothing unless the entry is whole and its dependencies are unchanged.
  std::optional<Entry> load(llvm::StringRef Name);
  /// A failure to store only costs time later, so it is not an error.
  void store(llvm::StringRef Name, const Entry &E) const;
  /// Describes a file as it is now.
  Dependency snapshot(llvm::StringRef Path) const;
  /// Runs `Body` while no other process does so for `Name`.
  void exclusively(llvm::StringRef Name, llvm::function_ref<void()> Body);

private:
  Cache() = default;
  bool isCurrent(const Dependency &D);

  std::string Folder;
  bool Temporary = false;
  uint64_t Limit = 0;
  /// The hashes of files that were looked at; zero for one that is not there.
  llvm::StringMap<uint64_t> Checked;
};

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_PARSE_CACHE_H
