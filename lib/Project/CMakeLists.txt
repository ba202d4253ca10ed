torchtidy_library(TorchTidyProject
  Boundary.cpp BuildFiles.cpp BuildMachine.cpp BuildScript.cpp Carried.cpp Command.cpp CompilerCall.cpp
  Cuda.cpp Database.cpp DatabaseChoice.cpp Flags.cpp Includes.cpp Inference.cpp Linkage.cpp Mentions.cpp
  Nvcc.cpp Project.cpp Resources.cpp ResponseFiles.cpp Surroundings.cpp Torch.cpp Tree.cpp
  DEPS TorchTidyLex TorchTidyModel ClangLibraries ${CMAKE_DL_LIBS}
  PCH ${TORCHTIDY_COMMON_HEADERS})
target_include_directories(TorchTidyProject PRIVATE .)
include(Build/CMakeLists.txt)
set_source_files_properties(Resources.cpp PROPERTIES COMPILE_DEFINITIONS
  "TORCHTIDY_RESOURCE_DIR=\"${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}\"")
