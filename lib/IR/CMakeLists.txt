torchtidy_library(TorchTidyIR Branches.cpp IR.cpp Liveness.cpp Program.cpp Text.cpp DEPS TorchTidyModel)
