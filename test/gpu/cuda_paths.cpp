// What needs a CUDA build of LibTorch: its allocator, streams, graph capture and
// errors. Each scenario means the same on a GPU and over cuda_stand_in.cpp, and
// utils/gpu_scenarios.py says what it must show.
//
// Usage: cuda_paths SCENARIO

#include "../Runtime/Inputs/Scenarios.h"
#include <ATen/ATen.h>
#include <ATen/cuda/CUDAGraph.h>
#include <ATen/record_function.h>
#include <c10/core/StreamGuard.h>
#include <c10/cuda/CUDACachingAllocator.h>
#include <c10/cuda/CUDAStream.h>
#include <dlfcn.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

namespace {

constexpr int SkippedStatus = 77;
constexpr int64_t FloatsPerMiB = 1 << 18;

at::Tensor table() { return at::ones({4, 3}, at::kCUDA); }

// These are copied from the host, so that they have values without a kernel.
at::Tensor indices(const std::vector<int64_t> &Values) {
  return at::tensor(Values).to(at::kCUDA);
}
at::Tensor floats(const std::vector<float> &Values) {
  return at::tensor(Values).to(at::kCUDA);
}

template <typename Fn> void attempt(const Fn &Use) {
  try {
    Use();
    std::puts("no error");
  } catch (const c10::Error &Error) {
    std::puts(Error.msg().substr(0, Error.msg().find('\n')).c_str());
  }
}

void outOfMemory() {
  std::vector<at::Tensor> Blocks;
  for (;;)
    Blocks.push_back(at::empty({1024 * FloatsPerMiB}, at::kCUDA));
}

/// The forward pass fits, and the gradient of `sin` does not.
void outOfMemoryInBackward() {
  at::Tensor Weights = at::empty({256 * FloatsPerMiB}, at::kCUDA);
  at::Tensor Wave = Weights.requires_grad_().sin(); // MARK: forward
  at::Tensor Loss = Wave.sum();
  std::vector<at::Tensor> Ballast;
  attempt([&] {
    for (;;)
      Ballast.push_back(at::empty_like(Weights));
  });
  Loss.backward();
}

/// The index only goes bad behind slow work on a side stream, so a check on
/// any other stream would pass it.
void sideStream() {
  at::Tensor Table = table();
  at::Tensor Index = indices({0});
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
  at::Tensor Index = indices({1});
  at::Tensor Row = Table.index_select(0, Index);
  at::cuda::CUDAGraph Graph;
  Graph.capture_begin();
  Row = Table.index_select(0, Index);
  Graph.capture_end();
  std::puts("captured");
  Graph.replay();
  std::printf("sum %g\n", Row.sum().item<double>());
}

void corrupt() {
  at::Tensor Table = table();
  at::_assert_async(Table.sum().eq(0));
  Table.sum().item();
}

/// With the guard off, and CUDA_LAUNCH_BLOCKING=1.
void corruptAtLaunch() {
  at::Tensor Weights = floats({1, -1});
  Weights.multinomial(1);
}

void corruptSecondGpu() {
  if (c10::cuda::device_count() < 2) {
    std::puts("it needs two GPUs");
    std::exit(SkippedStatus);
  }
  at::Tensor First = table();
  at::Tensor Second = at::zeros({1}, at::Device(at::kCUDA, 1));
  at::_assert_async(Second);
  attempt(
      [&] { First.cos_().sin_().cos_().sin_().cos_().sin_().cos_().sin_(); });
  Second.cpu();
}

/// An error of the program's own waits for the next launch. Neither the guard,
/// however it reads the index, nor the test for a corrupt context may use it up.
void uncheckedError() {
  // From whichever CUDA runtime LibTorch has loaded.
  auto *SetDevice = reinterpret_cast<decltype(&cudaSetDevice)>(
      dlsym(RTLD_DEFAULT, "cudaSetDevice"));
  at::Tensor Table = table();
  for (size_t Count : {1, 100'000}) {
    at::Tensor Index = indices(std::vector<int64_t>(Count));
    SetDevice(1000);
    attempt([&] { Table.select(0, 9); });
    attempt([&] { Table.index_select(0, Index); });
  }
}

void badValues() {
  at::Tensor Table = table();
  attempt([&] { at::binary_cross_entropy(floats({1, 1}), floats({0, 255})); });
  attempt([&] { at::embedding_bag(Table, indices({1, 2}), indices({0, 50})); });
  attempt(
      [&] { at::embedding_bag(Table, indices({1, 2}), indices({0, 2, 1})); });
  attempt([&] { at::embedding_renorm_(Table, indices({1, 9}), 1, 2); });
  attempt([&] { floats({1, -1}).multinomial(1); });
  attempt([&] { floats({0, 0}).multinomial(1); });
  attempt([&] { at::one_hot(indices({0, 3}), 3); });
  attempt(
      [&] { Table.index({indices({0, 1, 2, -5}).view({2, 2}).select(1, 1)}); });
  std::printf("usable: %g\n", floats({1}).item<double>());
}

void badIndex() {
  table().index_select(0, indices({9})); // MARK: lookup
}

/// The runtime reads each loss through pinned memory.
void nanLoss() {
  for (float Value : {1.0F, NAN, 1.0F}) {
    at::Tensor Loss = floats({Value}).requires_grad_().squeeze();
    Loss.backward();
    Loss.item();
  }
}

/// The program has made every wait an error.
void waitsForbidden() {
  at::Tensor Table = table();
  at::Tensor Index = indices({1});
  c10::cuda::warning_state().set_sync_debug_mode(
      c10::cuda::SyncDebugMode::L_ERROR);
  attempt([&] { Table.index_select(0, Index); });
}

/// Counts the blocking reads from the device in a step with three guarded operations.
void waits() {
  at::Tensor Table = table().requires_grad_();
  at::Tensor Index = indices({0, 1, 2, 1});
  static std::atomic<int> Reads{0};
  auto Count = [](const at::RecordFunction &Call) {
    std::string Name = Call.name();
    auto Args = Call.inputs();
    if (Name == "aten::_local_scalar_dense")
      Reads += Args[0].toTensor().is_cuda();
    else if (Name == "aten::copy_" && !Args[2].toBool())
      Reads += Args[0].toTensor().is_cpu() && Args[1].toTensor().is_cuda();
    return std::unique_ptr<at::ObserverContext>();
  };
  at::addGlobalCallback(at::RecordFunctionCallback(Count).needsInputs(true));
  at::Tensor Hidden = at::embedding(Table, Index);
  at::Tensor Loss = at::cross_entropy_loss(Hidden, Index);
  Loss = Loss + Hidden.gather(1, Index.view({4, 1})).sum();
  Loss = Loss + std::get<0>(Hidden.max(1)).sum();
  int Forward = Reads.exchange(0);
  Loss.backward();
  std::printf("waits: %d forward, %d backward\n", Forward, Reads.load());
  if (void *Launches = dlsym(RTLD_DEFAULT, "stand_in_launches"))
    std::printf("launches: %ld\n", reinterpret_cast<long (*)()>(Launches)());
}

/// Each is like a data loader's, and uses only the CPU.
void runWorkers(int Count) {
  for (int Worker = 0; Worker < Count; ++Worker) {
    if (fork() == 0) {
      alarm(20);
      at::empty({4});
      _exit(0);
    }
    int Status = 0;
    TORCH_CHECK(wait(&Status) > 0 && Status == 0, "a worker hung or failed");
  }
  std::puts("the workers finished");
}

void forkedWorkers() {
  at::Tensor Weights = at::empty({256 * FloatsPerMiB}, at::kCUDA);
  runWorkers(4);
  Weights.sin_();
}

/// Another thread is nearly always inside the allocator, and holds its lock.
void forkWhileAllocating() {
  at::Tensor Table = table();
  std::atomic<bool> Done{false};
  std::thread Prefetch([&] {
    for (; !Done; usleep(1000)) {
      c10::cuda::CUDACachingAllocator::get()->allocate(size_t(100) << 20);
      c10::cuda::CUDACachingAllocator::emptyCache();
    }
  });
  attempt([] { runWorkers(10); });
  Done = true;
  Prefetch.join();
}

} // namespace

int main(int Argc, char **Argv) {
  return runScenario(Argc, Argv,
                     {{"out-of-memory", outOfMemory},
                      {"out-of-memory-in-backward", outOfMemoryInBackward},
                      {"side-stream", sideStream},
                      {"capture", capture},
                      {"corrupt", corrupt},
                      {"corrupt-at-launch", corruptAtLaunch},
                      {"corrupt-second-gpu", corruptSecondGpu},
                      {"unchecked-error", uncheckedError},
                      {"bad-values", badValues},
                      {"guard-on", badIndex},
                      {"guard-off", badIndex},
                      {"nan-loss", nanLoss},
                      {"waits-forbidden", waitsForbidden},
                      {"waits", waits},
                      {"waits-unguarded", waits},
                      {"forked-workers", forkedWorkers},
                      {"fork-while-allocating", forkWhileAllocating}});
}
