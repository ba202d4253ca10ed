//===- HolderSearch.cpp - Find who holds a waiting process's tensors ------===//

#include "HolderSearch.h"
#include "Attribution.h"
#include "Reachability.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

#include <ctime>

using namespace llvm;

namespace torchtidy::confirm {
namespace {

using Clock = std::chrono::steady_clock;

/// The parts of the shim's wait by which each stage must be over.
constexpr std::chrono::milliseconds Wait{protocol::HolderQueryMilliseconds};
constexpr auto IndexTime = Wait / 2;
constexpr auto SearchTime = Wait * 3 / 4;
constexpr uint64_t MaxTensors = 1 << 24;

/// A scan for unreachable tensors reads the whole heap. It is worth that for a
/// site with so much unexplained, and again when that has tripled.
constexpr int64_t MinScannedStorages = 16;
constexpr int64_t MinScannedBytes = 4 << 20;
constexpr int64_t ScanGrowth = 3;
/// A temporary is unexplained too, so a few tensors must last so many searches.
constexpr int MinUnexplainedSearches = 4;
/// Scans may take this long, and this share of the time since the first search.
constexpr int64_t ScanAllowanceMicroseconds = 800'000;
constexpr int64_t ScanPercent = 1;

int64_t processorMicroseconds() {
  timespec Used{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &Used);
  return Used.tv_sec * 1'000'000 + Used.tv_nsec / 1000;
}

struct KnownProcess {
  bool scanIsDue(const std::map<uint32_t, Attribution::Amount> &Unexplained);

  std::set<int> RestlessThreads;
  Clock::time_point Start = Clock::now();
  /// By site: the bytes that were unexplained at the last scan, and for how
  /// many searches on end some have been.
  std::map<uint32_t, int64_t> BytesAtScan;
  std::map<uint32_t, int> Searches;
  int64_t SpentOnScans = 0;
};

bool KnownProcess::scanIsDue(
    const std::map<uint32_t, Attribution::Amount> &Unexplained) {
  bool IsDue = false;
  std::map<uint32_t, int> Before = std::exchange(Searches, {});
  for (const auto &[Site, Sum] : Unexplained) {
    const bool Lasts =
        (Searches[Site] = Before[Site] + 1) >= MinUnexplainedSearches;
    IsDue |= (Sum.Count >= MinScannedStorages ||
              (Sum.Bytes >= MinScannedBytes && Lasts)) &&
             Sum.Bytes > ScanGrowth * BytesAtScan[Site];
  }
  const int64_t Elapsed = (Clock::now() - Start) / std::chrono::microseconds(1);
  return IsDue &&
         SpentOnScans < ScanAllowanceMicroseconds + Elapsed * ScanPercent / 100;
}

} // namespace

class HolderSearch::State {
public:
  std::string answer(int Pid, uint64_t QueryAddress);
  bool prepare();

private:
  std::vector<LoadedBinary> binariesOf(ProcessMemory &Memory);

  /// Null for a file that is not the user's.
  std::map<std::pair<sys::fs::UniqueID, sys::TimePoint<>>,
           std::unique_ptr<Binary>>
      Files;
  std::map<std::vector<Binary *>, TypeTable> Types;
  std::map<int, KnownProcess> Processes;
  RootFinder Roots;
};

std::vector<LoadedBinary>
HolderSearch::State::binariesOf(ProcessMemory &Memory) {
  sys::fs::UniqueID Program{};
  std::ignore =
      sys::fs::getUniqueID("/proc/" + Twine(Memory.pid()) + "/exe", Program);
  std::vector<LoadedBinary> Loaded;
  for (const Mapping &M : Memory.mappings()) {
    // The path of a file that has been replaced ends in "(deleted)".
    sys::fs::file_status Status;
    if (!M.Executable || !StringRef(M.Path).starts_with("/") ||
        (!Loaded.empty() && Loaded.back().Path == M.Path) ||
        sys::fs::status(M.Path, Status) || !sys::fs::is_regular_file(Status))
      continue;
    const bool IsProgram = Status.getUniqueID() == Program;
    const auto [It, IsNew] = Files.try_emplace(
        {Status.getUniqueID(), Status.getLastModificationTime()});
    if (IsNew)
      It->second = Binary::open(M.Path, IsProgram);
    if (const auto Image = It->second ? Memory.imageOf(M) : std::nullopt)
      Loaded.push_back({It->second.get(), M.Path, *Image, IsProgram});
  }
  return Loaded;
}

bool HolderSearch::State::prepare() {
  return any_of(make_second_range(Files),
                [](const auto &File) { return File && File->indexMore(); });
}

std::string HolderSearch::State::answer(int Pid, uint64_t QueryAddress) {
  const Clock::time_point Start = Clock::now();
  int64_t Cost = -processorMicroseconds();
  ProcessMemory Memory(Pid);
  const auto Query = Memory.get<protocol::HolderQuery>(QueryAddress);
  if (Query.Marked != protocol::HolderQuery::Mark || !Query.Count ||
      Query.Count > MaxTensors)
    return "";
  const std::vector<LoadedBinary> Binaries = binariesOf(Memory);
  // Debug information is read once for all processes, and not charged.
  Cost += processorMicroseconds();
  std::vector<Binary *> Key;
  for (const LoadedBinary &B : Binaries) {
    while (B.File->indexMore())
      if (Clock::now() > Start + IndexTime)
        return "";
    Key.push_back(B.File);
  }
  Cost -= processorMicroseconds();

  std::vector<protocol::LiveTensor> Tensors(Query.Count);
  if (Binaries.empty() ||
      !Memory.readOnce(Query.Tensors, Tensors.data(),
                       Tensors.size() * sizeof(protocol::LiveTensor)))
    return "";
  KnownProcess &Process = Processes[Pid];
  const Stacks Threads = readStacks(Query, Memory, Process.RestlessThreads);
  TypeTable &Table = Types.try_emplace(Key, Key).first->second;
  Walk Search(Query, Tensors, Binaries, Table, Memory);
  const bool Finished = Search.run(Roots.find(Binaries, Threads, Table, Memory),
                                   Start + SearchTime);
  Attribution Holders(Tensors, Search);

  if (const auto Unexplained = Holders.unexplained();
      Finished && Process.scanIsDue(Unexplained)) {
    const int64_t Before = processorMicroseconds();
    if (const auto Unreachable =
            findUnreachable(Tensors, Threads, Memory, Start + SearchTime)) {
      Holders.addUnreachable(*Unreachable);
      for (const auto &[Site, Sum] : Unexplained)
        Process.BytesAtScan[Site] = Sum.Bytes;
    }
    const int64_t Spent = processorMicroseconds() - Before;
    Process.SpentOnScans += Spent;
    Cost -= Spent;
  }
  json::Object Found = Holders.toJson();
  Found["complete"] = Finished && Threads.areWhole();
  Cost += processorMicroseconds() + Threads.WaitedMicroseconds;
  return formatv("{0} {1}\n", Cost, json::Value(std::move(Found)));
}

HolderSearch::HolderSearch() : Kept(std::make_unique<State>()) {}
HolderSearch::~HolderSearch() = default;

std::string HolderSearch::answer(int Pid, uint64_t QueryAddress) {
  return Kept->answer(Pid, QueryAddress);
}

bool HolderSearch::prepare() { return Kept->prepare(); }

} // namespace torchtidy::confirm
