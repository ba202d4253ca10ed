// A stand-in for the CUDA runtime, to preload under a CUDA build of LibTorch on
// a machine with no GPU. LibTorch's allocator, streams, error checks and
// autograd threads are then the real ones. There are two devices, whose memory
// is the host's. Copies happen and kernels do not, and CUDA's rules for errors
// are only imitated, so this proves nothing about a GPU.
//
//   STAND_IN_FAULT        a kernel with this in its name corrupts its device
//   STAND_IN_MALLOC_MS    how long cudaMalloc takes
//   CUDA_LAUNCH_BLOCKING  as in CUDA: the launch itself reports the fault
//
// A function that is missing here reaches the real runtime, and fails there.

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <cuda_runtime_api.h>
#include <map>
#include <mutex>
#include <sys/mman.h>
#include <unistd.h>
#include <utility>

namespace {

constexpr int DeviceCount = 2;
constexpr size_t Capacity = size_t(4) << 30;
constexpr int MaxThreads = 1024;

struct Device {
  /// A kernel has failed, and the next wait will find out.
  std::atomic<bool> Faulted{false};
  /// From then on every call fails.
  std::atomic<bool> Corrupt{false};
  std::atomic<size_t> Used{0};
} Devices[DeviceCount];

struct Block {
  size_t Bytes;
  Device *Owner;
};

struct Tables {
  std::mutex Mutex;
  std::map<void *, Block> Blocks;
  std::map<const void *, const char *> KernelNames;
};

/// Libraries register kernels before our constructors, and free memory after
/// our destructors.
Tables &tables() {
  static auto *All = new Tables;
  return *All;
}

std::atomic<cudaStream_t> Capturing{nullptr};
std::atomic<long> Launches{0};
thread_local int Current = 0;
thread_local cudaError_t LastError = cudaSuccess;
thread_local struct {
  dim3 Grid, Threads;
  size_t Shared;
  void *Stream;
} Configuration;

cudaError_t result(cudaError_t Error = cudaSuccess) {
  if (Devices[Current].Corrupt)
    Error = cudaErrorAssert;
  if (Error != cudaSuccess)
    LastError = Error;
  return Error;
}

cudaError_t waitFor(cudaStream_t Stream) {
  if (Stream && Stream == Capturing)
    return result(cudaErrorStreamCaptureUnsupported);
  if (Devices[Current].Faulted)
    Devices[Current].Corrupt = true;
  return result();
}

cudaError_t launch(const void *Kernel) {
  ++Launches;
  if (const char *Fault = std::getenv("STAND_IN_FAULT")) {
    std::lock_guard<std::mutex> Lock(tables().Mutex);
    if (const char *Name = tables().KernelNames[Kernel];
        Name && std::strstr(Name, Fault))
      Devices[Current].Faulted = true;
  }
  return std::getenv("CUDA_LAUNCH_BLOCKING") ? waitFor(nullptr) : result();
}

template <typename T> cudaError_t give(T *Out, const T &Value) {
  if (Out)
    *Out = Value;
  return cudaSuccess;
}

/// An opaque handle that differs from every other.
template <typename Handle> cudaError_t giveHandle(Handle *Out) {
  static std::atomic<uintptr_t> Next{0x1000};
  return give(Out, reinterpret_cast<Handle>(Next += 16));
}

} // namespace

/// Defines a function whatever its declaration, to do nothing and return 0.
#define SUCCEEDS(Name)                                                         \
  int succeed_##Name() __asm__(#Name);                                         \
  int succeed_##Name() { return 0; }

