// For the libraries on top of CUDA's runtime, whose calls mean nothing to the
// analysis but for the pointers that they are given.
#pragma once
#include <cuda_runtime.h>

#define LIBTORCH_TIDY_CALL(Status, Name)                                       \
  template <class... A> Status Name(const A &...);
