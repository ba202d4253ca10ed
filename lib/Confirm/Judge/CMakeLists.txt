torchtidy_library(TorchTidyJudge
  BadCalls.cpp Figures.cpp MemoryTable.cpp RetainedGraphs.cpp RetainedViews.cpp RunReport.cpp
  Verdicts.cpp
  DEPS TorchTidyTrace TorchTidyReport
  PCH ${TORCHTIDY_COMMON_HEADERS})
