# Inside libtorch-tidy's own build this makes the preload stub and stages the
# shim's sources, which `libtorch-tidy run` compiles for each LibTorch it meets.
#
# By itself, or added to another project, it needs no LLVM and makes the target
# libtorch-tidy::runtime, for a program to link.

cmake_minimum_required(VERSION 3.18)

if(COMMAND torchtidy_library)
  include(Stub/Stub.cmake)
else()
  project(libtorch-tidy-runtime CXX)
  include(Shim/Shim.cmake)
endif()
