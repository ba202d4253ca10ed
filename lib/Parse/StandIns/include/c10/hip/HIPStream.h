// c10's HIP names, on top of its CUDA headers. The functions are templates, so
// that they yield to those which newer versions declare themselves.
#pragma once
#include <c10/cuda/CUDAException.h>
#include <c10/cuda/CUDAGuard.h>
#include <c10/cuda/CUDAStream.h>
#include <hip/hip_runtime.h>

#define C10_HIP_API
#define C10_HIP_CHECK C10_CUDA_CHECK
#define C10_HIP_KERNEL_LAUNCH_CHECK C10_CUDA_KERNEL_LAUNCH_CHECK

namespace c10::hip {
using HIPStream = cuda::CUDAStream;
using HIPGuard = cuda::CUDAGuard;
using OptionalHIPGuard = cuda::OptionalCUDAGuard;
using HIPStreamGuard = cuda::CUDAStreamGuard;
using OptionalHIPStreamGuard = cuda::OptionalCUDAStreamGuard;
using cuda::current_device, cuda::device_count, cuda::set_device;

template <class = void> HIPStream getCurrentHIPStream(DeviceIndex = -1);
template <class = void> HIPStream getDefaultHIPStream(DeviceIndex = -1);
template <class = void>
HIPStream getCurrentHIPStreamMasqueradingAsCUDA(DeviceIndex = -1);
} // namespace c10::hip

namespace at::hip {
using namespace c10::hip;
}
