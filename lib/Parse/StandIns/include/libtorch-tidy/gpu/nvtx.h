// NVTX's ranges for a profiler.
#pragma once

int nvtxRangePush(const char *), nvtxRangePushA(const char *), nvtxRangePop();
void nvtxMark(const char *), nvtxMarkA(const char *);
