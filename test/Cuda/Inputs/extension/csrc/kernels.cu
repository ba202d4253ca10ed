#include <ATen/core/Tensor.h>
#include <ATen/Dispatch.h>
#include <c10/core/DeviceGuard.h>

template <class T> __global__ void scale(T *data, int64_t count) { data[threadIdx.x % count] *= 2; }

void everything_wrong(at::Tensor x) {
  scale<<<1, 64>>>(x.data_ptr<float>(), x.numel()); // BUG: default-stream-launch missing-device-guard unchecked-launch
}

void spaced(const at::Tensor &x) {
  const c10::DeviceGuard guard(x.device());
  scale<float> << <1, 64, 0, 0 >> > (x.data_ptr<float>(), x.numel()); // BUG: default-stream-launch unchecked-launch
}

void dispatched(at::Tensor x) {
  const c10::DeviceGuard guard(x.device());
  AT_DISPATCH_FLOATING_TYPES(x.scalar_type(), "scale", [&] {
    scale<scalar_t><<<1, 64, 0>>>(x.data_ptr<scalar_t>(), x.numel()); // BUG: default-stream-launch unchecked-launch
  });
}
