torchtidy_library(TorchTidyJudge
  Absence.cpp BadCalls.cpp Figures.cpp Growth.cpp Incidents.cpp MemoryTable.cpp RetainedGraphs.cpp
  RetainedViews.cpp RunReport.cpp Stores.cpp Trend.cpp Verdicts.cpp
  DEPS TorchTidyTrace TorchTidyReport
  PCH ${TORCHTIDY_COMMON_HEADERS})
