//===- Channel.cpp - Framed JSON over a pipe ------------------------------===//

#include "Channel.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FormatVariadic.h"
#include <climits>
#include <unistd.h>

using namespace llvm;

namespace torchtidy::editor {

std::string frame(StringRef Body) {
  return ("Content-Length: " + Twine(Body.size()) + "\r\n\r\n" + Body).str();
}

std::string frame(json::Object Message) {
  Message["jsonrpc"] = "2.0";
  return frame(formatv("{0}", json::Value(std::move(Message))).str());
}

void writeMessage(int FD, json::Object Message) {
  Outlet Out{FD, frame(std::move(Message))};
  while (Out.hasWork())
    Out.write();
}

void Inlet::reset(int New) {
  if (FD >= 0)
    close(FD);
  FD = New;
  Buffer.clear();
}

void Inlet::read(function_ref<void(StringRef)> Handle) {
  char Chunk[1 << 16];
  const ssize_t Count =
      sys::RetryAfterSignal(-1, ::read, FD, +Chunk, sizeof Chunk);
  if (Count <= 0)
    return reset();
  Buffer.append(Chunk, Count);
  size_t Used = 0, Length = 0;
  for (StringRef Rest = Buffer; Rest.contains('\n');) {
    StringRef Line;
    std::tie(Line, Rest) = Rest.split('\n');
    if (Line.consume_front_insensitive("Content-Length:"))
      Line.trim().getAsInteger(10, Length);
    else if (Line.trim().empty()) {
      if (Rest.size() < Length)
        break;
      if (Length)
        Handle(Rest.take_front(Length));
      Rest = Rest.drop_front(std::exchange(Length, 0));
      Used = Buffer.size() - Rest.size();
    }
  }
  Buffer.erase(0, Used);
}

void Outlet::write() {
  const ssize_t Count =
      sys::RetryAfterSignal(-1, ::write, FD, Queue.data() + Written,
                            std::min<size_t>(Queue.size() - Written, PIPE_BUF));
  // What a reader that has gone would have got is dropped.
  if (Count < 0 || (Written += Count) == Queue.size()) {
    Queue.clear();
    Written = 0;
  }
}

} // namespace torchtidy::editor
