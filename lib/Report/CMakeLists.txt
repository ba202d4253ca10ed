torchtidy_library(TorchTidyReport
  Export.cpp Fingerprint.cpp Json.cpp SourceFiles.cpp Text.cpp
  DEPS "${CLANG_CPP_LIBRARY}")
