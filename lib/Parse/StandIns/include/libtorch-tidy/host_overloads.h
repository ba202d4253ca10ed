// The `min` and `max` that nvcc gives to host code, and Clang only to kernels.
#pragma once
#pragma clang system_header
#define LIBTORCH_TIDY_PAIR(Narrow, Wide)                                       \
  Narrow min(Narrow, Narrow);                                                  \
  Narrow max(Narrow, Narrow);                                                  \
  Wide min(Wide, Wide);                                                        \
  Wide max(Wide, Wide);                                                        \
  Wide min(Narrow, Wide);                                                      \
  Wide max(Narrow, Wide);                                                      \
  Wide min(Wide, Narrow);                                                      \
  Wide max(Wide, Narrow);
LIBTORCH_TIDY_PAIR(int, unsigned)
LIBTORCH_TIDY_PAIR(long, unsigned long)
LIBTORCH_TIDY_PAIR(long long, unsigned long long)
LIBTORCH_TIDY_PAIR(float, double)
#undef LIBTORCH_TIDY_PAIR
