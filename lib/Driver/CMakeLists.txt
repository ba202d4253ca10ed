torchtidy_library(TorchTidyDriver
  Cache.cpp Command.cpp Configuration.cpp Database.cpp Doctor.cpp Driver.cpp Explain.cpp
  BuildFiles.cpp Cuda.cpp ExtensionBuild.cpp Inference.cpp
  Fixer.cpp Frontend.cpp Includes.cpp OperatorHeaders.cpp Options.cpp Parse.cpp Preamble.cpp Project.cpp
  Resources.cpp Review.cpp Selection.cpp Session.cpp Shards.cpp Torch.cpp Tree.cpp Workers.cpp
  DEPS TorchTidyLower TorchTidyChecks TorchTidyReport "${CLANG_TIDY_LIBRARY}" "${CLANG_CPP_LIBRARY}"
  ${CMAKE_DL_LIBS})
set_source_files_properties(Resources.cpp PROPERTIES COMPILE_DEFINITIONS
  "TORCHTIDY_RESOURCE_DIR=\"${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}\"")

# Cached results are valid only for the code that made them, whatever its version.
torchtidy_source_hash(frontend Cache.cpp Frontend.cpp OperatorHeaders.cpp Preamble.cpp)
torchtidy_source_hash(lowering Parse.cpp "${PROJECT_SOURCE_DIR}/lib/Lower/*.cpp"
  "${PROJECT_SOURCE_DIR}/lib/IR/Text.cpp" "${PROJECT_SOURCE_DIR}/lib/Model/library.yaml"
  "${PROJECT_SOURCE_DIR}/lib/Model/traits.yaml"
  "${PROJECT_SOURCE_DIR}/include/libtorch-tidy/IR/IR.h")
set_source_files_properties(Cache.cpp PROPERTIES
  COMPILE_DEFINITIONS "TORCHTIDY_FRONTEND_HASH=\"${frontend}\"")
set_source_files_properties(Shards.cpp Workers.cpp PROPERTIES
  COMPILE_DEFINITIONS "TORCHTIDY_LOWERING_HASH=\"${lowering}\"")
