// A PrivateUse1 device over host memory, with what matters about a GPU: it can
// run out of memory, it can capture a graph, a bad index breaks it for good,
// and a launch reports the failure of the one before.

#pragma once

#include "libtorch-tidy/Runtime/Device.h"
#include <ATen/ATen.h>
#include <ATen/EmptyTensor.h>
#include <ATen/InferSize.h>
#include <ATen/native/CPUFallback.h>
#include <c10/core/impl/DeviceGuardImplInterface.h>
#include <dlfcn.h>
#include <torch/library.h>
#include <torch/version.h>
#include <unistd.h>

#define TORCH_AT_LEAST(Minor)                                                  \
  (TORCH_VERSION_MAJOR > 2 || TORCH_VERSION_MINOR >= (Minor))
#if TORCH_AT_LEAST(3)
#include <ATen/detail/PrivateUse1HooksInterface.h>
#endif

namespace fake {

constexpr c10::DeviceType Type = c10::DeviceType::PrivateUse1;
const c10::Device Device(Type, 0);
constexpr int64_t Capacity = 8 << 20;

inline std::atomic<int64_t> Allocated{0};
inline bool Broken = false;
inline bool Capturing = false;
/// A launch has failed, which the next one reports and clears.
inline bool LaunchFailed = false;
/// How often the host has read from the device.
inline std::atomic<int> Waits{0};
/// How often the runtime has asked for the allocator's totals.
inline std::atomic<int> TotalsRead{0};
/// Makes the next snapshot sleep, as if other processes had the processor.
inline std::atomic<bool> StallsSnapshot{false};

template <typename Fn> Fn *runtimeFunction(const char *Name) {
  return reinterpret_cast<Fn *>(dlsym(RTLD_DEFAULT, Name));
}

struct Allocator final : c10::Allocator {
#if TORCH_AT_LEAST(3)
  void copy_data(void *To, const void *From, size_t Bytes) const override {
    std::memcpy(To, From, Bytes);
  }
  c10::DataPtr allocate(size_t Size) override{
#else
  c10::DataPtr allocate(size_t Size) const override {
#endif
      auto Bytes = static_cast<int64_t>(Size);
  if (Allocated + Bytes > Capacity) {
    if (auto *Report = runtimeFunction<decltype(libtorch_tidy_out_of_memory)>(
            "libtorch_tidy_out_of_memory"))
      Report(static_cast<int>(Type), 0, Bytes);
    C10_THROW_ERROR(OutOfMemoryError, "the fake device is full");
  }
  Allocated += Bytes;
  auto *Block = new std::vector<char>(Size);
  return {Block->data(), Block,
          [](void *Context) {
            auto *Dead = static_cast<std::vector<char> *>(Context);
            Allocated -= static_cast<int64_t>(Dead->size());
            delete Dead;
          },
          Device};
}
}; // namespace fake
inline Allocator TheAllocator;

/// One device with one stream, on which every event has already happened.
struct DeviceGuard final : c10::impl::DeviceGuardImplInterface {
  c10::DeviceType type() const override { return Type; }
  c10::DeviceIndex deviceCount() const noexcept override { return 1; }
  c10::Device getDevice() const override { return Device; }
  c10::Device exchangeDevice(c10::Device) const override { return Device; }
  void setDevice(c10::Device) const override {}
  void uncheckedSetDevice(c10::Device) const noexcept override {}
  c10::Stream getStream(c10::Device) const noexcept override {
    return c10::Stream(c10::Stream::DEFAULT, Device);
  }
  c10::Stream exchangeStream(c10::Stream S) const noexcept override {
    return S;
  }
  void record(void **, const c10::Stream &, c10::DeviceIndex,
              c10::EventFlag) const override {}
  void block(void *, const c10::Stream &) const override {}
};

inline at::Tensor onHost(const at::Tensor &T) {
  TORCH_CHECK(!Broken, "device-side assert triggered");
  return T.is_cpu() ? T
                    : at::from_blob(T.data_ptr(), T.sizes(), T.strides(),
                                    T.options().device(at::kCPU));
}

inline at::Tensor alias(const at::Tensor &Self, at::IntArrayRef Sizes,
                        at::IntArrayRef Strides,
                        c10::optional<int64_t> Offset) {
  auto View = at::detail::make_tensor<c10::TensorImpl>(
      c10::TensorImpl::VIEW, c10::Storage(Self.storage()), Self.key_set(),
      Self.dtype());
  View.unsafeGetTensorImpl()->set_sizes_and_strides(
      Sizes, Strides, Offset.value_or(Self.storage_offset()));
  return View;
}

inline at::Tensor view(const at::Tensor &Self, at::IntArrayRef Shape) {
  auto Sizes = at::infer_size_dv(Shape, Self.numel());
  return alias(Self, Sizes,
               *at::detail::computeStride(Self.sizes(), Self.strides(), Sizes),
               {});
}

inline at::Tensor emptyStrided(at::IntArrayRef Sizes, at::IntArrayRef Strides,
                               c10::optional<at::ScalarType> Dtype,
                               c10::optional<at::Layout>,
                               c10::optional<at::Device>, c10::optional<bool>) {
  return at::detail::empty_strided_generic(
      Sizes, Strides, &TheAllocator,
      c10::DispatchKeySet(c10::DispatchKey::PrivateUse1),
      Dtype.value_or(at::kFloat));
}

inline at::Tensor empty(at::IntArrayRef Sizes,
                        c10::optional<at::ScalarType> Dtype,
                        c10::optional<at::Layout>, c10::optional<at::Device>,
                        c10::optional<bool>, c10::optional<at::MemoryFormat>) {
  return emptyStrided(Sizes, c10::contiguous_strides(Sizes), Dtype, {}, {}, {});
}

inline at::Tensor copyFrom(const at::Tensor &From, const at::Tensor &To,
                           bool NonBlocking) {
  Waits += To.is_cpu() && !NonBlocking;
  onHost(To).copy_(onHost(From));
  return To;
}

inline at::Tensor copyAndResize(const at::Tensor &From, const at::Tensor &To) {
  if (To.sizes() != From.sizes()) {
    at::Tensor Fresh = at::empty(From.sizes(), To.options());
    To.unsafeGetTensorImpl()->set_storage_keep_dtype(Fresh.storage());
    To.unsafeGetTensorImpl()->set_sizes_contiguous(From.sizes());
  }
  return copyFrom(From, To, false);
}

inline at::Scalar readScalar(const at::Tensor &Self) {
  ++Waits;
  return onHost(Self).item();
}

inline void launch() {
  TORCH_CHECK(!std::exchange(LaunchFailed, false), "invalid configuration");
}

/// Like a GPU's, this kernel returns normally and fails later.
inline at::Tensor indexSelect(const at::Tensor &Self, int64_t Dim,
                              const at::Tensor &Index) {
  launch();
  at::Tensor Valid = onHost(Index).clamp(0, Self.size(Dim) - 1);
  at::Tensor Result = onHost(Self).index_select(Dim, Valid).to(Device);
  Broken = !Valid.equal(onHost(Index));
  return Result;
}

inline void fallback(const c10::OperatorHandle &Op, torch::jit::Stack *Stack) {
  launch();
  // A real kernel would not wait to read its arguments.
  int Before = Waits;
  at::native::cpu_fallback(Op, Stack);
  Waits = Before;
}

inline void install() {
  c10::SetAllocator(Type, &TheAllocator);
  static DeviceGuard Guard;
  c10::impl::DeviceGuardImplRegistrar(Type, &Guard);
  c10::register_privateuse1_backend("fake");
#if TORCH_AT_LEAST(3)
  struct Hooks : at::PrivateUse1HooksInterface {
    bool hasPrimaryContext(c10::DeviceIndex) const override { return true; }
  };
  at::RegisterPrivateUse1HooksInterface(new Hooks);
#endif

  static const libtorch_tidy_device_hooks RuntimeHooks = {
      [] { std::puts("attached"); }, [](int) { return Capturing; },
      [](int, int64_t *InUse, int64_t *Reserved) {
        if (StallsSnapshot.exchange(false))
          sleep(1);
        ++TotalsRead;
        *InUse = Allocated;
        *Reserved = Capacity;
      }};
  if (auto *Set = runtimeFunction<decltype(libtorch_tidy_set_device_hooks)>(
          "libtorch_tidy_set_device_hooks"))
    Set(static_cast<int>(Type), &RuntimeHooks);
}

TORCH_LIBRARY_IMPL(aten, PrivateUse1, Library) {
  Library.impl("empty.memory_format", empty);
  Library.impl("empty_strided", emptyStrided);
  Library.impl("as_strided", alias);
  Library.impl("view", view);
  Library.impl("_copy_from", copyFrom);
  Library.impl("_copy_from_and_resize", copyAndResize);
  Library.impl("_local_scalar_dense", readScalar);
  Library.impl("index_select", indexSelect);
}

TORCH_LIBRARY_IMPL(_, PrivateUse1, Library) {
  Library.fallback(torch::CppFunction::makeFromBoxedFunction<&fallback>());
}

} // namespace fake
