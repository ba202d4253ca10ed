//===- Launch.cpp - Run a program under the stub --------------------------===//

#include "Launch.h"
#include "Installation.h"
#include "Server.h"
#include "libtorch-tidy/Runtime/Protocol.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"

#include <csignal>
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

/// The program may be a launcher, which SIGUSR1 would kill. So the signal goes
/// to the processes that have a trace and still have the runtime loaded.
void signalObservedProcesses(const std::string &TraceFolder) {
  std::set<pid_t> Pids;
  for (const std::string &Path : tracesIn(TraceFolder))
    if (pid_t Pid = 0; to_integer(sys::path::stem(Path).split('-').first, Pid))
      Pids.insert(Pid);
  for (pid_t Pid : Pids)
    if (auto Maps =
            MemoryBuffer::getFileAsStream("/proc/" + Twine(Pid) + "/maps"))
      if ((*Maps)->getBuffer().contains("/libtorch-tidy-"))
        kill(Pid, SIGUSR1);
}

std::atomic<pid_t> Child{0};
std::atomic<bool> TableWanted{false};

void passOn(int Signal, siginfo_t *Info, void *) {
  if (Signal == SIGUSR1)
    TableWanted = true;
  // What the terminal sends has already reached the whole process group.
  else if (Info->si_code != SI_KERNEL && Child > 0)
    kill(Child, Signal);
}

/// While one exists, the driver outlives the signals that end the program, so
/// that it can still report.
class SignalRelay {
public:
  SignalRelay() {
    // LLVM's handlers hide whether a signal was ignored, as under nohup.
    sys::unregisterHandlers();
    struct sigaction Action = {};
    Action.sa_sigaction = passOn;
    Action.sa_flags = SA_SIGINFO;
    for (int Signal : {SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGUSR1}) {
      sigaction(Signal, nullptr, &Before[Signal]);
      if (Before[Signal].sa_handler != SIG_IGN)
        sigaction(Signal, &Action, nullptr);
    }
  }
  ~SignalRelay() {
    Child = 0;
    // A late request for a table must not kill the report.
    Before.erase(SIGUSR1);
    for (const auto &[Signal, Action] : Before)
      sigaction(Signal, &Action, nullptr);
  }
  SignalRelay(const SignalRelay &) = delete;
  SignalRelay &operator=(const SignalRelay &) = delete;

private:
  std::map<int, struct sigaction> Before;
};

} // namespace

Expected<Outcome> launch(ArrayRef<std::string> Command,
                         const std::string &TraceFolder,
                         const std::string &TorchPrefix) {
  std::string Stub;
  std::unique_ptr<Server> Helper;
  if (Error E = installedFile("lib/libtorch-tidy-stub.so").moveInto(Stub))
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

  SignalRelay Relay;
  pid_t Pid = 0;
  if (int Failed = posix_spawnp(&Pid, Argv[0], nullptr, nullptr,
                                const_cast<char **>(Argv.data()), Envp.data()))
    return createStringError(Twine("cannot run '") + Argv[0] +
                             "': " + std::strerror(Failed));
  Child = Pid;

  int Status = 0;
  while (waitpid(Pid, &Status, 0) < 0) {
    if (errno != EINTR)
      return createStringError("lost track of the program: " +
                               errnoAsErrorCode().message());
    if (TableWanted.exchange(false))
      signalObservedProcesses(TraceFolder);
  }
  int Signal = WIFSIGNALED(Status) ? WTERMSIG(Status) : 0;
  return Outcome{Signal ? 128 + Signal : WEXITSTATUS(Status), Signal,
                 Helper->refused(), Helper->traces()};
}

} // namespace torchtidy::confirm
