//===- Launch.cpp - Run a program under the stub --------------------------===//

#include "Launch.h"
#include "Installation.h"
#include "Server.h"
#include "SignalRelay.h"
#include "libtorch-tidy/Runtime/Protocol.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <set>
#include <spawn.h>
#include <sys/wait.h>

using namespace llvm;

namespace torchtidy::confirm {
namespace {

std::vector<std::string> environmentFor(const std::string &Stub,
                                        const std::string &Socket,
                                        const std::string &TraceFolder) {
  std::map<std::string, std::string> Variables;
  for (char **Entry = environ; *Entry; ++Entry) {
    auto [Name, Value] = StringRef(*Entry).split('=');
    Variables[Name.str()] = Value.str();
  }
  auto Append = [&](const char *Name, const std::string &Value) {
    std::string &List = Variables[Name];
    List += (List.empty() ? "" : ":") + Value;
  };
  Append("LD_PRELOAD", Stub);
  // AddressSanitizer refuses to start after a preloaded library, in case that
  // replaces malloc. The stub does not.
  Append("ASAN_OPTIONS", "verify_asan_link_order=0");
  Variables[protocol::SocketVariable] = Socket;
  Variables[protocol::TraceDirVariable] = TraceFolder;

  std::vector<std::string> Result;
  Result.reserve(Variables.size());
  for (const auto &[Name, Value] : Variables)
    Result.push_back(join_items('=', Name, Value));
  return Result;
}

std::string procFile(pid_t Pid, const char *Name) {
  auto File = MemoryBuffer::getFileAsStream("/proc/" + Twine(Pid) + "/" + Name);
  return File ? (*File)->getBuffer().str() : "";
}

/// A shell with a trap on EXIT catches every fatal signal, only to die of it.
/// SIGVTALRM, which nothing else has a use for, tells the two apart.
bool expectsUsr1(pid_t Pid) {
  std::string Status = procFile(Pid, "status");
  StringRef Mask = StringRef(Status).split("SigCgt:").second.ltrim();
  uint64_t Caught = 0;
  return !Mask.consumeInteger(16, Caught) && (Caught >> (SIGUSR1 - 1) & 1) &&
         !(Caught >> (SIGVTALRM - 1) & 1);
}

/// SIGUSR1 asks for a table, and would kill most launchers. So unless the
/// program is a launcher with a use for it, it goes to the processes that have
/// a trace and still have the runtime loaded.
std::set<pid_t> receiversOfUsr1(pid_t Program, const std::string &TraceFolder) {
  std::set<pid_t> Observed;
  for (const std::string &Path : tracesIn(TraceFolder))
    if (pid_t Pid = 0;
        to_integer(sys::path::stem(Path).split('-').first, Pid) &&
        StringRef(procFile(Pid, "maps")).contains("/libtorch-tidy-"))
      Observed.insert(Pid);
  if (!Observed.count(Program) && expectsUsr1(Program))
    return {Program};
  return Observed;
}

} // namespace

Expected<Outcome> launch(ArrayRef<std::string> Command,
                         const std::string &TraceFolder,
                         const std::string &TorchPrefix) {
  std::string Stub;
  std::unique_ptr<SignalRelay> Relay;
  std::unique_ptr<Server> Helper;
  if (Error E = installedFile("lib/libtorch-tidy-stub.so").moveInto(Stub))
    return E;
  if (Error E = SignalRelay::start().moveInto(Relay))
    return E;
  if (Error E = Server::start(TorchPrefix).moveInto(Helper))
    return E;
  // LD_PRELOAD has no way to quote its separators.
  if (Stub.find_first_of(" :") != std::string::npos) {
    std::string Link = Helper->folder() + "/stub.so";
    if (std::error_code Failed = sys::fs::create_link(Stub, Link))
      return createFileError(Link, Failed);
    Stub = Link;
  }

  std::vector<std::string> Environment =
      environmentFor(Stub, Helper->socketPath(), TraceFolder);
  std::vector<char *> Envp;
  Envp.reserve(Environment.size() + 1);
  for (std::string &Entry : Environment)
    Envp.push_back(Entry.data());
  Envp.push_back(nullptr);
  SmallVector<const char *> Argv;
  for (const std::string &Word : Command)
    Argv.push_back(Word.c_str());
  Argv.push_back(nullptr);

  pid_t Pid = 0;
  if (int Failed = posix_spawnp(&Pid, Argv[0], nullptr, nullptr,
                                const_cast<char **>(Argv.data()), Envp.data()))
    return createStringError(Twine("cannot run '") + Argv[0] +
                             "': " + std::strerror(Failed));

  auto Send = [&](int Signal) {
    for (pid_t Receiver :
         Signal == SIGUSR1 ? receiversOfUsr1(Pid, TraceFolder) : std::set{Pid})
      kill(Receiver, Signal);
  };
  int Status = 0;
  if (Error E = Relay->waitFor(Pid, Send).moveInto(Status))
    return E;
  int Signal = WIFSIGNALED(Status) ? WTERMSIG(Status) : 0;
  return Outcome{Signal ? 128 + Signal : WEXITSTATUS(Status), Signal,
                 Helper->refused(), Helper->traces()};
}

} // namespace torchtidy::confirm
