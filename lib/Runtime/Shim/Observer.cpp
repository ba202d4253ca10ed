//===- Observer.cpp - Watch every operation -------------------------------===//
//
// A RecordFunction callback sees every thread and every mode, but an exception
// from it never reaches the program. So this only observes.
//
//===----------------------------------------------------------------------===//

#include "Describe.h"
#include "Devices.h"
#include "Hooks.h"
#include "NodeLog.h"
#include "Sites.h"
#include "Snapshots.h"
#include "Trace.h"

#include <ATen/core/function_schema.h>
#include <ATen/record_function.h>
#include <c10/core/GradMode.h>
#include <c10/core/impl/LocalDispatchKeySet.h>
#include <torch/csrc/autograd/function.h>
#include <torch/csrc/autograd/variable.h>

namespace torchtidy::shim {
namespace {

/// A program may catch errors in a loop; a few from each site tell the story.
constexpr uint64_t MaxErrorsPerSite = 3;

enum class Scope : uint8_t { Operation, BackwardNode, Other };

/// Custom operators and named scopes are transparent, so that the operations
/// inside them are attributed to the user's own lines.
Scope scopeOf(const char *Name) {
  constexpr std::string_view Backward = "autograd::engine::evaluate_function";
  if (std::strncmp(Name, "aten::", 6) == 0)
    return Scope::Operation;
  return std::strncmp(Name, Backward.data(), Backward.size()) == 0
             ? Scope::BackwardNode
             : Scope::Other;
}

template <typename Fn>
void forEachResult(const at::RecordFunction &Call, const Fn &Use) {
  for (const c10::IValue &Result : Call.outputs()) {
    if (Result.isTensor()) {
      if (Result.toTensor().defined())
        Use(Result.toTensor());
    } else if (Result.isList()) {
      for (const c10::IValue &Element : Result.toListRef())
        if (Element.isTensor() && Element.toTensor().defined())
          Use(Element.toTensor());
    }
  }
}

bool autocastIsOn() {
  return !c10::impl::tls_local_dispatch_key_set().excluded_.isSupersetOf(
      c10::autocast_dispatch_keyset);
}

/// Calls `Use` with the position of each tensor argument and the tensor. Of a
/// list it takes only the first few, since `cat` may be given thousands.
template <typename Fn>
void forEachArgument(const at::RecordFunction &Call, const Fn &Use) {
  constexpr size_t MaxListElements = 6;
  for (size_t I = 0; I < Call.inputs().size(); ++I) {
    const c10::IValue &Input = Call.inputs()[I];
    c10::ArrayRef<c10::IValue> Elements =
        Input.isList() ? Input.toListRef() : c10::ArrayRef<c10::IValue>(Input);
    for (const c10::IValue &Element :
         Elements.slice(0, std::min(Elements.size(), MaxListElements)))
      if (Element.isTensor() && Element.toTensor().defined() &&
          !Element.toTensor().unsafeGetTensorImpl()->is_wrapped_number())
        Use(I, Element.toTensor());
  }
}

/// Empty for a nested or symbolic tensor, whose `sizes` would throw.
c10::IntArrayRef plainShape(const at::Tensor &Tensor) {
  const c10::TensorImpl *Impl = Tensor.unsafeGetTensorImpl();
  return Tensor.is_nested() || Impl->is_python_dispatch() ||
                 Impl->has_symbolic_sizes_strides()
             ? c10::IntArrayRef()
             : Tensor.sizes();
}

/// Writes the dtypes and shapes of the arguments, once for each combination of
/// dtypes and ranks. Any operation counts: a loss may be written by hand.
void noteArguments(const at::RecordFunction &Call, Site &Where) {
  uint64_t Hash = 1;
  int Tensors = 0;
  forEachArgument(Call, [&](size_t, const at::Tensor &Tensor) {
    uint64_t Type = static_cast<uint8_t>(Tensor.scalar_type());
    Hash =
        (Hash + (plainShape(Tensor).size() << 8 | Type)) * 0x9e3779b97f4a7c15;
    Hash ^= Hash >> 32;
    ++Tensors;
  });
  if (Tensors < 2 && Where.Op != "aten::one_hot")
    return;
  // Remembering each combination in a small Bloom filter keeps a site that
  // alternates between two from filling the trace.
  uint64_t Bits = uint64_t(1) << (Hash >> 58) | uint64_t(1)
                                                    << (Hash >> 52 & 63);
  if ((Where.Dtypes.fetch_or(Bits) & Bits) == Bits)
    return;
  auto Schema = Call.operator_schema();
  if (!Schema || Schema->arguments().size() < Call.inputs().size())
    return;

  Record R("dtypes");
  R.field("site", Where.Id)
      .field("loss", Where.IsLoss)
      .field("autocast", autocastIsOn());
  R.array("arguments", [&] {
    forEachArgument(Call, [&](size_t I, const at::Tensor &Tensor) {
      R.tuple(Schema->arguments()[I].name(),
              c10::toString(Tensor.scalar_type()), plainShape(Tensor).vec());
    });
  });
  R.write();
}

void noteGradFn(const at::TensorBase &Tensor, Site &Where, bool IsNew) {
  // Not `grad_fn()`, which rebuilds the node of a stale view.
  auto *Meta = static_cast<torch::autograd::AutogradMeta *>(
      Tensor.unsafeGetTensorImpl()->autograd_meta());
  if (!Meta || !Meta->grad_fn_ || !c10::GradMode::is_enabled())
    return;
  if (Where.IsInPlace) {
    immortal<Tracker>().addWrite(Tensor, Where);
    // Writing through a view attaches its base, and that is the node which a
    // backward pass will run.
    if (Tensor.is_view())
      return noteGradFn(Tensor._base(), Where, IsNew);
  }
  if (IsNew || Where.IsInPlace)
    immortal<NodeLog>().noteCreated(
        {Meta->grad_fn_->thread_id(), Meta->grad_fn_->sequence_nr()}, Where);
}

void startOperation(const at::RecordFunction &Call, ThreadState &Thread) {
  Site &Where = Thread.Stacks.currentSite(Call.name(), Thread.BackwardDepth);
  uint64_t Hit = Where.Hits.fetch_add(1, std::memory_order_relaxed) + 1;
  Thread.Current = &Where;
  Thread.ExceptionsAtStart = std::uncaught_exceptions();
  noteDeviceUse(Call.inputs().data(), Call.inputs().size(), Where);
  if (Thread.BackwardDepth)
    return;
  if (Where.IsLoss || Hit <= 2)
    noteArguments(Call, Where);
  considerSnapshot(Where, Hit);
}

/// Runs before the program's frames are unwound, so it still sees everything.
void failOperation(ThreadState &Thread, Site &Where) {
  if (Thread.Failed.Bytes >= 0)
    return reportOutOfMemory(&Where, Thread.Failed);
  if (Where.Errors++ >= MaxErrorsPerSite)
    return;
  takeSnapshot(Reason::Error, {true, &Where, {}});
  diagnoseDevices();
}

void finishOperation(const at::RecordFunction &Call, ThreadState &Thread,
                     Site &Where) {
  bool Prune = false;
  {
    std::lock_guard<std::mutex> Lock(stateMutex());
    Tracker &T = immortal<Tracker>();
    // What is still alive belongs to a result or to its graph, and no other
    // thread has seen those yet.
    for (WeakStorage &Storage : Thread.NestedStorages)
      if (!Storage.expired())
        T.addStorage(std::move(Storage), Where);
    Thread.NestedStorages.clear();
    forEachResult(Call, [&](const at::Tensor &Result) {
      noteGradFn(Result, Where, T.addTensor(Result, Where));
    });
    T.finishOperation();
    Prune = immortal<NodeLog>().needsPruning();
  }
  noteDeviceUse(Call.outputs().data(), Call.outputs().size(), Where);
  if (Call.outputs().empty() &&
      std::uncaught_exceptions() > Thread.ExceptionsAtStart)
    failOperation(Thread, Where);
  else if (Prune && !Thread.BackwardDepth)
    pruneNodeLog();
}

/// Composite operations, such as an LSTM, save tensors that they never return.
void finishNested(const at::RecordFunction &Call, ThreadState &Thread) {
  std::vector<WeakStorage> &Nested = Thread.NestedStorages;
  forEachResult(Call, [&](const at::Tensor &Result) {
    c10::StorageImpl *Storage =
        Result.unsafeGetTensorImpl()->unsafe_storage().unsafeGetStorageImpl();
    if (Storage && isUntracked(Storage))
      Nested.push_back(weakReference(Storage));
  });
}

void startBackwardNode(ThreadState &Thread) {
  Thread.ExceptionsAtStart = std::uncaught_exceptions();
  auto Node = torch::autograd::get_current_node();
  auto Pass =
      static_cast<uint32_t>(torch::autograd::get_current_graph_task_id() + 1);
  std::lock_guard<std::mutex> Lock(stateMutex());
  // Passes are numbered in the order in which they start, across all threads.
  static uint32_t NewestPass = 0;
  if (Pass > NewestPass) {
    NewestPass = Pass;
    ++immortal<Tracker>().Steps;
  }
  // Gradient accumulators all have the largest number.
  Thread.NodeWasSpent =
      Node && Node->sequence_nr() != UINT64_MAX &&
      immortal<NodeLog>().noteReached({Node->thread_id(), Node->sequence_nr()},
                                      c10::GradMode::is_enabled() ? 0 : Pass);
}

void finishBackwardNode(const ThreadState &Thread) {
  static std::atomic<uint64_t> Errors{0};
  if (std::uncaught_exceptions() > Thread.ExceptionsAtStart &&
      Errors++ < MaxErrorsPerSite && processIsObserved())
    takeSnapshot(Thread.NodeWasSpent ? Reason::SecondBackward : Reason::Error);
}

/// LibTorch would log an exception from a callback for every operation.
template <typename Fn> void observe(const Fn &Work) {
  try {
    Work();
  } catch (const std::exception &Error) {
    static std::atomic<bool> Said{false};
    if (!Said.exchange(true))
      say(std::string("an operation could not be observed: ") + Error.what());
  }
}

std::unique_ptr<at::ObserverContext> onStart(const at::RecordFunction &Call) {
  ThreadState *Thread = currentThread();
  if (!Thread || Thread->InShim)
    return nullptr;
  Scope Kind = scopeOf(Call.name());
  if (Kind == Scope::BackwardNode) {
    Thread->enter();
    ++Thread->BackwardDepth;
    if (processIsObserved())
      observe([&] { startBackwardNode(*Thread); });
  } else if (Kind == Scope::Operation && Thread->Depth++ == 0) {
    if (processIsObserved())
      observe([&] { startOperation(Call, *Thread); });
    Thread->enter();
  }
  return nullptr;
}

void onEnd(const at::RecordFunction &Call, at::ObserverContext *) {
  ThreadState *Thread = currentThread();
  if (!Thread || Thread->InShim)
    return;
  Scope Kind = scopeOf(Call.name());
  if (Kind == Scope::BackwardNode && Thread->BackwardDepth) {
    observe([&] { finishBackwardNode(*Thread); });
    --Thread->BackwardDepth;
    Thread->leave();
  } else if (Kind == Scope::Operation && Thread->Depth > 1) {
    --Thread->Depth;
    if (Thread->Current)
      observe([&] { finishNested(Call, *Thread); });
  } else if (Kind == Scope::Operation && Thread->Depth == 1) {
    if (Thread->Current)
      observe([&] { finishOperation(Call, *Thread, *Thread->Current); });
    Thread->Depth = 0;
    Thread->Current = nullptr;
    Thread->Failed = {};
    Thread->leave();
  }
}

} // namespace

void installObserver() {
  at::addGlobalCallback(at::RecordFunctionCallback(onStart, onEnd)
                            .needsInputs(true)
                            .needsOutputs(true)
                            .scopes({at::RecordScope::FUNCTION}));
}

} // namespace torchtidy::shim
