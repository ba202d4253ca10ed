//===- CMakeTest.cpp - The flags that CMake files give --------------------===//

#include "Sandbox.h"
#include "libtorch-tidy/Support/Text.h"

using namespace llvm;
using namespace torchtidy::driver;

namespace {

using CMake = Sandbox;

TEST_F(CMake, GivesEachTargetItsOwnFlags) {
  write("src/a.cpp");
  write("src/deep/b.cpp");
  write("src/skipped.cpp");
  write("CMakeLists.txt", R"(
    project(app VERSION 2.5)
    set(CMAKE_CXX_FLAGS "${CMAKE_CXX_FLAGS} -Wall -DALL")
    file(GLOB_RECURSE SOURCES CONFIGURE_DEPENDS src/*.cpp)
    list(FILTER SOURCES EXCLUDE REGEX "skip.*\\.cpp$")
    aux_source_directory(src SHALLOW)
    add_executable(deep "${SOURCES}")
    pybind11_add_module(shallow ${SHALLOW})
    foreach(name IN ITEMS deep shallow)
      string(TOUPPER ${name} upper)
      target_compile_definitions(${name} PRIVATE IS_${upper})
    endforeach()
    add_definitions(-DMINOR=${PROJECT_VERSION_MINOR})
    add_compile_options(-DTOO_LATE)
    set_source_files_properties(src/skipped.cpp PROPERTIES COMPILE_DEFINITIONS OWN))");
  EXPECT_EQ(flags("src/a.cpp"),
            "-DALL -DIS_DEEP -DMINOR=5 | -DALL -DIS_SHALLOW -DMINOR=5");
  EXPECT_EQ(flags("src/deep/b.cpp"), "-DALL -DIS_DEEP -DMINOR=5");
  EXPECT_EQ(flags("src/skipped.cpp"), "-DALL -DIS_SHALLOW -DMINOR=5 -DOWN");
  EXPECT_EQ(flags("src/deep/b.h"), flags("src/deep/b.cpp"));
}

TEST_F(CMake, PassesOnRequirementsThroughLinks) {
  write("core/include/core.h");
  write("core/detail/impl.h");
  write("libs/json.h");
  write("core/CMakeLists.txt", R"(
    add_library(hidden INTERFACE)
    target_compile_definitions(hidden INTERFACE HIDDEN)
    add_library(core core.cpp)
    add_library(app::core ALIAS core)
    target_link_libraries(core PRIVATE hidden PUBLIC json)
    target_compile_definitions(core PUBLIC BOTH PRIVATE INNER INTERFACE OUTER)
    target_include_directories(core PRIVATE detail PUBLIC
      $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:detail>))");
  write("CMakeLists.txt", R"(
    add_subdirectory(core)
    add_library(json INTERFACE)
    target_include_directories(json SYSTEM INTERFACE libs absent)
    target_link_libraries(json INTERFACE app::core)
    add_executable(app main.cpp)
    target_link_libraries(app app::core)
    target_precompile_headers(app PRIVATE <torch/torch.h>))");
  EXPECT_EQ(
      flags("main.cpp"),
      "-DBOTH -DOUTER -Icore/include -isystemlibs -include torch/torch.h");
  EXPECT_EQ(
      flags("core/core.cpp"),
      "-DBOTH -DHIDDEN -DINNER -Icore/detail -Icore/include -isystemlibs");
  EXPECT_EQ(flags("unlisted.cpp"),
            "-DBOTH -DOUTER -Icore/include -isystemlibs");
}

TEST_F(CMake, LeavesOutWhatItCannotDecide) {
  write("CMakeLists.txt", R"(
    option(FAST "" ON)
    option(SLOW "")
    set(MODE b CACHE STRING "")
    find_package(MPI)
    execute_process(COMMAND touch ran OUTPUT_VARIABLE HASH)
    if(FAST AND NOT (SLOW OR WIN32) AND MODE STREQUAL "b")
      add_definitions(-DDEFAULT)
    endif()
    if(SLOW)
      add_definitions(-DSLOW)
    elseif(MPI_FOUND)
      add_definitions(-DMPI)
    else()
      add_definitions(-DSERIAL)
    endif()
    add_compile_definitions(BARE=${HASH} TEXT="${HASH}" SIZE=${SIZE}
      $<$<BOOL:${FAST}>:ONE;TWO> $<$<CONFIG:Debug>:DEBUG> $<$<BOOL:${HASH}>:MAYBE>
      $<IF:$<COMPILE_LANGUAGE:CUDA>,DEVICE,HOST>))");
  EXPECT_EQ(flags("a.cpp"), R"(-DDEFAULT -DHOST -DONE -DTEXT="unknown" -DTWO)");
  EXPECT_EQ(flags("a.cu"),
            R"(-DDEFAULT -DDEVICE -DONE -DTEXT="unknown" -DTWO)");
  EXPECT_FALSE(sys::fs::exists(Root + "/ran"));
}

TEST_F(CMake, TurnsOnTheOptionsThatASourceNeeds) {
  write("jit/CMakeLists.txt", R"(
    if(NOT WITH_JIT)
      return()
    endif()
    add_library(jit jit.cpp))");
  write("CMakeLists.txt", R"(
    option(WITH_TORCH "" OFF)
    option(WITH_GUI "" ON)
    if(WITH_TORCH AND Other_FOUND)
      list(APPEND SOURCES torch.cpp)
    endif()
    if(WITH_GUI)
      add_definitions(-DGUI)
    else()
      list(APPEND SOURCES headless.cpp)
    endif()
    add_library(app main.cpp ${SOURCES})
    if(${WITH_TORCH})
      target_compile_definitions(app PRIVATE HAVE_TORCH)
    endif()
    add_compile_definitions($<$<BOOL:${WITH_JIT}>:JIT>)
    add_subdirectory(jit))");
  EXPECT_EQ(flags("main.cpp"), "-DGUI");
  EXPECT_EQ(flags("torch.cpp"), "-DGUI -DHAVE_TORCH");
  EXPECT_EQ(flags("headless.cpp"), "");
  EXPECT_EQ(flags("jit/jit.cpp"), "-DGUI -DJIT");

  write("out/CMakeCache.txt",
        "WITH_TORCH:BOOL=ON\r\nCMAKE_HOME_DIRECTORY:INTERNAL=" + Root);
  EXPECT_EQ(flags("main.cpp"), "-DGUI -DHAVE_TORCH");
}

TEST_F(CMake, FollowsFunctionsAndIncludedFiles) {
  write("cmake/inc/a.h");
  write("cmake/Helpers.cmake", R"(
    set(HEADERS ${CMAKE_CURRENT_LIST_DIR}/inc)
    function(add_part name)
      cmake_parse_arguments(ARG "QUIET" "LEVEL" "SOURCES;MACROS" ${ARGN})
      add_library(${name} ${ARG_SOURCES})
      target_compile_definitions(${name} PRIVATE ${ARG_MACROS} LEVEL=${ARG_LEVEL})
      set(LOCAL leaked)
      set(LAST ${name} PARENT_SCOPE)
    endfunction()
    macro(add_flag flag)
      string(APPEND CMAKE_CXX_FLAGS " -D${flag}")
    endmacro())");
  write("CMakeLists.txt", R"(
    list(APPEND CMAKE_MODULE_PATH ${CMAKE_SOURCE_DIR}/cmake)
    include(Helpers)
    add_part(other SOURCES b.cpp LEVEL 1)
    add_part(part LEVEL 2 SOURCES a.cpp QUIET MACROS A B)
    add_flag(C${LOCAL})
    target_include_directories(${LAST} PRIVATE ${HEADERS}))");
  EXPECT_EQ(flags("a.cpp"), "-DA -DB -DC -DLEVEL=2 -Icmake/inc");
}

TEST_F(CMake, FindsAProjectBesideItsSources) {
  write("project/CMakeLists.txt",
        "add_library(a ../src/a.cpp)\n"
        "set_property(TARGET a APPEND PROPERTY COMPILE_DEFINITIONS A B)");
  EXPECT_EQ(flags("src/a.cpp"), "-DA -DB");
}

TEST_F(CMake, ConfiguresHeadersInMemory) {
  write("config.h.in", "#cmakedefine FAST\r\n#  cmakedefine SLOW 1\r\n"
                       "#cmakedefine01 FAST\n#cmakedefine01 SLOW\n"
                       "#define SIZE @SIZE@ + ${SIZE}\n#define WORD @WORD@\n"
                       "auto Name = \"a@b @WORD@\";");
  write("CMakeLists.txt", R"(
    option(FAST "" ON)
    set(SIZE 4)
    check_type_size(long WORD)
    project(app)
    configure_file(config.h.in gen/config.h)
    configure_file(config.h.in ${PROJECT_SOURCE_DIR}/at.h @ONLY)
    include_directories(${CMAKE_CURRENT_BINARY_DIR}/gen)
    add_library(my-lib a.cpp)
    generate_export_header(my-lib))");
  EXPECT_EQ(flags("a.cpp"), "-Ibuild/gen");
  GeneratedFiles Made = commands("a.cpp")[0].Generated;
  EXPECT_EQ(Made[Root + "/build/gen/config.h"],
            "#define FAST\n\n#define FAST 1\n#define SLOW 0\n"
            "#define SIZE 4 + 4\n\nauto Name = \"a@b unknown\";\n");
  EXPECT_TRUE(StringRef(Made[Root + "/at.h"]).contains("4 + ${SIZE}"));
  EXPECT_TRUE(StringRef(Made[Root + "/build/my-lib_export.h"])
                  .contains("#define MY_LIB_EXPORT\n"));
  EXPECT_FALSE(sys::fs::exists(Root + "/build"));
}

TEST_F(CMake, ReadsFilesAsEditorsSaveThem) {
  const StringRef Text =
      "#[=[ add_definitions(-DNO) ]] ]=] ADD_LIBRARY (a a.cpp)\n"
      "Target_Compile_Definitions(a PRIVATE # (NO\n"
      "  \"A\\\nB\" [[C=\"${x}\"]] #[[NO]] D=\"d e\")\n";
  std::string Wide = "\xFF\xFE";
  for (const char C : Text)
    Wide += {C, '\0'};
  for (const std::string &Saved :
       {Text.str(), "\xEF\xBB\xBF" + torchtidy::replaceAll(Text, "\n", "\r\n"),
        Wide}) {
    write("CMakeLists.txt", Saved);
    EXPECT_EQ(flags("a.cpp"), R"(-DAB -DC="${x}" -DD="d e")");
  }
}

TEST_F(CMake, EndsOnAnyInput) {
  for (const std::string &Rest : std::vector<std::string>{
           "add_subdirectory(.)\ninclude(CMakeLists.txt)",
           "while(1)\nendwhile()\nendif()\nelse()\n)))(\nset(\"",
           "function(f)\nf()\nf()\nendfunction()\nf()",
           "set(a x)\n" + repeated("set(a ${a} ${a})\n", 64),
           repeated("if(1)\n", 5000), "if(" + repeated("(NOT ", 50000),
           "add_compile_definitions(" + repeated("$<${", 50000) + ")",
           "add_compile_definitions(" + repeated("$<1:", 50000) + ")"}) {
    write("CMakeLists.txt", "add_compile_definitions(FIRST)\n" + Rest);
    EXPECT_EQ(flags("a.h"), "-DFIRST") << Rest.substr(0, 40);
  }
}

} // namespace
