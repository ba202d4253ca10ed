#pragma once
#include <cuda_runtime.h>

void blur(float *data, int count, cudaStream_t stream);
void sharpen(float *data, int count, cudaStream_t stream);
