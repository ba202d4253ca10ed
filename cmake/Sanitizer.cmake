# -DTORCHTIDY_ASAN=ON makes a build for testing, with AddressSanitizer and assertions.

option(TORCHTIDY_ASAN "Build with AddressSanitizer; needs the Clang of the LLVM in use" OFF)
if(NOT TORCHTIDY_ASAN)
  return()
endif()

set(runtimes "${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/lib")
find_file(TORCHTIDY_ASAN_RUNTIME NAMES "libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so" libclang_rt.asan.so
  PATHS "${runtimes}/linux" "${runtimes}/${LLVM_HOST_TRIPLE}" NO_DEFAULT_PATH)
if(NOT TORCHTIDY_ASAN_RUNTIME)
  message(FATAL_ERROR "TORCHTIDY_ASAN needs Clang's sanitisers; install libclang-rt-${LLVM_VERSION_MAJOR}-dev.")
endif()
# The tests preload it into clang-tidy.
set(TORCHTIDY_ASAN_PRELOAD "${TORCHTIDY_ASAN_RUNTIME}")

add_compile_options(-fsanitize=address -fno-omit-frame-pointer -O1 -g1 -UNDEBUG -D_GLIBCXX_ASSERTIONS)
add_link_options(-fsanitize=address)
