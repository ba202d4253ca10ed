//===- Errors.cpp - Operations that throw, and what follows ---------------===//
//
// An exception that nobody catches unwinds nothing, so its operation is still
// in progress when the process ends. One that is caught and thrown again, as
// backward and TorchScript do, has left its operation by then. So the last
// failure is kept until its thread goes on with other work.
//
//===----------------------------------------------------------------------===//

#include "Errors.h"
#include "Describe.h"
#include "Devices.h"
#include "Hooks.h"
#include "Sites.h"
#include "Trace.h"

#include <csignal>
#include <cstring>
#include <dlfcn.h>
#include <optional>
#include <unistd.h>
#include <unwind.h>

namespace torchtidy::shim {
namespace {

/// A program may catch errors in a loop; a few from each site tell the story.
constexpr uint64_t MaxErrorsPerSite = 3;

struct Failure {
  /// An `error` record, not yet closed.
  Record Facts{"error"};
  const Site *Where = nullptr;
  const ThreadState *Thread = nullptr;
  pid_t Process = getpid();
  /// Its thread has gone on with other work.
  bool IsPast = false;
};

/// Guarded by stateMutex().
std::optional<Failure> &lastFailure() {
  return immortal<std::optional<Failure>>();
}

/// The process in which an operation last failed. A child that shares or has
/// copied this memory must not take the lock to ask.
std::atomic<pid_t> FailedProcess{0};

Failure failureAt(const Site &Where, const ThreadState &Thread) {
  Failure F;
  F.Where = &Where;
  F.Thread = &Thread;
  F.Facts.field("site", Where.Id).field("hit", Where.Hits.load());
  if (Thread.Current == &Where)
    Thread.Given.write(*Thread.Call, F.Facts);
  if (Thread.Failed.Bytes >= 0)
    F.Facts.field("requested", Thread.Failed.Bytes);
  std::lock_guard<std::mutex> Lock(stateMutex());
  writeMoment(F.Facts, Thread);
  return F;
}

/// Returns whether the site has failed only a few times.
bool remember(Site &Where, ThreadState &Thread) {
  Failure F = failureAt(Where, Thread);
  bool IsNews = Where.Errors++ < MaxErrorsPerSite;
  if (IsNews)
    F.Facts.write();
  Thread.HasFailed = true;
  FailedProcess = getpid();
  std::lock_guard<std::mutex> Lock(stateMutex());
  lastFailure() = std::move(F);
  return IsNews;
}

std::optional<Failure> takeLastFailure() {
  std::lock_guard<std::mutex> Lock(stateMutex());
  std::optional<Failure> Last = std::exchange(lastFailure(), std::nullopt);
  return Last && Last->Process == getpid() ? Last : std::nullopt;
}

/// How the thread came to be ending the process.
struct Ending {
  /// False if it called `abort` itself, in a `catch`.
  bool Terminates = false;
  /// By the `throw` of a new exception.
  bool IsNewlyThrown = false;
  /// By a `noexcept` function, after destructors ran. Its line is then lost.
  bool HasUnwound = false;
  /// From below `std::terminate`, so without the program's own handler.
  std::vector<uintptr_t> Stack;
};

Ending readStack() {
  Ending Found;
  for (const UnwoundFrame &F : unwindStack()) {
    Dl_info Info{};
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the unwinder gives integers.
    dladdr(reinterpret_cast<void *>(F.ReturnAddress - 1), &Info);
    std::string_view Symbol = Info.dli_sname ? Info.dli_sname : "";
    if (Symbol == "_ZSt9terminatev")
      Found = {true, false, false, {}};
    // With GCC, the unwinder itself calls the handler at a `noexcept`.
    if (Symbol == "_Unwind_RaiseException" || Symbol == "_Unwind_Resume")
      Found = {true, false, Symbol == "_Unwind_Resume", {}};
    Found.IsNewlyThrown |= Symbol == "__cxa_throw";
    Found.Stack.push_back(F.ReturnAddress);
  }
  return Found;
}

bool haveSameFrames(const Site &A, const Site &B) {
  return std::equal(A.Frames.begin(), A.Frames.end(), B.Frames.begin(),
                    B.Frames.end(), [](const Frame &X, const Frame &Y) {
                      return X.In == Y.In && X.Address == Y.Address;
                    });
}

struct Thrown {
  std::string Message;
  bool IsLibTorchs = false;
  /// A data loader's worker goes on, and hands its error to another thread.
  bool IsWorkers = false;
  /// What LibTorch prints, which usually ends in the stack of the `throw`.
  std::string FullText;

