//===- Holders.cpp - Have the driver find who holds the tensors -----------===//

#include "Holders.h"
#include "Sites.h"
#include "Snapshots.h"
#include "Trace.h"
#include "libtorch-tidy/Runtime/Protocol.h"

#include <ATen/core/ivalue.h>
#include <algorithm>
#include <map>
#include <poll.h>
#include <pthread.h>
#include <torch/csrc/autograd/variable.h>

namespace torchtidy::shim {
namespace {

/// Searches may take this long, and this share of the run's time.
constexpr int64_t SearchAllowanceMicroseconds = 400'000;
constexpr int64_t SearchPercent = 1;
/// What a search costs before it has found any.
constexpr int64_t FixedCostInTensors = 2000;
/// A search is due when a site's tensors have multiplied by this since a search
/// saw them. So one of them is always close to the site's peak.
constexpr double SearchGrowth = 1.4;
/// Fewer tensors are worth a search only for their bytes: when one part in
/// `UnsearchedShare` of all memory is new.
constexpr int64_t MinSearchedTensors = 6;
constexpr int64_t UnsearchedShare = 5;

struct SearchSchedule {
  pid_t Process = 0;
  /// The most that a search has seen of each site.
  std::map<std::pair<const Site *, c10::DeviceType>, MemoryRow> Seen;
  uint64_t OpsAtLast = 0;
  int64_t Spent = 0;
  /// A search costs in proportion to the tensors that are alive.
  int64_t LastCost = 0;
  int64_t LastCount = 0;
};

SearchSchedule &searchSchedule() {
  static SearchSchedule *Schedule = nullptr;
  // A fork may have caught the old one half changed, so that is left alone.
  if (!Schedule || Schedule->Process != getpid()) {
    Schedule = new SearchSchedule();
    Schedule->Process = getpid();
  }
  return *Schedule;
}

int64_t expectedCost(const std::vector<MemoryRow> &Rows) {
  int64_t Count = 0;
  for (const MemoryRow &Row : Rows)
    Count += Row.Tensors;
  const SearchSchedule &S = searchSchedule();
  return S.LastCost * std::max(Count, FixedCostInTensors) /
         std::max(S.LastCount, FixedCostInTensors);
}

bool hasUnsearchedMemory(const std::vector<MemoryRow> &Rows) {
  int64_t Total = 0;
  int64_t Unsearched = 0;
  for (const MemoryRow &Row : Rows) {
    const MemoryRow &Seen =
        searchSchedule().Seen[{Row.Creator, Row.Device.type()}];
    int64_t Count = std::max(Row.Tensors, Row.Storages);
    if (Count >= MinSearchedTensors && Count >= SearchGrowth * Seen.Tensors)
      return true;
    Total += Row.Bytes;
    Unsearched += std::max<int64_t>(Row.Bytes - Seen.Bytes, 0);
  }
  return Unsearched * UnsearchedShare > Total;
}

/// Returns all that the driver says, or nothing if it is not done in time.
std::string awaitSearch(int Socket) {
  const int64_t Deadline =
      elapsedMicroseconds() / 1000 + protocol::HolderQueryMilliseconds;
  std::string Answer;
  char Buffer[4096];
  pollfd Ready{Socket, POLLIN, 0};
  for (int64_t Left = 0;
       (Left = Deadline - elapsedMicroseconds() / 1000) > 0;) {
    if (poll(&Ready, 1, static_cast<int>(Left)) <= 0)
      continue;
    ssize_t Got = TEMP_FAILURE_RETRY(read(Socket, Buffer, sizeof Buffer));
    if (Got <= 0)
      return Answer;
    Answer.append(Buffer, Got);
  }
  return "";
}

/// The driver unwinds the stack from here, so this frame lasts while it works.
__attribute__((noinline)) std::string askForSearch(const KeptTensors &Kept) {
  protocol::HolderQuery Query;
  Query.Tensors = reinterpret_cast<uintptr_t>(Kept.Tensors.data());
  Query.Count = Kept.Tensors.size();
  Query.ThreadPointer = pthread_self();
  Query.ThreadId = gettid();
  Query.CountedBytes = sizeof(c10::intrusive_ptr_target);
  Query.ScriptObjectBytes = sizeof(c10::ivalue::Object);
#ifdef __x86_64__
  asm volatile("movq %%rbx, 24(%0); movq %%rbp, 48(%0); movq %%rsp, 56(%0);"
               "movq %%r12, 96(%0); movq %%r13, 104(%0); movq %%r14, 112(%0);"
               "movq %%r15, 120(%0); leaq 0(%%rip), %%rax; movq %%rax, 128(%0)"
               :
               : "D"(Query.Registers)
               : "rax", "memory");
#endif
  const std::string Request =
      std::string(protocol::HoldersRequest) + " " +
      std::to_string(reinterpret_cast<uintptr_t>(&Query)) + "\n";
  const int Socket = protocol::sendRequest(Request.c_str());
  if (Socket < 0)
    return "";
  std::string Answer = awaitSearch(Socket);
  close(Socket);
  return Answer;
}

} // namespace

void KeptTensors::add(const c10::TensorImpl &Tensor, size_t References,
                      const Site *Creator, const Site *StorageCreator,
                      int Storage) {
  protocol::LiveTensor &New = Tensors.emplace_back();
  New.Impl = &Tensor;
  New.References = static_cast<int32_t>(References);
  New.Site = Creator ? Creator->Id : 0;
  if (const auto *Meta =
          static_cast<torch::autograd::AutogradMeta *>(Tensor.autograd_meta()))
    New.Hooks = Meta->cpp_hooks_list_.get();
  if (!StorageCreator)
    return;
  const c10::StorageImpl &Bytes =
      *Tensor.unsafe_storage().unsafeGetStorageImpl();
  New.Storage = Storage;
  New.StorageSite = StorageCreator->Id;
  New.StorageBytes = static_cast<int64_t>(Bytes.nbytes());
  const c10::Device Device = Bytes.device();
  if (Device.is_cpu())
    New.Data = Bytes.data_ptr().get();
  New.Device =
      std::find(Devices.begin(), Devices.end(), Device) - Devices.begin();
  if (New.Device == Devices.size())
    Devices.push_back(Device);
}

bool holderSearchIsDue(const SnapshotResult &Snapshot, Reason Why,
                       uint64_t Ops) {
  static const bool HasDriver = std::getenv(protocol::SocketVariable);
  if (!HasDriver || Snapshot.Rows.empty())
    return false;
  SearchSchedule &S = searchSchedule();
  const bool IsShown = Why == Reason::Signal || Why == Reason::Request ||
                       Why == Reason::OutOfMemory || Why == Reason::Exit;
  const int64_t Left = SearchAllowanceMicroseconds - S.Spent -
                       expectedCost(Snapshot.Rows) +
                       elapsedMicroseconds() * SearchPercent / 100;
  // Tensors also move from one holder to another while nothing grows.
  if (!IsShown && (Left < 0 || (Ops < 2 * S.OpsAtLast &&
                                !hasUnsearchedMemory(Snapshot.Rows))))
    return false;
  S.OpsAtLast = Ops;
  return true;
}

void searchForHolders(const SnapshotResult &Snapshot, const KeptTensors &Kept) {
  if (Kept.Tensors.empty())
    return;
  const int SavedErrno = errno;
  SearchSchedule &S = searchSchedule();
  for (const MemoryRow &Row : Snapshot.Rows) {
    MemoryRow &Seen = S.Seen[{Row.Creator, Row.Device.type()}];
    Seen.Tensors = std::max({Seen.Tensors, Row.Tensors, Row.Storages});
    Seen.Bytes = std::max(Seen.Bytes, Row.Bytes);
  }

  const int64_t Start = elapsedMicroseconds();
  const std::string Answer = askForSearch(Kept);
  const size_t Found = Answer.find('{');
  if (Found == std::string::npos || Answer.back() != '\n') {
    S.Spent += elapsedMicroseconds() - Start;
  } else {
    // The driver's processor time, so that other load costs a run no searches.
    S.Spent += S.LastCost = std::strtoll(Answer.c_str(), nullptr, 10);
    S.LastCount = static_cast<int64_t>(Kept.Tensors.size());
    Record R("holders");
    R.field("snapshot", Snapshot.Id).array("devices", [&] {
      for (const c10::Device &Device : Kept.Devices)
        R.value(Device.str());
    });
    R.json("found", Answer.substr(Found, Answer.size() - Found - 1)).write();
  }
  errno = SavedErrno;
}

} // namespace torchtidy::shim
