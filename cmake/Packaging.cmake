# The CMake package, the manual and the .deb. The programs find their files
# relative to themselves, so the folders are the same under every prefix.

include(CMakePackageConfigHelpers)
set(package "${PROJECT_BINARY_DIR}/lib/cmake/libtorch-tidy")
if(NOT TORCHTIDY_SELF_CONTAINED)
  set(stock_tools "${LLVM_TOOLS_BINARY_DIR}")
endif()
configure_file(cmake/libtorch-tidy-config.cmake.in "${package}/libtorch-tidy-config.cmake" @ONLY)
write_basic_package_version_file("${package}/libtorch-tidy-config-version.cmake"
  COMPATIBILITY SameMinorVersion)
install(DIRECTORY "${package}" DESTINATION lib/cmake)
# Laid out as in the sources, so that the links hold.
install(DIRECTORY docs examples DESTINATION share/doc/libtorch-tidy)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/libtorch-tidy)
install(FILES LICENSE DESTINATION share/doc/libtorch-tidy RENAME copyright)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The libtorch-tidy developers" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Finds risky tensor code in LibTorch programs")
set(CPACK_PACKAGE_DESCRIPTION "A driver, a clang-tidy plugin and a language server that follow tensors
through C++ code, and a runtime that confirms findings in the running program.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Parsing needs Clang's and libstdc++'s headers, and `run` compiles its shim.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libclang-common-${LLVM_VERSION_MAJOR}-dev, g++ | c++-compiler")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "clang-tidy-${LLVM_VERSION_MAJOR}, git, libunwind8")
include(CPack)