  /// Whether an operation could have thrown it, if only inside a script.
  bool mayBeAnOperations() const {
    return IsLibTorchs || Message == std::bad_alloc().what() ||
           Message.find("TorchScript") != std::string::npos;
  }

  /// False if the program came to the `throw` by another way than `Where`.
  bool mayComeFrom(const Site &Where) const {
    // LibTorch cuts a stack off at about 64 frames.
    if (Where.Frames.empty() ||
        FullText.find("frame #56:") != std::string::npos)
      return true;
    const Frame &Caller = Where.Frames[0];
    // A kernel's worker thread has none of the program's frames.
    bool PassesProgram = false;
    for (size_t At = 0; (At = FullText.find("(0x", At)) != std::string::npos;) {
      const uintptr_t Address = std::strtoull(&FullText[++At], nullptr, 16);
      if (Address == Caller.In->Bias + Caller.Address)
        return true;
      PassesProgram |= Caller.In->Begin <= Address && Address < Caller.In->End;
    }
    return !PassesProgram;
  }
};

Thrown inspect(const std::exception_ptr &Exception) {
  try {
    std::rethrow_exception(Exception);
  } catch (const c10::Error &Error) {
    return {Error.what_without_backtrace(), true, false, Error.what()};
  } catch (const std::exception &Error) {
    std::string_view Type = typeid(Error).name();
    return {Error.what(),
            Type.rfind("N5torch", 0) == 0 || Type.rfind("N3c10", 0) == 0,
            Type == "N5torch4data15WorkerExceptionE"};
  } catch (...) {
    return {};
  }
}

void noteFatalException() {
  static std::atomic<bool> Noted{false};
  std::exception_ptr Exception = std::current_exception();
  ThreadState *Thread = currentThread();
  if (!Exception || !Thread || !processIsObserved() || Noted.exchange(true))
    return;
  try {
    bool InOperation = Thread->Current;
    if (InOperation)
      noteFailedOperation(*Thread);
    Thrown What = inspect(Exception);
    Ending How = readStack();
    Site &Here = internSite("", How.Stack, /*InBackward=*/false);
    std::optional<Failure> Last = takeLastFailure();
    if (Last && Last->IsPast && !(What.IsWorkers && Last->Thread != Thread))
      Last.reset();
    if (Last && !InOperation && !What.mayComeFrom(*Last->Where))
      Last.reset();
    // A hook may throw anything, and its backward pass throws that again.
    bool IsSame =
        Last && How.Terminates &&
        (InOperation || What.IsWorkers || haveSameFrames(*Last->Where, Here) ||
         (!How.IsNewlyThrown &&
          (What.mayBeAnOperations() || Last->Where->InBackward)));
    // Such as `size(5)` or `data_ptr<float>()`, which run no operation.
    if (!IsSame && How.Terminates && !How.HasUnwound && What.IsLibTorchs) {
      Last = failureAt(Here, *Thread);
      IsSame = true;
    }
    if (!Last)
      return;
    Last->Facts.field("ending", IsSame ? "uncaught" : "caught");
    if (IsSame)
      Last->Facts.field("message", What.Message)
          .field("thrown_at", How.HasUnwound ? Last->Where->Id : Here.Id);
    Last->Facts.write();
    takeSnapshot(Reason::Error, {/*WithCensus=*/false, nullptr, {}});
  } catch (const std::exception &Error) {
    say(std::string("the error could not be recorded: ") + Error.what());
  }
}

/// For a program that has replaced our terminate handler.
void watchAborts() {
  struct sigaction Action = {};
  sigaction(SIGABRT, nullptr, &Action);
  if (Action.sa_handler != SIG_DFL)
    return;
  Action.sa_sigaction = [](int Signal, siginfo_t *Info, void *) {
    // `abort` interrupts nothing, so more than signal-safe calls may be made.
    if (Info->si_code == SI_TKILL && Info->si_pid == getpid() &&
        std::current_exception())
      noteFatalException();
    raise(Signal);
  };
  Action.sa_flags = SA_SIGINFO | SA_RESETHAND;
  sigaction(SIGABRT, &Action, nullptr);
}

/// Who has asked for the process to exit.
struct Leaver {
  bool IsTerminateHandler = false;
  bool IsSignalHandler = false;
};

/// It allocates nothing, since a signal handler may be what is leaving.
Leaver findLeaver() {
  Leaver Found;
  _Unwind_Backtrace(
      [](_Unwind_Context *Context, void *Data) {
        const uintptr_t Function = _Unwind_GetRegionStart(Context);
        int WasInterrupted = 0;
        _Unwind_GetIPInfo(Context, &WasInterrupted);
        auto &Into = *static_cast<Leaver *>(Data);
        Into.IsSignalHandler |= WasInterrupted != 0;
        Into.IsTerminateHandler |=
            Function == reinterpret_cast<uintptr_t>(&std::terminate) ||
            Function == reinterpret_cast<uintptr_t>(&_Unwind_RaiseException) ||
            Function == reinterpret_cast<uintptr_t>(&_Unwind_Resume);
        return _URC_NO_REASON;
      },
      &Found);
  return Found;
}

/// A failing status is put down to the last error, unless a signal is its
/// cause.
void noteExit(int Status, void *) {
  if (Status == 0 || FailedProcess != getpid() || findLeaver().IsSignalHandler)
    return;
  std::optional<Failure> Last = takeLastFailure();
  const std::exception_ptr Handled = std::current_exception();
  if (Last && !Last->IsPast &&
      (!Handled || inspect(Handled).mayComeFrom(*Last->Where)))
    Last->Facts.field("ending", "caught").write();
}

} // namespace

void installErrorWatch() {
  // Made now, so that no fork can catch it half made.
  lastFailure();
  static const std::terminate_handler Next = std::set_terminate([] {
    noteFatalException();
    Next();
  });
  watchAborts();
  on_exit(noteExit, nullptr);
  std::at_quick_exit(noteLeaving);
}

void noteLeaving() {
  if (std::current_exception() && findLeaver().IsTerminateHandler)
    noteFatalException();
}

void noteFailedOperation(ThreadState &Thread) {
  Site &Where = *Thread.Current;
  bool IsNews = remember(Where, Thread);
  if (Thread.Failed.Bytes >= 0)
    return reportOutOfMemory(Thread.Forward ? Thread.Forward : &Where,
                             Thread.Failed);
  if (!IsNews)
    return;
  takeSnapshot(Reason::Error, {true, &Where, {}});
  diagnoseDevices();
}

void noteFailedNode(ThreadState &Thread, const char *Node) {
  // An operation inside the node says more.
  if (Thread.HasFailed)
    return;
  if (remember(Thread.Stacks.currentSite(Node, /*InBackward=*/true), Thread))
    takeSnapshot(Thread.NodeWasSpent ? Reason::SecondBackward : Reason::Error);
}

void noteGoingOn(ThreadState &Thread) {
  // Destructors and handlers may run operations on the way out.
  if (!Thread.BackwardDepth &&
      (std::uncaught_exceptions() || std::current_exception()))
    return;
  Thread.HasFailed = false;
  std::lock_guard<std::mutex> Lock(stateMutex());
  if (lastFailure() && lastFailure()->Thread == &Thread)
    lastFailure()->IsPast = true;
}

} // namespace torchtidy::shim

/// The stub calls this from `_exit` and `quick_exit`.
extern "C" __attribute__((visibility("default"))) void
libtorch_tidy_leaving(int Status) { // NOLINT(readability-identifier-naming)
  torchtidy::shim::noteLeaving();
  torchtidy::shim::noteExit(Status, nullptr);
}
