//===- main.cpp - The libtorch-tidy program -------------------------------===//

#include "libtorch-tidy/Confirm/Commands.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/raw_ostream.h"

int main(int Argc, const char **Argv) {
  const llvm::InitLLVM Init(Argc, Argv);
  if (Argc > 1 && llvm::StringRef(Argv[1]) == "run")
    return torchtidy::runCommand({Argv + 2, Argv + Argc});
  if (Argc > 1 && llvm::StringRef(Argv[1]) == "report")
    return torchtidy::reportCommand({Argv + 2, Argv + Argc});
  llvm::errs() << "libtorch-tidy: error: unknown command\n";
  return 2;
}
