// What only a real GPU can show: the caching allocator's failure, streams,
// graph capture, and a context that a kernel has corrupted.
//
// Usage: cuda_paths SCENARIO

#include "../Runtime/Inputs/Scenarios.h"
#include <ATen/ATen.h>
#include <ATen/cuda/CUDAGraph.h>
#include <c10/core/StreamGuard.h>
#include <c10/cuda/CUDAStream.h>

namespace {

at::Tensor table() { return at::ones({4, 3}, at::kCUDA); }

at::Tensor index(int64_t Value) {
  return at::full({1}, Value, at::TensorOptions(at::kCUDA).dtype(at::kLong));
}

void outOfMemory() {
  std::vector<at::Tensor> Blocks;
  for (;;)
    Blocks.push_back(at::empty({int64_t(1) << 28}, at::kCUDA));
}

/// The index only goes bad behind slow work on a side stream, so a check on
/// any other stream would pass it.
void sideStream() {
  at::Tensor Table = table();
  at::Tensor Index = index(0);
  at::Tensor Work = at::zeros({4096, 4096}, at::kCUDA);
  Work.sum().item();
  c10::StreamGuard OnSide(c10::cuda::getStreamFromPool());
  for (int I = 0; I < 20; ++I)
    Work = Work.mm(Work);
  Index.add_(4);
  Table.index_select(0, Index);
}

void capture() {
  c10::StreamGuard OnSide(c10::cuda::getStreamFromPool());
  at::Tensor Table = table();
  at::Tensor Index = index(1);
  at::Tensor Row = Table.index_select(0, Index);
  at::cuda::CUDAGraph Graph;
  Graph.capture_begin();
  Row = Table.index_select(0, Index);
  Graph.capture_end();
  Graph.replay();
  std::printf("sum %g\n", Row.sum().item<double>());
}

void corrupt() {
  at::Tensor Table = table();
  at::_assert_async(Table.sum().eq(0));
  Table.sum().item();
}

} // namespace

int main(int Argc, char **Argv) {
  return runScenario(Argc, Argv,
                     {{"out-of-memory", outOfMemory},
                      {"side-stream", sideStream},
                      {"capture", capture},
                      {"corrupt", corrupt}});
}
