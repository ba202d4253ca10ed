//===- Reachability.cpp - Tensors that nothing leads to -------------------===//

#include "Reachability.h"

using namespace llvm;

namespace torchtidy::confirm {
namespace {

/// Other than tensors' data. It bounds the driver's memory.
constexpr uint64_t MaxScannedBytes = 512 << 20;
constexpr uint64_t ReadBytes = 1 << 18;
constexpr uint64_t BucketBytes = 512;
/// A function may use this much below its stack pointer.
constexpr uint64_t RedZoneBytes = 128;
// A chunk of glibc's begins with two words, of which the second is its size and
// flags. Its contents run on into the first word of the next.
constexpr uint64_t ChunkAlignment = 16;
constexpr uint64_t MinChunkBytes = 32;
constexpr uint64_t PreviousIsInUse = 1;
/// A thread's arena is aligned to this, and has its own state before its
/// chunks.
constexpr uint64_t ArenaAlignment = 64 << 20;
constexpr uint64_t MaxArenaStateBytes = 4096;

struct Range {
  uint64_t Begin = 0;
  uint64_t End = 0;
};

/// For each `BucketBytes` of a heap, the first chunk that does not end before.
struct HeapIndex {
  Range Whole;
  std::vector<uint32_t> FirstChunks;
};

class Scan {
public:
  Scan(ArrayRef<protocol::LiveTensor> Tensors, ProcessMemory &Memory,
       Deadline Until);

  void addMapping(const Mapping &M, uint64_t Begin);
  bool run();

  /// How many words that are reached point to each tensor.
  std::vector<uint32_t> Mentions;

private:
  bool addChunks(uint64_t Begin, uint64_t End);
  bool scan(Range R, bool IsChunk);
  void follow(uint64_t Word);

