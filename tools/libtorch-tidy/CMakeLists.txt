add_executable(libtorch-tidy main.cpp)
target_link_libraries(libtorch-tidy PRIVATE TorchTidyConfirm TorchTidyReport)
install(TARGETS libtorch-tidy)
