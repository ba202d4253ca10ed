// An extension with a kernel of its own, which keeps every loss. It is linked
// with the runtime, and extension.py loads it.

#include <ATen/core/Tensor.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/empty.h>
#include <c10/cuda/CUDAGuard.h>
#include <torch/library.h>

cudaError_t launchRamp(float *Out, int64_t Count, cudaStream_t Stream);

static std::vector<at::Tensor> History;

static at::Tensor ramp(int64_t Count, c10::Device On) {
  if (!On.is_cuda())
    return at::arange(Count, at::kFloat);
  c10::cuda::CUDAGuard Guard(On);
  at::Tensor Out = at::empty({Count}, On);
  C10_CUDA_CHECK(launchRamp(Out.data_ptr<float>(), Count,
                            c10::cuda::getCurrentCUDAStream()));
  return Out;
}

static at::Tensor loss(const at::Tensor &Weight) {
  at::Tensor Loss = Weight.mul(ramp(Weight.numel(), Weight.device())).sum();
  History.push_back(Loss);
  return Loss;
}

TORCH_LIBRARY(ramp, Library) { Library.def("loss", loss); }
