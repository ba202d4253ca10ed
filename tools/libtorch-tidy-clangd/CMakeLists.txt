add_executable(libtorch-tidy-clangd main.cpp)
target_link_libraries(libtorch-tidy-clangd PRIVATE TorchTidyModule TorchTidyEditor)
set_target_properties(libtorch-tidy-clangd PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS libtorch-tidy-clangd)
