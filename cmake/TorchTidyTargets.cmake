# Settings shared by every target that is built on LLVM.

add_library(TorchTidyBase INTERFACE)
target_include_directories(TorchTidyBase INTERFACE "${PROJECT_SOURCE_DIR}/include")
target_include_directories(TorchTidyBase SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_definitions(TorchTidyBase INTERFACE TORCHTIDY_VERSION="${PROJECT_VERSION}")
target_compile_options(TorchTidyBase INTERFACE
  # GCC's -Wextra objects to `Test ? Flag : 0`, and has no switch for that alone.
  -Wall $<$<CXX_COMPILER_ID:Clang>:-Wextra> -Wno-unused-parameter -Wno-missing-field-initializers
  # GCC sees this in the clean-up of nested braces. LLVM turns it off too.
  $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>
  -fvisibility-inlines-hidden -fno-semantic-interposition
  # A clang-tidy that is built without it could not load the plugin.
  -fno-rtti)
target_link_libraries(TorchTidyBase INTERFACE LLVMLibraries)

file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/alone/main.cpp" CONTENT "int main() {}\n")
add_library(TorchTidyEmptyMain OBJECT "${PROJECT_BINARY_DIR}/alone/main.cpp")
set_target_properties(TorchTidyEmptyMain PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
add_custom_target(link-alone)

# Most of a small source's time, in the compiler and in the linter, goes to these.
set(TORCHTIDY_COMMON_HEADERS
  <llvm/ADT/STLExtras.h> <llvm/ADT/StringExtras.h> <llvm/ADT/StringSet.h> <llvm/Support/Error.h>
  <llvm/Support/FileSystem.h> <llvm/Support/FormatVariadic.h> <llvm/Support/JSON.h>
  <llvm/Support/MemoryBuffer.h> <llvm/Support/Path.h> <map> <set>)

# torchtidy_library(Name sources... [DEPS targets...] [PCH headers...])
#
# The libraries are layers. One of ours in DEPS must be defined already, so there
# is no circle. A program links the whole archive with nothing but DEPS, so a
# call into any other library fails the build. `link-alone` makes only those.
function(torchtidy_library name)
  cmake_parse_arguments(ARG "" "" "DEPS;PCH" ${ARGN})
  foreach(dependency IN LISTS ARG_DEPS)
    if(dependency MATCHES "^TorchTidy" AND NOT TARGET ${dependency})
      message(FATAL_ERROR "${name} may not use ${dependency}, which is not defined before it.")
    endif()
  endforeach()
  add_library(${name} STATIC ${ARG_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PUBLIC TorchTidyBase ${ARG_DEPS})
  if(ARG_PCH)
    target_precompile_headers(${name} PRIVATE ${ARG_PCH})
  endif()

  add_executable(${name}-alone)
  target_link_libraries(${name}-alone PRIVATE TorchTidyEmptyMain
    "-Wl,--whole-archive,$<TARGET_FILE:${name}>,--no-whole-archive" ${name})
  set_target_properties(${name}-alone PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/alone"
    # Each would hold a copy of Clang.
    EXCLUDE_FROM_ALL "$<BOOL:${TORCHTIDY_SELF_CONTAINED}>")
  add_dependencies(link-alone ${name}-alone)
endfunction()

# Makes `file` available to `target` as a string literal: #include "name.inc".
function(torchtidy_embed target file name)
  file(READ "${file}" content)
  set(output "${CMAKE_CURRENT_BINARY_DIR}/${name}.inc")
  file(WRITE "${output}.new" "R\"embedded(${content})embedded\"\n")
  configure_file("${output}.new" "${output}" COPYONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
endfunction()
