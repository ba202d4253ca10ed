torchtidy_library(TorchTidyChecks
  Checks.cpp Edits.cpp LossDTypeMismatch.cpp RetainedGraph.cpp RetainedView.cpp
  DEPS TorchTidyAnalysis)
