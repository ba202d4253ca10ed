//===- Channel.h - Framed JSON over a pipe ----------------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_EDITOR_CHANNEL_H
#define LIBTORCH_TIDY_LIB_EDITOR_CHANNEL_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/JSON.h"
#include <string>

namespace torchtidy::editor {

/// A message as the Language Server Protocol frames it.
std::string frame(llvm::StringRef Body);
std::string frame(llvm::json::Object Message);

/// Writes all of a framed message, and waits if it must.
void writeMessage(int FD, llvm::json::Object Message);

/// The end of a pipe that is read. It closes the pipe.
class Inlet {
public:
  Inlet() = default;
  Inlet(const Inlet &) = delete;
  Inlet &operator=(const Inlet &) = delete;
  ~Inlet() { reset(); }

  void reset(int New = -1);
  /// Reads once, and gives `Handle` the body of each message that is now whole.
  /// At the end of the input, `FD` becomes negative.
  void read(llvm::function_ref<void(llvm::StringRef)> Handle);

  int FD = -1;

private:
  std::string Buffer;
};

/// The end that is written. It queues, so that neither side can block the
/// other.
struct Outlet {
  /// Writes as much as a pipe that is ready is sure to take.
  void write();
  bool hasWork() const { return FD >= 0 && Written < Queue.size(); }

  int FD = -1;
  std::string Queue;
  size_t Written = 0;
};

} // namespace torchtidy::editor

#endif // LIBTORCH_TIDY_LIB_EDITOR_CHANNEL_H
