//===- Tracker.cpp - The live tensors and storages ------------------------===//

#include "Tracker.h"
#include "Sites.h"
#include "Trace.h"

#include <algorithm>

namespace torchtidy::shim {
namespace {

/// Most results die within a few operations. Their headers are freed only when
/// the weak reference goes, and malloc's fast path holds only a few of a size.
constexpr size_t YoungEntries = 8;

// LibTorch does not say when a storage dies, so a peak is found by polling.
// Each operation earns credit in proportion to its own cost, and a poll spends
// one unit an entry. That bounds the overhead, and misses at most what a few
// percent of the operations allocated.
constexpr uint64_t CreditPerOp = 64;
constexpr uint64_t BytesPerCredit = 64;
/// A launch on an accelerator takes no longer for a large tensor.
constexpr uint64_t MaxCreditPerStorage = 4096;
/// About 20 ms of free polls, which makes a short run's peak exact.
constexpr uint64_t Allowance = 4'000'000;
/// In a steady state every poll is wasted, so each so many raise its price.
constexpr uint64_t PollsPerPriceRise = 256;
constexpr uint64_t MaxPriceFactor = 32;
/// Past this many entries each is a cache miss, and costs so much more.
constexpr uint64_t CachedEntries = 16384;
constexpr uint64_t CacheMissFactor = 8;

/// Removes the entries from `From` on for which `Keep` is false, in order.
template <typename T, typename Fn>
void keepIf(std::vector<T> &Entries, size_t From, const Fn &Keep) {
  auto Out = Entries.begin() + From;
  for (auto In = Out; In != Entries.end(); ++In)
    if (Keep(*In)) {
      if (In != Out)
        std::swap(*In, *Out);
      ++Out;
    }
  Entries.erase(Out, Entries.end());
}

/// Runs `Use` on an owning pointer without the cost of a reference.
template <typename Fn> auto borrow(c10::StorageImpl *Storage, const Fn &Use) {
  auto Pointer = c10::intrusive_ptr<c10::StorageImpl>::reclaim(Storage);
  auto Result = Use(Pointer);
  Pointer.release();
  return Result;
}

/// A weak reference puts off a tensor's destructor. Most kinds free their data
/// before that, but a compressed sparse tensor and a transform's wrapper would
/// keep the tensors that they are made of.
bool freesDataAtOnce(const at::TensorBase &Tensor) {
  return Tensor.has_storage() || Tensor.is_sparse() || Tensor.is_mkldnn();
}

} // namespace

bool isUntracked(c10::StorageImpl *Storage) {
  // All the strong references together count as one weak one.
  return borrow(Storage, [](auto &P) { return P.weak_use_count() == 1; });
}

WeakStorage weakReference(c10::StorageImpl *Storage) {
  return borrow(Storage, [](auto &P) { return WeakStorage(P); });
}

bool ownsMemory(const c10::StorageImpl &Storage) {
  return Storage.data_ptr().get_context() != nullptr;
}

Usage &Tracker::usage(Site &Where, c10::Device Device) {
  for (Usage *U = Where.Usages; U; U = U->Next)
    if (U->Row.Device == Device)
      return *U;
  auto Total = std::find_if(Devices.begin(), Devices.end(),
                            [&](auto &D) { return D.Device == Device; });
  Usage &New = Usages.emplace_back();
  New.Row.Creator = &Where;
  New.Total = Total == Devices.end() ? &Devices.emplace_back() : &*Total;
  New.Row.Device = New.Total->Device = Device;
  New.Next = std::exchange(Where.Usages, &New);
  return New;
}

bool Tracker::addTensor(const at::TensorBase &Tensor, Site &Where) {
  c10::StorageImpl *Storage =
      Tensor.unsafeGetTensorImpl()->unsafe_storage().unsafeGetStorageImpl();
  if (Storage && isUntracked(Storage))
    addStorage(weakReference(Storage), Where);
  if (Tensor.weak_use_count() > 1 || !freesDataAtOnce(Tensor))
    return false;
  Usage &Owner = usage(Where, Tensor.device());
  Tensors.push_back(
      {WeakTensor(Tensor.getIntrusivePtr()), &Owner, Ops, Where.Hits});
  ++Owner.Row.Tensors;
  return true;
}

void Tracker::addStorage(WeakStorage Storage, Site &Where) {
  const c10::StorageImpl &Target = *Storage._unsafe_get_target();
  if (!ownsMemory(Target))
    return;
  Usage &Owner = usage(Where, Target.device());
  auto Bytes = static_cast<int64_t>(Target.nbytes());
  Storages.push_back({std::move(Storage), &Owner, Bytes});
  ++Owner.Row.Storages;
  Owner.Row.Bytes += Bytes;
  Owner.Total->Bytes += Bytes;
  Credit += std::min<uint64_t>(Bytes / BytesPerCredit, MaxCreditPerStorage);
}

void Tracker::addWrite(const at::TensorBase &Tensor, Site &Where) {
  if (!freesDataAtOnce(Tensor))
    return;
  // Once it has the weak reference below, it would never look new.
  addTensor(Tensor, Where);
  Writes.insert_or_assign(
      Tensor.unsafeGetTensorImpl(),
      TrackedWrite{WeakTensor(Tensor.getIntrusivePtr()), &Where});
}

void Tracker::release(const c10::TensorImpl *Tensor) {
  Writes.erase(Tensor);
  for (TrackedTensor &T : Tensors)
    if (T.Tensor._unsafe_get_target() == Tensor)
      T.Tensor.reset();
}

void Tracker::sweepStorages(size_t From) {
  keepIf(Storages, From, [](TrackedStorage &S) {
    bool Alive = !S.Storage.expired();
    if (!S.Owner)
      return Alive;
    // The size is read again because resize_ and out= arguments change it.
    int64_t Bytes =
        Alive ? static_cast<int64_t>(S.Storage._unsafe_get_target()->nbytes())
              : 0;
    S.Owner->Row.Storages -= !Alive;
    S.Owner->Row.Bytes += Bytes - S.Bytes;
    S.Owner->Total->Bytes += Bytes - S.Bytes;
    S.Bytes = Bytes;
    return Alive;
  });
  OldStorages = Storages.size();
}

void Tracker::sweepTensors(size_t From) {
  keepIf(Tensors, From, [](TrackedTensor &T) {
    bool Alive = !T.Tensor.expired();
    if (!Alive && T.Owner)
      --T.Owner->Row.Tensors;
    return Alive;
  });
  OldTensors = Tensors.size();
}

void Tracker::sweep() {
  poll();
  sweepTensors(0);
  for (auto It = Writes.begin(); It != Writes.end();)
    It = It->second.Tensor.expired() ? Writes.erase(It) : std::next(It);
  SweepAt = 2 * (Tensors.size() + Storages.size()) + 64;
}

void Tracker::poll() {
  sweepStorages(0);
  Credit = 0;
  ++PollsSincePeak;
  for (DeviceUsage &D : Devices) {
    if (D.Bytes <= D.PeakBytes)
      continue;
    sweepTensors(0);
    D.PeakBytes = D.Bytes;
    D.PeakOp = Ops;
    D.PeakStep = Steps;
    D.PeakRows.clear();
    for (const Usage &U : Usages)
      if (U.Total == &D && (U.Row.Tensors || U.Row.Storages))
        D.PeakRows.push_back(U.Row);
    PollsSincePeak = 0;
  }
}

void Tracker::finishOperation() {
  ++Ops;
  Credit += CreditPerOp;
  if (Tensors.size() + Storages.size() > SweepAt)
    return sweep();
  if (Tensors.size() >= OldTensors + YoungEntries) {
    sweepTensors(OldTensors);
    sweepStorages(OldStorages);
  }
  if (std::none_of(Devices.begin(), Devices.end(),
                   [](const DeviceUsage &D) { return D.Bytes > D.PeakBytes; }))
    return;
  uint64_t Cost = Tensors.size() + Storages.size() + Usages.size();
  if (Cost > CachedEntries)
    Cost += (Cost - CachedEntries) * CacheMissFactor;
  if (Credit <
      Cost * std::min(1 + PollsSincePeak / PollsPerPriceRise, MaxPriceFactor)) {
    if (AllowanceSpent > Allowance)
      return;
    AllowanceSpent += Cost;
  }
  poll();
}

std::vector<MemoryRow> Tracker::rows() const {
  std::vector<MemoryRow> Rows;
  for (const Usage &U : Usages)
    if (U.Row.Tensors || U.Row.Storages)
      Rows.push_back(U.Row);
  return Rows;
}

bool Tracker::writePeaks(int Percent) {
  bool Wrote = false;
  for (DeviceUsage &D : Devices) {
    if (D.PeakBytes <= D.WrittenPeakBytes + D.WrittenPeakBytes / 100 * Percent)
      continue;
    D.WrittenPeakBytes = D.PeakBytes;
    Record R("peak");
    R.field("device", D.Device.str())
        .field("bytes", D.PeakBytes)
        .field("ops", D.PeakOp)
        .field("steps", D.PeakStep);
    writeRows(R, D.PeakRows);
    R.write();
    Wrote = true;
  }
  return Wrote;
}

void Tracker::disownAfterFork() {
  for (TrackedTensor &T : Tensors)
    T.Owner = nullptr;
  for (TrackedStorage &S : Storages)
    S.Owner = nullptr;
  for (Usage &U : Usages)
    U.Row.Tensors = U.Row.Storages = U.Row.Bytes = 0;
  for (DeviceUsage &D : Devices)
    D.Bytes = D.PeakBytes = D.WrittenPeakBytes = 0;
  Ops = Steps = FailedSteps = 0;
}

uint64_t finishedSteps(const ThreadState *Thread) {
  const Tracker &T = immortal<Tracker>();
  return T.Steps -
         std::min<uint64_t>(T.Steps, T.FailedSteps +
                                         (Thread ? Thread->BackwardDepth : 0));
}

void writeMoment(Record &Into, const ThreadState &Thread) {
  Into.field("steps", finishedSteps(&Thread));
  if (Thread.Forward)
    Into.field("forward", Thread.Forward->Id);
  if (!Thread.Node)
    return;
  bool InOwnCode = false;
  for (const UnwoundFrame &F : unwindStack())
    if (const Module *In = moduleAt(F.ReturnAddress); In && !In->IsLibrary)
      InOwnCode |= F.StackPointer < reinterpret_cast<uintptr_t>(Thread.Node);
  std::string_view Name = Thread.Node->name();
  Into.field("node", Name.substr(Name.find(' ') + 1))
      .field("own_code", InOwnCode && Thread.Current);
}

void writeRows(Record &Into, const std::vector<MemoryRow> &Rows) {
  Into.array("memory", [&] {
    for (const MemoryRow &Row : Rows)
      Into.tuple(Row.Creator->Id, Row.Device.str(), Row.Tensors, Row.Storages,
                 Row.Bytes);
  });
}

} // namespace torchtidy::shim