  ProcessMemory &Memory;
  Deadline Until;
  DenseMap<uint64_t, uint32_t> TensorAt;
  // Each of these is sorted.
  std::vector<Range> Roots, Chunks, TensorData;
  std::vector<HeapIndex> Heaps;
  std::vector<bool> Reached;
  std::vector<uint32_t> Work;
  std::vector<uint64_t> Buffer;
  uint64_t Scanned = 0;
};

Scan::Scan(ArrayRef<protocol::LiveTensor> Tensors, ProcessMemory &Memory,
           Deadline Until)
    : Mentions(Tensors.size()), Memory(Memory), Until(Until) {
  std::vector<Range> Data;
  for (const auto [I, T] : enumerate(Tensors)) {
    TensorAt[T.Impl.get()] = I;
    if (T.Data.get())
      Data.push_back({T.Data.get(), T.Data.get() + T.StorageBytes});
  }
  sort(Data, [](Range A, Range B) { return A.Begin < B.Begin; });
  for (const Range R : Data)
    if (TensorData.empty() || TensorData.back().End <= R.Begin)
      TensorData.push_back(R);
}

/// Adds the chunks in use, if a chain of sizes leads from `Begin` to `End`.
bool Scan::addChunks(uint64_t Begin, uint64_t End) {
  HeapIndex Heap{{Begin, End}};
  size_t Next = Chunks.size();
  uint64_t Previous = 0;
  while (Begin < End) {
    const uint64_t Header = Memory.word(Begin + WordBytes);
    const uint64_t Bytes = Header & ~uint64_t{7};
    if (Bytes < MinChunkBytes || Bytes % ChunkAlignment ||
        Bytes > End - Begin) {
      Chunks.resize(Next);
      return false;
    }
    if (Previous && Header & PreviousIsInUse)
      Chunks.push_back({Previous + 2 * WordBytes, Begin + WordBytes});
    Previous = std::exchange(Begin, Begin + Bytes);
  }
  for (uint64_t At = Heap.Whole.Begin; At < End; At += BucketBytes) {
    while (Next < Chunks.size() && Chunks[Next].End <= At)
      ++Next;
    Heap.FirstChunks.push_back(Next);
  }
  Heaps.push_back(std::move(Heap));
  return true;
}

void Scan::addMapping(const Mapping &M, uint64_t Begin) {
  if (M.Path == "[heap]" && addChunks(M.Begin, M.End))
    return;
  // An arena's header has its state, the arena before it, and then its size.
  if (M.Path.empty() && M.Begin % ArenaAlignment == 0) {
    const uint64_t Bytes = Memory.word(M.Begin + 2 * WordBytes);
    for (uint64_t State = MinChunkBytes;
         State < std::min(MaxArenaStateBytes, Bytes) &&
         Bytes <= M.End - M.Begin;
         State += ChunkAlignment)
      if (addChunks(M.Begin + State, M.Begin + Bytes)) {
        Roots.push_back({M.Begin, M.Begin + State});
        Begin = M.Begin + Bytes;
        break;
      }
  }
  Roots.push_back({Begin, M.End});
}

void Scan::follow(uint64_t Word) {
  if (Word < Chunks.front().Begin || Word >= Chunks.back().End)
    return;
  const auto Heap = partition_point(
      Heaps, [&](const HeapIndex &H) { return H.Whole.End <= Word; });
  if (Heap == Heaps.end() || Word < Heap->Whole.Begin)
    return;
  size_t Index = Heap->FirstChunks[(Word - Heap->Whole.Begin) / BucketBytes];
  while (Index < Chunks.size() && Chunks[Index].End <= Word)
    ++Index;
  if (Index == Chunks.size() || Word < Chunks[Index].Begin)
    return;
  if (const auto Tensor = TensorAt.find(Word); Tensor != TensorAt.end())
    ++Mentions[Tensor->second];
  if (!Reached[Index]) {
    Reached[Index] = true;
    Work.push_back(Index);
  }
}

bool Scan::scan(Range R, bool IsChunk) {
  while (R.Begin + WordBytes <= R.End) {
    uint64_t End = std::min(R.End, R.Begin + ReadBytes);
    const auto Data =
        partition_point(TensorData, [&](Range D) { return D.End <= R.Begin; });
    if (Data != TensorData.end() && Data->Begin < R.Begin + WordBytes) {
      R.Begin = alignTo(Data->End, WordBytes);
      continue;
    }
    if (Data != TensorData.end())
      End = std::min(End, Data->Begin);
    Buffer.resize((End - R.Begin) / WordBytes);
    const uint64_t Bytes = Buffer.size() * WordBytes;
    // What the kernel will not read is harmless only if it is a device's.
    if (IsChunk ? Memory.read(R.Begin, Buffer.data(), Bytes)
                : Memory.readOnce(R.Begin, Buffer.data(), Bytes))
      for (const uint64_t Word : Buffer)
        follow(Word);
    else if (const Mapping *In = Memory.mappingAt(R.Begin);
             !In || !StringRef(In->Path).starts_with("/dev/"))
      return false;
    R.Begin += Bytes;
    if (Scanned / ReadBytes != (Scanned + Bytes) / ReadBytes &&
        (Scanned > MaxScannedBytes || std::chrono::steady_clock::now() > Until))
      return false;
    Scanned += Bytes;
  }
  return true;
}

bool Scan::run() {
  uint64_t RootBytes = 0;
  for (const Range R : Roots)
    RootBytes += R.End - R.Begin;
  for (const Range R : TensorData)
    RootBytes -= std::min(RootBytes, R.End - R.Begin);
  Reached.resize(Chunks.size());
  if (Chunks.empty() || RootBytes > MaxScannedBytes ||
      !all_of(Roots, [&](Range R) { return scan(R, /*IsChunk=*/false); }))
    return false;
  while (!Work.empty()) {
    // In the order of their addresses, which the processor's caches prefer.
    std::vector<uint32_t> Wave = std::exchange(Work, {});
    sort(Wave);
    for (const uint32_t Index : Wave)
      if (!scan(Chunks[Index], /*IsChunk=*/true))
        return false;
  }
  return true;
}

/// A register that no callee has saved is not in memory, and could be the only
/// pointer to something.
bool hasSavedItsRegisters(const ThreadStack &Thread,
                          const ProcessMemory &Memory) {
  for (const StackFrame &Frame : Thread.Frames) {
    const Mapping *In = Memory.mappingAt(*Frame.Values[Rip]);
    const StringRef Path = In ? StringRef(In->Path) : "";
    if (!(In && isOpenMpRuntime(*In)) &&
        none_of(ArrayRef<StringRef>{"/libc.so", "/libc-2", "/libpthread",
                                    "/libstdc++", "/libtorch-tidy-"},
                [&](StringRef Runtime) { return Path.contains(Runtime); }))
      return all_of(PreservedRegisters,
                    [&](uint8_t R) { return Frame.Values[R].has_value(); });
  }
  return true;
}

} // namespace

std::optional<std::vector<bool>>
findUnreachable(ArrayRef<protocol::LiveTensor> Tensors, const Stacks &Threads,
                ProcessMemory &Memory, Deadline Until) {
  if (!Threads.areWhole() || !all_of(Threads.Threads, [&](const auto &Thread) {
        return hasSavedItsRegisters(Thread, Memory);
      }))
    return std::nullopt;

  Scan S(Tensors, Memory, Until);
  const Mapping *Below = nullptr;
  for (const Mapping &M : Memory.mappings()) {
    // A stack has a guard below it, and is dead below its stack pointer.
    const bool IsStack =
        M.Path == "[stack]" ||
        (Below && Below->End == M.Begin && !Below->Readable && M.Path.empty());
    uint64_t Begin = M.End;
    for (const ThreadStack &Thread : Threads.Threads)
      if (IsStack && !Thread.Frames.empty())
        if (const uint64_t Top = *Thread.Frames[0].Values[Rsp] - RedZoneBytes;
            M.Begin <= Top)
          Begin = std::min(Begin, Top);
    if (M.Readable && M.Writable)
      S.addMapping(M, Begin == M.End ? M.Begin : Begin);
    Below = &M;
  }
  if (!S.run())
    return std::nullopt;

  // The one mention is the shim's own weak reference.
  std::vector<bool> Unreachable(Tensors.size());
  for (const auto [I, T] : enumerate(Tensors))
    Unreachable[I] = T.Site && S.Mentions[I] == 1;
  return Unreachable;
}

} // namespace torchtidy::confirm
