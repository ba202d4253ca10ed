// The part of the runtime that CUDA and HIP share, but for a prefix. The
// includer gives that in LIBTORCH_TIDY_GPU. Both use CUDA's types for errors and
// streams, since LibTorch's headers do.

#pragma push_macro("GPU")
#pragma push_macro("API")
#undef GPU
#undef API
#define GPU(Name) LIBTORCH_TIDY_GPU(Name)
#define API(Name) cudaError LIBTORCH_TIDY_GPU(Name)

// Errors.
using GPU(Error_t) = cudaError;
constexpr cudaError GPU(Success){0}, GPU(ErrorInvalidValue){1},
    GPU(ErrorMemoryAllocation){2}, GPU(ErrorInitializationError){3},
    GPU(ErrorCudartUnloading){4}, GPU(ErrorInvalidConfiguration){9},
    GPU(ErrorInsufficientDriver){35}, GPU(ErrorInvalidDeviceFunction){98},
    GPU(ErrorNoDevice){100}, GPU(ErrorInvalidDevice){101},
    GPU(ErrorNotReady){600}, GPU(ErrorIllegalAddress){700},
    GPU(ErrorLaunchOutOfResources){701}, GPU(ErrorPeerAccessAlreadyEnabled){704},
    GPU(ErrorAssert){710}, GPU(ErrorLaunchFailure){719},
    GPU(ErrorNotSupported){801}, GPU(ErrorUnknown){999};
API(GetLastError)();
API(PeekAtLastError)();
const char *GPU(GetErrorString)(cudaError);
const char *GPU(GetErrorName)(cudaError);

// Devices.
enum GPU(Limit) {
  GPU(LimitStackSize), GPU(LimitPrintfFifoSize), GPU(LimitMallocHeapSize)
};
API(SetDevice)(int device);
API(GetDevice)(int *device);
API(GetDeviceCount)(int *count);
API(GetDeviceProperties)(cudaDeviceProp *, int device);
API(DeviceSynchronize)();
API(ThreadSynchronize)();
API(DeviceReset)();
API(DeviceSetLimit)(GPU(Limit), size_t);
API(DeviceGetLimit)(size_t *, GPU(Limit));
API(DeviceCanAccessPeer)(int *, int device, int peer);
API(DeviceEnablePeerAccess)(int peer, unsigned flags);
API(DeviceGetStreamPriorityRange)(int *least, int *greatest);
API(DriverGetVersion)(int *);
API(RuntimeGetVersion)(int *);
API(ProfilerStart)();
API(ProfilerStop)();

// Streams and events.
using GPU(Stream_t) = struct CUstream_st *;
using GPU(Event_t) = struct CUevent_st *;
using GPU(HostFn_t) = void (*)(void *);
constexpr unsigned GPU(StreamNonBlocking) = 1, GPU(EventDefault) = 0,
    GPU(EventBlockingSync) = 1, GPU(EventDisableTiming) = 2,
    GPU(EventInterprocess) = 4, GPU(EventRecordDefault) = 0,
    GPU(EventRecordExternal) = 1, GPU(EventWaitDefault) = 0,
    GPU(EventWaitExternal) = 1;
API(StreamCreate)(GPU(Stream_t) *);
API(StreamCreateWithFlags)(GPU(Stream_t) *, unsigned flags);
API(StreamCreateWithPriority)(GPU(Stream_t) *, unsigned flags, int priority);
API(StreamGetPriority)(GPU(Stream_t), int *);
API(StreamDestroy)(GPU(Stream_t));
API(StreamQuery)(GPU(Stream_t));
API(StreamSynchronize)(GPU(Stream_t));
API(StreamWaitEvent)(GPU(Stream_t) stream, GPU(Event_t), unsigned flags = 0);
API(LaunchHostFunc)(GPU(Stream_t), GPU(HostFn_t), void *);
API(EventCreate)(GPU(Event_t) *, unsigned flags = 0);
API(EventCreateWithFlags)(GPU(Event_t) *, unsigned flags);
API(EventDestroy)(GPU(Event_t));
API(EventQuery)(GPU(Event_t));
API(EventRecord)(GPU(Event_t), GPU(Stream_t) stream = 0);
API(EventRecordWithFlags)(GPU(Event_t), GPU(Stream_t) stream = 0, unsigned flags = 0);
API(EventSynchronize)(GPU(Event_t));
API(EventElapsedTime)(float *, GPU(Event_t) start, GPU(Event_t) end);

