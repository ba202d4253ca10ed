torchtidy_library(TorchTidyLex RawTokens.cpp DEPS ClangLibraries)
