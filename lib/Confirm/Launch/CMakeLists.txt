find_package(Threads REQUIRED)
# The running program can ask for a table of its memory, hence Render.
torchtidy_library(TorchTidyLaunch
  Installation.cpp Launch.cpp Server.cpp ShimBuilder.cpp SignalRelay.cpp
  TorchBuild.cpp TraceFolder.cpp
  DEPS TorchTidyHolders TorchTidyModel TorchTidyRender Threads::Threads
  PCH ${TORCHTIDY_COMMON_HEADERS})
add_dependencies(TorchTidyLaunch torch-tidy-stub torch-tidy-shim-sources)
