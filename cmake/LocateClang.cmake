# Finds an LLVM with Clang's and clang-tidy's development files.
# -DLLVM_ROOT=PREFIX picks one; otherwise the newest supported one wins.

set(supported_llvm 22 21 20 19)
set(llvm_hints "${LLVM_ROOT}" "$ENV{LLVM_ROOT}")
foreach(major IN LISTS supported_llvm)
  list(APPEND llvm_hints "/usr/lib/llvm-${major}" "/usr/lib64/llvm${major}")
endforeach()
list(APPEND llvm_hints "$ENV{CONDA_PREFIX}")

find_path(TORCHTIDY_LLVM_PREFIX include/clang-tidy/ClangTidyCheck.h
  HINTS ${llvm_hints} PATHS /usr/local /usr)
if(NOT TORCHTIDY_LLVM_PREFIX)
  message(FATAL_ERROR
    "No LLVM 19 to 22 with clang-tidy's headers was found. Run ./dev build, "
    "which installs one, or pass -DLLVM_ROOT=PREFIX. For pip or pre-commit, run "
    "./dev wheel and name the wheel in LIBTORCH_TIDY_WHEEL.")
endif()

find_package(LLVM REQUIRED CONFIG PATHS "${TORCHTIDY_LLVM_PREFIX}" NO_DEFAULT_PATH)
if(NOT LLVM_VERSION_MAJOR IN_LIST supported_llvm)
  message(FATAL_ERROR
    "LLVM ${LLVM_PACKAGE_VERSION} in ${TORCHTIDY_LLVM_PREFIX} is not supported; use 19 to 22.")
endif()
message(STATUS "LLVM ${LLVM_PACKAGE_VERSION}: ${TORCHTIDY_LLVM_PREFIX}")

# Clang's own CMake package insists on every Clang tool being installed, so its
# libraries are located directly.
if(TORCHTIDY_SELF_CONTAINED)
  file(GLOB llvm "${LLVM_LIBRARY_DIR}/libLLVM*.a" "${LLVM_LIBRARY_DIR}/libz.a"
    "${LLVM_LIBRARY_DIR}/libzstd.a")
  list(APPEND llvm pthread dl rt)
  file(GLOB clang "${LLVM_LIBRARY_DIR}/libclang*.a")
  # lib/Editor supplies the remote index, and takes clangd's refactorings whole.
  list(FILTER clang EXCLUDE REGEX "(Remote|Tweaks|Plugin)[^/]*$")
else()
  set(llvm LLVM)
  find_library(CLANG_CPP_LIBRARY REQUIRED NO_DEFAULT_PATH PATHS "${LLVM_LIBRARY_DIR}"
    NAMES clang-cpp "libclang-cpp.so.${LLVM_VERSION_MAJOR}.${LLVM_VERSION_MINOR}")
  set(clang "${CLANG_CPP_LIBRARY}")
endif()

# The plugin takes LLVM from the clang-tidy that loads it, which may have no shared library.
set(is_program "$<NOT:$<STREQUAL:$<TARGET_PROPERTY:TYPE>,MODULE_LIBRARY>>")
add_library(LLVMLibraries INTERFACE)
target_link_libraries(LLVMLibraries INTERFACE "$<${is_program}:${llvm}>")
add_library(ClangLibraries INTERFACE)
target_link_libraries(ClangLibraries INTERFACE "$<${is_program}:${clang}>" LLVMLibraries)

find_library(CLANG_TIDY_LIBRARY clangTidy REQUIRED NO_DEFAULT_PATH PATHS "${LLVM_LIBRARY_DIR}")
