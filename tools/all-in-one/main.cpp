//===- main.cpp - Three programs in one file ------------------------------===//
//
// Each of them needs nearly all of Clang, so a self-contained build links that
// once. The name that it is started by chooses the program.
//
//===----------------------------------------------------------------------===//

#include "clang-tidy/tool/ClangTidyMain.h"
#include "libtorch-tidy/Driver/Commands.h"
#include "libtorch-tidy/Editor/Clangd.h"
#include "libtorch-tidy/Project/Resources.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Path.h"

using namespace torchtidy;

static int runClangTidy(int Argc, const char **Argv) {
  // A later flag wins, so the user's own do.
  const std::string Before = "--extra-arg-before=";
  const std::string Resources = Before + "-resource-dir=" + clangResourceDir();
  const std::string Sysroot = Before + "--sysroot=" + fallbackSysroot();
  llvm::SmallVector<const char *> Args{Argv[0], Resources.c_str()};
  if (!fallbackSysroot().empty())
    Args.push_back(Sysroot.c_str());
  Args.append(Argv + 1, Argv + Argc + 1);
  return clang::tidy::clangTidyMain(static_cast<int>(Args.size()) - 1,
                                    Args.data());
}

int main(int Argc, char **Argv) {
  const llvm::StringRef Name = llvm::sys::path::filename(Argv[0]);
  if (Name == "libtorch-tidy-clangd")
    return runClangd(Argc, Argv);
  const auto **Args = const_cast<const char **>(Argv);
  return Name == "libtorch-tidy-clang-tidy" ? runClangTidy(Argc, Args)
                                            : runDriver(Argc, Args);
}
