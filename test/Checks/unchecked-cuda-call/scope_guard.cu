#include <ATen/core/Tensor.h>
#include <c10/cuda/CUDAException.h>
#include <c10/util/ScopeExit.h>

// The callback runs in a destructor, which cannot throw.
void on_its_device(at::Tensor x, int previous) {
  C10_CUDA_CHECK(cudaSetDevice(x.get_device()));
  const auto back = c10::make_scope_exit([&] { cudaSetDevice(previous); });
  x.zero_();
}
