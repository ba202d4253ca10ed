//===- Protocol.h - Between a program and its driver ------------*- C++ -*-===//
//
// `libtorch-tidy run` listens on a private socket. Code inside the program
// sends it one line and reads the answer, for the jobs that need a compiler or
// LLVM. This header uses only the C library, because the stub is loaded into
// every process that the program starts.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_RUNTIME_PROTOCOL_H
#define LIBTORCH_TIDY_RUNTIME_PROTOCOL_H

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

namespace torchtidy::protocol {

constexpr int TraceVersion = 1;
constexpr const char *TraceSuffix = ".trace";

constexpr const char *SocketVariable = "LIBTORCH_TIDY_SOCKET";
constexpr const char *TraceDirVariable = "LIBTORCH_TIDY_TRACE_DIR";
constexpr const char *FindNanVariable = "LIBTORCH_TIDY_FIND_NAN";

// A request is `VERB NUMBER PATH\n`.
/// NUMBER is 1 if CUDA is loaded; PATH is libtorch_cpu. Answers with the path
/// of the shim, or with nothing after it has told the user why not.
constexpr const char *ShimRequest = "shim";
/// Tells the driver that the shim at PATH did not load.
constexpr const char *FailedRequest = "failed";
/// Answers with the source line of site NUMBER of the trace at PATH.
constexpr const char *LocateRequest = "locate";
/// Answers with the table of snapshot NUMBER of the trace at PATH.
constexpr const char *TableRequest = "table";
/// NUMBER is the address of a `HolderQuery`, and there is no PATH. Answers with
/// the microseconds that the search took and what it found, on one line.
constexpr const char *HoldersRequest = "holders";
/// Tell the driver that there is a trace at PATH, and that a record could not
/// be written to it. They have no answer.
constexpr const char *StartedRequest = "started";
constexpr const char *LostRequest = "lost";
/// Tells the driver that the process is exiting, and has written NUMBER bytes
/// to the trace at PATH. It has no answer.
constexpr const char *EndedRequest = "ended";

/// Returns a socket on which `Request` has been sent, or -1 if there is no
/// driver.
inline int sendRequest(const char *Request,
                       const char *Path = std::getenv(SocketVariable)) {
  sockaddr_un Address{};
  Address.sun_family = AF_UNIX;
  if (!Path || std::strlen(Path) >= sizeof Address.sun_path)
    return -1;
  std::memcpy(Address.sun_path, Path, std::strlen(Path) + 1);
  int Socket = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (Socket < 0)
    return -1;
  auto Length = static_cast<ssize_t>(std::strlen(Request));
  if (TEMP_FAILURE_RETRY(connect(Socket, reinterpret_cast<sockaddr *>(&Address),
                                 sizeof Address)) == 0 &&
      TEMP_FAILURE_RETRY(send(Socket, Request, Length, MSG_NOSIGNAL)) == Length)
    return Socket;
  close(Socket);
  return -1;
}

} // namespace torchtidy::protocol

#endif // LIBTORCH_TIDY_RUNTIME_PROTOCOL_H
