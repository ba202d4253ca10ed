//===- Main.cpp - Choosing a subcommand -----------------------------------===//

#include "libtorch-tidy/Driver/Commands.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/WithColor.h"
#include <algorithm>
#include <csignal>

namespace torchtidy {

static int dispatch(llvm::ArrayRef<const char *> Args) {
  const llvm::StringRef Word = Args.empty() ? "" : Args.front();
  if (Word == "run")
    return runCommand(Args.drop_front());
  if (Word == "report")
    return reportCommand(Args.drop_front());
  if (Word == "explain")
    return explainCommand(Args.drop_front());
  if (Word == "doctor")
    return doctorCommand(Args.drop_front());
  return checkCommand(Args);
}

int runDriver(int Argc, const char **Argv) {
  const llvm::InitLLVM Init(Argc, Argv);
  llvm::setBugReportMsg(
      "libtorch-tidy crashed. Please report it, with this backtrace.\n");
  // A write past `ulimit -f` then fails like one to a full disk. Unlike
  // SIG_IGN, a handler is not passed on to the program that `run` starts.
  std::signal(SIGXFSZ, [](int) {});
  int Status = dispatch({Argv + 1, Argv + Argc});
  llvm::outs().flush();
  if (llvm::outs().has_error()) {
    llvm::WithColor::error(llvm::errs(), "libtorch-tidy")
        << "cannot write the output: " << llvm::outs().error().message()
        << '\n';
    Status = std::max(Status, 2);
  }
  // LLVM would otherwise exit with status 1, which means findings.
  llvm::outs().clear_error();
  llvm::errs().clear_error();
  return Status;
}

} // namespace torchtidy
