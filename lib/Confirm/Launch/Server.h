//===- Server.h - Answer the running program --------------------*- C++ -*-===//
//
// The driver's side of libtorch-tidy/Runtime/Protocol.h.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_CONFIRM_LAUNCH_SERVER_H
#define LIBTORCH_TIDY_LIB_CONFIRM_LAUNCH_SERVER_H

#include "Holders/HolderSearch.h"
#include "Trace/Symbols.h"

#include <atomic>
#include <map>
#include <mutex>
#include <thread>

namespace torchtidy::confirm {

class Server {
public:
  /// Serves on a thread of its own until it is destroyed. `TorchPrefix` may be
  /// empty.
  static llvm::Expected<std::unique_ptr<Server>> start(std::string TorchPrefix);
  ~Server();

  /// A private folder that lasts as long as the server.
  const std::string &folder() const { return Folder; }
  std::string socketPath() const { return Folder + "/socket"; }
  /// Whether a process was stopped because it could not be observed.
  bool refused() const { return Refused; }
  /// Returns once every request that has been sent is served. Then gives each
  /// trace that a process started, and whether it lost a record.
  std::map<std::string, bool> traces();

private:
  void serve();
  llvm::Expected<std::string> answer(llvm::StringRef Request, int Client);

  std::string TorchPrefix;
  std::string Folder;
  int Listener = -1;
  std::thread Worker;
  std::atomic<bool> Refused{false};
  /// Answers, by request, so that ranks share one message of each kind.
  llvm::StringMap<std::string> Shims;
  std::mutex TracesMutex;
  std::map<std::string, bool> Traces;
  /// How much each process that exited says that it wrote to its trace.
  std::map<std::string, uint64_t> BytesWritten;
  Symbols Names;
  HolderSearch Holders;
};

} // namespace torchtidy::confirm

#endif // LIBTORCH_TIDY_LIB_CONFIRM_LAUNCH_SERVER_H