// Memory.
enum GPU(MemcpyKind) {
  GPU(MemcpyHostToHost), GPU(MemcpyHostToDevice), GPU(MemcpyDeviceToHost),
  GPU(MemcpyDeviceToDevice), GPU(MemcpyDefault)
};
enum GPU(MemoryType) {
  GPU(MemoryTypeUnregistered), GPU(MemoryTypeHost), GPU(MemoryTypeDevice),
  GPU(MemoryTypeManaged)
};
struct GPU(PointerAttributes) {
  GPU(MemoryType) type;
  int device;
  void *devicePointer, *hostPointer;
};
struct GPU(IpcMemHandle_t) { char reserved[64]; };
struct GPU(IpcEventHandle_t) { char reserved[64]; };
using GPU(MemPool_t) = struct CUmemPoolHandle_st *;
using GPU(Array_t) = struct cudaArray *;
using GPU(TextureObject_t) = unsigned long long;
using GPU(SurfaceObject_t) = unsigned long long;
using GPU(GraphicsResource_t) = struct cudaGraphicsResource *;
constexpr unsigned GPU(HostAllocDefault) = 0, GPU(HostAllocPortable) = 1,
    GPU(HostAllocMapped) = 2, GPU(HostAllocWriteCombined) = 4,
    GPU(HostRegisterDefault) = 0, GPU(HostRegisterPortable) = 1,
    GPU(HostRegisterMapped) = 2, GPU(MemAttachGlobal) = 1,
    GPU(IpcMemLazyEnablePeerAccess) = 1;
template <class T> API(Malloc)(T **, size_t);
template <class T> API(MallocAsync)(T **, size_t, GPU(Stream_t));
template <class T> API(MallocHost)(T **, size_t, unsigned flags = 0);
template <class T> API(MallocManaged)(T **, size_t, unsigned flags = 1);
template <class T> API(MallocPitch)(T **, size_t *pitch, size_t, size_t);
template <class T> API(HostAlloc)(T **, size_t, unsigned flags);
template <class T> API(HostGetDevicePointer)(T **, void *, unsigned flags);
API(Free)(void *);
API(FreeAsync)(void *, GPU(Stream_t));
API(FreeHost)(void *);
API(HostRegister)(void *, size_t, unsigned flags);
API(HostUnregister)(void *);
API(MemGetInfo)(size_t *free, size_t *total);
API(MemPrefetchAsync)(const void *, size_t, int device, GPU(Stream_t) stream = 0);
API(PointerGetAttributes)(GPU(PointerAttributes) *, const void *);
API(Memcpy)(void *dst, const void *src, size_t count, GPU(MemcpyKind) kind);
API(MemcpyAsync)(void *dst, const void *src, size_t count, GPU(MemcpyKind) kind,
                 GPU(Stream_t) stream = 0);
API(Memcpy2D)(void *dst, size_t dpitch, const void *src, size_t spitch,
              size_t width, size_t height, GPU(MemcpyKind) kind);
API(Memcpy2DAsync)(void *dst, size_t dpitch, const void *src, size_t spitch,
                   size_t width, size_t height, GPU(MemcpyKind) kind,
                   GPU(Stream_t) stream = 0);
API(MemcpyPeer)(void *dst, int to, const void *src, int from, size_t count);
API(MemcpyPeerAsync)(void *dst, int to, const void *src, int from, size_t count,
                     GPU(Stream_t) stream = 0);
template <class T>
API(MemcpyToSymbol)(const T &, const void *src, size_t count, size_t offset = 0,
                    GPU(MemcpyKind) kind = GPU(MemcpyHostToDevice));
template <class T>
API(MemcpyToSymbolAsync)(const T &, const void *src, size_t count,
                         size_t offset = 0,
                         GPU(MemcpyKind) kind = GPU(MemcpyHostToDevice),
                         GPU(Stream_t) stream = 0);
template <class T>
API(MemcpyFromSymbol)(void *dst, const T &, size_t count, size_t offset = 0,
                      GPU(MemcpyKind) kind = GPU(MemcpyDeviceToHost));
template <class T> API(GetSymbolAddress)(void **, const T &);
API(Memset)(void *, int value, size_t count);
API(MemsetAsync)(void *, int value, size_t count, GPU(Stream_t) stream = 0);
API(IpcGetMemHandle)(GPU(IpcMemHandle_t) *, void *);
API(IpcOpenMemHandle)(void **, GPU(IpcMemHandle_t), unsigned flags);
API(IpcCloseMemHandle)(void *);
API(IpcGetEventHandle)(GPU(IpcEventHandle_t) *, GPU(Event_t));
API(IpcOpenEventHandle)(GPU(Event_t) *, GPU(IpcEventHandle_t));

