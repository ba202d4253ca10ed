// What extensions used of the library that LibTorch had before 1.11.
#pragma once
#include <ATen/cuda/CUDAContext.h>
#include <ATen/cuda/Exceptions.h>

struct THCState;
#define THCudaCheck(Status) C10_CUDA_CHECK(Status)
#define THCublasCheck(Status) TORCH_CUDABLAS_CHECK(Status)
#define THAssert(Condition) TORCH_CHECK(Condition)
#define THArgCheck(Condition, ...) TORCH_CHECK(Condition)
#define THError(...) TORCH_CHECK(false)
void *THCudaMalloc(THCState *, size_t);
void THCudaFree(THCState *, void *);
cudaStream_t THCState_getCurrentStream(THCState *);
