find_package(Threads REQUIRED)
torchtidy_library(TorchTidyConfirm
  BadCalls.cpp
  Commands.cpp
  DebugInfo.cpp
  Figures.cpp
  HolderNames.cpp
  Installation.cpp
  Launch.cpp
  MemoryTable.cpp
  Process.cpp
  RetainedGraphs.cpp
  RetainedViews.cpp
  RunReport.cpp
  Server.cpp
  ShimBuilder.cpp
  SourceText.cpp
  Symbols.cpp
  TorchBuild.cpp
  Trace.cpp TraceFolder.cpp
  Verdicts.cpp
  DEPS TorchTidyModel TorchTidyReport Threads::Threads)
add_dependencies(TorchTidyConfirm torch-tidy-stub torch-tidy-shim-sources)
