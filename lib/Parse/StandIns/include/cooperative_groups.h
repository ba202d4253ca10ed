// The groups of threads that device functions name in their signatures.
#pragma once
#include <cuda_runtime.h>

namespace cooperative_groups {
struct thread_group {
  __device__ void sync() const;
  __device__ unsigned size() const, thread_rank() const;
};
struct thread_block : thread_group {
  __device__ dim3 group_index() const, thread_index() const;
};
struct grid_group : thread_group {};
struct cluster_group : thread_group {};
struct coalesced_group : thread_group {};
template <unsigned Size, class Parent = void>
struct thread_block_tile : thread_group {};
template <class T> struct plus {};
template <class T> struct greater {};
template <class T> struct less {};

__device__ thread_block this_thread_block();
__device__ grid_group this_grid();
template <unsigned Size>
__device__ thread_block_tile<Size> tiled_partition(const thread_group &);
} // namespace cooperative_groups
