torchtidy_library(TorchTidyAnalysis
  Autograd.cpp Calls.cpp Containers.cpp Datasets.cpp Execution.cpp Expressions.cpp
  Graphs.cpp Library.cpp Modules.cpp Operands.cpp Operators.cpp Properties.cpp
  Roots.cpp Schedule.cpp Shapes.cpp State.cpp Statements.cpp Stores.cpp Value.cpp Views.cpp
  DEPS TorchTidyIR
  PCH "${PROJECT_SOURCE_DIR}/include/libtorch-tidy/Analysis/Analysis.h")
