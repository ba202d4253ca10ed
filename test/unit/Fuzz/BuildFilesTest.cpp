//===- BuildFilesTest.cpp - No build file crashes its reader --------------===//

#include "Fuzzer.h"
#include "Project/Build/CMakeReader.h"
#include "Project/Build/CMakeTemplates.h"
#include "Project/Build/SetupScript.h"
#include "libtorch-tidy/Project/Modules.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace torchtidy::driver;

namespace {

TEST_F(Fuzz, CMakeLists) {
  mutate(R"(project(p VERSION 1.2) #[[ a ]] option(A "a" ON)
function(part name)
  cmake_parse_arguments(PARSE_ARGV 1 P "Q" "R" "S")
  add_library(${name} ${P_S})
  set(LAST ${name} PARENT_SCOPE)
endfunction()
if(A AND NOT ("${B}" MATCHES "^x+$" OR 1.2 VERSION_LESS C))
  part(a S a.cpp)
elseif(DEFINED ENV{X})
  return()
endif()
foreach(x IN LISTS LAST ITEMS b)
  string(REPLACE a b y ${x})
  list(TRANSFORM y PREPEND [=[z]=])
  target_compile_definitions(a PUBLIC $<IF:$<BOOL:${y}>,Y,N> V="1")
endforeach()
target_sources(a PUBLIC FILE_SET HEADERS BASE_DIRS i FILES i/a.h)
set_property(TARGET a APPEND PROPERTY LINK_LIBRARIES a)
#cmakedefine01 A @A@
)",
         "", [&](StringRef Text) {
           Checkout Files(Path);
           CMakeInputs In{Files, Path, Path + "/build"};
           In.Scripts[Path + "/CMakeLists.txt"].Calls = parseCMake(Text);
           CMakeModel Model(Files), Explored(Files);
           CMakeReader(In, Model).configure({});
           CMakeReader(In, Explored).explore();
           Model.flagsNear(Path + "/a.cpp");
           configureText(Text, false,
                         [](StringRef Name) { return Name.str(); });
           return Error::success();
         });
}

TEST_F(Fuzz, SetupScript) {
  mutate(R"(from os.path import (join as j, dirname)
def f(a, b: int = 1, *c, **d):
    try:
        return [f"-D{x}" for x in a if x not in c] + ['-I%s' % b]
    except E as e:
        raise
k, m = {"cxx": f(["A"]), **dict(nvcc=[])}, lambda x: x[1:]
for n, v in k.items():
    if g() or not v: continue
    elif n == r"cxx": k[n] += v[0].split(); k[n].append("{}".format(n))
Extension("a", [j(dirname(__file__), "a.cpp")], extra_compile_args=k,
          define_macros=[("A", None if h else 1)])
)",
         "", [&](StringRef) {
           Checkout Files(Path);
           SetupScript(Path, Files)
               .flagsNear(sys::path::parent_path(Path).str() + "/a.cpp");
           return Error::success();
         });
}

TEST_F(Fuzz, ModuleUnit) {
  mutate("module;\n#if A\nimport b;\n#else\n#endif\nexport module a.b:c;\n"
         "export import <vector>;\nimport \"a.h\";\nimport :d;\n"
         "export { int f() { return 0; } }\nmodule :private;\n",
         "", [](StringRef Text) {
           if (const auto Unit = readModuleUnit(Text.str()))
             EXPECT_EQ(Unit->Plain.size(), Text.size());
           return Error::success();
         });
}

} // namespace
