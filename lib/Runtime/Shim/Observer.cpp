//===- Observer.cpp - Watch every operation -------------------------------===//
//
// A RecordFunction callback sees every thread and every mode, but an exception
// from it never reaches the program. So this only observes.
//
// LibTorch's code evicts ours between operations, so its cost is in cache
// misses. Each callback is therefore flattened into one stretch of code, and
// whatever few operations need is marked `noinline` where it is declared.
//
//===----------------------------------------------------------------------===//

#include "Devices.h"
#include "Errors.h"
#include "Hooks.h"
#include "Losses.h"
#include "NanSearch.h"
#include "NodeLog.h"
#include "Sites.h"
#include "Snapshots.h"
#include "Trace.h"

#include <ATen/SequenceNumber.h>
#include <ATen/record_function.h>
#include <c10/core/GradMode.h>
#include <cerrno>
#include <torch/csrc/autograd/function.h>
#include <torch/csrc/autograd/variable.h>

namespace torchtidy::shim {
namespace {

/// The node's name follows.
constexpr std::string_view BackwardPrefix =
    "autograd::engine::evaluate_function: ";

enum class Scope : uint8_t { Operation, BackwardNode, Script, Other };

/// Custom operators and named scopes are transparent, so that the operations
/// inside them are attributed to the user's own lines.
Scope scopeOf(const at::RecordFunction &Call, const char *Name) {
  if (Call.scope() != at::RecordScope::FUNCTION)
    return Scope::Script;
  // This is compiled inline, where strncmp is a call for every operation.
  constexpr std::string_view Namespace = "aten::";
  size_t Same = 0;
  while (Same < Namespace.size() && Name[Same] == Namespace[Same])
    ++Same;
  if (Same == Namespace.size())
    return Scope::Operation;
  return std::strncmp(Name, BackwardPrefix.data(), BackwardPrefix.size()) == 0
             ? Scope::BackwardNode
             : Scope::Other;
}

[[gnu::noinline]] void noteGradFn(const at::TensorBase &Tensor, Site &Where,
                                  bool IsNew) {
  // Not `grad_fn()`, which rebuilds the node of a stale view.
  auto *Meta = static_cast<torch::autograd::AutogradMeta *>(
      Tensor.unsafeGetTensorImpl()->autograd_meta());
  if (!Meta || !Meta->grad_fn_)
    return;
  if (Where.IsInPlace) {
    immortal<Tracker>().addWrite(Tensor, Where);
    // Writing through a view attaches its base, and that is the node which a
    // backward pass will run.
    if (Tensor.is_view())
      return noteGradFn(Tensor._base(), Where, IsNew);
  }
  if (IsNew || Where.IsInPlace)
    immortal<NodeLog>().noteResult(
        {Meta->grad_fn_->thread_id(), Meta->grad_fn_->sequence_nr()}, Where);
}

/// Gives `Where` the nodes that this thread has made since its last operation.
/// A custom function and a script make theirs just before they run their first.
void noteNewNodes(ThreadState &Thread, Site &Where) {
  const uint64_t End = at::sequence_number::peek();
  for (; Thread.NextNode < End; ++Thread.NextNode) {
    NodeId Node{at::RecordFunction::currentThreadId(), Thread.NextNode};
    if (Thread.NextNode < Thread.FirstOwnNode && !Where.InBackward)
      immortal<NodeLog>().noteResult(Node, Where);
    else
      immortal<NodeLog>().noteInner(Node, Where);
  }
}

/// A script may run one operator many times, and the user's line runs once.
bool isNewExecution(const ThreadState &Thread, Site &Where) {
  return !Thread.InScript || !*Thread.InScript ||
         Where.LastScriptCall.exchange(Thread.ScriptCall) != Thread.ScriptCall;
}

/// A script that waits for a future may end on another thread.
struct ScriptScope : at::ObserverContext {
  ~ScriptScope() override { *IsRunning = false; }
  std::shared_ptr<std::atomic<bool>> IsRunning =
      std::make_shared<std::atomic<bool>>(true);
};

[[gnu::cold, gnu::noinline]] std::unique_ptr<at::ObserverContext>
startScript(ThreadState &Thread) {
  if (Thread.InScript && *Thread.InScript)
    return nullptr;
  static std::atomic<uint64_t> Calls{0};
  auto Scope = std::make_unique<ScriptScope>();
  Thread.InScript = Scope->IsRunning;
  Thread.ScriptCall = ++Calls;
  return Scope;
}

std::unique_ptr<at::ObserverContext> onStart(const at::RecordFunction &Call);

/// Of the results inside an operation, only those that outlive it matter: what
/// a graph has saved, or the parts of a result such as a sparse tensor.
bool mayKeepInnerResults(const at::RecordFunction &Call,
                         const ThreadState &Thread, Site &Where) {
  if (Where.KeepsInnerResults)
    return true;
  const uint64_t Form = Thread.RecordsGraph ? Thread.Given.formOf(Call) : 0;
  if (!Form || Where.WatchedForm.load(std::memory_order_relaxed) == Form)
    return false;
  Where.WatchedForm.store(Form, std::memory_order_relaxed);
  return true;
}

void startOperation(const at::RecordFunction &Call, const char *Name,
                    ThreadState &Thread) {
  Site &Where = Thread.Stacks.currentSite(Name, Thread.BackwardDepth);
  const bool Counts = isNewExecution(Thread, Where);
  const uint64_t Hit =
      Where.Hits.fetch_add(Counts, std::memory_order_relaxed) + Counts;
  Thread.Given.capture(Call);
  Thread.Call = &Call;
  Thread.Current = &Where;
  Thread.ExceptionsAtStart = std::uncaught_exceptions();
  Thread.FirstOwnNode = at::sequence_number::peek();
  Thread.RecordsGraph = c10::GradMode::is_enabled();
  if (!Thread.Given.allOnCpu())
    noteDeviceUse(Call.inputs().data(), Call.inputs().size(), Where);
  if (Thread.HasFailed)
    noteGoingOn(Thread);
  if (!mayKeepInnerResults(Call, Thread, Where) && Hit > 2)
    Thread.Inner.begin(onStart);
  if (isSearchingForNan())
    searchArguments(Call, Thread);
  if (Thread.BackwardDepth)
    return;
  if (Where.IsLoss || Hit <= 2)
    noteDtypes(Call, Thread.Given, Where);
  if (Where.MaySeedBackward && Call.inputs()[0].isTensor())
    noteSeededTensor(Call.inputs()[0].toTensor(), Thread);
  if (Counts)
    considerSnapshot(Where, Hit);
}

void finishOperation(const at::RecordFunction &Call, ThreadState &Thread,
                     Site &Where) {
  bool Prune = false;
  bool AllOnCpu = true;
  {
    std::lock_guard<std::mutex> Lock(stateMutex());
    Tracker &T = immortal<Tracker>();
    // What is still alive belongs to a result or to its graph, and no other
    // thread has seen those yet.
    int InnerStorages = 0;
    for (WeakStorage &Storage : Thread.NestedStorages)
      if (!Storage.expired()) {
        T.addStorage(std::move(Storage), Where);
        ++InnerStorages;
      }
    Thread.NestedStorages.clear();
    noteNewNodes(Thread, Where);
    forEachTensor(resultsOf(Call), [&](size_t, const at::Tensor &Result) {
      const bool IsNew = T.addTensor(Result, Where);
      if (Thread.RecordsGraph)
        noteGradFn(Result, Where, IsNew);
      AllOnCpu &= isPlain(Result) && Result.is_cpu();
      InnerStorages -= Result.has_storage();
    });
    if (InnerStorages > 0)
      Where.KeepsInnerResults = true;
    T.finishOperation();
    Prune = immortal<NodeLog>().needsPruning();
  }
  if (!AllOnCpu)
    noteDeviceUse(Call.outputs().data(), Call.outputs().size(), Where);
  if (Call.outputs().empty() &&
      std::uncaught_exceptions() > Thread.ExceptionsAtStart)
    return noteFailedOperation(Thread);
  if (isSearchingForNan())
    searchResults(Call, Thread);
  if (Prune && !Thread.BackwardDepth)
    pruneNodeLog();
}

/// Composite operations, such as an LSTM, save tensors that they never return.
[[gnu::noinline]] void finishNested(const at::RecordFunction &Call,
                                    ThreadState &Thread) {
  forEachTensor(resultsOf(Call), [&](size_t, const at::Tensor &Result) {
    c10::StorageImpl *Storage =
        Result.unsafeGetTensorImpl()->unsafe_storage().unsafeGetStorageImpl();
    if (Storage && isUntracked(Storage))
      Thread.NestedStorages.push_back(weakReference(Storage));
  });
}

/// `autograd::grad` stops at the nodes of its inputs. It takes their gradients,
/// and leaves them for a later pass to run.
bool isRunByThisPass(torch::autograd::Node &Node) {
  const auto *Plan = torch::autograd::get_current_graph_task_exec_info();
  if (!Plan || Plan->empty())
    return true;
  const auto Entry = Plan->find(&Node);
  return Entry == Plan->end() || Entry->second.needed_;
}

[[gnu::noinline]] void startBackwardNode(ThreadState &Thread) {
  Thread.ExceptionsAtStart = std::uncaught_exceptions();
  if (Thread.HasFailed)
    noteGoingOn(Thread);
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
  Thread.InAccumulator = Node && Node->sequence_nr() == UINT64_MAX;
  Thread.NodeWasSpent = false;
  if (!Node || Thread.InAccumulator)
    return;
  const NodeId Id{Node->thread_id(), Node->sequence_nr()};
  NodeLog &Log = immortal<NodeLog>();
  Thread.NodeWasSpent =
      isRunByThisPass(*Node) &&
      Log.noteReached(Id, c10::GradMode::is_enabled() ? 0 : Pass);
  Thread.Forward = siteById(Log.makerOf(Id));
  noteDifferentiated(Id);
}

[[gnu::cold, gnu::noinline]] void noteFailedPass() {
  const int Pass = torch::autograd::get_current_graph_task_id();
  std::lock_guard<std::mutex> Lock(stateMutex());
  // A pass over several devices may fail on each of them.
  static int LastFailed = -1;
  if (std::exchange(LastFailed, Pass) != Pass)
    ++immortal<Tracker>().FailedSteps;
}

void finishBackwardNode(const at::RecordFunction &Call, ThreadState &Thread) {
  if (std::uncaught_exceptions() > Thread.ExceptionsAtStart &&
      processIsObserved()) {
    noteFailedNode(Thread, Call.name() + BackwardPrefix.size());
    noteFailedPass();
  }
  Thread.Forward = nullptr;
  Thread.InAccumulator = false;
}

/// LibTorch would log an exception from a callback for every operation.
template <typename Fn> void observe(const Fn &Work) {
  const int ProgramsErrno = errno;
  try {
    Work();
  } catch (const std::exception &Error) {
    static std::atomic<bool> Said{false};
    if (!Said.exchange(true))
      say(std::string("an operation could not be observed: ") + Error.what());
  }
  errno = ProgramsErrno;
}

[[gnu::flatten, gnu::hot]] std::unique_ptr<at::ObserverContext>
onStart(const at::RecordFunction &Call) {
  ThreadState *Thread = currentThread();
  if (!Thread || Thread->InShim)
    return nullptr;
  const char *Name = Call.name();
  Scope Kind = scopeOf(Call, Name);
  if (Kind == Scope::Script)
    return startScript(*Thread);
  if (Kind == Scope::BackwardNode) {
    Thread->enter();
    ++Thread->BackwardDepth;
    Thread->Node = &Call;
    if (processIsObserved())
      observe([&] { startBackwardNode(*Thread); });
  } else if (Kind == Scope::Operation && Thread->Depth++ == 0) {
    if (processIsObserved())
      observe([&] { startOperation(Call, Name, *Thread); });
    Thread->enter();
  }
  return nullptr;
}

[[gnu::flatten, gnu::hot]] void onEnd(const at::RecordFunction &Call,
                                      at::ObserverContext *) {
  ThreadState *Thread = currentThread();
  if (!Thread || Thread->InShim)
    return;
  Scope Kind = Thread->Current && Thread->Call == &Call
                   ? Scope::Operation
                   : scopeOf(Call, Call.name());
  if (Kind == Scope::BackwardNode && Thread->BackwardDepth) {
    observe([&] { finishBackwardNode(Call, *Thread); });
    Thread->Node = nullptr;
    --Thread->BackwardDepth;
    Thread->leave();
  } else if (Kind == Scope::Operation && Thread->Depth > 1) {
    --Thread->Depth;
    if (Thread->Current)
      observe([&] { finishNested(Call, *Thread); });
  } else if (Kind == Scope::Operation && Thread->Depth == 1) {
    if (Thread->Current)
      observe([&] { finishOperation(Call, *Thread, *Thread->Current); });
    Thread->Inner.end();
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
                            .scopes({at::RecordScope::FUNCTION,
                                     at::RecordScope::TORCHSCRIPT_FUNCTION}));
  installErrorWatch();
}

} // namespace torchtidy::shim
