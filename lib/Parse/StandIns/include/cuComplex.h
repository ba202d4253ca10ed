// CUDA's complex numbers.
#pragma once
#include <cuda_runtime.h>

using cuFloatComplex = float2;
using cuComplex = float2;
using cuDoubleComplex = double2;
__host__ __device__ float2 make_cuComplex(float, float),
    make_cuFloatComplex(float, float), cuConjf(float2);
__host__ __device__ double2 make_cuDoubleComplex(double, double),
    cuConj(double2);
__host__ __device__ float cuCrealf(float2), cuCimagf(float2), cuCabsf(float2);
__host__ __device__ double cuCreal(double2), cuCimag(double2), cuCabs(double2);
