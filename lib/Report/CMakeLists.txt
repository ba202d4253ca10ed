torchtidy_library(TorchTidyReport
  Baseline.cpp Changes.cpp Display.cpp Export.cpp Fingerprint.cpp Fixer.cpp Git.cpp GitHub.cpp
  GitLab.cpp Html.cpp HtmlChart.cpp HtmlMemory.cpp Json.cpp Pages.cpp Record.cpp Sarif.cpp
  SourceFiles.cpp Summary.cpp Text.cpp
  DEPS TorchTidySupport ClangLibraries
  PCH ${TORCHTIDY_COMMON_HEADERS})
# Clang warns about the insides of std::stable_sort in libstdc++ 12.
target_compile_options(TorchTidyReport PRIVATE -Wno-deprecated-declarations)
torchtidy_embed(TorchTidyReport "${CMAKE_CURRENT_SOURCE_DIR}/style.css" Style)

# `explain` and SARIF give the same pages as docs/checks holds.
file(GLOB pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/docs/checks/*.md")
set(table "")
foreach(page IN LISTS pages)
  get_filename_component(kind "${page}" NAME_WE)
  torchtidy_embed(TorchTidyReport "${page}" "${kind}")
  string(APPEND table "{\"torch-${kind}\",\n#include \"${kind}.inc\"\n},\n")
endforeach()
file(CONFIGURE OUTPUT Pages.inc CONTENT "${table}")
