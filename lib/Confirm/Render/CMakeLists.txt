torchtidy_library(TorchTidyRender Json.cpp Text.cpp DEPS TorchTidyJudge)
