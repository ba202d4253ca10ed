add_library(torch-tidy-stub MODULE Stub/Stub.cpp)
target_include_directories(torch-tidy-stub PRIVATE ${PROJECT_SOURCE_DIR}/include)
# The stub is loaded into every process that the program starts, so it brings
# no C++ or sanitiser runtime with it. Its dlopen depends on a tail call.
target_compile_options(torch-tidy-stub PRIVATE
  -O2 -foptimize-sibling-calls -fno-exceptions -fno-sanitize=all)
target_link_options(torch-tidy-stub PRIVATE -fno-sanitize=all LINKER:--as-needed)
target_link_libraries(torch-tidy-stub PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(torch-tidy-stub PROPERTIES
  CXX_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
install(TARGETS torch-tidy-stub LIBRARY DESTINATION lib)

# The staged tree mirrors the source tree, so this folder's CMake works there.
file(GLOB runtime_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  CMakeLists.txt Shim/* ${PROJECT_SOURCE_DIR}/include/libtorch-tidy/Runtime/*.h)
set(staged_files)
foreach(file IN LISTS runtime_files)
  set(staged ${PROJECT_BINARY_DIR}/share/libtorch-tidy/${file})
  add_custom_command(OUTPUT ${staged}
    COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/${file} ${staged}
    DEPENDS ${PROJECT_SOURCE_DIR}/${file}
    COMMENT "Staging ${file}")
  list(APPEND staged_files ${staged})
  get_filename_component(folder ${file} DIRECTORY)
  install(FILES ${PROJECT_SOURCE_DIR}/${file}
    DESTINATION share/libtorch-tidy/${folder})
endforeach()
add_custom_target(torch-tidy-shim-sources ALL DEPENDS ${staged_files})

install(FILES
  ${PROJECT_SOURCE_DIR}/include/libtorch-tidy/Runtime/Device.h
  ${PROJECT_SOURCE_DIR}/include/libtorch-tidy/Runtime/Memory.h
  DESTINATION include/libtorch-tidy/Runtime)
