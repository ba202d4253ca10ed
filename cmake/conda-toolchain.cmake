# Builds with the Clang, the C++ library and the old glibc of the conda environment LLVM_ROOT, which
# `./dev wheel` makes. The result needs nothing but that glibc or a newer one.

list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES LLVM_ROOT)
file(GLOB CMAKE_SYSROOT "${LLVM_ROOT}/*-conda-linux-gnu/sysroot")
file(GLOB gcc "${LLVM_ROOT}/lib/gcc/*/*")
set(CMAKE_C_COMPILER "${LLVM_ROOT}/bin/clang")
set(CMAKE_CXX_COMPILER "${LLVM_ROOT}/bin/clang++")
# The environment's own settings would make the programs look for libraries in it.
set(CMAKE_C_FLAGS_INIT "--no-default-config --gcc-install-dir=${gcc} -ffunction-sections -fdata-sections")
set(CMAKE_CXX_FLAGS_INIT "${CMAKE_C_FLAGS_INIT}")
set(CMAKE_EXE_LINKER_FLAGS_INIT "-fuse-ld=lld -static-libgcc -static-libstdc++ -Wl,--as-needed")
set(CMAKE_MODULE_LINKER_FLAGS_INIT "${CMAKE_EXE_LINKER_FLAGS_INIT} -Wl,--exclude-libs=libstdc++.a")
set(TORCHTIDY_SELF_CONTAINED ON CACHE BOOL "Link LLVM statically, and bundle headers")
