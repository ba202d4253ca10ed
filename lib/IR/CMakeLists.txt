torchtidy_library(TorchTidyIR IR.cpp Program.cpp Text.cpp DEPS TorchTidyModel)
