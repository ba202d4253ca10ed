//===- Trace.h - One process's trace, as it was written ---------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_CONFIRM_TRACE_TRACE_H
#define LIBTORCH_TIDY_LIB_CONFIRM_TRACE_TRACE_H

#include "HolderRecord.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace torchtidy::confirm {

struct TraceModule {
  std::string Path;
  std::string BuildId;
  int64_t Size = 0;
  int64_t Modified = 0; ///< Seconds since the epoch.
};

struct TraceFrame {
  int64_t Module = 0;
  int64_t ReturnAddress = 0;
};

struct TensorArgument {
  /// As in the operator's schema. The elements of a list share it.
  std::string Name;
  std::string Dtype;
  std::vector<int64_t> Shape;
  std::string Device; ///< May be empty.
};

struct ArgumentTypes {
  bool IsLoss = false;
  bool UnderAutocast = false;
  std::vector<TensorArgument> Arguments;
};

struct BadIndex {
  std::string Message;
  std::string Value;
  std::string Position;
  std::string Device;
  int64_t Low = 0;
  int64_t High = 0;
};

/// Something that happened in one execution of a site.
struct Incident {
  int64_t Site = 0;
  /// In a backward pass, the site that made the node; otherwise 0.
  int64_t Forward = 0;
  std::string Node;
  /// The site is in a hook or in a custom function's `backward`.
  bool InOwnCode = false;
  int64_t Steps = 0;
  int64_t Hit = 0;
  ArgumentTypes Given;
};

struct Failure : Incident {
  /// "uncaught", or "caught" if the process then failed. Otherwise empty.
  std::string Ending;
  std::string Message;
  int64_t ThrownAt = 0;
  /// The size of the allocation that failed, or 0.
  int64_t Requested = 0;
};

/// lib/Runtime/Shim/NanSearch.h explains the fates.
struct NonFinite : Incident {
  bool IsNan = false;
  std::string Dtype;
  std::string Cause;
  std::string Fate;
  int64_t FateSite = 0;
  int64_t FateSteps = 0;
};

struct BadLoss {
  int64_t Site = 0;
  int64_t Caller = 0;
  int64_t Steps = 0;
  bool IsNan = false;
};

struct TraceSite {
  std::string Op;
  bool InBackward = false;
  std::vector<TraceFrame> Frames; ///< Innermost first.
  std::vector<ArgumentTypes> Dtypes;
  std::optional<BadIndex> Rejected;
  /// Whether the guard read its indices, and whether it ever could not.
  bool Checked = false;
  bool Unchecked = false;
};

struct SiteCounts {
  int64_t Site = 0;
  int64_t Hits = 0;
  int64_t Attached = 0;
  int64_t Consumed = 0;
};

// lib/Runtime/Shim/Census.h explains the members of these rows. `Hits` is not
// in the trace: `Process` fills it in with the site's hits at the time.

struct MemoryUse {
  int64_t Site = 0;
  std::string Device;
  int64_t Tensors = 0;
  int64_t Storages = 0;
  int64_t Bytes = 0;
  int64_t Hits = 0;
};

struct GraphUse {
  int64_t Site = 0;
  int64_t Tensors = 0;
  int64_t Spent = 0;
  int64_t Reused = 0;
  int64_t Pending = 0;
  int64_t Own = 0;
  int64_t Passes = 0;
  int64_t Leaves = 0;
  int64_t RetainingGrad = 0;
  int64_t SoleBytes = 0;
  int64_t NodeBytes = 0;
  int64_t SavedBytes = 0;
  int64_t TensorBytes = 0;
  int64_t Heaviest = 0;
  int64_t Hits = 0;
};

struct ViewUse {
  int64_t Site = 0;
  int64_t Parent = 0;
  int64_t Tensors = 0;
  int64_t Storages = 0;
  int64_t ViewBytes = 0;
  int64_t StorageBytes = 0;
  int64_t AgeInOps = 0;
  int64_t AgeInHits = 0;
};

struct SavedBytes {
  int64_t Site = 0;
  int64_t Bytes = 0;
};

struct AllocatorTotals {
  std::string Device;
  int64_t Allocated = 0;
  int64_t Reserved = 0;
};

struct Snapshot {
  int64_t Id = 0;
  std::string Reason;
  int64_t Ops = 0;
  int64_t Steps = 0;
  /// Without the passes that failed, or that it was taken in.
  int64_t FinishedSteps = 0;
  int64_t Resident = 0; ///< 0 if unknown.
  /// Only the counters that changed since the snapshot before.
  std::vector<SiteCounts> Counts;
  std::vector<MemoryUse> Memory;
  /// False if other threads could not be paused; then the next five are empty.
  bool HasCensus = false;
  int64_t Nodes = 0;
  int64_t NodeBytes = 0;
  std::vector<SavedBytes> Saved;
  std::vector<GraphUse> Graphs;
  std::vector<ViewUse> Views;
  std::vector<AllocatorTotals> Allocators;
  /// The operation that failed, or 0, and the allocation that it asked for.
  int64_t FailedSite = 0;
  std::string FailedDevice;
  int64_t FailedBytes = 0;
  /// The executions so far of calls that combine tensors. `Process` counts
  /// them.
  int64_t Work = 0;
};

struct Peak {
  int64_t Bytes = 0;
  int64_t Ops = 0;
  int64_t Steps = 0;
  std::vector<MemoryUse> Memory;
};

struct CorruptDevice {
  std::string Device;
  std::string Message;
  std::vector<int64_t> RecentSites; ///< Newest first.
};

struct Trace {
  std::string Path;
  int64_t Pid = 0;
  std::string Rank;
  std::string Program;
  std::string TorchVersion;
  std::map<int64_t, TraceModule> Modules;
  std::map<int64_t, TraceSite> Sites;
  std::vector<Snapshot> Snapshots;
  std::map<std::string, Peak> Peaks; ///< By device.
  std::vector<CorruptDevice> CorruptDevices;
  std::vector<HolderRecord> Holders;
  std::vector<Failure> Failures;
  std::vector<BadLoss> BadLosses;
  std::vector<NonFinite> NonFinites;
  /// The first line that could not be read, or 0. Nothing after it is used.
  int64_t DamagedLine = 0;

  bool exitedNormally() const {
    return !Snapshots.empty() && Snapshots.back().Reason == "exit";
  }
};

/// Whether it begins as a trace does.
bool isTrace(llvm::StringRef Text);

/// Reads a trace as far as it goes. Every site and module that the result
/// refers to is in it.
llvm::Expected<Trace> parseTrace(llvm::StringRef Text, llvm::StringRef Path);
llvm::Expected<Trace> readTrace(llvm::StringRef Path);

/// The traces in and below `Folder`, sorted.
std::vector<std::string> tracesIn(llvm::StringRef Folder);

} // namespace torchtidy::confirm

#endif // LIBTORCH_TIDY_LIB_CONFIRM_TRACE_TRACE_H
