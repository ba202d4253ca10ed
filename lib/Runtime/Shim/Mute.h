//===- Mute.h - Skip the operations inside an operation ---------*- C++ -*-===//
//
// Most operations call others, and showing those to a callback is most of the
// runtime's cost. LibTorch's own switch rebuilds all of the thread's lists of
// callbacks, which costs more than it saves. This takes our callback out of the
// one list that the dispatcher reads, and puts it back.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_RUNTIME_SHIM_MUTE_H
#define LIBTORCH_TIDY_RUNTIME_SHIM_MUTE_H

#include <ATen/record_function.h>

namespace torchtidy::shim {

/// Belongs to one thread. It does nothing if the list is not found, or has
/// another callback, such as a profiler's.
class Mute {
public:
  void begin(at::RecordFunctionCallback::StartCallback Ours);
  void end() {
    // LibTorch may have rebuilt the list since.
    if (std::exchange(Muted, false) && List->empty())
      List->callbacks_.push_back(Removed);
  }

private:
  at::StepCallbacks *List = nullptr;
  at::StepCallbacks::StartEndPair Removed{};
  bool Searched = false;
  bool Muted = false;
};

} // namespace torchtidy::shim

#endif // LIBTORCH_TIDY_RUNTIME_SHIM_MUTE_H
