// NCCL's types, and its commonest calls.
#pragma once
#include <cuda_bf16.h>
#include <libtorch-tidy/gpu/library.h>

#define NCCL_MAJOR 2
#define NCCL_MINOR 21
#define NCCL_PATCH 0
#define NCCL_VERSION(X, Y, Z) ((X) * 10000 + (Y) * 100 + (Z))
#define NCCL_VERSION_CODE NCCL_VERSION(NCCL_MAJOR, NCCL_MINOR, NCCL_PATCH)
#define NCCL_UNIQUE_ID_BYTES 128
struct ncclUniqueId {
  char internal[NCCL_UNIQUE_ID_BYTES];
};
using ncclComm_t = struct ncclComm *;
enum ncclResult_t {
  ncclSuccess,
  ncclUnhandledCudaError,
  ncclSystemError,
  ncclInternalError,
  ncclInvalidArgument,
  ncclInvalidUsage,
  ncclRemoteError,
  ncclInProgress
};
enum ncclRedOp_t { ncclSum, ncclProd, ncclMax, ncclMin, ncclAvg };
enum ncclDataType_t {
  ncclInt8,
  ncclChar,
  ncclUint8,
  ncclInt32,
  ncclInt,
  ncclUint32,
  ncclInt64,
  ncclUint64,
  ncclFloat16,
  ncclHalf,
  ncclFloat32,
  ncclFloat,
  ncclFloat64,
  ncclDouble,
  ncclBfloat16
};
const char *ncclGetErrorString(ncclResult_t);

LIBTORCH_TIDY_CALL(ncclResult_t, ncclGetUniqueId)
LIBTORCH_TIDY_CALL(ncclResult_t, ncclCommInitRank)
LIBTORCH_TIDY_CALL(ncclResult_t, ncclCommDestroy)
LIBTORCH_TIDY_CALL(ncclResult_t, ncclCommCount)
LIBTORCH_TIDY_CALL(ncclResult_t, ncclCommUserRank)
LIBTORCH_TIDY_CALL(ncclResult_t, ncclGroupStart)
LIBTORCH_TIDY_CALL(ncclResult_t, ncclGroupEnd)
LIBTORCH_TIDY_CALL(ncclResult_t, ncclAllReduce)
LIBTORCH_TIDY_CALL(ncclResult_t, ncclAllGather)
LIBTORCH_TIDY_CALL(ncclResult_t, ncclReduceScatter)
LIBTORCH_TIDY_CALL(ncclResult_t, ncclReduce)
LIBTORCH_TIDY_CALL(ncclResult_t, ncclBroadcast)
LIBTORCH_TIDY_CALL(ncclResult_t, ncclSend)
LIBTORCH_TIDY_CALL(ncclResult_t, ncclRecv)
