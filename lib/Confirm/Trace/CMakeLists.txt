torchtidy_library(TorchTidyTrace
  DebugInfo.cpp HolderNames.cpp Process.cpp SourceText.cpp Statement.cpp Symbols.cpp Trace.cpp
  DEPS TorchTidyLex TorchTidySupport)
target_include_directories(TorchTidyTrace PUBLIC ..)
