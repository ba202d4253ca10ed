// ATen's HIP headers, on top of its CUDA ones.
#pragma once
#include <ATen/cuda/CUDAContext.h>
#include <ATen/cuda/Exceptions.h>
#include <c10/hip/HIPStream.h>
#include <libtorch-tidy/gpu/hip_libraries.h>
