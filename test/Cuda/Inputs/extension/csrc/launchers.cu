// Knows nothing of LibTorch.
#include "launchers.h"
#include <stdexcept>

#define CHECKED(launch) launch; if (cudaGetLastError() != cudaSuccess) throw std::runtime_error("launch")

__global__ void filter(float *data, int count) { data[threadIdx.x % count] *= 2; }

void blur(float *data, int count, cudaStream_t stream) {
  CHECKED((filter<<<1, 64, 0, stream>>>(data, count))); // BUG: default-stream-launch
}

void sharpen(float *data, int count, cudaStream_t stream) {
  CHECKED((filter<<<1, 64, 0, stream>>>(data, count)));
}

void self_test(float *data) { filter<<<1, 1>>>(data, 1); }
