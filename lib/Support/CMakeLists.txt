torchtidy_library(TorchTidySupport Files.cpp JsonFile.cpp)
