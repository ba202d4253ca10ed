add_executable(libtorch-tidy main.cpp)
target_link_libraries(libtorch-tidy PRIVATE TorchTidyDriver TorchTidyModule TorchTidyEditor
  "${LLVM_LIBRARY_DIR}/libclangTidyMain.a")
target_link_options(libtorch-tidy PRIVATE -no-pie LINKER:--gc-sections,--icf=safe)
# The constructor of llvm::cl::extrahelp, which main.cpp names too.
target_link_options(libtorch-tidy PRIVATE LINKER:--wrap=_ZN4llvm2cl9extrahelpC1ENS_9StringRefE)
install(TARGETS libtorch-tidy)

foreach(name libtorch-tidy-clangd libtorch-tidy-clang-tidy)
  add_executable(${name} launcher.cpp)
  install(TARGETS ${name})
endforeach()
