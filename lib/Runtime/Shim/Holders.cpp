//===- Holders.cpp - Find the variable that a tensor is kept in -----------===//

#include "Holders.h"
#include "Sites.h"
#include "StackCache.h"
#include "Trace.h"

#include <algorithm>
#include <c10/util/flat_hash_map.h>
#include <map>
#include <sys/uio.h>
#include <unistd.h>

namespace torchtidy::shim {
namespace {

/// Enough for a pointer to an agent, its vector, and a pointer in that.
constexpr int MaxIndirections = 3;
constexpr size_t ObjectBytes = 1024;
constexpr size_t MaxRootBytes = 1 << 18;
/// A read costs about a microsecond, and a search some ten milliseconds.
constexpr size_t MaxRegions = 6000;
constexpr size_t MaxPaths = 48;

/// A frame, a module's globals, or whatever a word in one of those points to.
struct Region {
  uintptr_t Begin = 0;
  size_t Bytes = 0;
  int Depth = 0;
  /// For a frame, its return address; for globals, their address.
  Frame Root{};
  bool IsFrame = false;
  /// The regions, and offsets in them, that point here.
  std::vector<std::pair<size_t, size_t>> Referrers;
};

/// The kernel does the reading, so a word that only looks like a pointer fails
/// instead of faulting.
std::vector<uintptr_t> readWords(uintptr_t Begin, size_t Bytes) {
  std::vector<uintptr_t> Words(Bytes / sizeof(uintptr_t));
  iovec To{Words.data(), Words.size() * sizeof(uintptr_t)};
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the address is a guess.
  iovec From{reinterpret_cast<void *>(Begin), To.iov_len};
  ssize_t Got = process_vm_readv(getpid(), &To, 1, &From, 1, 0);
  Words.resize(std::max<ssize_t>(Got, 0) / sizeof(uintptr_t));
  return Words;
}

class Search {
public:
  explicit Search(const std::vector<KeptTensor> &Wanted) {
    addRoots();
    // A tensor is a region that is pointed to but not read.
    for (const KeptTensor &T : Wanted) {
      At[reinterpret_cast<uintptr_t>(T.Tensor)] = Regions.size();
      Regions.emplace_back().Depth = MaxIndirections + 1;
    }
    for (size_t I = 0; I < Regions.size(); ++I)
      if (Regions[I].Bytes)
        scan(I);
  }

  void writePaths(const KeptTensor &T) const {
    Record R("holder");
    R.field("site", T.Creator->Id)
        .field("storage_site", T.StorageCreator ? T.StorageCreator->Id : 0);
    size_t Written = 0;
    R.array("paths", [&] {
      // Backwards from the tensor. A read that runs on into a neighbouring
      // object gives a large offset, so the smallest sums go first.
      std::multimap<size_t, std::pair<size_t, std::vector<size_t>>> Work{
          {0, {At.at(reinterpret_cast<uintptr_t>(T.Tensor)), {}}}};
      for (size_t Steps = 0;
           !Work.empty() && Written < MaxPaths && Steps < MaxRegions; ++Steps) {
        auto Next = Work.extract(Work.begin());
        const Region &Here = Regions[Next.mapped().first];
        const std::vector<size_t> &Offsets = Next.mapped().second;
        if (Here.Depth == 0) {
          writePath(R, Here, Offsets);
          ++Written;
        }
        for (auto [From, Offset] : Here.Referrers) {
          if (Regions[From].Depth + Offsets.size() > MaxIndirections)
            continue;
          std::vector<size_t> Longer = Offsets;
          Longer.insert(Longer.begin(), Offset);
          Work.emplace(Next.key() + (Regions[From].Depth ? Offset : 0),
                       std::pair(From, std::move(Longer)));
        }
      }
    });
    if (Written)
      R.write();
  }

private:
  static void writePath(Record &R, const Region &Root,
                        const std::vector<size_t> &Offsets) {
    R.object([&] {
      R.field("module", Root.Root.In->Id)
          .field("address", Root.Root.Address)
          .field("frame_bytes", Root.IsFrame ? Root.Bytes : 0);
      R.array("offsets", [&] {
        for (size_t Offset : Offsets)
          R.value(Offset);
      });
    });
  }

  void addRoots() {
    std::vector<UnwoundFrame> Stack = unwindStack();
    std::lock_guard<std::mutex> Lock(stateMutex());
    std::vector<const Module *> Modules;
    for (size_t I = 0; I + 1 < Stack.size(); ++I) {
      const Module *In = moduleAt(Stack[I].ReturnAddress);
      if (!In || In->IsLibrary)
        continue;
      Regions.push_back({Stack[I].StackPointer,
                         Stack[I + 1].StackPointer - Stack[I].StackPointer,
                         0,
                         {In, Stack[I].ReturnAddress - In->Bias},
                         true,
                         {}});
      if (std::find(Modules.begin(), Modules.end(), In) == Modules.end())
        Modules.push_back(In);
    }
    for (const Module *In : Modules)
      Regions.push_back({In->Globals,
                         In->End - In->Globals,
                         0,
                         {In, In->Globals - In->Bias},
                         false,
                         {}});
  }

  void scan(size_t Index) {
    std::vector<uintptr_t> Words = readWords(
        Regions[Index].Begin, std::min(Regions[Index].Bytes, MaxRootBytes));
    int Depth = Regions[Index].Depth + 1;
    for (size_t I = 0; I < Words.size(); ++I) {
      uintptr_t Word = Words[I];
      if (Word % sizeof Word || !(Word >> 16) || Word >> 48)
        continue;
      auto It = At.find(Word);
      if (It == At.end()) {
        if (Depth > MaxIndirections || Regions.size() >= MaxRegions)
          continue;
        // The word after a vector's begin is its end.
        uintptr_t Length = I + 1 < Words.size() ? Words[I + 1] - Word : 0;
        It = At.emplace(Word, Regions.size()).first;
        Regions.push_back(
            {Word,
             Length && Length < ObjectBytes ? Length : ObjectBytes,
             Depth,
             {},
             false,
             {}});
      }
      Regions[It->second].Referrers.emplace_back(Index, I * sizeof Word);
    }
  }

  std::vector<Region> Regions;
  ska::flat_hash_map<uintptr_t, size_t> At;
};

} // namespace

void recordHolders(const std::vector<KeptTensor> &Wanted) {
  Search Paths(Wanted);
  for (const KeptTensor &T : Wanted)
    Paths.writePaths(T);
}

} // namespace torchtidy::shim
