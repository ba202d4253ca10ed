# The shim as a library to link. lib/Confirm/Launch/ShimBuilder.cpp builds the
# same sources for `libtorch-tidy run`, where CMake may not be installed.

set(LIBTORCH_TIDY_TORCH "${TORCH_INSTALL_PREFIX}" CACHE PATH
  "The folder that holds LibTorch's include/ and lib/")
set(torch "${LIBTORCH_TIDY_TORCH}")
if(NOT EXISTS "${torch}/lib/libtorch_cpu.so")
  message(FATAL_ERROR "No LibTorch in '${torch}'. Set LIBTORCH_TIDY_TORCH, or "
    "call find_package(Torch) before adding this folder.")
endif()

# LibTorch is described here, not by find_package(Torch), because for a CUDA
# build that needs nvcc. A pip-installed torch brings all that the shim needs.
file(STRINGS "${torch}/lib/libc10.so" new_abi REGEX "^_ZN3c10.*__cxx11"
  LIMIT_COUNT 1)
file(STRINGS "${torch}/include/ATen/ATen.h" demand REGEX "^#error C\\+\\+[0-9]+")
set(torch_standard 17)
if(demand MATCHES "2[0-9]")
  set(torch_standard ${CMAKE_MATCH_0})
endif()
add_library(torch-tidy-libtorch INTERFACE)
target_include_directories(torch-tidy-libtorch SYSTEM INTERFACE
  "${torch}/include" "${torch}/include/torch/csrc/api/include")
target_compile_definitions(torch-tidy-libtorch INTERFACE
  _GLIBCXX_USE_CXX11_ABI=$<BOOL:${new_abi}>)
target_compile_features(torch-tidy-libtorch INTERFACE cxx_std_${torch_standard})
target_link_libraries(torch-tidy-libtorch INTERFACE
  "${torch}/lib/libtorch_cpu.so" "${torch}/lib/libc10.so")

# The autograd nodes and their saved tensors, for NodeContents.cpp.
set(functions "${torch}/include/torch/csrc/autograd/generated/Functions.h")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${functions}")
file(STRINGS "${functions}" lines
  REGEX "^(struct TORCH_API [A-Za-z0-9_]+ : public |  (std::vector<)?SavedVariable>? )")
set(table "")
foreach(line IN LISTS lines)
  if(line MATCHES "^struct TORCH_API ([A-Za-z0-9_]+)")
    set(node ${CMAKE_MATCH_1})
    string(APPEND table "NODE(${node})\n")
  elseif(line MATCHES "^  SavedVariable ([A-Za-z0-9_]+)")
    string(APPEND table "SAVED(${node}, Tensor, ${CMAKE_MATCH_1})\n")
  elseif(line MATCHES "> ([A-Za-z0-9_]+)")
    string(APPEND table "SAVED(${node}, TensorList, ${CMAKE_MATCH_1})\n")
  endif()
endforeach()
file(CONFIGURE OUTPUT NodeTable.inc CONTENT "${table}")

file(GLOB sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/*.cpp")
list(FILTER sources EXCLUDE REGEX "/CudaHooks.cpp$")
add_library(torch-tidy-runtime SHARED ${sources})
# Parsing LibTorch's headers is most of the work, so it is done once.
option(LIBTORCH_TIDY_UNITY "Compile the runtime as one file" ON)
set_target_properties(torch-tidy-runtime PROPERTIES
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON
  UNITY_BUILD ${LIBTORCH_TIDY_UNITY}
  UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(Shim/NodeContents.cpp PROPERTIES
  COMPILE_OPTIONS -fno-access-control SKIP_UNITY_BUILD_INCLUSION ON)
# LibTorch's structures change layout without NDEBUG.
target_compile_definitions(torch-tidy-runtime PRIVATE NDEBUG)
target_compile_options(torch-tidy-runtime PRIVATE -O2 -fsized-deallocation)
get_filename_component(headers "${CMAKE_CURRENT_LIST_DIR}/../../../include"
  ABSOLUTE)
target_include_directories(torch-tidy-runtime
  PRIVATE "${CMAKE_CURRENT_BINARY_DIR}" "${headers}")
find_package(Threads REQUIRED)
target_link_libraries(torch-tidy-runtime
  PRIVATE torch-tidy-libtorch Threads::Threads ${CMAKE_DL_LIBS})

if(EXISTS "${torch}/lib/libc10_cuda.so")
  find_program(LIBTORCH_TIDY_NVCC nvcc)
  get_filename_component(nvcc "${LIBTORCH_TIDY_NVCC}" REALPATH)
  get_filename_component(nvcc_folder "${nvcc}" DIRECTORY)
  file(GLOB wheel_headers "${torch}/../nvidia/*/include"
    "${torch}/../triton/backends/nvidia/include")
  set(cuda_hints ${wheel_headers} "${torch}/targets/${CMAKE_SYSTEM_PROCESSOR}-linux/include"
    "$ENV{CUDA_HOME}/include" "${nvcc_folder}/../include" /usr/local/cuda/include)
  # The wheels keep these two in different packages.
  find_path(LIBTORCH_TIDY_CUDA_INCLUDE cuda_runtime_api.h HINTS ${cuda_hints})
  find_path(LIBTORCH_TIDY_CUDA_CRT_INCLUDE crt/host_defines.h
    HINTS "${LIBTORCH_TIDY_CUDA_INCLUDE}" ${cuda_hints})
  if(LIBTORCH_TIDY_CUDA_INCLUDE AND LIBTORCH_TIDY_CUDA_CRT_INCLUDE)
    target_sources(torch-tidy-runtime PRIVATE Shim/CudaHooks.cpp)
    target_include_directories(torch-tidy-runtime SYSTEM PRIVATE
      "${LIBTORCH_TIDY_CUDA_INCLUDE}" "${LIBTORCH_TIDY_CUDA_CRT_INCLUDE}")
    target_link_libraries(torch-tidy-runtime PRIVATE
      "${torch}/lib/libc10_cuda.so")
  else()
    message(WARNING "CUDA's headers were not found, so the libtorch-tidy runtime "
      "will not check indices on a GPU or report its allocator. Set CUDA_HOME.")
  endif()
endif()

# The program calls nothing in the library, so the linker would drop it. The
# flags are one item because CMake reorders separate ones.
add_library(torch-tidy-runtime-link INTERFACE)
add_library(libtorch-tidy::runtime ALIAS torch-tidy-runtime-link)
target_include_directories(torch-tidy-runtime-link INTERFACE "${headers}")
target_link_libraries(torch-tidy-runtime-link INTERFACE
  "-Wl,--push-state,--no-as-needed,\"$<TARGET_FILE:torch-tidy-runtime>\",--pop-state"
  torch-tidy-runtime ${CMAKE_DL_LIBS})
