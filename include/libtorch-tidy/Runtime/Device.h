//===- Device.h - What the runtime asks of a backend ------------*- C++ -*-===//
//
// The runtime counts bytes and checks indices on any device by itself. These
// calls add what only a backend knows. The CUDA hooks use them, and so can a
// PrivateUse1 backend. `Type` is a `c10::DeviceType`.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_RUNTIME_DEVICE_H
#define LIBTORCH_TIDY_RUNTIME_DEVICE_H

#include <cstdint>

// NOLINTBEGIN(readability-identifier-naming): C symbols, found with dlsym.
extern "C" {

/// Any member may be null. None is called in the child of a fork, if the parent
/// had used the backend.
struct libtorch_tidy_device_hooks {
  /// Called once, after the first tensor appears on a device of this type.
  void (*attach)();
  /// Whether nothing may wait for the current stream of device `Index`, as
  /// when it is recording a graph.
  bool (*is_capturing)(int Index);
  /// The allocator's own totals.
  void (*memory)(int Index, int64_t *Allocated, int64_t *Reserved);
};

/// `Hooks` must outlive the program's use of LibTorch.
__attribute__((visibility("default"))) void
libtorch_tidy_set_device_hooks(int Type,
                               const libtorch_tidy_device_hooks *Hooks);

/// Call from the allocating thread, without the allocator's lock, before
/// throwing.
__attribute__((visibility("default"))) void
libtorch_tidy_out_of_memory(int Type, int Index, int64_t Bytes);
}
// NOLINTEND(readability-identifier-naming)

#endif // LIBTORCH_TIDY_RUNTIME_DEVICE_H
