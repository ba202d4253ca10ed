// cuBLAS's types, and its commonest calls.
#pragma once
#include <cuComplex.h>
#include <cuda_bf16.h>
#include <libtorch-tidy/gpu/library.h>

#define CUBLAS_VERSION 120900
#define CUBLAS_VER_MAJOR 12
using cublasHandle_t = struct cublasContext *;
enum cublasStatus_t {
  CUBLAS_STATUS_SUCCESS,
  CUBLAS_STATUS_NOT_INITIALIZED,
  CUBLAS_STATUS_ALLOC_FAILED,
  CUBLAS_STATUS_INVALID_VALUE,
  CUBLAS_STATUS_ARCH_MISMATCH,
  CUBLAS_STATUS_MAPPING_ERROR,
  CUBLAS_STATUS_EXECUTION_FAILED,
  CUBLAS_STATUS_INTERNAL_ERROR,
  CUBLAS_STATUS_NOT_SUPPORTED,
  CUBLAS_STATUS_LICENSE_ERROR
};
enum cublasOperation_t { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C };
enum cublasFillMode_t {
  CUBLAS_FILL_MODE_LOWER,
  CUBLAS_FILL_MODE_UPPER,
  CUBLAS_FILL_MODE_FULL
};
enum cublasDiagType_t { CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT };
enum cublasSideMode_t { CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT };
enum cublasPointerMode_t {
  CUBLAS_POINTER_MODE_HOST,
  CUBLAS_POINTER_MODE_DEVICE
};
enum cublasMath_t {
  CUBLAS_DEFAULT_MATH,
  CUBLAS_TENSOR_OP_MATH,
  CUBLAS_PEDANTIC_MATH,
  CUBLAS_TF32_TENSOR_OP_MATH
};
enum cublasGemmAlgo_t {
  CUBLAS_GEMM_DEFAULT,
  CUBLAS_GEMM_DFALT,
  CUBLAS_GEMM_DEFAULT_TENSOR_OP,
  CUBLAS_GEMM_DFALT_TENSOR_OP
};
enum cublasComputeType_t {
  CUBLAS_COMPUTE_16F,
  CUBLAS_COMPUTE_32F,
  CUBLAS_COMPUTE_32F_PEDANTIC,
  CUBLAS_COMPUTE_32F_FAST_16F,
  CUBLAS_COMPUTE_32F_FAST_16BF,
  CUBLAS_COMPUTE_32F_FAST_TF32,
  CUBLAS_COMPUTE_64F,
  CUBLAS_COMPUTE_32I
};
using cublasDataType_t = cudaDataType;
const char *cublasGetStatusString(cublasStatus_t);

LIBTORCH_TIDY_CALL(cublasStatus_t, cublasCreate)
LIBTORCH_TIDY_CALL(cublasStatus_t, cublasDestroy)
LIBTORCH_TIDY_CALL(cublasStatus_t, cublasSetStream)
LIBTORCH_TIDY_CALL(cublasStatus_t, cublasGetStream)
LIBTORCH_TIDY_CALL(cublasStatus_t, cublasSetMathMode)
LIBTORCH_TIDY_CALL(cublasStatus_t, cublasGetMathMode)
LIBTORCH_TIDY_CALL(cublasStatus_t, cublasSetPointerMode)
LIBTORCH_TIDY_CALL(cublasStatus_t, cublasGetPointerMode)
LIBTORCH_TIDY_CALL(cublasStatus_t, cublasSetWorkspace)
LIBTORCH_TIDY_CALL(cublasStatus_t, cublasSgemm)
LIBTORCH_TIDY_CALL(cublasStatus_t, cublasDgemm)
LIBTORCH_TIDY_CALL(cublasStatus_t, cublasHgemm)
LIBTORCH_TIDY_CALL(cublasStatus_t, cublasSgemmEx)
LIBTORCH_TIDY_CALL(cublasStatus_t, cublasGemmEx)
LIBTORCH_TIDY_CALL(cublasStatus_t, cublasSgemmBatched)
LIBTORCH_TIDY_CALL(cublasStatus_t, cublasGemmBatchedEx)
LIBTORCH_TIDY_CALL(cublasStatus_t, cublasSgemmStridedBatched)
LIBTORCH_TIDY_CALL(cublasStatus_t, cublasDgemmStridedBatched)
LIBTORCH_TIDY_CALL(cublasStatus_t, cublasHgemmStridedBatched)
LIBTORCH_TIDY_CALL(cublasStatus_t, cublasGemmStridedBatchedEx)
LIBTORCH_TIDY_CALL(cublasStatus_t, cublasSgemv)
LIBTORCH_TIDY_CALL(cublasStatus_t, cublasDgemv)
LIBTORCH_TIDY_CALL(cublasStatus_t, cublasSaxpy)
LIBTORCH_TIDY_CALL(cublasStatus_t, cublasSdot)
