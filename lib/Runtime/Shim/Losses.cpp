//===- Losses.cpp - Notice a loss that is not finite ----------------------===//
//
// A loss on a device is copied to a slot of pinned memory behind the work that
// is queued there. Nothing waits: the slot is read at later steps, once it no
// longer holds the mark that it was filled with.
//
//===----------------------------------------------------------------------===//

#include "Losses.h"
#include "Devices.h"
#include "NanSearch.h"
#include "Sites.h"
#include "Trace.h"
#include "Tracker.h"

#include <ATen/ops/empty.h>
#include <cmath>
#include <cstring>
#include <deque>
#include <torch/csrc/autograd/function.h>
#include <torch/csrc/autograd/variable.h>
#include <unistd.h>

namespace torchtidy::shim {
namespace {

/// More steps than a device's queue can hold.
constexpr int64_t LossSlots = 1024;
constexpr uint64_t NotArrived = 0x7ffd7ffd7ffd7ffd;
/// How many threads may be between `ones_like` and their first node.
constexpr size_t MaxStartingPasses = 16;

struct Loss {
  NodeId Node;
  uint32_t CallerId = 0;
  uint64_t Steps = 0;
  c10::ScalarType Dtype = c10::kFloat;
  uint64_t Bits = 0;
  /// Where the value is going to arrive; null if it is in `Bits`.
  const volatile uint64_t *Slot = nullptr;
  /// From `--find-nan`.
  SharedOrigin Origin;
  bool Differentiated = false;
  uint32_t MakerId = 0;
};

/// Guarded by stateMutex().
struct LossQueue {
  std::deque<Loss> Waiting;
  int64_t SlotsUsed = 0;
  pid_t Process = 0;
};

template <typename T> double valueAs(uint64_t Bits) {
  T Value;
  std::memcpy(static_cast<void *>(&Value), &Bits, sizeof Value);
  return static_cast<double>(Value);
}

double valueOf(c10::ScalarType Dtype, uint64_t Bits) {
  return Dtype == c10::kDouble  ? valueAs<double>(Bits)
         : Dtype == c10::kFloat ? valueAs<float>(Bits)
         : Dtype == c10::kHalf  ? valueAs<c10::Half>(Bits)
                                : valueAs<c10::BFloat16>(Bits);
}

at::Tensor makeSlots() {
  try {
    return at::empty({LossSlots},
                     at::TensorOptions(c10::kLong).pinned_memory(true));
  } catch (const c10::Error &) {
    // A backend without pinned memory does what it can with an ordinary copy.
    return at::empty({LossSlots}, c10::kLong);
  }
}

const volatile uint64_t *startCopy(const at::Tensor &Value) {
  static const auto &Slots = *new at::Tensor(makeSlots());
  int64_t Index = 0;
  {
    std::lock_guard<std::mutex> Lock(stateMutex());
    Index = immortal<LossQueue>().SlotsUsed++ % LossSlots;
  }
  auto *Slot = static_cast<volatile uint64_t *>(Slots.data_ptr()) + Index;
  *Slot = NotArrived;
  Slots.narrow(0, Index, 1)
      .view(Value.scalar_type())
      .narrow(0, 0, 1)
      .view(Value.sizes())
      .copy_(Value, /*non_blocking=*/true);
  return Slot;
}

void report(const Loss &L, double Value) {
  Site *Maker = siteById(L.MakerId ? L.MakerId : L.CallerId);
  if (L.Origin)
    writeNanOrigin(*L.Origin, NanFate::Loss, L.Steps, Maker);
  if (std::exchange(Maker->MadeBadLoss, true))
    return;
  Record("bad-loss")
      .field("site", Maker->Id)
      .field("caller", L.CallerId)
      .field("steps", L.Steps)
      .field("nan", std::isnan(Value))
      .write();
}

} // namespace

void noteSeededTensor(const at::Tensor &Tensor, ThreadState &Thread) {
  auto *Meta = static_cast<torch::autograd::AutogradMeta *>(
      Tensor.unsafeGetTensorImpl()->autograd_meta());
  if (!Meta || !Meta->grad_fn_ || !hasReadableValues(Tensor) ||
      Tensor.numel() != 1)
    return;
  Loss L;
  L.Node = {Meta->grad_fn_->thread_id(), Meta->grad_fn_->sequence_nr()};
  L.CallerId = Thread.Current->Id;
  L.Dtype = Tensor.scalar_type();
  if (Tensor.is_cpu()) {
    std::memcpy(&L.Bits, Tensor.const_data_ptr(), Tensor.element_size());
    if (std::isfinite(valueOf(L.Dtype, L.Bits)))
      return;
  } else {
    OwnOperations Scope(Thread);
    try {
      L.Slot = startCopy(Tensor);
    } catch (const c10::Error &) {
      // The device is broken, as the program is about to learn.
      return;
    }
  }
  std::lock_guard<std::mutex> Lock(stateMutex());
  collectLosses();
  L.Steps = finishedSteps(&Thread);
  L.Origin = nanOriginOf(Tensor);
  immortal<LossQueue>().Process = getpid();
  immortal<LossQueue>().Waiting.push_back(std::move(L));
}

void noteDifferentiated(NodeId Node) {
  std::deque<Loss> &Waiting = immortal<LossQueue>().Waiting;
  size_t Seen = 0;
  for (auto It = Waiting.rbegin();
       It != Waiting.rend() && Seen < MaxStartingPasses; ++It, ++Seen)
    if (It->Node.Thread == Node.Thread && It->Node.Sequence == Node.Sequence) {
      It->Differentiated = true;
      It->MakerId = immortal<NodeLog>().makerOf(Node);
      return collectLosses();
    }
}

void collectLosses() {
  LossQueue &Queue = immortal<LossQueue>();
  if (Queue.Waiting.empty())
    return;
  // Pinned memory may not be there in the child of a fork.
  if (Queue.Process != getpid())
    Queue.Waiting.clear();
  size_t Left = Queue.Waiting.size();
  auto IsSettled = [&](const Loss &L) {
    size_t Newer = --Left;
    uint64_t Bits = L.Slot ? *L.Slot : L.Bits;
    if (!L.Differentiated)
      return Newer >= MaxStartingPasses;
    if (L.Slot && Bits == NotArrived)
      return Newer + MaxStartingPasses >= static_cast<size_t>(LossSlots);
    if (double Value = valueOf(L.Dtype, Bits); !std::isfinite(Value))
      report(L, Value);
    return true;
  };
  for (auto It = Queue.Waiting.begin(); It != Queue.Waiting.end();)
    It = IsSettled(*It) ? Queue.Waiting.erase(It) : std::next(It);
}

} // namespace torchtidy::shim
