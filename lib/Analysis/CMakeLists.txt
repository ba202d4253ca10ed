torchtidy_library(TorchTidyAnalysis
  Arguments.cpp Arithmetic.cpp Autograd.cpp Blobs.cpp Buffers.cpp Calls.cpp Conditions.cpp
  Containers.cpp Contents.cpp Datasets.cpp DeviceFlags.cpp Discards.cpp Execution.cpp Expressions.cpp Forwards.cpp
  Graphs.cpp Growth.cpp InPlace.cpp Indices.cpp Launches.cpp Layers.cpp Library.cpp Losses.cpp
  LostWrites.cpp Members.cpp Modules.cpp Operands.cpp Operators.cpp Optimizers.cpp Properties.cpp
  RawPointers.cpp Roots.cpp Schedule.cpp Shapes.cpp State.cpp Statements.cpp Stores.cpp Unseen.cpp
  Value.cpp ViewShapes.cpp Views.cpp
  DEPS TorchTidyIR
  PCH "${PROJECT_SOURCE_DIR}/include/libtorch-tidy/Analysis/Analysis.h")
