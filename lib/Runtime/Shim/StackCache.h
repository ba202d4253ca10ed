//===- StackCache.h - Recognise a stack without unwinding it ----*- C++ -*-===//
//
// Unwinding costs several microseconds, more than a small operation. But a
// training loop repeats a few hundred stacks, and the code at a return address
// fixes the distance to the next return address on the stack. So each stack is
// unwound once, and afterwards recognised by following those distances through
// a trie and comparing every return address on the way. The two stacks that
// last came next are tried first, since their addresses can be read at once.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_RUNTIME_SHIM_STACKCACHE_H
#define LIBTORCH_TIDY_RUNTIME_SHIM_STACKCACHE_H

#include "Sites.h"

#include <array>
#include <cstdint>
#include <vector>

namespace torchtidy::shim {

struct UnwoundFrame {
  uintptr_t ReturnAddress;
  /// The lowest address of the frame that `ReturnAddress` returns into.
  uintptr_t StackPointer;
};

/// The calling thread's frames, innermost first.
[[gnu::noinline]] std::vector<UnwoundFrame> unwindStack();

/// Belongs to the thread that constructs it.
class StackCache {
public:
  [[gnu::noinline]] StackCache();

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

  /// One word, because reading these from memory is most of a lookup's cost.
  struct ReturnSlot {
    uint64_t Address : 48;
    /// From the innermost frame.
    uint64_t Words : 16;
  };

  /// A whole stack that has been seen.
  struct alignas(CacheLine) Known {
    /// Empty if one of them does not fit.
    std::vector<ReturnSlot> Slots;
    /// The last to be called through it.
    Site *Latest = nullptr;
    /// The stacks that have followed it, the latest first, or 0. The end of a
    /// loop's body has two.
    std::array<uint32_t, 2> Next{};
    /// An interpreter calls many operators through one stack.
    std::vector<Site *> Sites;
  };

  Site *lookUp(const char *Op, const char *Base);
  bool isCurrent(const Known &Stack, const char *Base) const;
  uint32_t recognise(const char *Base);
  [[gnu::cold, gnu::noinline]] void
  learn(const char *Base, const std::vector<UnwoundFrame> &Frames,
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
