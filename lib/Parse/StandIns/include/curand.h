// cuRAND's generators for the host.
#pragma once
#include <libtorch-tidy/gpu/library.h>

using curandGenerator_t = struct curandGenerator_st *;
enum curandStatus_t { CURAND_STATUS_SUCCESS, CURAND_STATUS_NOT_INITIALIZED };
enum curandRngType_t {
  CURAND_RNG_PSEUDO_DEFAULT,
  CURAND_RNG_PSEUDO_XORWOW,
  CURAND_RNG_PSEUDO_PHILOX4_32_10
};

LIBTORCH_TIDY_CALL(curandStatus_t, curandCreateGenerator)
LIBTORCH_TIDY_CALL(curandStatus_t, curandDestroyGenerator)
LIBTORCH_TIDY_CALL(curandStatus_t, curandSetStream)
LIBTORCH_TIDY_CALL(curandStatus_t, curandSetPseudoRandomGeneratorSeed)
LIBTORCH_TIDY_CALL(curandStatus_t, curandGenerateUniform)
LIBTORCH_TIDY_CALL(curandStatus_t, curandGenerateNormal)
