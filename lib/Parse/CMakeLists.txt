torchtidy_library(TorchTidyParse
  AsBuilt.cpp Attempt.cpp Cache.cpp Errors.cpp Frontend.cpp Layers.cpp LibraryWatcher.cpp
  OperatorHeaders.cpp Parse.cpp
  Preamble.cpp SpareHeaders.cpp Units.cpp Variants.cpp Workers.cpp
  DEPS TorchTidyLower TorchTidyProject
  PCH ${TORCHTIDY_COMMON_HEADERS}
  <clang/Frontend/CompilerInstance.h> <clang/Frontend/FrontendActions.h>
  <clang/Lex/Preprocessor.h> <clang/AST/ExprCXX.h>)
target_include_directories(TorchTidyParse PRIVATE .)
foreach(part Absent StandIns)
  include(${part}/CMakeLists.txt)
endforeach()

torchtidy_cache_hashes("${PROJECT_SOURCE_DIR}" frontend lowering)
set_source_files_properties(Cache.cpp PROPERTIES COMPILE_DEFINITIONS
  "TORCHTIDY_FRONTEND_HASH=\"${frontend}\";TORCHTIDY_LOWERING_HASH=\"${lowering}\"")
