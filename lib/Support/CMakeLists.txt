torchtidy_library(TorchTidySupport Files.cpp JsonFile.cpp Paths.cpp Text.cpp Unsaved.cpp)
