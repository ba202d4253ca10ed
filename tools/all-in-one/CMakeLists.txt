add_executable(libtorch-tidy main.cpp)
target_link_libraries(libtorch-tidy PRIVATE TorchTidyDriver TorchTidyModule TorchTidyEditor
  "${LLVM_LIBRARY_DIR}/libclangTidyMain.a")
target_link_options(libtorch-tidy PRIVATE -no-pie LINKER:--gc-sections,--icf=safe)
install(TARGETS libtorch-tidy)

foreach(name libtorch-tidy-clangd libtorch-tidy-clang-tidy)
  add_executable(${name} launcher.cpp)
  install(TARGETS ${name})
endforeach()
