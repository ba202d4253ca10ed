//===- SetupTest.cpp - The flags that a setup.py gives --------------------===//

#include "Sandbox.h"

using namespace llvm;
using namespace torchtidy::driver;

namespace {

class SetupPy : public Sandbox {
protected:
  /// Without the builder's own macro, which every extension must get.
  std::string ownFlags(StringRef File) {
    const std::string All = flags(File);
    SmallVector<StringRef> Words(split(All, ' '));
    const size_t Count = Words.size();
    llvm::erase(Words, "-DTORCH_API_INCLUDE_EXTENSION_H");
    EXPECT_TRUE(All.empty() || Words.size() < Count) << All;
    return join(Words, " ");
  }
};

TEST_F(SetupPy, GivesEachExtensionAndCompilerItsFlags) {
  for (const char *File :
       {"csrc/a.cpp", "csrc/gpu/k.cu", "inc/a.h", "more/b.h", "all/c.h"})
    write(File);
  write("setup.py", R"py(
"""Not code: define_macros=[("NO", None)]"""
import glob, os.path as osp
from pathlib import Path
from torch.utils.cpp_extension import (CppExtension,
                                       CUDAExtension as Cuda)
HERE = Path(__file__).resolve().parent
SIZE: int = 8
args = {"cxx": ["-DHOST"], 'nvcc': ["-O3", "-D", "DEVICE"]}
args["cxx"] += [f"-DSIZE={SIZE}", "-I" + \
    osp.join(osp.dirname(osp.abspath(__file__)), "more")]
args["nvcc"].extend("-D%s" % name for name in ("A", "B") if name != "B")
macros = [("BOTH", None)]  # , ("NO", None)
macros.append(("NAME", '"{}"'.format("x")))
setup(include_dirs=["all"], ext_modules=[
    Cuda("one", glob.glob("csrc/**/*.c*", recursive=True), define_macros=macros,
         include_dirs=[str(HERE / "inc")], extra_compile_args=args),
    CppExtension(name="two", sources=["other.cpp"], extra_compile_args=["-DTWO"]),
])
)py");
  EXPECT_EQ(ownFlags("csrc/a.cpp"),
            R"(-DBOTH -DHOST -DNAME="x" -DSIZE=8 -Iinc -Iall -Imore)");
  EXPECT_EQ(ownFlags("csrc/gpu/k.cu"),
            R"(-DA -DBOTH -DDEVICE -DNAME="x" -Iinc -Iall)");
  EXPECT_EQ(ownFlags("other.cpp"), "-DTWO -Iall");
  EXPECT_EQ(ownFlags("csrc/gpu/k.cuh"), ownFlags("csrc/gpu/k.cu"));
}

TEST_F(SetupPy, DecidesWhatItCanAndLeavesOutTheRest) {
  write("setup.py", R"py(
def ownFlags(extra=[]):
    if probe():
        return ["-DALWAYS", "-DPROBED"] + extra
    return ["-DALWAYS"] + extra

def extensions():
    sources, macros = ["a.cpp"], []
    if torch.cuda.is_available() and CUDA_HOME is not None:
        macros += [("WITH_CUDA", None)]
    if os.getenv("DEBUG", "0") == "1": macros.append(("DEBUG", None))
    elif sys.platform == "win32":
        macros.append(("WINDOWS", None))
    else:
        macros.append(("PLAIN", 1))
    if has_library("png"):
        sources.append("png.cpp")
        macros.append(("PNG", None))
    macros.append(("LEVEL", level()))
    found = [CppExtension("a", sources, define_macros=macros,
                          extra_compile_args=ownFlags(extra=["-DEXTRA"]))]
    if "--fused" in sys.argv:
        found.append(CppExtension("b", ["fused/b.cpp", "a.cpp"], define_macros=[("FUSED", None)]))
    return found

if __name__ == "__main__":
    setup(ext_modules=extensions())
)py");
  EXPECT_EQ(ownFlags("a.cpp"), "-DALWAYS -DEXTRA -DPLAIN=1 -DWITH_CUDA");
  EXPECT_EQ(ownFlags("png.cpp"), ownFlags("a.cpp"));
  EXPECT_EQ(ownFlags("fused/b.cpp"), "-DFUSED");
}

TEST_F(SetupPy, ServesSourcesThatAreElsewhereOrUntold) {
  write("python/setup.py", "\xEF\xBB\xBFif True:\r\n\tCppExtension('a', "
                           "['../src/a.cpp'] + find(),\r\n"
                           "\t\textra_compile_args=['-DA'])\r\n");
  EXPECT_EQ(ownFlags("src/a.cpp"), "-DA");
  EXPECT_EQ(ownFlags("python/csrc/b.cpp"), "-DA");
  EXPECT_EQ(ownFlags("tools/c.cpp"), "");
}

TEST_F(SetupPy, EndsOnAnyInput) {
  for (const std::string &Rest : std::vector<std::string>{
           "def f(:\n  ]]'\nelse:\n\"\"\"",
           "def f():\n f(); f(); f(); f(); f(); f(); f(); f()\nf()",
           "a = [1]\n" + repeated("a = a + [a, a]\n", 100),
           "a = 'x'\n" + repeated("a += a\n", 100), repeated("(", 100000),
           "a = 1" + repeated(" + 1", 100000), "a" + repeated(".b()", 100000),
           repeated("not ", 100000),
           "if a: b\n" + repeated("elif a: b\n", 20000)}) {
    write("setup.py",
          "CppExtension('a', ['a.cpp'], extra_compile_args=['-DA'])\n" + Rest);
    EXPECT_EQ(ownFlags("a.cpp"), "-DA") << Rest.substr(0, 40);
  }
}

} // namespace
