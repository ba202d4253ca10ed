//===- Stacks.cpp - The stacks of a process's threads ---------------------===//

#include "Stacks.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <map>
#include <sys/syscall.h>
#include <thread>
#include <unistd.h>

using namespace llvm;

namespace torchtidy::confirm {
namespace {

/// A thread that the shim has paused wakes often, so it takes a few tries.
constexpr int MaxTries = 40;
constexpr int64_t RetryMicroseconds = 250;

/// The system call that a thread is in, ending with its stack pointer and its
/// instruction pointer; or "running".
std::string systemCallOf(const std::string &Folder) {
  auto File = MemoryBuffer::getFileAsStream(Folder + "/syscall");
  return File ? (*File)->getBuffer().trim().str() : "";
}

UnwoundStack unwindBlocked(const std::string &Folder, ProcessMemory &Memory) {
  const std::string Call = systemCallOf(Folder);
  const auto [Rest, Code] = StringRef(Call).rsplit(' ');
  Registers Innermost;
  // -1 stands for a page fault, which may come halfway through any change.
  if (StringRef(Call).starts_with("-1") ||
      !to_integer(Code, Innermost[Rip].emplace()) ||
      !to_integer(Rest.rsplit(' ').second, Innermost[Rsp].emplace()))
    return {};
  UnwoundStack Stack = unwind(Innermost, Memory);
  if (Stack.IsWhole && systemCallOf(Folder) == Call)
    return Stack;
  Memory.forget(*Innermost[Rsp], Stack.Frames.empty()
                                     ? *Innermost[Rsp]
                                     : std::min(*Stack.Frames.back().Top,
                                                *Innermost[Rsp] + (1 << 20)));
  return {};
}

/// glibc keeps this list at a fixed distance from the thread pointer.
uint64_t robustListOf(int64_t Thread) {
  uint64_t Head = 0;
  size_t Length = 0;
  return syscall(SYS_get_robust_list, Thread, &Head, &Length) == 0 ? Head : 0;
}

/// glibc keeps a thread's function in its control block, among other things.
bool wasStartedByOpenMp(uint64_t ThreadPointer, ProcessMemory &Memory) {
  constexpr uint64_t ControlBlockBytes = 2048;
  for (uint64_t At = 0; ThreadPointer && At < ControlBlockBytes;
       At += WordBytes)
    if (const Mapping *In = Memory.mappingAt(Memory.word(ThreadPointer + At));
        In && In->Executable && isOpenMpRuntime(*In))
      return true;
  return false;
}

} // namespace

bool isOpenMpRuntime(const Mapping &Code) {
  const StringRef Name = sys::path::filename(Code.Path);
  return Name.starts_with("libgomp") || Name.starts_with("libomp") ||
         Name.starts_with("libiomp");
}

bool Stacks::areWhole() const {
  return all_of(Threads, [](const ThreadStack &T) {
    return T.IsWhole || T.IsSpinningWorker;
  });
}

Stacks readStacks(const protocol::HolderQuery &Query, ProcessMemory &Memory,
                  std::set<int> &Restless) {
  std::map<int, UnwoundStack> Found;
  std::map<int, std::string> Pending;
  std::error_code Error;
  for (sys::fs::directory_iterator
           It("/proc/" + Twine(Memory.pid()) + "/task", Error),
       End;
       !Error && It != End; It.increment(Error))
    if (int Thread = 0; to_integer(sys::path::filename(It->path()), Thread))
      Pending[Thread] = It->path();

  Registers Own;
  for (const uint8_t Number : PreservedRegisters)
    Own[Number] = Query.Registers[Number];
  Own[Rsp] = Query.Registers[Rsp];
  Own[Rip] = Query.Registers[Rip];
  Found[Query.ThreadId] = unwind(Own, Memory);
  Pending.erase(Query.ThreadId);

  Stacks Result;
  for (int Try = 1;; ++Try) {
    for (auto It = Pending.begin(); It != Pending.end();) {
      Found[It->first] = unwindBlocked(It->second, Memory);
      It = Found[It->first].IsWhole ? Pending.erase(It) : std::next(It);
    }
    if (Try == MaxTries || all_of(make_first_range(Pending), [&](int Thread) {
          return Restless.count(Thread);
        }))
      break;
    std::this_thread::sleep_for(std::chrono::microseconds(RetryMicroseconds));
    Result.WaitedMicroseconds += RetryMicroseconds;
  }
  Restless.clear();
  for (const int Thread : make_first_range(Pending))
    Restless.insert(Thread);

  const uint64_t OwnList = robustListOf(Query.ThreadId);
  for (auto &[Thread, Stack] : Found) {
    const uint64_t List = OwnList ? robustListOf(Thread) : 0;
    ThreadStack New{std::move(Stack)};
    if (List || Thread == Query.ThreadId)
      New.ThreadPointer = Query.ThreadPointer + List - OwnList;
    New.IsSpinningWorker =
        New.Frames.empty() && wasStartedByOpenMp(New.ThreadPointer, Memory);
    Result.Threads.insert(Thread == Memory.pid() ? Result.Threads.begin()
                                                 : Result.Threads.end(),
                          std::move(New));
  }
  return Result;
}

} // namespace torchtidy::confirm
