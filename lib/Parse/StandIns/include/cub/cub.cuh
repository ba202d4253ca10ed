// CUB's algorithms for a whole device, and the types that kernels' traits name.
#pragma once
#include <cuda/std/functional>
#include <cuda_bf16.h>
#include <cuda_runtime.h>

#define CUB_VERSION 200700

namespace cub {
enum BlockLoadAlgorithm {
  BLOCK_LOAD_DIRECT,
  BLOCK_LOAD_STRIPED,
  BLOCK_LOAD_VECTORIZE,
  BLOCK_LOAD_TRANSPOSE,
  BLOCK_LOAD_WARP_TRANSPOSE,
  BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED
};
enum BlockStoreAlgorithm {
  BLOCK_STORE_DIRECT,
  BLOCK_STORE_STRIPED,
  BLOCK_STORE_VECTORIZE,
  BLOCK_STORE_TRANSPOSE,
  BLOCK_STORE_WARP_TRANSPOSE,
  BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED
};
enum BlockScanAlgorithm {
  BLOCK_SCAN_RAKING,
  BLOCK_SCAN_RAKING_MEMOIZE,
  BLOCK_SCAN_WARP_SCANS
};
enum BlockReduceAlgorithm {
  BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY,
  BLOCK_REDUCE_RAKING,
  BLOCK_REDUCE_WARP_REDUCTIONS
};

struct NullType {};
struct Sum {};
struct Max {};
struct Min {};
struct ArgMax {};
struct ArgMin {};
struct Equality {};
template <class K, class V> struct KeyValuePair {
  K key;
  V value;
};
template <class T> struct DoubleBuffer {
  T *d_buffers[2];
  int selector;
  DoubleBuffer(T *current = nullptr, T *alternate = nullptr);
  T *Current(), *Alternate();
};
template <class T> struct FutureValue {
  explicit FutureValue(T *);
};
template <class... T> struct TransformInputIterator {
  template <class... A> TransformInputIterator(A...);
};
template <class... T> struct CountingInputIterator {
  template <class A> CountingInputIterator(A);
};
template <class... T> struct ConstantInputIterator {
  template <class A> ConstantInputIterator(A);
};
template <class T> struct FpLimits;
template <class T> struct NumericTraits;
enum Category {
  NOT_A_NUMBER,
  SIGNED_INTEGER,
  UNSIGNED_INTEGER,
  FLOATING_POINT
};
template <Category, bool, bool, class Bits, class T> struct BaseTraits {};

struct Collective {
  struct TempStorage {
    char bytes[16];
  };
};
template <class T, auto...> struct BlockLoad : Collective {};
template <class T, auto...> struct BlockStore : Collective {};
template <class T, auto...> struct BlockScan : Collective {};
template <class T, auto...> struct BlockReduce : Collective {};
template <class T, auto...> struct BlockExchange : Collective {};
template <class T, auto...> struct WarpReduce : Collective {};
template <class T, auto...> struct WarpScan : Collective {};
template <class K, int Threads, int Items, class V = NullType, auto...>
struct BlockRadixSort : Collective {};

// The first call of each pair sets the size of the scratch memory.
#define LIBTORCH_TIDY_ALGORITHM(Name)                                          \
  template <class... A>                                                        \
  static cudaError_t Name(void *scratch, size_t &bytes, const A &...);
struct DeviceRadixSort {
  LIBTORCH_TIDY_ALGORITHM(SortKeys)
  LIBTORCH_TIDY_ALGORITHM(SortKeysDescending)
  LIBTORCH_TIDY_ALGORITHM(SortPairs)
  LIBTORCH_TIDY_ALGORITHM(SortPairsDescending)
};
struct DeviceReduce {
  LIBTORCH_TIDY_ALGORITHM(Reduce)
  LIBTORCH_TIDY_ALGORITHM(Sum)
  LIBTORCH_TIDY_ALGORITHM(Min)
  LIBTORCH_TIDY_ALGORITHM(Max)
  LIBTORCH_TIDY_ALGORITHM(ArgMin)
  LIBTORCH_TIDY_ALGORITHM(ArgMax)
  LIBTORCH_TIDY_ALGORITHM(ReduceByKey)
};
struct DeviceScan {
  LIBTORCH_TIDY_ALGORITHM(InclusiveSum)
  LIBTORCH_TIDY_ALGORITHM(ExclusiveSum)
  LIBTORCH_TIDY_ALGORITHM(InclusiveScan)
  LIBTORCH_TIDY_ALGORITHM(ExclusiveScan)
  LIBTORCH_TIDY_ALGORITHM(InclusiveSumByKey)
  LIBTORCH_TIDY_ALGORITHM(InclusiveScanByKey)
};
struct DeviceSelect {
  LIBTORCH_TIDY_ALGORITHM(If)
  LIBTORCH_TIDY_ALGORITHM(Flagged)
  LIBTORCH_TIDY_ALGORITHM(Unique)
  LIBTORCH_TIDY_ALGORITHM(UniqueByKey)
};
struct DeviceRunLengthEncode {
  LIBTORCH_TIDY_ALGORITHM(Encode)
};
struct DeviceHistogram {
  LIBTORCH_TIDY_ALGORITHM(HistogramEven)
  LIBTORCH_TIDY_ALGORITHM(HistogramRange)
};
struct DeviceSegmentedRadixSort : DeviceRadixSort {};
struct DeviceSegmentedSort : DeviceRadixSort {};
struct DeviceMergeSort : DeviceRadixSort {};
struct DeviceSegmentedReduce : DeviceReduce {};
struct DevicePartition : DeviceSelect {};
#undef LIBTORCH_TIDY_ALGORITHM
} // namespace cub
