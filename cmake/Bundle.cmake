# The headers that a self-contained build falls back on. They are copied from the packages that it
# is built with, and lib/Project/Resources.cpp finds them.

set(TORCHTIDY_BUNDLED_TORCH "" CACHE PATH "A LibTorch whose headers are bundled as a last resort")
set(bundle "${PROJECT_BINARY_DIR}/share/libtorch-tidy/bundled")

# omp.h is a link into another package, and the driver has a stand-in for it.
file(COPY "${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include" DESTINATION "${bundle}/clang"
  PATTERN omp.h EXCLUDE)

# Laid out as a system with GCC, so that `--sysroot` is all that Clang needs.
file(GLOB gcc "${TORCHTIDY_LLVM_PREFIX}/lib/gcc/*/*")
cmake_path(GET gcc FILENAME gcc_version)
cmake_path(RELATIVE_PATH gcc BASE_DIRECTORY "${TORCHTIDY_LLVM_PREFIX}" OUTPUT_VARIABLE gcc_folder)
file(COPY "${CMAKE_SYSROOT}/usr/include" DESTINATION "${bundle}/sysroot/usr")
file(COPY "${gcc}/include/c++/" DESTINATION "${bundle}/sysroot/usr/include/c++/${gcc_version}")
file(CONFIGURE OUTPUT "${bundle}/sysroot/usr/${gcc_folder}/crtbegin.o"
  CONTENT "Clang knows an installation of GCC by this file's name.\n")

if(TORCHTIDY_BUNDLED_TORCH)
  foreach(folder ATen c10 caffe2 fmt torch)
    file(COPY "${TORCHTIDY_BUNDLED_TORCH}/include/${folder}" DESTINATION "${bundle}/torch/include")
  endforeach()
endif()
install(DIRECTORY "${bundle}" DESTINATION share/libtorch-tidy)
