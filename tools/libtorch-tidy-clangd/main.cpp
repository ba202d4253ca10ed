//===- main.cpp - The libtorch-tidy-clangd program ------------------------===//

#include "libtorch-tidy/Editor/Clangd.h"

int main(int Argc, char **Argv) { return torchtidy::runClangd(Argc, Argv); }
