// The kernel of cuda_extension.cpp. It includes nothing of LibTorch's, so that
// nvcc need not be the release that built the wheel.

#include <cstdint>

static __global__ void ramp(float *Out, int64_t Count) {
  int64_t I = blockIdx.x * int64_t(blockDim.x) + threadIdx.x;
  if (I < Count)
    Out[I] = I;
}

cudaError_t launchRamp(float *Out, int64_t Count, cudaStream_t Stream) {
  constexpr int Threads = 256;
  ramp<<<(Count + Threads - 1) / Threads, Threads, 0, Stream>>>(Out, Count);
  return cudaGetLastError();
}
