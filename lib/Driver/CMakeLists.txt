torchtidy_library(TorchTidyDriver
  Cache.cpp Command.cpp Configuration.cpp Database.cpp DatabaseChoice.cpp Doctor.cpp Driver.cpp Explain.cpp
  BuildFiles.cpp Cuda.cpp Inference.cpp
  BuildMachine.cpp Flags.cpp CompilerCall.cpp Mentions.cpp Nvcc.cpp ResponseFiles.cpp SpareHeaders.cpp Variants.cpp
  Frontend.cpp Includes.cpp OperatorHeaders.cpp Options.cpp Attempt.cpp Parse.cpp Preamble.cpp Project.cpp
  Resources.cpp Review.cpp Selection.cpp Session.cpp Shards.cpp Torch.cpp Tree.cpp Workers.cpp
  BaseUnits.cpp BuildChange.cpp Diff.cpp Snapshot.cpp Units.cpp
  BuildMacros.cpp BuildScript.cpp Outline.cpp
  Boundary.cpp Neighbours.cpp ParseProject.cpp Run.cpp Trial.cpp
  DEPS TorchTidyConfirm TorchTidyLex TorchTidyLower TorchTidyChecks TorchTidyReport "${CLANG_TIDY_LIBRARY}" "${CLANG_CPP_LIBRARY}"
  ${CMAKE_DL_LIBS})
target_include_directories(TorchTidyDriver PRIVATE .)
foreach(part Absent Account Build StandIns)
  include(${part}/CMakeLists.txt)
endforeach()
set_source_files_properties(Resources.cpp PROPERTIES COMPILE_DEFINITIONS
  "TORCHTIDY_RESOURCE_DIR=\"${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}\"")

torchtidy_cache_hashes("${PROJECT_SOURCE_DIR}" frontend lowering)
set_source_files_properties(Cache.cpp PROPERTIES
  COMPILE_DEFINITIONS "TORCHTIDY_FRONTEND_HASH=\"${frontend}\"")
set_source_files_properties(Parse.cpp Shards.cpp Workers.cpp PROPERTIES
  COMPILE_DEFINITIONS "TORCHTIDY_LOWERING_HASH=\"${lowering}\"")
