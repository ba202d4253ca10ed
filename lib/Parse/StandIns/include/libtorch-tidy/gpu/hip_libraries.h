// The handles and statuses of ROCm's libraries, as those of their CUDA twins.
#pragma once
#include <cublasLt.h>
#include <curand_kernel.h>
#include <cusolverDn.h>
#include <cusparse.h>
#include <hip/hip_bf16.h>

using hipblasHandle_t = cublasHandle_t;
using hipblasLtHandle_t = cublasLtHandle_t;
using hipblasStatus_t = cublasStatus_t;
using hipblasOperation_t = cublasOperation_t;
using hipsparseHandle_t = cusparseHandle_t;
using hipsparseStatus_t = cusparseStatus_t;
using hipsolverDnHandle_t = cusolverDnHandle_t;
using hipsolverStatus_t = cusolverStatus_t;
using hiprandState = curandState;
using hiprandStatePhilox4_32_10_t = curandStatePhilox4_32_10_t;
constexpr auto HIPBLAS_STATUS_SUCCESS = CUBLAS_STATUS_SUCCESS;
constexpr auto HIPBLAS_OP_N = CUBLAS_OP_N, HIPBLAS_OP_T = CUBLAS_OP_T;
