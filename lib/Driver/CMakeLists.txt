torchtidy_library(TorchTidyDriver
  Configuration.cpp Doctor.cpp Driver.cpp Explain.cpp Main.cpp Neighbours.cpp OpenFiles.cpp Options.cpp
  ParseProject.cpp Review.cpp Run.cpp RunSelection.cpp Selection.cpp Session.cpp Shards.cpp StoredRuns.cpp Trial.cpp
  Diff/BaseUnits.cpp Diff/BuildChange.cpp Diff/BuildMacros.cpp Diff/Diff.cpp Diff/Snapshot.cpp
  DEPS TorchTidyChecks TorchTidyConfirm TorchTidyParse TorchTidyReport
  "${CLANG_TIDY_LIBRARY}" ClangLibraries
  PCH ${TORCHTIDY_COMMON_HEADERS})
target_include_directories(TorchTidyDriver PRIVATE .)
include(Account/CMakeLists.txt)

torchtidy_source_hash("${PROJECT_SOURCE_DIR}" analysis lib/Analysis/* lib/Checks/*
  include/libtorch-tidy/Analysis/* include/libtorch-tidy/Checks/* include/libtorch-tidy/Finding.h)
set_source_files_properties(StoredRuns.cpp PROPERTIES COMPILE_DEFINITIONS
  "TORCHTIDY_ANALYSIS_HASH=\"${analysis}\"")
