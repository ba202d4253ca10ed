//===- main.cpp - The libtorch-tidy program -------------------------------===//

#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/raw_ostream.h"

int main(int Argc, const char **Argv) {
  const llvm::InitLLVM Init(Argc, Argv);
  llvm::errs() << "libtorch-tidy: error: unknown command\n";
  return 2;
}
