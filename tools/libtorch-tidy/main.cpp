//===- main.cpp - The libtorch-tidy program -------------------------------===//

#include "libtorch-tidy/Confirm/Commands.h"
#include "libtorch-tidy/Driver/Commands.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/PrettyStackTrace.h"

int main(int Argc, const char **Argv) {
  using namespace torchtidy;
  const llvm::InitLLVM Init(Argc, Argv);
  llvm::setBugReportMsg(
      "libtorch-tidy crashed. Please report it, with this backtrace.\n");
  const llvm::ArrayRef<const char *> Args(Argv + 1, Argv + Argc);
  const llvm::StringRef Word = Args.empty() ? "" : Args.front();
  if (Word == "run")
    return runCommand(Args.drop_front());
  if (Word == "report")
    return namesShards(Args.drop_front()) ? mergeCommand(Args.drop_front())
                                          : reportCommand(Args.drop_front());
  if (Word == "explain")
    return explainCommand(Args.drop_front());
  if (Word == "doctor")
    return doctorCommand(Args.drop_front());
  return checkCommand(Args);
}
