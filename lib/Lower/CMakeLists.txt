torchtidy_library(TorchTidyLower
  Calls.cpp Construction.cpp Expressions.cpp Functions.cpp Guards.cpp Lower.cpp
  Sources.cpp Statements.cpp Syntax.cpp Types.cpp
  DEPS TorchTidyIR "${CLANG_CPP_LIBRARY}"
  PCH Clang.h)
