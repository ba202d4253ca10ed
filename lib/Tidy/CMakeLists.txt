# The program that loads the plugin provides clang-tidy's own symbols.
add_library(TorchTidyPlugin MODULE Module.cpp)
set_target_properties(TorchTidyPlugin PROPERTIES OUTPUT_NAME torch-tidy)
target_link_libraries(TorchTidyPlugin PRIVATE TorchTidyLower TorchTidyChecks)
install(TARGETS TorchTidyPlugin DESTINATION "${CMAKE_INSTALL_LIBDIR}")
