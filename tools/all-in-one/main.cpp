//===- main.cpp - Three programs in one file ------------------------------===//
//
// Each of them needs nearly all of Clang, so a self-contained build links that
// once. The name that it is started by chooses the program.
//
//===----------------------------------------------------------------------===//

#include "clang-tidy/ClangTidyModule.h"
#include "clang-tidy/tool/ClangTidyMain.h"
#include "libtorch-tidy/Checks/Checks.h"
#include "libtorch-tidy/Driver/Commands.h"
#include "libtorch-tidy/Editor/Clangd.h"
#include "libtorch-tidy/Project/Resources.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#if LLVM_VERSION_MAJOR < 22
#include "clang-tidy/ClangTidyModuleRegistry.h"
#endif

using namespace torchtidy;

/// clang-tidy's globals add its text to `--help` before `main` starts, where
/// the other two programs would print it as well. The linker sends them here.
void deferHelp(llvm::cl::extrahelp *Help, llvm::StringRef Text) asm(
    "__wrap__ZN4llvm2cl9extrahelpC1ENS_9StringRefE");
void addHelp(llvm::cl::extrahelp *Help, llvm::StringRef Text) asm(
    "__real__ZN4llvm2cl9extrahelpC1ENS_9StringRefE");

static auto &deferredHelp() {
  static llvm::SmallVector<std::pair<llvm::cl::extrahelp *, llvm::StringRef>>
      All;
  return All;
}

void deferHelp(llvm::cl::extrahelp *Help, llvm::StringRef Text) {
  deferredHelp().emplace_back(Help, Text);
}

namespace {

/// A module's options come ahead of `.clang-tidy` and `--checks`, so any of the
/// user's globs overrides them, as in the driver and the language server.
class OnByDefault : public clang::tidy::ClangTidyModule {
  void addCheckFactories(clang::tidy::ClangTidyCheckFactories &) override {}

  clang::tidy::ClangTidyOptions getModuleOptions() override {
    clang::tidy::ClangTidyOptions Options;
    Options.Checks = defaultChecks().str();
    return Options;
  }
};

} // namespace

static int runClangTidy(int Argc, const char **Argv) {
  static const clang::tidy::ClangTidyModuleRegistry::Add<OnByDefault> Defaults(
      "torch-defaults", "Turns on the checks for LibTorch tensor code.");
  for (const auto &[Help, Text] : deferredHelp())
    addHelp(Help, Text);
  llvm::cl::AddExtraVersionPrinter([](llvm::raw_ostream &OS) {
    OS << "  With the checks of libtorch-tidy " TORCHTIDY_VERSION ".\n";
  });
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
