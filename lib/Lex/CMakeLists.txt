torchtidy_library(TorchTidyLex Outline.cpp RawTokens.cpp DEPS ClangLibraries)
