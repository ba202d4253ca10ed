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
  set(cuda_includes "${LIBTORCH_TIDY_CUDA_INCLUDE}" "${LIBTORCH_TIDY_CUDA_CRT_INCLUDE}")
  add_executable(cuda_paths cuda_paths.cpp)
  target_include_directories(cuda_paths SYSTEM PRIVATE ${cuda_includes})
  # RecordFunction's layout depends on it.
  target_compile_definitions(cuda_paths PRIVATE NDEBUG)
  target_link_libraries(cuda_paths PRIVATE ${libraries})
  # The driver's library is only there on a machine with a GPU.
  target_link_options(cuda_paths PRIVATE LINKER:--allow-shlib-undefined)

  # It follows one release of CUDA's headers, so only its own lane builds it.
  add_library(cuda_stand_in SHARED EXCLUDE_FROM_ALL cuda_stand_in.cpp)
  target_compile_features(cuda_stand_in PRIVATE cxx_std_17)
  target_include_directories(cuda_stand_in SYSTEM PRIVATE ${cuda_includes})
  # LibTorch opens the driver by this name.
  set_target_properties(cuda_stand_in PROPERTIES OUTPUT_NAME cuda SOVERSION 1)

  include(CheckLanguage)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    # A static runtime would get past the stand-in.
    set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)
    enable_language(CUDA)
    add_library(cuda_kernel STATIC cuda_kernel.cu)
    set_target_properties(cuda_kernel PROPERTIES POSITION_INDEPENDENT_CODE ON)
    add_library(cuda_extension MODULE cuda_extension.cpp)
    target_include_directories(cuda_extension SYSTEM PRIVATE ${cuda_includes})
    target_link_libraries(cuda_extension PRIVATE cuda_kernel ${libraries})
  endif()
endif()

add_executable(pains pains.cpp)
target_link_libraries(pains PRIVATE ${libraries})
target_link_options(pains PRIVATE LINKER:--allow-shlib-undefined)
