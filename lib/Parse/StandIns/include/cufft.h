// cuFFT's types, and its commonest calls.
#pragma once
#include <cuComplex.h>
#include <libtorch-tidy/gpu/library.h>

#define CUFFT_FORWARD -1
#define CUFFT_INVERSE 1
using cufftHandle = int;
using cufftReal = float;
using cufftDoubleReal = double;
using cufftComplex = cuComplex;
using cufftDoubleComplex = cuDoubleComplex;
enum cufftResult { CUFFT_SUCCESS, CUFFT_INVALID_PLAN, CUFFT_ALLOC_FAILED };
enum cufftType {
  CUFFT_R2C,
  CUFFT_C2R,
  CUFFT_C2C,
  CUFFT_D2Z,
  CUFFT_Z2D,
  CUFFT_Z2Z
};

LIBTORCH_TIDY_CALL(cufftResult, cufftPlan1d)
LIBTORCH_TIDY_CALL(cufftResult, cufftPlan2d)
LIBTORCH_TIDY_CALL(cufftResult, cufftPlan3d)
LIBTORCH_TIDY_CALL(cufftResult, cufftPlanMany)
LIBTORCH_TIDY_CALL(cufftResult, cufftSetStream)
LIBTORCH_TIDY_CALL(cufftResult, cufftExecR2C)
LIBTORCH_TIDY_CALL(cufftResult, cufftExecC2R)
LIBTORCH_TIDY_CALL(cufftResult, cufftExecC2C)
LIBTORCH_TIDY_CALL(cufftResult, cufftDestroy)
