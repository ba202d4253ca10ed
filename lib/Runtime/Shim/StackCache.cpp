//===- StackCache.cpp - Recognise a stack without unwinding it ------------===//

#include "StackCache.h"
#include "Sites.h"

#include <algorithm>
#include <cstring>
#include <pthread.h>
#include <unwind.h>

namespace torchtidy::shim {
namespace {

constexpr size_t MaxUnwoundFrames = 160;
/// Four megabytes a thread; the cache starts again when it is full.
constexpr size_t MaxSteps = 1 << 17;

// Other functions' frames hold red zones when the program is sanitised.
__attribute__((no_sanitize("address"))) uintptr_t wordAt(const char *Slot) {
  return *reinterpret_cast<const uintptr_t *>(Slot);
}

} // namespace

std::vector<UnwoundFrame> unwindStack() {
  std::vector<UnwoundFrame> Frames;
  Frames.reserve(MaxUnwoundFrames);
  _Unwind_Backtrace(
      [](_Unwind_Context *Context, void *Data) {
        auto &Into = *static_cast<std::vector<UnwoundFrame> *>(Data);
        if (uintptr_t Address = _Unwind_GetIP(Context))
          Into.push_back({Address, _Unwind_GetCFA(Context)});
        return Into.size() < MaxUnwoundFrames ? _URC_NO_REASON
                                              : _URC_END_OF_STACK;
      },
      &Frames);
  return Frames;
}

StackCache::StackCache() : Steps(1) {
  pthread_attr_t Attributes;
  if (pthread_getattr_np(pthread_self(), &Attributes) != 0)
    return;
  void *Begin = nullptr;
  size_t Size = 0;
  if (pthread_attr_getstack(&Attributes, &Begin, &Size) == 0) {
    StackBegin = static_cast<const char *>(Begin);
    StackEnd = StackBegin + Size;
  }
  pthread_attr_destroy(&Attributes);
}

__attribute__((noinline)) Site &StackCache::currentSite(const char *Op,
                                                        bool InBackward) {
  const auto *Base = static_cast<const char *>(__builtin_frame_address(0));
  // A fiber's stack has no known end, so it is never read.
  bool OnOwnStack = StackBegin <= Base && Base < StackEnd;
  if (Site *Known = OnOwnStack ? recognise(Base, Op) : nullptr)
    return *Known;

  std::vector<UnwoundFrame> Frames = unwindStack();
  std::vector<uintptr_t> Stack;
  Stack.reserve(Frames.size());
  for (const UnwoundFrame &F : Frames)
    Stack.push_back(F.ReturnAddress);
  Site &Result = internSite(Op, Stack, InBackward);
  if (OnOwnStack)
    learn(Base, Frames, Result);
  return Result;
}

uint32_t StackCache::findCaller(uint32_t Callee, uintptr_t ReturnAddress) {
  uint32_t Caller = Steps[Callee].FirstCaller;
  while (Caller && Steps[Caller].ReturnAddress != ReturnAddress)
    Caller = Steps[Caller].NextSibling;
  return Caller;
}

Site *StackCache::recognise(const char *Base, const char *Op) {
  uint32_t At = 0;
  for (const char *Slot = Base; Steps[At].Distance;) {
    Slot += Steps[At].Distance;
    if (Slot + sizeof(uintptr_t) > StackEnd)
      return nullptr;
    At = findCaller(At, wordAt(Slot));
    if (!At)
      return nullptr;
  }
  if (Steps[At].End)
    for (Site *Known : Ends[Steps[At].End - 1])
      if (std::strcmp(Known->Op.c_str(), Op) == 0)
        return Known;
  return nullptr;
}

void StackCache::learn(const char *Base,
                       const std::vector<UnwoundFrame> &Frames, Site &Result) {
  if (Steps.size() > MaxSteps) {
    Steps.assign(1, Step());
    Ends.clear();
  }
  uint32_t At = 0;
  const char *Previous = Base;
  for (const UnwoundFrame &F : Frames) {
    // Frames below currentSite's are gone by the time of the next lookup.
    auto Offset = static_cast<intptr_t>(F.StackPointer) -
                  reinterpret_cast<intptr_t>(Base);
    if (Offset <= 0)
      continue;
    if (Offset > StackEnd - Base)
      return;
    // x86-64 keeps the return address at the top of the callee's frame, and
    // other machines lower down. A signed one is not found, and not cached.
    const char *Slot = Base + Offset - sizeof(uintptr_t);
    while (Slot > Previous && wordAt(Slot) != F.ReturnAddress)
      Slot -= sizeof(uintptr_t);
    if (Slot <= Previous)
      return;

    // After alloca the distance varies. The old one then led to a word that
    // is not a known return address, and is replaced.
    Steps[At].Distance = Slot - Previous;
    uint32_t Caller = findCaller(At, F.ReturnAddress);
    if (!Caller) {
      Caller = Steps.size();
      Steps.push_back({F.ReturnAddress, 0, 0, Steps[At].FirstCaller, 0});
      Steps[At].FirstCaller = Caller;
    }
    At = Caller;
    Previous = Slot;
  }
  if (!Steps[At].End) {
    Ends.emplace_back();
    Steps[At].End = Ends.size();
  }
  std::vector<Site *> &Known = Ends[Steps[At].End - 1];
  if (std::find(Known.begin(), Known.end(), &Result) == Known.end())
    Known.push_back(&Result);
}

} // namespace torchtidy::shim
