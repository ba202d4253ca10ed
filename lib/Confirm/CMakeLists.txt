foreach(part Trace Holders Judge Render Launch)
  add_subdirectory(${part})
endforeach()
torchtidy_library(TorchTidyConfirm Confirm.cpp Publish.cpp DEPS TorchTidyLaunch TorchTidyRender)
