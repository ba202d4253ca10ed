//===- SignalRelay.cpp - Pass the driver's signals on ---------------------===//
//
// The program shares the driver's process group, as a terminal and a scheduler
// expect. A signal to the group, or to every process of a job, has reached it
// already; one to the driver's pid has not. The signal does not say which it
// is. So an idle process in the same group is a witness: what it has received
// too is not passed on.
//
//===----------------------------------------------------------------------===//

#include "SignalRelay.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Signals.h"

#include <atomic>
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

using namespace llvm;

namespace torchtidy::confirm {
namespace {

/// How long a sender may take to go from one process of a job to the next.
constexpr int64_t SpreadMilliseconds = 100;
/// A witness that takes longer has been stopped.
constexpr int AnswerMilliseconds = 5000;

struct Arrival {
  int Signal;
  pid_t Sender; ///< 0 for the kernel.
  int64_t Milliseconds;
};

std::atomic<int> ArrivalPipe{-1};

int64_t milliseconds() {
  timespec Now{};
  clock_gettime(CLOCK_MONOTONIC, &Now);
  return Now.tv_sec * 1000 + Now.tv_nsec / 1'000'000;
}

void noteArrival(int Signal, siginfo_t *Info, void *) {
  int Saved = errno;
  Arrival New{Signal, Info->si_code <= 0 ? Info->si_pid : 0, milliseconds()};
  std::ignore = write(ArrivalPipe, &New, sizeof New);
  errno = Saved;
}

/// The others cannot be caught, or are about the driver's own faults and its
/// use of the terminal.
bool isCaught(int Signal) {
  return !is_contained({SIGKILL, SIGSTOP, SIGSEGV, SIGBUS, SIGFPE, SIGILL,
                        SIGTTIN, SIGTTOU},
                       Signal) &&
         (Signal <= SIGSYS || Signal >= SIGRTMIN);
}

bool isPending(int Descriptor, int Milliseconds) {
  pollfd Ready{Descriptor, POLLIN, 0};
  return TEMP_FAILURE_RETRY(poll(&Ready, 1, Milliseconds)) > 0;
}

/// Runs with every signal blocked. Answers each byte with the signals that
/// have come since the last, until the driver has gone.
[[noreturn]] void beWitness(int Socket, size_t CommandLineBytes) {
  // `pkill libtorch-tidy` must not look like a signal to the whole group.
  constexpr char Name[] = "signal-witness";
  prctl(PR_SET_NAME, Name);
  std::memset(program_invocation_name, 0, CommandLineBytes);
  if (CommandLineBytes >= sizeof Name)
    copy(Name, program_invocation_name);

  sigset_t All;
  sigfillset(&All);
  for (char Question = 0; read(Socket, &Question, 1) == 1;) {
    sigset_t Received;
    sigemptyset(&Received);
    timespec NoWait{};
    for (int Signal = 0; (Signal = sigtimedwait(&All, nullptr, &NoWait)) > 0;)
      sigaddset(&Received, Signal);
    send(Socket, &Received, sizeof Received, MSG_NOSIGNAL);
  }
  _exit(0);
}

/// The bytes of the command line from `program_invocation_name` on. A driver
/// that was started through the loader has other words before it.
size_t commandLineBytes() {
  auto Line = MemoryBuffer::getFileAsStream("/proc/self/cmdline");
  StringRef Words = Line ? (*Line)->getBuffer() : "";
  return Words.starts_with(program_invocation_name) ? Words.size() : 0;
}

/// Stops as an uncaught SIGTSTP would, which is what a shell waits for.
void suspend() {
  struct sigaction Default = {};
  struct sigaction Handler = {};
  sigaction(SIGTSTP, &Default, &Handler);
  raise(SIGTSTP);
  sigaction(SIGTSTP, &Handler, nullptr);
}

} // namespace

Expected<std::unique_ptr<SignalRelay>> SignalRelay::start() {
  std::unique_ptr<SignalRelay> Relay(new SignalRelay);
  auto Failure = [] {
    return createStringError("cannot watch for signals: " +
                             errnoAsErrorCode().message());
  };
  int Ends[2];
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, Ends))
    return Failure();
  size_t Bytes = commandLineBytes();
  sigset_t All;
  sigset_t Mask;
  sigfillset(&All);
  pthread_sigmask(SIG_SETMASK, &All, &Mask);
  Relay->Witness = fork();
  if (Relay->Witness == 0) {
    close(Ends[0]);
    beWitness(Ends[1], Bytes);
  }
  pthread_sigmask(SIG_SETMASK, &Mask, nullptr);
  Relay->ToWitness = Ends[0];
  close(Ends[1]);
  if (Relay->Witness < 0 || pipe2(Ends, O_CLOEXEC | O_NONBLOCK))
    return Failure();
  Relay->Arrivals = Ends[0];
  ArrivalPipe = Ends[1];
  // LLVM's handlers hide whether a signal was ignored, as under nohup, and the
  // program must inherit that.
  sys::unregisterHandlers();
  Relay->catchSignals(/*EvenIfIgnored=*/false);
  return Relay;
}

