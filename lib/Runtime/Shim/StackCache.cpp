//===- StackCache.cpp - Recognise a stack without unwinding it ------------===//

#include "StackCache.h"

#include <algorithm>
#include <cstring>
#include <pthread.h>
#include <unwind.h>

namespace torchtidy::shim {
namespace {

constexpr size_t MaxUnwoundFrames = 160;
/// A few megabytes a thread each; the cache starts again when it is full.
constexpr size_t MaxSteps = 1 << 17;
constexpr size_t MaxStacks = 1 << 14;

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

StackCache::StackCache() : Steps(1), Ends(1) {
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

[[gnu::noinline, gnu::flatten, gnu::hot]] Site &
StackCache::currentSite(const char *Op, bool InBackward) {
  const auto *Base = static_cast<const char *>(__builtin_frame_address(0));
  // A fiber's stack has no known end, so it is never read.
  bool OnOwnStack = StackBegin <= Base && Base < StackEnd;
  if (Site *Seen = OnOwnStack ? lookUp(Op, Base) : nullptr)
    return *Seen;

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

Site *StackCache::lookUp(const char *Op, const char *Base) {
  auto &Next = Ends[Last].Next;
  if (!isCurrent(Ends[Next[0]], Base))
    Next = {isCurrent(Ends[Next[1]], Base) ? Next[1] : recognise(Base),
            Next[0]};
  Last = Next[0];
  Known &Stack = Ends[Last];
  auto IsOfOp = [Op](const Site *S) {
    return std::strcmp(S->Op.c_str(), Op) == 0;
  };
  if (Stack.Latest && IsOfOp(Stack.Latest))
    return Stack.Latest;
  auto Seen = std::find_if(Stack.Sites.begin(), Stack.Sites.end(), IsOfOp);
  return Stack.Latest = Seen == Stack.Sites.end() ? nullptr : *Seen;
}

uint32_t StackCache::findCaller(uint32_t Callee, uintptr_t ReturnAddress) {
  uint32_t Caller = Steps[Callee].FirstCaller;
  while (Caller && Steps[Caller].ReturnAddress != ReturnAddress)
    Caller = Steps[Caller].NextSibling;
  return Caller;
}

bool StackCache::isCurrent(const Known &Stack, const char *Base) const {
  if (Stack.Slots.empty() ||
      Base + (Stack.Slots.back().Words + 1) * sizeof(uintptr_t) > StackEnd)
    return false;
  uintptr_t Difference = 0;
  for (ReturnSlot Slot : Stack.Slots)
    Difference |= wordAt(Base + Slot.Words * sizeof(uintptr_t)) ^ Slot.Address;
  return !Difference;
}

uint32_t StackCache::recognise(const char *Base) {
  uint32_t At = 0;
  for (const char *Slot = Base; Steps[At].Distance;) {
    Slot += Steps[At].Distance;
    if (Slot + sizeof(uintptr_t) > StackEnd)
      return 0;
    At = findCaller(At, wordAt(Slot));
    if (!At)
      return 0;
  }
  return Steps[At].End;
}

void StackCache::learn(const char *Base,
                       const std::vector<UnwoundFrame> &Frames, Site &Result) {
  if (Steps.size() > MaxSteps || Ends.size() > MaxStacks) {
    Steps.assign(1, Step());
    Ends.assign(1, Known());
    Last = 0;
  }
  std::vector<ReturnSlot> Slots;
  bool SlotsFit = true;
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
    Slots.push_back({F.ReturnAddress, (Slot - Base) / sizeof(uintptr_t)});
    SlotsFit &= Slots.back().Address == F.ReturnAddress &&
                Base + Slots.back().Words * sizeof(uintptr_t) == Slot;
    At = Caller;
    Previous = Slot;
  }
  if (!Steps[At].End) {
    Steps[At].End = Ends.size();
    Ends.emplace_back();
  }
  Known &Stack = Ends[Steps[At].End];
  if (SlotsFit)
    Stack.Slots = std::move(Slots);
  if (!std::count(Stack.Sites.begin(), Stack.Sites.end(), &Result))
    Stack.Sites.push_back(&Result);
}

} // namespace torchtidy::shim
