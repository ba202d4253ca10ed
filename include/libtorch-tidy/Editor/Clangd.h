//===- Clangd.h - clangd with our checks in it ------------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_EDITOR_CLANGD_H
#define LIBTORCH_TIDY_EDITOR_CLANGD_H

namespace torchtidy {

/// Takes clangd's own command line, and returns its exit status.
int runClangd(int Argc, char **Argv);

} // namespace torchtidy

#endif // LIBTORCH_TIDY_EDITOR_CLANGD_H
