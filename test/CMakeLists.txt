set(has_clangd False)
if(TARGET libtorch-tidy-clangd)
  set(has_clangd True)
endif()
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

find_package(GTest QUIET)
file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS unit/*.cpp)
if(GTest_FOUND)
  add_executable(unit-tests EXCLUDE_FROM_ALL ${unit_sources})
  target_link_libraries(unit-tests PRIVATE TorchTidyDriver GTest::gtest_main)
  target_precompile_headers(unit-tests PRIVATE ${TORCHTIDY_COMMON_HEADERS} <gtest/gtest.h>)
  target_include_directories(unit-tests PRIVATE "${PROJECT_SOURCE_DIR}/lib"
    "${PROJECT_SOURCE_DIR}/lib/Driver" "${PROJECT_SOURCE_DIR}/lib/Project")
  # A file that exists. Unlike __FILE__, its path is absolute under any compiler cache.
  target_compile_definitions(unit-tests PRIVATE
    TORCHTIDY_SOURCE="${CMAKE_CURRENT_SOURCE_DIR}/unit/Fuzz/ReadersTest.cpp")
else()
  add_custom_target(unit-tests
    COMMAND "${CMAKE_COMMAND}" -E echo "unit-tests needs GoogleTest: install it and configure again"
    COMMAND "${CMAKE_COMMAND}" -E false)
endif()
