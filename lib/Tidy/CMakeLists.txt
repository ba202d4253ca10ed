# An object, because it registers itself and nothing refers to it.
add_library(TorchTidyModule OBJECT Module.cpp)
target_link_libraries(TorchTidyModule PUBLIC TorchTidyLower TorchTidyChecks)

# The program that loads the plugin provides clang-tidy's own symbols.
add_library(TorchTidyPlugin MODULE)
set_target_properties(TorchTidyPlugin PROPERTIES OUTPUT_NAME torch-tidy)
target_link_libraries(TorchTidyPlugin PRIVATE TorchTidyModule)
# Some lack LLVM's thread pool, which the plugin holds a call of and never makes.
target_link_options(TorchTidyPlugin PRIVATE LINKER:-z,lazy)
install(TARGETS TorchTidyPlugin DESTINATION lib)
