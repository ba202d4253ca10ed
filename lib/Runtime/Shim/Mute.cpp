//===- Mute.cpp - Skip the operations inside an operation -----------------===//

#include "Mute.h"

namespace torchtidy::shim {
namespace {

/// The lists follow the thread's settings, in one object of several KiB.
constexpr size_t SearchedBytes = 512;

bool holdsOnly(const at::StepCallbacks &List,
               at::RecordFunctionCallback::StartCallback Ours) {
  // A short list lies inside its own object, so nothing else is read.
  auto Offset = reinterpret_cast<uintptr_t>(List.callbacks_.data()) -
                reinterpret_cast<uintptr_t>(&List);
  return Offset < sizeof List && List.callbacks_.size() == 1 &&
         List.callbacks_[0].start_ == Ours &&
         List.scope_ == at::RecordScope::FUNCTION;
}

/// Other lists there begin alike, so this asks what the dispatcher would see.
bool isTheDispatchers(at::StepCallbacks &List) {
  if (List.thread_id_ != at::RecordFunction::currentThreadId())
    return false;
  at::StepCallbacks::StartEndPair Only = List.callbacks_.pop_back_val();
  bool Silences = !at::getStepCallbacksUnlessEmpty(at::RecordScope::FUNCTION);
  if (List.empty())
    List.callbacks_.push_back(Only);
  return Silences;
}

[[gnu::cold, gnu::noinline]] at::StepCallbacks *
findList(at::RecordFunctionCallback::StartCallback Ours) {
  auto *Settings = reinterpret_cast<char *>(
      const_cast<at::RecordFunctionTLS *>(&at::get_record_function_tls_()));
  for (size_t At = 0; At < SearchedBytes; At += alignof(at::StepCallbacks))
    if (auto *List = reinterpret_cast<at::StepCallbacks *>(Settings + At);
        holdsOnly(*List, Ours) && isTheDispatchers(*List))
      return List;
  return nullptr;
}

} // namespace

void Mute::begin(at::RecordFunctionCallback::StartCallback Ours) {
  if (!std::exchange(Searched, true))
    List = findList(Ours);
  Muted = List && holdsOnly(*List, Ours);
  if (Muted)
    Removed = List->callbacks_.pop_back_val();
}

} // namespace torchtidy::shim
