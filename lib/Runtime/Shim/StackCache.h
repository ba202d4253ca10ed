//===- StackCache.h - Recognise a stack without unwinding it ----*- C++ -*-===//
//
// Unwinding costs several microseconds, more than a small operation. But a
// training loop repeats a few hundred stacks, and the code at a return address
// fixes the distance to the next return address on the stack. So each stack is
// unwound once, and afterwards recognised by following those distances through
// a trie and comparing every return address on the way. The stack that came
// next last time is tried first, since its addresses can be read all at once.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_RUNTIME_SHIM_STACKCACHE_H
#define LIBTORCH_TIDY_RUNTIME_SHIM_STACKCACHE_H

#include <cstdint>
#include <vector>

namespace torchtidy::shim {

struct Site;

struct UnwoundFrame {
  uintptr_t ReturnAddress;
  /// The lowest address of the frame that `ReturnAddress` returns into.
  uintptr_t StackPointer;
};

/// The calling thread's frames, innermost first.
std::vector<UnwoundFrame> unwindStack();

/// Belongs to the thread that constructs it.
class StackCache {
public:
  StackCache();

  /// The site of `Op` under the calling thread's current stack.
  Site &currentSite(const char *Op, bool InBackward);

private:
  struct Step {
    uintptr_t ReturnAddress = 0;
    /// Bytes from this return address's slot to its caller's; 0 at the end.
    uint32_t Distance = 0;
    uint32_t FirstCaller = 0;
    uint32_t NextSibling = 0;
    /// At the end of a stack, its place in `Ends`.
    uint32_t End = 0;
  };

  /// A whole stack that has been seen.
  struct Known {
    /// Each return address, and its distance from the innermost frame.
    std::vector<std::pair<uint32_t, uintptr_t>> Slots;
    /// An interpreter calls many operators through one stack.
    std::vector<Site *> Sites;
    /// The stack that followed it last time, or 0.
    uint32_t Next = 0;
  };

  bool isCurrent(const Known &Stack, const char *Base) const;
  uint32_t recognise(const char *Base);
  void learn(const char *Base, const std::vector<UnwoundFrame> &Frames,
             Site &Result);
  uint32_t findCaller(uint32_t Callee, uintptr_t ReturnAddress);

  std::vector<Step> Steps; ///< The root is first, so 0 also means "none".
  std::vector<Known> Ends; ///< The first is a placeholder.
  uint32_t Last = 0;
  const char *StackBegin = nullptr;
  const char *StackEnd = nullptr;
};

} // namespace torchtidy::shim

#endif // LIBTORCH_TIDY_RUNTIME_SHIM_STACKCACHE_H