SignalRelay::~SignalRelay() {
  // A late request for a table must not kill the report.
  Before[SIGUSR1].sa_handler = SIG_IGN;
  for (const auto &[Signal, Action] : Before)
    sigaction(Signal, &Action, nullptr);
  dismissWitness();
  for (int Descriptor : {ToWitness, Arrivals, ArrivalPipe.exchange(-1)})
    if (Descriptor >= 0)
      close(Descriptor);
}

void SignalRelay::catchSignals(bool EvenIfIgnored) {
  struct sigaction Action = {};
  Action.sa_sigaction = noteArrival;
  Action.sa_flags = SA_SIGINFO | SA_RESTART;
  // Handlers that nest would reverse the signals' order.
  sigfillset(&Action.sa_mask);
  for (int Signal = 1; Signal <= SIGRTMAX; ++Signal) {
    struct sigaction Old = {};
    if (!isCaught(Signal) || sigaction(Signal, nullptr, &Old))
      continue;
    Before.emplace(Signal, Old);
    // With SIGCHLD ignored there would be no status to wait for.
    if (EvenIfIgnored || Old.sa_handler != SIG_IGN || Signal == SIGCHLD)
      sigaction(Signal, &Action, nullptr);
  }
}

void SignalRelay::askWitness() {
  sigset_t Received;
  if (Witness < 0 || send(ToWitness, "?", 1, MSG_NOSIGNAL) != 1 ||
      !isPending(ToWitness, AnswerMilliseconds) ||
      read(ToWitness, &Received, sizeof Received) != sizeof Received)
    return dismissWitness();
  for (int Signal = 1; Signal <= SIGRTMAX; ++Signal)
    if (sigismember(&Received, Signal) == 1)
      Witnessed[Signal] = milliseconds();
}

void SignalRelay::dismissWitness() {
  if (Witness > 0 && kill(Witness, SIGKILL) == 0)
    TEMP_FAILURE_RETRY(waitpid(Witness, nullptr, 0));
  Witness = -1;
}

Expected<int> SignalRelay::waitFor(pid_t Program,
                                   function_ref<void(int)> Send) {
  // The program has inherited what was ignored or blocked, and may change it.
  catchSignals(/*EvenIfIgnored=*/true);
  sigset_t None;
  sigemptyset(&None);
  pthread_sigmask(SIG_SETMASK, &None, nullptr);

  for (bool Suspend = false;;) {
    int Status = 0;
    pid_t Ended = waitpid(Program, &Status, WNOHANG);
    if (Ended > 0)
      return Status;
    if (Ended < 0)
      return createStringError("lost track of the program: " +
                               errnoAsErrorCode().message());
    Arrival Next{};
    if (read(Arrivals, &Next, sizeof Next) != sizeof Next) {
      if (std::exchange(Suspend, false))
        suspend();
      else
        isPending(Arrivals, /*Milliseconds=*/-1);
      continue;
    }
    if (Next.Signal == SIGCHLD)
      continue;
    Suspend = Next.Signal == SIGTSTP || (Suspend && Next.Signal != SIGCONT);

    std::this_thread::sleep_for(std::chrono::milliseconds(
        Next.Milliseconds + SpreadMilliseconds - milliseconds()));
    askWitness();
    auto Seen = Witnessed.find(Next.Signal);
    bool WentToGroup =
        Seen != Witnessed.end()
            ? Seen->second + SpreadMilliseconds >= Next.Milliseconds
            : Witness < 0 && Next.Sender == 0;
    bool HasIt = WentToGroup && getpgid(Program) == getpgrp();
    // The driver raises SIGPIPE itself, and a program may signal its parent.
    if (!HasIt && Next.Sender != getpid() && Next.Sender != Program)
      Send(Next.Signal);
  }
}

} // namespace torchtidy::confirm
