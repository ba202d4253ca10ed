torchtidy_library(TorchTidyTrace
  DebugInfo.cpp HolderNames.cpp HolderRecord.cpp Process.cpp SourceText.cpp
  Statement.cpp Symbols.cpp Trace.cpp
  DEPS TorchTidyLex TorchTidySupport
  PCH ${TORCHTIDY_COMMON_HEADERS})
target_include_directories(TorchTidyTrace PUBLIC ..)
