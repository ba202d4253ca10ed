//===- Clangd.cpp - clangd with our checks in it --------------------------===//
//
// LLVM installs clangd's libraries but not its headers, so the few functions
// that we need are declared here, and three are wrapped by the linker. If a
// release changes one of their names or parameters, the link fails. A changed
// return type would not show there, so test/Editor must pass on each release.
//
//===----------------------------------------------------------------------===//

#include "libtorch-tidy/Editor/Clangd.h"
#include "Channel.h"
#include "Flags.h"
#include "Protocol.h"
#include "Relay.h"
#include "clang-tidy/ClangTidyOptions.h"
#include "libtorch-tidy/Checks/Checks.h"
#include "libtorch-tidy/Project/Resources.h"
#include "libtorch-tidy/Support/Paths.h"
#include "libtorch-tidy/Support/Text.h"
#include "llvm/ADT/FunctionExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Threading.h"
#include <mutex>
#include <unistd.h>

using namespace llvm;
using clang::tidy::ClangTidyOptions;
using clang::tooling::CompileCommand;

namespace clang::clangd {
int clangdMain(int Argc, char **Argv);
} // namespace clang::clangd

namespace torchtidy {

using TidyProvider = unique_function<void(ClangTidyOptions &, StringRef) const>;

TidyProvider stockLastProvider(ArrayRef<std::string>) asm(
    "__real_" TORCHTIDY_LAST_PROVIDER);
TidyProvider
    lastProvider(ArrayRef<std::string>) asm("__wrap_" TORCHTIDY_LAST_PROVIDER);
std::optional<bool> stockIsFast(StringRef) asm("__real_" TORCHTIDY_IS_FAST);
std::optional<bool> isFast(StringRef) asm("__wrap_" TORCHTIDY_IS_FAST);
void stockMangle(const void *Mangler, CompileCommand &,
                 StringRef) asm("__real_" TORCHTIDY_MANGLE);
void mangle(const void *Mangler, CompileCommand &,
            StringRef) asm("__wrap_" TORCHTIDY_MANGLE);
std::unique_ptr<char> remoteIndex(StringRef, StringRef) asm(
    "_ZN5clang6clangd6remote9getClientEN4llvm9StringRefES3_");

/// These two are set before clangd starts. With no relay, as under `--check`,
/// there is no pipe, and clangd runs the checks itself on each file alone.
static std::string WorkspaceFolder = ".";
static int ReportPipe = -1;

static void report(StringRef File, json::Object Settings) {
  static std::mutex Mutex;
  const std::lock_guard<std::mutex> Lock(Mutex);
  Settings["uri"] = editor::uriOf(File);
  editor::writeMessage(ReportPipe, std::move(Settings));
}

/// clangd applies `disableUnusableChecks` after `.clang-tidy`, `.clangd` and
/// its defaults. Our checks go first, where any of the user's globs overrides
/// them, as in the driver.
TidyProvider lastProvider(ArrayRef<std::string> Unusable) {
  return [Stock = stockLastProvider(Unusable)](ClangTidyOptions &O,
                                               StringRef File) {
    Stock(O, File);
    O.Checks = torchtidy::defaultChecks().str() + "," + O.Checks.value_or("");
    if (ReportPipe < 0)
      return;
    json::Object Options;
    for (const auto &[Key, Value] : O.CheckOptions)
      Options[validUtf8(Key)] = validUtf8(Value.Value);
    report(File, json::Object{{"checks", validUtf8(*O.Checks)},
                              {"options", std::move(Options)}});
    *O.Checks += ",-torch-*";
  };
}

/// Every command goes through clangd's `CommandMangler`, which applies the
/// `CompileFlags` of `.clangd`.
void mangle(const void *Mangler, CompileCommand &Command, StringRef File) {
  const bool IsFallback = Command.Heuristic == "clangd fallback";
  // The thread that reads messages asks for a stopgap, even beside a database.
  if (IsFallback && ReportPipe >= 0 && get_threadid() == uint64_t(getpid()))
    return stockMangle(Mangler, Command, File);
  if (IsFallback)
    editor::inferFlags(Command, absolutePath(File), WorkspaceFolder);
  CompileCommand Before = Command;
  // What follows the file is the editor's `fallbackFlags`.
  if (IsFallback)
    Before.CommandLine.erase(editor::findFile(Before),
                             Before.CommandLine.end());
  stockMangle(Mangler, Command, File);
  if (ReportPipe >= 0)
    report(File,
           json::Object{
               {"flags", editor::addedFlags(Before, Command)},
               {"build",
                validUtf8(IsFallback ? "" : editor::databaseOf(Before))}});
}

/// clangd drops the checks that it does not know to be fast. Loosening its
/// filter instead would also let other untimed checks through.
std::optional<bool> isFast(StringRef Check) {
  return findCheck(Check) ? true : stockIsFast(Check);
}

/// As in LLVM's default build. The client would tie us to a build of gRPC.
std::unique_ptr<char> remoteIndex(StringRef Address, StringRef) {
  errs() << "libtorch-tidy-clangd cannot use the remote index at " << Address
         << '\n';
  return nullptr;
}

static int runStock(int Argc, char **Argv) {
  // clangd would look for Clang's headers beside this program.
  std::string Resources = "--resource-dir=" + clangResourceDir();
  const auto NamesIt = [](StringRef Arg) {
    return Arg.contains("-resource-dir");
  };
  SmallVector<char *> Args(Argv, Argv + Argc);
  if (none_of(Args, NamesIt) &&
      !NamesIt(sys::Process::GetEnv("CLANGD_FLAGS").value_or("")))
    Args.insert(Args.begin() + 1, Resources.data());
  Args.push_back(nullptr);
  // It takes no compile flags but the project's.
  if (const std::vector<std::string> Folders = fallbackIncludes();
      !Folders.empty())
    setenv("CPLUS_INCLUDE_PATH", join(Folders, ":").c_str(), /*overwrite=*/1);
  return clang::clangd::clangdMain(Args.size() - 1, Args.data());
}

/// Whether clangd will not serve an editor in the usual way, on our paths.
static bool bypassesRelay(StringRef Arg) {
  const StringRef Name = Arg.ltrim('-').split('=').first;
  return Name.starts_with("help") ||
         is_contained({"h", "version", "check", "input-style", "lit-test",
                       "path-mappings", "sync"},
                      Name);
}

int runClangd(int Argc, char **Argv) {
  if (any_of(ArrayRef(Argv, Argc).drop_front(), bypassesRelay) ||
      sys::Process::StandardInIsUserInput())
    return runStock(Argc, Argv);
  return editor::relay([&](StringRef Folder, int Reports) {
    WorkspaceFolder = Folder;
    ReportPipe = Reports;
    return runStock(Argc, Argv);
  });
}

} // namespace torchtidy
