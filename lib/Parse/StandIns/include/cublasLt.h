// cuBLASLt's types, and its commonest calls.
#pragma once
#include <cublas_v2.h>
#include <libtorch-tidy/gpu/library.h>

struct cublasLtMatmulDescOpaque_t {
  uint64_t data[8];
};
struct cublasLtMatrixLayoutOpaque_t {
  uint64_t data[8];
};
struct cublasLtMatmulPreferenceOpaque_t {
  uint64_t data[8];
};
using cublasLtHandle_t = struct cublasLtContext *;
using cublasLtMatmulDesc_t = struct cublasLtMatmulDescOpaque_t *;
using cublasLtMatrixLayout_t = struct cublasLtMatrixLayoutOpaque_t *;
using cublasLtMatmulPreference_t = struct cublasLtMatmulPreferenceOpaque_t *;
enum cublasLtEpilogue_t {
  CUBLASLT_EPILOGUE_DEFAULT,
  CUBLASLT_EPILOGUE_RELU,
  CUBLASLT_EPILOGUE_RELU_AUX,
  CUBLASLT_EPILOGUE_BIAS,
  CUBLASLT_EPILOGUE_RELU_BIAS,
  CUBLASLT_EPILOGUE_RELU_AUX_BIAS,
  CUBLASLT_EPILOGUE_DRELU,
  CUBLASLT_EPILOGUE_DRELU_BGRAD,
  CUBLASLT_EPILOGUE_GELU,
  CUBLASLT_EPILOGUE_GELU_AUX,
  CUBLASLT_EPILOGUE_GELU_BIAS,
  CUBLASLT_EPILOGUE_GELU_AUX_BIAS,
  CUBLASLT_EPILOGUE_DGELU,
  CUBLASLT_EPILOGUE_DGELU_BGRAD,
  CUBLASLT_EPILOGUE_BGRADA,
  CUBLASLT_EPILOGUE_BGRADB
};
enum cublasLtMatmulDescAttributes_t {
  CUBLASLT_MATMUL_DESC_TRANSA,
  CUBLASLT_MATMUL_DESC_TRANSB,
  CUBLASLT_MATMUL_DESC_POINTER_MODE,
  CUBLASLT_MATMUL_DESC_EPILOGUE,
  CUBLASLT_MATMUL_DESC_BIAS_POINTER,
  CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE,
  CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER,
  CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD,
  CUBLASLT_MATMUL_DESC_A_SCALE_POINTER,
  CUBLASLT_MATMUL_DESC_B_SCALE_POINTER,
  CUBLASLT_MATMUL_DESC_C_SCALE_POINTER,
  CUBLASLT_MATMUL_DESC_D_SCALE_POINTER,
  CUBLASLT_MATMUL_DESC_FAST_ACCUM
};
enum cublasLtMatrixLayoutAttribute_t {
  CUBLASLT_MATRIX_LAYOUT_ORDER,
  CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT,
  CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET
};
enum cublasLtOrder_t {
  CUBLASLT_ORDER_COL,
  CUBLASLT_ORDER_ROW,
  CUBLASLT_ORDER_COL32
};
enum cublasLtMatmulPreferenceAttributes_t {
  CUBLASLT_MATMUL_PREF_SEARCH_MODE,
  CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES
};
struct cublasLtMatmulAlgo_t {
  uint64_t data[8];
};
struct cublasLtMatmulHeuristicResult_t {
  cublasLtMatmulAlgo_t algo;
  size_t workspaceSize;
  cublasStatus_t state;
};
cublasStatus_t cublasLtMatmulDescDestroy(cublasLtMatmulDesc_t),
    cublasLtMatrixLayoutDestroy(cublasLtMatrixLayout_t),
    cublasLtMatmulPreferenceDestroy(cublasLtMatmulPreference_t);

LIBTORCH_TIDY_CALL(cublasStatus_t, cublasLtCreate)
LIBTORCH_TIDY_CALL(cublasStatus_t, cublasLtDestroy)
LIBTORCH_TIDY_CALL(cublasStatus_t, cublasLtMatmul)
LIBTORCH_TIDY_CALL(cublasStatus_t, cublasLtMatmulAlgoGetHeuristic)
LIBTORCH_TIDY_CALL(cublasStatus_t, cublasLtMatmulDescInit)
LIBTORCH_TIDY_CALL(cublasStatus_t, cublasLtMatmulDescCreate)
LIBTORCH_TIDY_CALL(cublasStatus_t, cublasLtMatmulDescSetAttribute)
LIBTORCH_TIDY_CALL(cublasStatus_t, cublasLtMatrixLayoutInit)
LIBTORCH_TIDY_CALL(cublasStatus_t, cublasLtMatrixLayoutCreate)
LIBTORCH_TIDY_CALL(cublasStatus_t, cublasLtMatrixLayoutSetAttribute)
LIBTORCH_TIDY_CALL(cublasStatus_t, cublasLtMatmulPreferenceInit)
LIBTORCH_TIDY_CALL(cublasStatus_t, cublasLtMatmulPreferenceCreate)
LIBTORCH_TIDY_CALL(cublasStatus_t, cublasLtMatmulPreferenceSetAttribute)
