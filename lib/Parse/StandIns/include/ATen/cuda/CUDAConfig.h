// A CUDA build of LibTorch generates this.
#pragma once

#define AT_CUDNN_ENABLED() 1
#define AT_CUSPARSELT_ENABLED() 0
#define AT_HIPSPARSELT_ENABLED() 0
#define AT_MAGMA_ENABLED() 0
#ifdef USE_ROCM
#define AT_ROCM_ENABLED() 1
#else
#define AT_ROCM_ENABLED() 0
#endif
#define NVCC_FLAGS_EXTRA ""

// ATen/cuda/cub.cuh looks for CUB where that build's flags put it.
#ifndef CUB_WRAPPED_NAMESPACE
namespace cub {}
namespace at_cuda_detail::cub {
using namespace ::cub;
}
#endif
