//===- Names.h - How the libraries spell things -----------------*- C++ -*-===//
//
// The names that are not rows of the YAML files: namespaces, and what fixes
// write into the user's code.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_MODEL_NAMES_H
#define LIBTORCH_TIDY_MODEL_NAMES_H

#include "llvm/ADT/StringRef.h"

namespace torchtidy::names {

bool isTorchNamespace(llvm::StringRef Scope);
/// Whether it has the operators as free functions.
bool isOperatorNamespace(llvm::StringRef Scope);
bool isFunctionalNamespace(llvm::StringRef Scope);
/// Whether its functions fill their first argument with values.
bool isInitialiserNamespace(llvm::StringRef Scope);
/// Whether it wraps the operators whose names begin with its own, as
/// `torch::fft::rfft` does `fft_rfft`.
bool isPrefixNamespace(llvm::StringRef Scope);
bool isOpenCVNamespace(llvm::StringRef Scope);
/// Whether its functions keep nothing that they are given, unless they return
/// it.
bool isForgetfulNamespace(llvm::StringRef Scope);
/// These take a qualified name.
bool isInStandardLibrary(llvm::StringRef Name);
bool readsClock(llvm::StringRef Name);
/// ATen's `tensor` keeps the C++ type; the one in `torch` imitates Python.
bool isInATen(llvm::StringRef Name);
/// CUDA's plain name for a function of its runtime or of HIP's. It is empty for
/// any other function.
std::string runtimeName(llvm::StringRef Name);

// These take a class's own name.
bool isArrayRef(llvm::StringRef Class);
bool isIndexClass(llvm::StringRef Class);
bool isReferenceWrapper(llvm::StringRef Class);
/// One of OpenCV's proxies for a parameter.
bool isImageParameter(llvm::StringRef Class);
bool isImageOutput(llvm::StringRef Class);

/// Whether an in-place method replaces the elements with its one argument.
bool overwrites(llvm::StringRef Method);
/// Whether an in-place method can set every element to zero.
bool canZero(llvm::StringRef Method);

/// The number in a layer's name, as in `Conv2d`; zero if there is none.
int64_t spatialRank(llvm::StringRef Layer);
bool isHostDeviceString(llvm::StringRef Device);
/// 2 for `std::placeholders::_2`, and zero for any other tag object.
size_t placeholder(llvm::StringRef Tag);

/// The label of a closure's capture of its object.
constexpr llvm::StringLiteral This = "this";

/// The class that has the methods which fixes append.
constexpr llvm::StringLiteral TensorClass = "at::Tensor";
constexpr llvm::StringLiteral TensorImplClass = "c10::TensorImpl";
/// Its twin in the stable ABI, whose operators are free functions.
constexpr llvm::StringLiteral StableTensorClass = "torch::stable::Tensor";
constexpr llvm::StringLiteral StableScope = "torch::stable::";
/// With a dtype's enumerator after it, a dtype in the stable ABI.
constexpr llvm::StringLiteral StableDType = "torch::headeronly::ScalarType::";
/// Fixes need these, which depend on the headers and on the target's version.
constexpr llvm::StringLiteral StableClone = "torch::stable::clone";
constexpr llvm::StringLiteral StableStreamHandle =
    "torch::stable::accelerator::Stream::nativeHandle";
/// Whether a method that a fix calls is there as a free function.
bool isInStableABI(llvm::StringRef Method);
/// Eigen's view of a matrix whose products go element by element.
constexpr llvm::StringLiteral AsArray = "array";
/// The sizes of a launch's grid or block.
constexpr llvm::StringLiteral ExtentClass = "dim3";
/// One of the indices that `index` takes.
constexpr llvm::StringLiteral IndexClass = "at::indexing::TensorIndex";

// Methods of a tensor.
constexpr llvm::StringLiteral Copy = "copy_";
constexpr llvm::StringLiteral SetData = "set_data";
constexpr llvm::StringLiteral Add = "add";
constexpr llvm::StringLiteral Data = "data";
constexpr llvm::StringLiteral DataPointer = "data_ptr";
constexpr llvm::StringLiteral Dot = "dot";
constexpr llvm::StringLiteral Reshape = "reshape";
constexpr llvm::StringLiteral Size = "size";
constexpr llvm::StringLiteral Index = "index";
constexpr llvm::StringLiteral IndexPut = "index_put";
/// Turns `Index` into the method that writes.
constexpr llvm::StringLiteral PutSuffix = "_put_";
constexpr llvm::StringLiteral InPlaceSuffix = "_";

constexpr llvm::StringLiteral OutSuffix = "_out";

// Classes that lowering looks for among a class's bases.
constexpr llvm::StringLiteral ModuleClass = "torch::nn::Module";
constexpr llvm::StringLiteral ModuleHolderClass = "torch::nn::ModuleHolder";
constexpr llvm::StringLiteral FunctionClass = "torch::autograd::Function";
/// A module with its name, for a `Sequential`.
constexpr llvm::StringLiteral NamedModuleClass = "NamedAnyModule";
/// What `LOG` writes to, and its highest severity.
constexpr llvm::StringLiteral LoggerClass = "MessageLogger";
constexpr int64_t FatalSeverity = 3;

/// `std::launch::deferred`.
constexpr int64_t DeferredLaunch = 2;

/// It counts from its first argument, or from zero, up to its last.
constexpr llvm::StringLiteral IntegerRange = "c10::irange";

/// The padding with which a convolution keeps its input's sizes.
constexpr llvm::StringLiteral SamePadding = "kSame";

/// The reduction of a loss that keeps every element.
constexpr llvm::StringLiteral NoReduction = "kNone";

// Calls to append to a tensor.
constexpr llvm::StringLiteral CallClone = ".clone()";
constexpr llvm::StringLiteral CallDetach = ".detach()";
constexpr llvm::StringLiteral CallScalarType = ".scalar_type()";
constexpr llvm::StringLiteral CallSqueezeLast = ".squeeze(-1)";
constexpr llvm::StringLiteral CallUnsqueezeLast = ".unsqueeze(-1)";
/// `Type` is an expression that gives a dtype.
std::string callTo(llvm::StringRef Type);

// Methods of modules and optimizers.
constexpr llvm::StringLiteral Forward = "forward";
constexpr llvm::StringLiteral Backward = "backward";
constexpr llvm::StringLiteral RegisterModule = "register_module";
constexpr llvm::StringLiteral RegisterParameter = "register_parameter";
constexpr llvm::StringLiteral ZeroGrad = "zero_grad";

/// The method of a test's fixture that runs before the test.
constexpr llvm::StringLiteral SetUp = "SetUp";

/// It checks the launches before it.
constexpr llvm::StringLiteral LastError = "cudaGetLastError";
constexpr llvm::StringLiteral SetDefaultDType = "set_default_dtype";

/// Unlike the one in `torch`, it makes a list of one from a number.
constexpr llvm::StringLiteral ATenTensor = "at::tensor";

/// The parameter of the standard containers that is one element.
constexpr llvm::StringLiteral ElementParameter = "__x";

/// The method of a dataset that gives one example.
constexpr llvm::StringLiteral Get = "get";
/// The method of a transform that maps a whole example.
constexpr llvm::StringLiteral Apply = "apply";

/// An enumerator of `c10::DeviceType`.
constexpr llvm::StringLiteral HostDevice = "CPU";
/// Its tensors have sizes and no memory.
constexpr llvm::StringLiteral NoDevice = "Meta";

/// It is in both `torch` and `at`.
constexpr llvm::StringLiteral NoGradGuard = "NoGradGuard";

/// Something that needs a header of its own.
struct Included {
  llvm::StringLiteral Text;
  llvm::StringLiteral Header;
};

/// What the fixes of CUDA code write. `$` stands for an operand.
struct CudaSpelling {
  Included CurrentStream;
  Included LaunchCheck;
  Included StatusCheck;
  Included DeviceGuard;
  /// The guard's argument.
  llvm::StringLiteral DeviceOf;
};

constexpr CudaSpelling ATenCuda{
    {"c10::cuda::getCurrentCUDAStream()", "c10/cuda/CUDAStream.h"},
    {"C10_CUDA_KERNEL_LAUNCH_CHECK()", "c10/cuda/CUDAException.h"},
    {"C10_CUDA_CHECK($)", "c10/cuda/CUDAException.h"},
    {"c10::OptionalDeviceGuard", "ATen/DeviceGuard.h"},
    "at::device_of($)"};

/// `STD_CUDA_CHECK` is avoided, since it compiles only with `USE_CUDA`.
constexpr CudaSpelling StableCuda{
    {"static_cast<cudaStream_t>(torch::stable::accelerator::getCurrentStream("
     "torch::stable::accelerator::getCurrentDeviceIndex()).nativeHandle())",
     "torch/csrc/stable/accelerator.h"},
    {"STD_TORCH_CHECK(cudaGetLastError() == cudaSuccess)",
     "torch/headeronly/util/Exception.h"},
    {"STD_TORCH_CHECK($ == cudaSuccess)", "torch/headeronly/util/Exception.h"},
    {"torch::stable::accelerator::DeviceGuard",
     "torch/csrc/stable/accelerator.h"},
    "$.get_device_index()"};

} // namespace torchtidy::names

#endif // LIBTORCH_TIDY_MODEL_NAMES_H
