option(TORCHTIDY_CLANGD "Build libtorch-tidy-clangd if clangd's libraries are installed" ON)
if(NOT TORCHTIDY_CLANGD)
  return()
endif()

set(missing "")
foreach(name clangdMain clangDaemon clangDaemonTweaks clangdSupport clangIncludeCleaner clangTidyUtils)
  set(${name} "${LLVM_LIBRARY_DIR}/lib${name}.a")
  if(NOT EXISTS "${${name}}")
    list(APPEND missing "lib${name}.a")
  endif()
endforeach()
if(missing)
  list(JOIN missing ", " missing)
  message(WARNING "libtorch-tidy-clangd will not be built, because ${LLVM_LIBRARY_DIR} lacks "
    "${missing}. The rest is built as usual. -DTORCHTIDY_CLANGD=OFF hides this warning.")
  return()
endif()

# The set of clang-tidy's modules, and what they use, differs between releases.
file(GLOB modules "${LLVM_LIBRARY_DIR}/libclangTidy*Module.a" "${LLVM_LIBRARY_DIR}/libclangQuery.a"
  "${LLVM_LIBRARY_DIR}/libclangPseudo.a" "${LLVM_LIBRARY_DIR}/libclangPseudoGrammar.a")
find_package(Threads REQUIRED)
torchtidy_library(TorchTidyEditor
  Channel.cpp Clangd.cpp Document.cpp Flags.cpp Protocol.cpp Relay.cpp Worker.cpp Workspace.cpp
  PCH ${TORCHTIDY_COMMON_HEADERS}
  DEPS TorchTidyDriver
  -Wl,--start-group "${clangdMain}"
  # Nothing refers to a refactoring; each registers itself.
  -Wl,--whole-archive "${clangDaemonTweaks}" -Wl,--no-whole-archive
  "${clangDaemon}" "${clangdSupport}" ${modules} "${clangTidyUtils}" "${CLANG_TIDY_LIBRARY}"
  "${clangIncludeCleaner}" -Wl,--end-group
  ClangLibraries Threads::Threads)

set(last_provider _ZN5clang6clangd21disableUnusableChecksEN4llvm8ArrayRefINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEEEE)
set(is_fast _ZN5clang6clangd15isFastTidyCheckEN4llvm9StringRefE)
set(mangle _ZNK5clang6clangd14CommandManglerclERNS_7tooling14CompileCommandEN4llvm9StringRefE)
target_compile_definitions(TorchTidyEditor PRIVATE
  TORCHTIDY_LAST_PROVIDER="${last_provider}" TORCHTIDY_IS_FAST="${is_fast}" TORCHTIDY_MANGLE="${mangle}")
target_link_options(TorchTidyEditor INTERFACE
  "LINKER:--wrap=${last_provider},--wrap=${is_fast},--wrap=${mangle}")
