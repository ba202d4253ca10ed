add_executable(libtorch-tidy main.cpp)
target_link_libraries(libtorch-tidy PRIVATE TorchTidyDriver)
set_target_properties(libtorch-tidy PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS libtorch-tidy)
