//===- TraceFolder.cpp - The folder of one run's traces -------------------===//

#include "TraceFolder.h"
#include "Installation.h"
#include "Trace/Trace.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/Support/Chrono.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

#include <unistd.h>

using namespace llvm;

namespace torchtidy::confirm {
namespace {

/// Runs that named no folder keep their traces in the cache for this long.
constexpr std::chrono::hours TraceLifetime{7 * 24};

std::string lockIn(StringRef Folder) { return (Folder + "/running").str(); }

/// A run that was killed leaves its lock's file, but the kernel unlocks it.
/// Where there are no locks, the file has to do.
bool isInUse(StringRef Folder) {
  int Lock = -1;
  if (sys::fs::openFileForWrite(lockIn(Folder), Lock, sys::fs::CD_OpenExisting))
    return sys::fs::exists(lockIn(Folder));
  const bool Held = static_cast<bool>(sys::fs::tryLockFile(Lock));
  close(Lock);
  return Held;
}

bool isAnyInUse(StringRef Parent) {
  std::error_code Failed;
  for (sys::fs::directory_iterator It(Parent, Failed), End;
       !Failed && It != End; It.increment(Failed))
    if (isInUse(It->path()))
      return true;
  return false;
}

void removeOldTraces(StringRef Cache) {
  std::error_code Failed;
  for (sys::fs::directory_iterator It(Cache, Failed), End; !Failed && It != End;
       It.increment(Failed)) {
    // A long run keeps writing to its traces, though not to their folder.
    std::vector<std::string> Paths = tracesIn(It->path());
    Paths.push_back(It->path());
    if (!isInUse(It->path()) && all_of(Paths, [](const std::string &Path) {
          sys::fs::file_status Status;
          return !sys::fs::status(Path, Status) &&
                 Status.getLastModificationTime() + TraceLifetime <
                     std::chrono::system_clock::now();
        }))
      std::ignore = sys::fs::remove_directories(It->path());
  }
}

} // namespace

Expected<std::unique_ptr<TraceFolder>> TraceFolder::make(std::string Parent,
                                                         StringRef ReportFile) {
  std::unique_ptr<TraceFolder> Own(new TraceFolder);
  if (Parent.empty() && !ReportFile.empty() &&
      (!sys::fs::exists(ReportFile) || sys::fs::is_regular_file(ReportFile))) {
    Parent = (ReportFile + ".traces").str();
    // A run that is still going may have overlapped with any that has ended.
    if (!isAnyInUse(Parent))
      Own->Superseded = tracesIn(Parent);
  }
  if (Parent.empty()) {
    if (Error E = cacheFolder("traces").moveInto(Parent))
      return E;
    removeOldTraces(Parent);
  }
  const std::string Stem =
      formatv("{0}/{1:%Y%m%d-%H%M%S}-{2}", Parent,
              sys::TimePoint<>(std::chrono::system_clock::now()),
              sys::Process::getProcessId());
  // Containers that share the parent may share a process id too.
  std::string Folder = Stem;
  std::error_code Failed;
  for (int Copy = 2;
       (Failed = sys::fs::create_directories(
            Folder, /*IgnoreExisting=*/false)) == std::errc::file_exists &&
       sys::fs::exists(Folder);
       ++Copy)
    Folder = formatv("{0}-{1}", Stem, Copy);
  if (!Failed)
    Failed = sys::fs::openFileForWrite(lockIn(Folder), Own->Lock);
  if (Failed)
    return createStringError("cannot create '" + Folder +
                             "': " + Failed.message());
  std::ignore = sys::fs::lockFile(Own->Lock);
  Own->Path = canonicalPath(Folder);
  return Own;
}

TraceFolder::~TraceFolder() {
  if (Lock < 0)
    return;
  std::ignore = sys::fs::remove(lockIn(Path));
  close(Lock);
  std::ignore = sys::fs::remove(Path);
}

void TraceFolder::removeSuperseded() const {
  for (const std::string &Trace : Superseded) {
    const StringRef Folder = sys::path::parent_path(Trace);
    std::ignore = sys::fs::remove(Trace);
    std::ignore = sys::fs::remove(lockIn(Folder));
    std::ignore = sys::fs::remove(Folder);
  }
}

} // namespace torchtidy::confirm
