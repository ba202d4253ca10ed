# The programs of utils/test_gpu.py, linked with the runtime as a user's would be.

cmake_minimum_required(VERSION 3.18)
project(libtorch-tidy-gpu-tests CXX)

add_subdirectory(../../lib/Runtime runtime)

set(libraries libtorch-tidy::runtime torch-tidy-libtorch)
set(torch_cuda "${LIBTORCH_TIDY_TORCH}/lib/libtorch_cuda.so")
if(EXISTS "${torch_cuda}")
  # Nothing names the CUDA kernels, so the linker would drop them.
  list(APPEND libraries "-Wl,--push-state,--no-as-needed,\"${torch_cuda}\",--pop-state"
    "${LIBTORCH_TIDY_TORCH}/lib/libc10_cuda.so")
  add_executable(cuda_paths cuda_paths.cpp)
  target_include_directories(cuda_paths SYSTEM PRIVATE
    "${LIBTORCH_TIDY_CUDA_INCLUDE}" "${LIBTORCH_TIDY_CUDA_CRT_INCLUDE}")
  target_link_libraries(cuda_paths PRIVATE ${libraries})
  # The driver's library is only there on a machine with a GPU.
  target_link_options(cuda_paths PRIVATE LINKER:--allow-shlib-undefined)

  include(CheckLanguage)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    enable_language(CUDA)
    add_library(cuda_kernel STATIC cuda_kernel.cu)
    set_target_properties(cuda_kernel PROPERTIES POSITION_INDEPENDENT_CODE ON)
    add_library(cuda_extension MODULE cuda_extension.cpp)
    target_include_directories(cuda_extension SYSTEM PRIVATE
      "${LIBTORCH_TIDY_CUDA_INCLUDE}" "${LIBTORCH_TIDY_CUDA_CRT_INCLUDE}")
    target_link_libraries(cuda_extension PRIVATE cuda_kernel ${libraries})
  endif()
endif()

add_executable(pains pains.cpp)
target_link_libraries(pains PRIVATE ${libraries})
target_link_options(pains PRIVATE LINKER:--allow-shlib-undefined)
