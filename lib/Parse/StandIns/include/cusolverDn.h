// cuSOLVER's types.
#pragma once
#include <cublas_v2.h>
#include <libtorch-tidy/gpu/library.h>

using cusolverDnHandle_t = struct cusolverDnContext *;
enum cusolverStatus_t {
  CUSOLVER_STATUS_SUCCESS,
  CUSOLVER_STATUS_NOT_INITIALIZED,
  CUSOLVER_STATUS_ALLOC_FAILED,
  CUSOLVER_STATUS_INVALID_VALUE
};
enum cusolverEigMode_t { CUSOLVER_EIG_MODE_NOVECTOR, CUSOLVER_EIG_MODE_VECTOR };

LIBTORCH_TIDY_CALL(cusolverStatus_t, cusolverDnCreate)
LIBTORCH_TIDY_CALL(cusolverStatus_t, cusolverDnDestroy)
LIBTORCH_TIDY_CALL(cusolverStatus_t, cusolverDnSetStream)
