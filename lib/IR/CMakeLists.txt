torchtidy_library(TorchTidyIR IR.cpp Liveness.cpp Program.cpp Text.cpp DEPS TorchTidyModel)
