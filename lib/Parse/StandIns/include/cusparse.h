// cuSPARSE's types, and its commonest calls.
#pragma once
#include <cuComplex.h>
#include <cuda_fp16.h>
#include <libtorch-tidy/gpu/library.h>

#define CUSPARSE_VERSION 12500
using cusparseHandle_t = struct cusparseContext *;
using cusparseMatDescr_t = struct cusparseMatDescr *;
using cusparseDnVecDescr_t = struct cusparseDnVecDescr *;
using cusparseDnMatDescr_t = struct cusparseDnMatDescr *;
using cusparseSpMatDescr_t = struct cusparseSpMatDescr *;
enum cusparseStatus_t {
  CUSPARSE_STATUS_SUCCESS,
  CUSPARSE_STATUS_NOT_INITIALIZED,
  CUSPARSE_STATUS_ALLOC_FAILED,
  CUSPARSE_STATUS_INVALID_VALUE,
  CUSPARSE_STATUS_ARCH_MISMATCH,
  CUSPARSE_STATUS_EXECUTION_FAILED,
  CUSPARSE_STATUS_INTERNAL_ERROR,
  CUSPARSE_STATUS_NOT_SUPPORTED
};
enum cusparseOperation_t {
  CUSPARSE_OPERATION_NON_TRANSPOSE,
  CUSPARSE_OPERATION_TRANSPOSE,
  CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE
};
enum cusparseIndexType_t { CUSPARSE_INDEX_32I, CUSPARSE_INDEX_64I };
enum cusparseIndexBase_t { CUSPARSE_INDEX_BASE_ZERO, CUSPARSE_INDEX_BASE_ONE };
enum cusparseOrder_t { CUSPARSE_ORDER_COL, CUSPARSE_ORDER_ROW };
enum cusparseDirection_t { CUSPARSE_DIRECTION_ROW, CUSPARSE_DIRECTION_COLUMN };
enum cusparseSolvePolicy_t {
  CUSPARSE_SOLVE_POLICY_NO_LEVEL,
  CUSPARSE_SOLVE_POLICY_USE_LEVEL
};
enum cusparseFillMode_t { CUSPARSE_FILL_MODE_LOWER, CUSPARSE_FILL_MODE_UPPER };
enum cusparseDiagType_t {
  CUSPARSE_DIAG_TYPE_NON_UNIT,
  CUSPARSE_DIAG_TYPE_UNIT
};
enum cusparseSpMMAlg_t {
  CUSPARSE_SPMM_ALG_DEFAULT,
  CUSPARSE_SPMM_CSR_ALG1,
  CUSPARSE_SPMM_CSR_ALG2
};
using bsrsv2Info_t = struct bsrsv2Info *;
using bsrsm2Info_t = struct bsrsm2Info *;
using cusparseSpSVDescr_t = struct cusparseSpSVDescr *;
using cusparseSpSMDescr_t = struct cusparseSpSMDescr *;
using cusparseSpGEMMDescr_t = struct cusparseSpGEMMDescr *;

// LibTorch takes the addresses of these.
cusparseStatus_t cusparseDestroyMatDescr(cusparseMatDescr_t),
    cusparseDestroyDnMat(const cusparseDnMatDescr *),
    cusparseDestroyDnVec(const cusparseDnVecDescr *),
    cusparseDestroySpMat(const cusparseSpMatDescr *),
    cusparseDestroyBsrsv2Info(bsrsv2Info_t),
    cusparseDestroyBsrsm2Info(bsrsm2Info_t),
    cusparseSpSV_destroyDescr(cusparseSpSVDescr_t),
    cusparseSpSM_destroyDescr(cusparseSpSMDescr_t),
    cusparseSpGEMM_destroyDescr(cusparseSpGEMMDescr_t);
const char *cusparseGetErrorString(cusparseStatus_t);

LIBTORCH_TIDY_CALL(cusparseStatus_t, cusparseCreate)
LIBTORCH_TIDY_CALL(cusparseStatus_t, cusparseDestroy)
LIBTORCH_TIDY_CALL(cusparseStatus_t, cusparseSetStream)
LIBTORCH_TIDY_CALL(cusparseStatus_t, cusparseCreateCsr)
LIBTORCH_TIDY_CALL(cusparseStatus_t, cusparseCreateCoo)
LIBTORCH_TIDY_CALL(cusparseStatus_t, cusparseCreateDnMat)
LIBTORCH_TIDY_CALL(cusparseStatus_t, cusparseCreateDnVec)
LIBTORCH_TIDY_CALL(cusparseStatus_t, cusparseSpMM)
LIBTORCH_TIDY_CALL(cusparseStatus_t, cusparseSpMM_bufferSize)
LIBTORCH_TIDY_CALL(cusparseStatus_t, cusparseSpMV)
LIBTORCH_TIDY_CALL(cusparseStatus_t, cusparseSpMV_bufferSize)
LIBTORCH_TIDY_CALL(cusparseStatus_t, cusparseXcsrgeam2Nnz)
