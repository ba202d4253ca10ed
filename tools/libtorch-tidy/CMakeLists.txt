add_executable(libtorch-tidy main.cpp)
target_link_libraries(libtorch-tidy PRIVATE TorchTidyReport)
install(TARGETS libtorch-tidy)
