// cuDNN's types, and the calls that LibTorch's headers name.
#pragma once
#include <libtorch-tidy/gpu/library.h>

#define CUDNN_MAJOR 9
#define CUDNN_MINOR 10
#define CUDNN_PATCHLEVEL 0
#define CUDNN_VERSION 91000
#define CUDNN_DIM_MAX 8
using cudnnHandle_t = struct cudnnContext *;
enum cudnnStatus_t {
  CUDNN_STATUS_SUCCESS,
  CUDNN_STATUS_NOT_INITIALIZED,
  CUDNN_STATUS_BAD_PARAM,
  CUDNN_STATUS_NOT_SUPPORTED
};
enum cudnnDataType_t {
  CUDNN_DATA_FLOAT,
  CUDNN_DATA_DOUBLE,
  CUDNN_DATA_HALF,
  CUDNN_DATA_INT8,
  CUDNN_DATA_INT32,
  CUDNN_DATA_UINT8,
  CUDNN_DATA_BFLOAT16,
  CUDNN_DATA_INT64,
  CUDNN_DATA_BOOLEAN
};
enum cudnnTensorFormat_t { CUDNN_TENSOR_NCHW, CUDNN_TENSOR_NHWC };
enum cudnnMathType_t {
  CUDNN_DEFAULT_MATH,
  CUDNN_TENSOR_OP_MATH,
  CUDNN_FMA_MATH
};
enum cudnnConvolutionMode_t { CUDNN_CONVOLUTION, CUDNN_CROSS_CORRELATION };
enum cudnnNanPropagation_t { CUDNN_NOT_PROPAGATE_NAN, CUDNN_PROPAGATE_NAN };
enum cudnnActivationMode_t {
  CUDNN_ACTIVATION_SIGMOID,
  CUDNN_ACTIVATION_RELU,
  CUDNN_ACTIVATION_TANH,
  CUDNN_ACTIVATION_IDENTITY
};
enum cudnnBatchNormMode_t {
  CUDNN_BATCHNORM_PER_ACTIVATION,
  CUDNN_BATCHNORM_SPATIAL,
  CUDNN_BATCHNORM_SPATIAL_PERSISTENT
};
enum cudnnDirectionMode_t { CUDNN_UNIDIRECTIONAL, CUDNN_BIDIRECTIONAL };
enum cudnnRNNMode_t { CUDNN_RNN_RELU, CUDNN_RNN_TANH, CUDNN_LSTM, CUDNN_GRU };
enum cudnnRNNInputMode_t { CUDNN_LINEAR_INPUT, CUDNN_SKIP_INPUT };
enum cudnnRNNAlgo_t { CUDNN_RNN_ALGO_STANDARD, CUDNN_RNN_ALGO_PERSIST_STATIC };
enum cudnnRNNDataLayout_t {
  CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_UNPACKED,
  CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_PACKED
};
enum cudnnLossNormalizationMode_t {
  CUDNN_LOSS_NORMALIZATION_NONE,
  CUDNN_LOSS_NORMALIZATION_SOFTMAX
};
const char *cudnnGetErrorString(cudnnStatus_t);
size_t cudnnGetVersion();

#define LIBTORCH_TIDY_DESCRIPTOR(Name)                                         \
  using cudnn##Name##Descriptor_t = struct cudnn##Name##Struct *;              \
  cudnnStatus_t cudnnCreate##Name##Descriptor(cudnn##Name##Descriptor_t *),    \
      cudnnDestroy##Name##Descriptor(cudnn##Name##Descriptor_t);
LIBTORCH_TIDY_DESCRIPTOR(Tensor)
LIBTORCH_TIDY_DESCRIPTOR(Filter)
LIBTORCH_TIDY_DESCRIPTOR(Convolution)
LIBTORCH_TIDY_DESCRIPTOR(Activation)
LIBTORCH_TIDY_DESCRIPTOR(Dropout)
LIBTORCH_TIDY_DESCRIPTOR(RNN)
LIBTORCH_TIDY_DESCRIPTOR(RNNData)
LIBTORCH_TIDY_DESCRIPTOR(CTCLoss)
LIBTORCH_TIDY_DESCRIPTOR(SpatialTransformer)
LIBTORCH_TIDY_DESCRIPTOR(Pooling)
#undef LIBTORCH_TIDY_DESCRIPTOR

LIBTORCH_TIDY_CALL(cudnnStatus_t, cudnnCreate)
LIBTORCH_TIDY_CALL(cudnnStatus_t, cudnnDestroy)
LIBTORCH_TIDY_CALL(cudnnStatus_t, cudnnSetStream)
LIBTORCH_TIDY_CALL(cudnnStatus_t, cudnnSetTensor4dDescriptor)
LIBTORCH_TIDY_CALL(cudnnStatus_t, cudnnSetTensorNdDescriptor)
LIBTORCH_TIDY_CALL(cudnnStatus_t, cudnnSetFilter4dDescriptor)
LIBTORCH_TIDY_CALL(cudnnStatus_t, cudnnSetFilterNdDescriptor)
LIBTORCH_TIDY_CALL(cudnnStatus_t, cudnnSetConvolution2dDescriptor)
LIBTORCH_TIDY_CALL(cudnnStatus_t, cudnnSetConvolutionNdDescriptor)
LIBTORCH_TIDY_CALL(cudnnStatus_t, cudnnConvolutionForward)
