//===- main.cpp - The libtorch-tidy program -------------------------------===//

#include "libtorch-tidy/Driver/Commands.h"

int main(int Argc, const char **Argv) {
  return torchtidy::runDriver(Argc, Argv);
}