extern "C" {

long stand_in_launches() { return Launches; }

// Errors.

cudaError_t cudaPeekAtLastError() {
  return Devices[Current].Corrupt ? cudaErrorAssert : LastError;
}
cudaError_t cudaGetLastError() {
  cudaError_t Error = cudaPeekAtLastError();
  LastError = cudaSuccess;
  return Error;
}

// Devices.

cudaError_t cudaGetDeviceCount(int *Count) { return give(Count, DeviceCount); }
cudaError_t cudaGetDevice(int *Index) { return give(Index, Current); }
cudaError_t cudaSetDevice(int Index) {
  if (Index < 0 || Index >= DeviceCount)
    return result(cudaErrorInvalidDevice);
  return give(&Current, Index);
}
cudaError_t cudaDriverGetVersion(int *V) { return give(V, CUDART_VERSION); }
cudaError_t cudaDeviceGetAttribute(int *Value, cudaDeviceAttr, int) {
  return give(Value, MaxThreads);
}
cudaError_t cudaGetDeviceProperties(cudaDeviceProp *Out, int) {
  cudaDeviceProp P{};
  std::strcpy(P.name, "stand-in");
  P.major = 9;
  P.warpSize = 32;
  P.multiProcessorCount = 100;
  P.totalGlobalMem = Capacity;
  P.maxThreadsPerBlock = P.maxThreadsPerMultiProcessor = MaxThreads;
  P.sharedMemPerBlock = P.sharedMemPerBlockOptin = 48 << 10;
  P.sharedMemPerMultiprocessor = P.sharedMemPerBlock;
  P.regsPerBlock = P.regsPerMultiprocessor = 64 << 10;
  std::fill_n(P.maxThreadsDim, 3, MaxThreads);
  std::fill_n(P.maxGridSize, 3, 65535);
  P.maxGridSize[0] = INT32_MAX;
  return give(Out, P);
}

// Kernels.

void **__cudaRegisterFatBinary(void *) {
  static void *Handle;
  return &Handle;
}
void __cudaRegisterFunction(void **, const char *Kernel, char *,
                            const char *Name) {
  std::lock_guard<std::mutex> Lock(tables().Mutex);
  tables().KernelNames[Kernel] = Name;
}
unsigned __cudaPushCallConfiguration(dim3 Grid, dim3 Threads, size_t Shared,
                                     void *Stream) {
  Configuration = {Grid, Threads, Shared, Stream};
  return 0;
}
cudaError_t __cudaPopCallConfiguration(dim3 *Grid, dim3 *Threads,
                                       size_t *Shared, void **Stream) {
  *Grid = Configuration.Grid;
  *Threads = Configuration.Threads;
  *Shared = Configuration.Shared;
  return give(Stream, Configuration.Stream);
}
cudaError_t __cudaGetKernel(const void **Out, const void *Kernel) {
  return give(Out, Kernel);
}
cudaError_t __cudaLaunchKernel(const void *Kernel) { return launch(Kernel); }
cudaError_t cudaLaunchKernel(const void *Kernel, dim3, dim3, void **, size_t,
                             cudaStream_t) {
  return launch(Kernel);
}
cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *, const void *Kernel,
                                void **) {
  return launch(Kernel);
}
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *Out, const void *) {
  cudaFuncAttributes A{};
  A.maxThreadsPerBlock = MaxThreads;
  A.ptxVersion = A.binaryVersion = 90;
  A.numRegs = 32;
  return give(Out, A);
}
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *Blocks,
                                                                   const void *,
                                                                   int, size_t,
                                                                   unsigned) {
  return give(Blocks, 1);
}
SUCCEEDS(__cudaRegisterFatBinaryEnd)
SUCCEEDS(__cudaRegisterVar)
SUCCEEDS(__cudaUnregisterFatBinary)
SUCCEEDS(cudaFuncSetAttribute)

// Memory.

cudaError_t cudaMalloc(void **Out, size_t Bytes) {
  if (const char *Delay = std::getenv("STAND_IN_MALLOC_MS"))
    usleep(std::atoi(Delay) * 1000);
  Device &Owner = Devices[Current];
  if (Owner.Corrupt || Bytes > Capacity - Owner.Used)
    return result(cudaErrorMemoryAllocation);
  // Pages that nothing touches take no memory.
  *Out = mmap(nullptr, Bytes, PROT_READ | PROT_WRITE,
              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (*Out == MAP_FAILED)
    return result(cudaErrorMemoryAllocation);
  Owner.Used += Bytes;
  std::lock_guard<std::mutex> Lock(tables().Mutex);
  tables().Blocks[*Out] = {Bytes, &Owner};
  return cudaSuccess;
}
cudaError_t cudaFree(void *Address) {
  std::lock_guard<std::mutex> Lock(tables().Mutex);
  if (auto Freed = tables().Blocks.extract(Address)) {
    Freed.mapped().Owner->Used -= Freed.mapped().Bytes;
    munmap(Address, Freed.mapped().Bytes);
  }
  return cudaSuccess;
}
cudaError_t cudaMemGetInfo(size_t *Free, size_t *Total) {
  *Free = Capacity - Devices[Current].Used;
  *Total = Capacity;
  return result();
}
cudaError_t cudaHostAlloc(void **Out, size_t Bytes, unsigned) {
  return give(Out, std::calloc(Bytes + 1, 1));
}
cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *Out, const void *) {
  return give(Out, {});
}
cudaError_t cudaMemcpyAsync(void *To, const void *From, size_t Bytes,
                            cudaMemcpyKind, cudaStream_t) {
  std::memmove(To, From, Bytes);
  return result();
}
cudaError_t cudaMemsetAsync(void *, int, size_t, cudaStream_t) {
  return result();
}

