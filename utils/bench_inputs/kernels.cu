#include <torch/torch.h>

#include <ATen/cuda/CUDAContext.h>
#include <c10/cuda/CUDAGuard.h>

template <class T>
__global__ void shift(const T *in, T *out, float by, int64_t count) {
  const int64_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    out[i] = in[i] + by;
}

torch::Tensor shifted(const torch::Tensor &x, double by) {
  TORCH_CHECK(x.is_cuda(), "x must be on a GPU, not on ", x.device());
  const c10::cuda::CUDAGuard guard(x.device());
  const auto in = x.contiguous();
  auto out = torch::empty_like(in);
  const auto stream = at::cuda::getCurrentCUDAStream();
  AT_DISPATCH_FLOATING_TYPES_AND_HALF(in.scalar_type(), "shifted", [&] {
    shift<scalar_t><<<(in.numel() + 255) / 256, 256, 0, stream>>>(
        in.data_ptr<scalar_t>(), out.data_ptr<scalar_t>(), by, in.numel());
    C10_CUDA_KERNEL_LAUNCH_CHECK();
  });
  return out;
}

TORCH_LIBRARY(bench, m) { m.def("shifted", &shifted); }
