//===- Devices.cpp - Allocators, streams and broken contexts --------------===//

#include "Devices.h"
#include "Describe.h"
#include "Sites.h"
#include "Snapshots.h"
#include "Trace.h"
#include "libtorch-tidy/Runtime/Device.h"

#include <ATen/core/Tensor.h>
#include <ATen/core/ivalue.h>
#include <ATen/ops/empty.h>
#include <array>
#include <c10/core/CPUAllocator.h>
#include <torch/version.h>

namespace torchtidy::shim {
namespace {

/// A kernel's failure surfaces at the next wait, usually within a few launches.
constexpr size_t RecentOperations = 8;

constexpr size_t MaxDevices = 64;

struct Backend {
  std::atomic<const libtorch_tidy_device_hooks *> Hooks{nullptr};
  std::atomic<bool> Used{false};
  /// It was used before the fork that made this process.
  bool Inherited = false;
};

struct DeviceLog {
  /// The CPU while the log is free.
  std::atomic<c10::Device> Device{c10::Device(c10::kCPU)};
  std::array<std::atomic<const Site *>, RecentOperations> Recent{};
  std::atomic<size_t> Operations{0};
  std::atomic<bool> Corrupt{false};
};

struct Accelerators {
  std::array<Backend, c10::COMPILE_TIME_MAX_DEVICE_TYPES> Backends;
  std::array<DeviceLog, MaxDevices> Logs;
  /// Held while the shim may hold an allocator's lock.
  std::mutex InAllocator;
};

Backend &backend(c10::DeviceType Type) {
  return immortal<Accelerators>().Backends.at(static_cast<size_t>(Type));
}

DeviceLog *logOf(c10::Device Device) {
  for (DeviceLog &Log : immortal<Accelerators>().Logs) {
    c10::Device Owner = Log.Device;
    if ((Owner.is_cpu() && Log.Device.compare_exchange_strong(Owner, Device)) ||
        Owner == Device)
      return &Log;
  }
  return nullptr;
}

void noteOperation(c10::Device Device, const Site &Where) {
  Backend &B = backend(Device.type());
  if (B.Inherited)
    return;
  // Before its first tensor, a backend has no allocators to attach to.
  const libtorch_tidy_device_hooks *Hooks = B.Hooks;
  if (!B.Used && !B.Used.exchange(true) && Hooks && Hooks->attach)
    Hooks->attach();
  DeviceLog *Log = logOf(Device);
  if (Log && Log->Recent[(Log->Operations - 1) % RecentOperations] != &Where)
    Log->Recent[Log->Operations++ % RecentOperations] = &Where;
}

#if TORCH_VERSION_MAJOR == 2 && TORCH_VERSION_MINOR < 3
#define TORCHTIDY_ALLOCATE_QUALIFIER const
#else
#define TORCHTIDY_ALLOCATE_QUALIFIER
#define TORCHTIDY_ALLOCATOR_COPIES
#endif

class WatchedAllocator final : public c10::Allocator {
public:
  c10::DataPtr allocate(size_t Bytes) TORCHTIDY_ALLOCATE_QUALIFIER override {
    try {
      return Inner->allocate(Bytes);
    } catch (const c10::Error &) {
      libtorch_tidy_out_of_memory(static_cast<int>(c10::kCPU), -1,
                                  static_cast<int64_t>(Bytes));
      throw;
    }
  }
  c10::DeleterFnPtr raw_deleter() const override {
    return Inner->raw_deleter();
  }
#ifdef TORCHTIDY_ALLOCATOR_COPIES
  void copy_data(void *To, const void *From, size_t Bytes) const override {
    Inner->copy_data(To, From, Bytes);
  }
  bool is_simple_data_ptr(const c10::DataPtr &Data) const override {
    return Inner->is_simple_data_ptr(Data);
  }
#endif

private:
  c10::Allocator *Inner = c10::GetCPUAllocator();
};

/// Returns the first line of the error that a copy from `Device` gives. A
/// launch would also report, and clear, an error that has done no harm.
std::string probe(c10::Device Device) {
  ThreadState *Thread = currentThread();
  if (!Thread)
    return "";
  OwnOperations Scope(*Thread);
  try {
    if (maySynchronise(Device))
      at::empty({1}, at::TensorOptions(Device)).cpu();
  } catch (const c10::OutOfMemoryError &) {
    return "";
  } catch (const c10::NotImplementedError &) {
    return "";
  } catch (const c10::Error &Error) {
    return Error.msg().substr(0, Error.msg().find('\n'));
  }
  return "";
}

void reportCorrupt(const DeviceLog &Log, const std::string &Error) {
  std::vector<const Site *> Recent;
  for (size_t Back = 1, End = Log.Operations;
       Back <= std::min(End, RecentOperations); ++Back)
    if (const Site *S = Log.Recent[(End - Back) % RecentOperations])
      Recent.push_back(S);
  std::string Device = Log.Device.load().str();
  Record R("corrupt-device");
  R.field("device", Device).field("message", Error);
  R.array("recent", [&] {
    for (const Site *S : Recent)
      R.value(S->Id);
  });
  R.write();

  std::string Message = "the context of " + Device + " is corrupt (" + Error +
                        "); a kernel failed, and the last operations on it, "
                        "newest first, were:";
  for (const Site *S : Recent)
    Message += "\n  " + S->Op + " at " + describeSite(*S);
  say(Message);
}

} // namespace

void watchCpuAllocator() {
  // Makes the table now, so that no fork can catch it half made.
  backend(c10::kCPU);
  // At the lowest priority, so that a program's own allocator still wins.
  c10::SetCPUAllocator(&immortal<WatchedAllocator>(), /*priority=*/0);
}

void noteDeviceUse(const c10::IValue *Values, size_t Count, const Site &Where) {
  for (const c10::IValue &Value : c10::ArrayRef<c10::IValue>(Values, Count)) {
    if (Value.isTensor()) {
      // A tensor that Python implements may only pretend to have a device.
      const c10::TensorImpl *Impl = Value.toTensor().unsafeGetTensorImpl();
      if (Value.toTensor().defined() && !Impl->is_python_dispatch() &&
          !Impl->is_cpu() && !Impl->is_meta())
        noteOperation(Impl->device(), Where);
    } else if (Value.isList() && !Value.toListRef().empty()) {
      noteDeviceUse(Value.toListRef().data(), 1, Where);
    }
  }
}

bool maySynchronise(c10::Device Device) {
  if (backend(Device.type()).Inherited)
    return false;
  const libtorch_tidy_device_hooks *Hooks = backend(Device.type()).Hooks;
  if (Hooks && Hooks->is_capturing)
    return !Hooks->is_capturing(Device.index());
  // Other backends may be capturing or tracing, with no way to ask.
  return Device.is_cpu() || Device.type() == c10::DeviceType::PrivateUse1;
}

void writeAllocatorTotals(Record &Into,
                          const std::vector<c10::Device> &Devices) {
  Into.array("allocators", [&] {
    for (c10::Device Device : Devices) {
      const Backend &B = backend(Device.type());
      const libtorch_tidy_device_hooks *Hooks = B.Hooks;
      int64_t Allocated = -1;
      int64_t Reserved = -1;
      if (Hooks && Hooks->memory && B.Used && !B.Inherited) {
        std::lock_guard<std::mutex> Lock(immortal<Accelerators>().InAllocator);
        Hooks->memory(Device.index(), &Allocated, &Reserved);
      }
      if (Allocated >= 0)
        Into.tuple(Device.str(), Allocated, Reserved);
    }
  });
}

void diagnoseDevices() {
  for (DeviceLog &Log : immortal<Accelerators>().Logs)
    if (!Log.Device.load().is_cpu() && !Log.Corrupt)
      if (std::string Error = probe(Log.Device);
          !Error.empty() && !Log.Corrupt.exchange(true))
        reportCorrupt(Log, Error);
}

void lockDevicesForFork() { immortal<Accelerators>().InAllocator.lock(); }

void unlockDevicesAfterFork(bool InChild) {
  if (InChild)
    for (Backend &B : immortal<Accelerators>().Backends)
      B.Inherited = B.Used;
  immortal<Accelerators>().InAllocator.unlock();
}

} // namespace torchtidy::shim

void libtorch_tidy_set_device_hooks(int Type,
                                    const libtorch_tidy_device_hooks *Hooks) {
  torchtidy::shim::backend(static_cast<c10::DeviceType>(Type)).Hooks = Hooks;
}

void libtorch_tidy_out_of_memory(int Type, int Index, int64_t Bytes) {
  using namespace torchtidy::shim;
  ThreadState *Thread = currentThread();
  if (!Thread || Thread->InShim)
    return;
  FailedAllocation Failed{c10::Device(static_cast<c10::DeviceType>(Type),
                                      static_cast<c10::DeviceIndex>(Index)),
                          Bytes};
  // An operation may recover, as cuDNN does with a smaller workspace, so the
  // report waits to see whether it fails.
  if (Thread->Depth)
    Thread->Failed = Failed;
  else
    reportOutOfMemory(nullptr, Failed);
}
