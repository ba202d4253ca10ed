torchtidy_library(TorchTidyReport Json.cpp)
