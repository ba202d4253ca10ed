//===- Memory.h - Ask who holds the memory ----------------------*- C++ -*-===//
//
// For use in the program being examined. It needs no library: without the
// runtime the functions say so and do nothing else.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_RUNTIME_MEMORY_H
#define LIBTORCH_TIDY_RUNTIME_MEMORY_H

#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <memory>
#include <string>

namespace torchtidy {

/// Records a snapshot in the trace and returns the table of live tensors by
/// the source line that created them.
inline std::string memoryTable() {
  auto *Take = reinterpret_cast<char *(*)()>(
      dlsym(RTLD_DEFAULT, "libtorch_tidy_memory_table"));
  if (!Take)
    return "libtorch-tidy: no memory table; start the program with "
           "'libtorch-tidy run' or link libtorch-tidy::runtime\n";
  std::unique_ptr<char, void (*)(void *)> Text(Take(), std::free);
  return Text ? Text.get() : "libtorch-tidy: the memory table failed\n";
}

inline void printMemoryTable(std::FILE *Stream = stderr) {
  std::fputs(memoryTable().c_str(), Stream);
}

} // namespace torchtidy

#endif // LIBTORCH_TIDY_RUNTIME_MEMORY_H
