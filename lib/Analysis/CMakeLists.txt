# Each part may use only those above it.
set(below TorchTidyIR)
foreach(part Domain Engine Library Entry)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${part}/*.cpp)
  torchtidy_library(TorchTidy${part} ${sources} DEPS ${below}
    PCH "${PROJECT_SOURCE_DIR}/include/libtorch-tidy/Analysis/Analysis.h")
  target_include_directories(TorchTidy${part} PUBLIC "${PROJECT_SOURCE_DIR}/lib")
  set(below TorchTidy${part})
endforeach()
