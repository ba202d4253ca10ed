//===- Cache.cpp - Parsed code, kept between runs -------------------------===//

#include "libtorch-tidy/Parse/Cache.h"
#include "libtorch-tidy/Project/Tree.h"
#include "libtorch-tidy/Support/Files.h"
#include "libtorch-tidy/Support/Paths.h"
#include "libtorch-tidy/Support/Text.h"
#include "libtorch-tidy/Support/Unsaved.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/WithColor.h"
#include "llvm/Support/xxhash.h"
#include <fcntl.h>
#include <sys/stat.h>

using namespace llvm;

namespace torchtidy::driver {

/// LLVM's pruning removes only files with this prefix, so a mistaken
/// `--cache-dir` loses nothing.
static constexpr StringLiteral Prefix = "llvmcache-";
/// An entry that other entries depend on, along with all that it depends on.
static constexpr StringLiteral Nested = ".preamble";

uint64_t hashPath(StringRef Path) {
  if (const std::string *Text = unsavedText(Path))
    return hashContents(*Text);
  if (Path.ends_with("/") && sys::fs::is_directory(Path))
    return hashContents(join(subfolders(Path), "\n"));
  sys::fs::file_status Status;
  if (sys::fs::status(Path, Status))
    return 0;
  // A pipe or a device may never end.
  if (!sys::fs::is_regular_file(Status))
    return 2;
  const auto Buffer =
      MemoryBuffer::getFile(Path, false, /*RequiresNullTerminator=*/false);
  return Buffer ? hashContents((*Buffer)->getBuffer()) : 2;
}

static uint64_t stampOf(const Twine &Path) {
  sys::fs::file_status Status;
  if (unsavedText(Path.str()) || sys::fs::status(Path, Status))
    return 0;
  return hashContents(
      utostr(Status.getSize()) + " " +
      utostr(Status.getLastModificationTime().time_since_epoch().count()));
}

/// The least recently used entries are pruned first.
static void markUsed(const std::string &Path) {
  const timespec Times[] = {{0, UTIME_NOW}, {0, UTIME_OMIT}};
  utimensat(AT_FDCWD, Path.c_str(), Times, 0);
}

std::string Entry::serialise() const {
  std::string Body;
  for (const Dependency &D : Dependencies)
    Body += utohexstr(D.Hash) + " " + utohexstr(D.Stamp) + " " + D.Path + '\0';
  Body += "\n" + Payload;
  return utohexstr(hashContents(Body)) + "\n" + Body;
}

std::optional<Entry> Entry::parse(StringRef Text) {
  auto [Checksum, Body] = Text.split('\n');
  if (Checksum != utohexstr(hashContents(Body)))
    return std::nullopt;
  Entry E;
  while (!Body.consume_front("\n")) {
    Dependency &D = E.Dependencies.emplace_back();
    if (Body.consumeInteger(16, D.Hash) || !Body.consume_front(" ") ||
        Body.consumeInteger(16, D.Stamp) || !Body.consume_front(" "))
      return std::nullopt;
    const auto [Path, Rest] = Body.split('\0');
    D.Path = Path.str();
    Body = Rest;
  }
  E.Payload = Body.str();
  return E;
}

std::string Cache::folderFor(const ParseOptions &Opts) {
  if (!Opts.CacheDir.empty())
    return absolutePath(Opts.CacheDir);
  const std::string Base = cacheRoot();
  return Base.empty() ? "" : absolutePath("parsed", Base);
}

Expected<std::unique_ptr<Cache>> Cache::open(const ParseOptions &Opts) {
  std::unique_ptr<Cache> C(new Cache);
  C->Limit = Opts.CacheBytes;
  if (!Opts.NoCache) {
    const std::string Folder = folderFor(Opts);
    std::error_code Failure = sys::fs::create_directories(Folder);
    if (!Failure && !sys::fs::is_directory(Folder))
      Failure = std::make_error_code(std::errc::not_a_directory);
    if (!Failure &&
        !(Failure = sys::fs::access(Folder, sys::fs::AccessMode::Write))) {
      C->Folder = Folder;
      return C;
    }
    WithColor::warning(errs(), "libtorch-tidy")
        << "running without a cache, because '" << Folder
        << "' cannot be written: " << Failure.message() << '\n';
  }
  SmallString<128> Folder;
  if (const std::error_code Failure =
          sys::fs::createUniqueDirectory("libtorch-tidy", Folder))
    return createStringError("cannot make a temporary folder: " +
                             Failure.message());
  C->Folder = absolutePath(Folder);
  C->Temporary = true;
  return C;
}

Cache::~Cache() {
  if (Temporary) {
    (void)!sys::fs::remove_directories(Folder);
  } else if (!Folder.empty()) {
    CachePruningPolicy Policy;
    Policy.Interval = std::chrono::seconds(0);
    Policy.Expiration = std::chrono::hours(24 * 30);
    Policy.MaxSizeBytes = Limit;
    (void)pruneCache(Folder, Policy);
  }
}

std::string Cache::loweringHash() { return TORCHTIDY_LOWERING_HASH; }

std::string Cache::nameFor(ArrayRef<std::string> Parts, StringRef Extension) {
  const std::string Identity = LLVM_VERSION_STRING TORCHTIDY_FRONTEND_HASH;
  const XXH128_hash_t Hash = xxh3_128bits(
      arrayRefFromStringRef(Identity + join(Parts, StringRef("\0", 1))));
  return (Prefix + utohexstr(Hash.high64, true, 16) +
          utohexstr(Hash.low64, true, 16) + Extension)
      .str();
}

std::string Cache::path(StringRef Name) const {
  return sys::path::is_absolute(Name) ? Name.str() : Folder + "/" + Name.str();
}

Dependency Cache::snapshot(StringRef Path) const {
  const uint64_t Stamp = stampOf(path(Path));
  return {Path.str(), hashPath(path(Path)), Stamp};
}

bool Cache::isCurrent(const Dependency &D) {
  if (const auto Known = Checked.find(D.Path); Known != Checked.end())
    return Known->second == D.Hash;
  const std::string Path = path(D.Path);
  uint64_t Hash = 0;
  if (StringRef(D.Path).ends_with(Nested)) {
    const std::optional<Entry> Inner = load(D.Path);
    Hash = Inner ? hashContents(Inner->Payload) : 0;
  } else {
    Hash = D.Stamp && D.Stamp == stampOf(Path) ? D.Hash : hashPath(Path);
    if (Path != D.Path)
      markUsed(Path);
  }
  return (Checked[D.Path] = Hash) == D.Hash;
}

std::optional<Entry> Cache::load(StringRef Name) {
  const auto Buffer = MemoryBuffer::getFile(path(Name));
  std::optional<Entry> E =
      Buffer ? Entry::parse((*Buffer)->getBuffer()) : std::nullopt;
  if (!E || !all_of(E->Dependencies,
                    [&](const Dependency &D) { return isCurrent(D); }))
    return std::nullopt;
  markUsed(path(Name));
  return E;
}

void Cache::store(StringRef Name, const Entry &E) const {
  consumeError(replaceFile(path(Name), E.serialise()));
}

void Cache::exclusively(StringRef Name, function_ref<void()> Body) {
  // The kernel releases the lock of a process that is killed.
  int Lock = -1;
  if (!sys::fs::openFileForWrite(path(Name) + "-lock", Lock,
                                 sys::fs::CD_OpenAlways))
    (void)!sys::fs::lockFile(Lock);
  // Another process may have rebuilt things while this one waited.
  Checked.clear();
  Body();
  if (Lock >= 0)
    (void)!sys::Process::SafelyCloseFileDescriptor(Lock);
}

} // namespace torchtidy::driver
