torchtidy_library(TorchTidyLex RawTokens.cpp DEPS "${CLANG_CPP_LIBRARY}")