// Kernels.
enum GPU(FuncAttribute) {
  GPU(FuncAttributeMaxDynamicSharedMemorySize),
  GPU(FuncAttributePreferredSharedMemoryCarveout),
  GPU(FuncAttributeNonPortableClusterSizeAllowed)
};
enum GPU(FuncCache) {
  GPU(FuncCachePreferNone), GPU(FuncCachePreferShared), GPU(FuncCachePreferL1),
  GPU(FuncCachePreferEqual)
};
enum { GPU(SharedmemCarveoutMaxL1), GPU(SharedmemCarveoutMaxShared) = 100 };
struct GPU(FuncAttributes) {
  size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
  int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion,
      maxDynamicSharedSizeBytes;
};
enum GPU(LaunchAttributeID) {
  GPU(LaunchAttributeCooperative), GPU(LaunchAttributeClusterDimension),
  GPU(LaunchAttributeProgrammaticStreamSerialization),
  GPU(LaunchAttributePriority)
};
struct GPU(LaunchAttribute) {
  GPU(LaunchAttributeID) id;
  union {
    struct { unsigned x, y, z; } clusterDim;
    int cooperative, programmaticStreamSerializationAllowed, priority;
  } val;
};
struct GPU(LaunchConfig_t) {
  dim3 gridDim, blockDim;
  size_t dynamicSmemBytes;
  GPU(Stream_t) stream;
  GPU(LaunchAttribute) *attrs;
  unsigned numAttrs;
};
template <class F> API(FuncSetAttribute)(F *, GPU(FuncAttribute), int);
template <class F> API(FuncSetCacheConfig)(F *, GPU(FuncCache));
template <class F> API(FuncGetAttributes)(GPU(FuncAttributes) *, F *);
template <class F>
API(LaunchKernel)(F *, dim3, dim3, void **args, size_t = 0, GPU(Stream_t) stream = 0);
template <class F>
API(LaunchCooperativeKernel)(F *, dim3, dim3, void **args, size_t = 0,
                             GPU(Stream_t) stream = 0);
template <class F, class... A>
API(LaunchKernelEx)(const GPU(LaunchConfig_t) *, F *, const A &...);
API(LaunchKernelExC)(const GPU(LaunchConfig_t) *, const void *, void **args);
template <class F>
API(OccupancyMaxActiveBlocksPerMultiprocessor)(int *, F, int, size_t);
template <class F>
API(OccupancyMaxPotentialBlockSize)(int *, int *, F, size_t = 0, int = 0);
template <class F>
API(OccupancyMaxActiveClusters)(int *, F *, const GPU(LaunchConfig_t) *);

// Graphs.
using GPU(Graph_t) = struct CUgraph_st *;
using GPU(GraphExec_t) = struct CUgraphExec_st *;
using GPU(GraphNode_t) = struct CUgraphNode_st *;
using GPU(UserObject_t) = struct CUuserObject_st *;
using GPU(GraphConditionalHandle) = unsigned long long;
enum GPU(GraphConditionalNodeType) { GPU(GraphCondTypeIf), GPU(GraphCondTypeWhile) };
enum GPU(GraphNodeType) {
  GPU(GraphNodeTypeKernel), GPU(GraphNodeTypeMemcpy), GPU(GraphNodeTypeMemset)
};
enum GPU(StreamCaptureMode) {
  GPU(StreamCaptureModeGlobal), GPU(StreamCaptureModeThreadLocal),
  GPU(StreamCaptureModeRelaxed)
};
enum GPU(StreamCaptureStatus) {
  GPU(StreamCaptureStatusNone), GPU(StreamCaptureStatusActive),
  GPU(StreamCaptureStatusInvalidated)
};
enum { GPU(UserObjectNoDestructorSync) = 1, GPU(GraphUserObjectMove) = 1 };
struct GPU(KernelNodeParams) {
  void *func;
  dim3 gridDim, blockDim;
  unsigned sharedMemBytes;
  void **kernelParams, **extra;
};
API(StreamBeginCapture)(GPU(Stream_t), GPU(StreamCaptureMode));
API(StreamEndCapture)(GPU(Stream_t), GPU(Graph_t) *);
API(StreamIsCapturing)(GPU(Stream_t), GPU(StreamCaptureStatus) *);
API(ThreadExchangeStreamCaptureMode)(GPU(StreamCaptureMode) *);
template <class... A> API(StreamGetCaptureInfo)(GPU(Stream_t), A...);
template <class... A> API(GraphInstantiate)(GPU(GraphExec_t) *, A...);
API(GraphLaunch)(GPU(GraphExec_t), GPU(Stream_t));
API(GraphDestroy)(GPU(Graph_t));
API(GraphExecDestroy)(GPU(GraphExec_t));
API(GraphGetNodes)(GPU(Graph_t), GPU(GraphNode_t) *, size_t *);
API(GraphNodeGetType)(GPU(GraphNode_t), GPU(GraphNodeType) *);
API(GraphKernelNodeGetParams)(GPU(GraphNode_t), GPU(KernelNodeParams) *);
API(GraphExecKernelNodeSetParams)(GPU(GraphExec_t), GPU(GraphNode_t),
                                  const GPU(KernelNodeParams) *);
API(UserObjectCreate)(GPU(UserObject_t) *, void *, GPU(HostFn_t), unsigned,
                      unsigned flags);
API(UserObjectRelease)(GPU(UserObject_t), unsigned count = 1);
API(GraphRetainUserObject)(GPU(Graph_t), GPU(UserObject_t), unsigned count = 1,
                           unsigned flags = 0);

#pragma pop_macro("API")
#pragma pop_macro("GPU")
#undef LIBTORCH_TIDY_GPU