// Streams, events and graphs.

cudaError_t cudaStreamSynchronize(cudaStream_t S) { return waitFor(S); }
cudaError_t cudaDeviceSynchronize() { return waitFor(nullptr); }
cudaError_t cudaDeviceGetStreamPriorityRange(int *Least, int *Greatest) {
  *Least = 0;
  return give(Greatest, -3);
}
cudaError_t cudaStreamCreateWithPriority(cudaStream_t *Out, unsigned, int) {
  return giveHandle(Out);
}
cudaError_t cudaEventCreateWithFlags(cudaEvent_t *Out, unsigned) {
  return giveHandle(Out);
}
cudaError_t cudaStreamBeginCapture(cudaStream_t Stream, cudaStreamCaptureMode) {
  Capturing = Stream;
  return result();
}
cudaError_t cudaStreamEndCapture(cudaStream_t, cudaGraph_t *Out) {
  Capturing = nullptr;
  return giveHandle(Out);
}
cudaError_t cudaStreamIsCapturing(cudaStream_t Stream,
                                  cudaStreamCaptureStatus *Status) {
  *Status = Stream && Stream == Capturing ? cudaStreamCaptureStatusActive
                                          : cudaStreamCaptureStatusNone;
  return result();
}
cudaError_t cudaStreamGetCaptureInfo(cudaStream_t Stream,
                                     cudaStreamCaptureStatus *Status,
                                     unsigned long long *Id, cudaGraph_t *,
                                     const cudaGraphNode_t **,
                                     const cudaGraphEdgeData **, size_t *) {
  give(Id, 1ULL);
  return cudaStreamIsCapturing(Stream, Status);
}
cudaError_t cudaGraphGetNodes(cudaGraph_t, cudaGraphNode_t *, size_t *Count) {
  return give(Count, size_t(1));
}
cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *Out, cudaGraph_t,
                                          unsigned long long) {
  return giveHandle(Out);
}
SUCCEEDS(cudaEventDestroy)
SUCCEEDS(cudaEventQuery)
SUCCEEDS(cudaEventRecord)
SUCCEEDS(cudaEventRecordWithFlags)
SUCCEEDS(cudaGraphDestroy)
SUCCEEDS(cudaGraphExecDestroy)
SUCCEEDS(cudaGraphLaunch)
SUCCEEDS(cudaStreamWaitEvent)
SUCCEEDS(cudaThreadExchangeStreamCaptureMode)

// The driver, whose library this also replaces.

int cuDevicePrimaryCtxGetState(int, unsigned *Flags, int *Active) {
  *Flags = 0;
  return give(Active, 1);
}
int cuCtxGetCurrent(void **Context) {
  return give<void *>(Context, &Devices[Current]);
}
cudaError_t
cudaGetDriverEntryPointByVersion(const char *, void **Function, unsigned,
                                 unsigned long long,
                                 cudaDriverEntryPointQueryResult *Status) {
  *Function = reinterpret_cast<void *>(+[] { return 0; });
  return give(Status, cudaDriverEntryPointSuccess);
}
SUCCEEDS(cuInit)

// cuBLAS.

int cublasCreate_v2(void **Handle) { return giveHandle(Handle); }
int cublasLtMatmulAlgoGetHeuristic(void *, void *, void *, void *, void *,
                                   void *, void *, int, void *, int *Found) {
  return give(Found, 1);
}
SUCCEEDS(cublasDestroy_v2)
SUCCEEDS(cublasGemmEx)
SUCCEEDS(cublasLtMatmul)
SUCCEEDS(cublasSetMathMode)
SUCCEEDS(cublasSetStream_v2)
SUCCEEDS(cublasSetWorkspace_v2)
SUCCEEDS(cublasSgemm_v2)

} // extern "C"
