//===- TraceFolder.h - The folder of one run's traces -----------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_CONFIRM_LAUNCH_TRACEFOLDER_H
#define LIBTORCH_TIDY_LIB_CONFIRM_LAUNCH_TRACEFOLDER_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <memory>
#include <string>
#include <vector>

namespace torchtidy::confirm {

/// Each run has its own, since ranks may be started with the same options. It
/// is locked for as long as this object lasts, so that no other run removes it.
class TraceFolder {
public:
  /// Below `Parent`, or else beside `ReportFile`, or else in the cache.
  static llvm::Expected<std::unique_ptr<TraceFolder>>
  make(std::string Parent, llvm::StringRef ReportFile);
  TraceFolder(const TraceFolder &) = delete;
  TraceFolder &operator=(const TraceFolder &) = delete;
  /// Removes the folder if it is empty.
  ~TraceFolder();

  const std::string &path() const { return Path; }
  /// Once the report is replaced, removes the traces of the runs that shared
  /// it, if they had all ended before this one began.
  void removeSuperseded() const;

private:
  TraceFolder() = default;

  std::string Path;
  int Lock = -1;
  std::vector<std::string> Superseded;
};

} // namespace torchtidy::confirm

#endif // LIBTORCH_TIDY_LIB_CONFIRM_LAUNCH_TRACEFOLDER_H
