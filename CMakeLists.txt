cmake_minimum_required(VERSION 3.20)
project(libtorch-tidy VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(TORCH_PREFIX "" CACHE PATH "The LibTorch that the tests use")

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(GNUInstallDirs)
include(CacheHashes)
include(LocateClang)
include(Sanitizer)
include(TorchTidyTargets)

# A library may use only those before it.
foreach(part Support Lex Model IR Lower Analysis Checks Tidy Project Parse Report
    Runtime Confirm Driver Editor)
  add_subdirectory(lib/${part})
endforeach()
add_subdirectory(tools/libtorch-tidy)
if(TARGET TorchTidyEditor)
  add_subdirectory(tools/libtorch-tidy-clangd)
endif()
add_subdirectory(test)
include(Packaging)
