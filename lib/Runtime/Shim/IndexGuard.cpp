//===- IndexGuard.cpp - Explain a bad index, and keep it off a device -----===//
//
// On a GPU a bad index trips an assertion inside the kernel, which is reported
// later, elsewhere, and leaves the device unusable. A kernel at BackendSelect
// runs on every thread and in every mode just before the real one, and can
// throw, so on a device the values are checked first.
//
// The CPU's kernels check for themselves. There the guard looks only once one
// has thrown, and adds what it finds to LibTorch's own error.
//
//===----------------------------------------------------------------------===//

#include "Describe.h"
#include "Devices.h"
#include "Hooks.h"
#include "IndexRules.h"
#include "Sites.h"
#include "Trace.h"

#include <ATen/core/dispatch/Dispatcher.h>
#include <c10/util/ScopeExit.h>
#include <torch/csrc/autograd/function.h>
#include <torch/library.h>

namespace torchtidy::shim {
namespace {

/// Sparse, nested and meta tensors have rules of their own.
bool isReadable(const c10::IValue &Argument) {
  if (Argument.isList()) {
    c10::ArrayRef<c10::IValue> Elements = Argument.toListRef();
    return std::all_of(Elements.begin(), Elements.end(), isReadable);
  }
  if (!Argument.isTensor() || !Argument.toTensor().defined())
    return true;
  const at::Tensor &Tensor = Argument.toTensor();
  return Tensor.layout() == at::kStrided && !Tensor.is_nested() &&
         maySynchronise(Tensor.device());
}

/// LibTorch's own nodes, such as GatherBackward0, use indices that were checked
/// or computed on the way forward. A custom function's may be new.
bool isInBuiltInNode(const ThreadState &Thread) {
  if (!Thread.BackwardDepth)
    return false;
  auto Node = torch::autograd::get_current_node();
  std::string Name = Node ? Node->name() : "";
  return Name == "torch::autograd::CopySlices" ||
         (!Name.empty() && Name.back() >= '0' && Name.back() <= '9');
}

struct Inspection {
  /// False if the values could not be read.
  bool Done = false;
  std::optional<BadValue> Bad;
};

/// Any other error that a device gives here is the program's own, from an
/// earlier launch. Reporting it may have cleared it, so it is passed on.
Inspection inspect(IndexRule Rule, c10::ArrayRef<c10::IValue> Args,
                   ThreadState &Thread) {
  OwnOperations Scope(Thread);
  if (!std::all_of(Args.begin(), Args.end(), isReadable))
    return {};
  try {
    Requirements All;
    Rule(Args, All);
    for (const Requirement &Each : All)
      if (std::optional<BadValue> Bad = findBadValue(Each))
        return {true, std::move(Bad)};
  } catch (const c10::NotImplementedError &) {
    return {};
  } catch (const c10::OutOfMemoryError &) {
    return {};
  }
  return {true, std::nullopt};
}

/// Writes the site's first bad value to the trace, and returns the message.
std::string reportBadValue(const BadValue &Bad, Site &Where) {
  std::string Message = Bad.describe(Where.Op);
  if (!Where.RejectedIndex.exchange(true))
    Record("bad-index")
        .field("site", Where.Id)
        .field("message", Message)
        .field("value", Bad.Value)
        .field("position", Bad.Position)
        .field("low", Bad.Broken.Low)
        .field("high", Bad.Broken.High)
        .field("device", Bad.Broken.Values.device().str())
        .write();
  return "libtorch-tidy: " + describeSite(Where) + ": " + Message;
}

class Guard final : public c10::OperatorKernel {
public:
  Guard(IndexRule Rule, c10::DispatchKey Key) : Rule(Rule), Key(Key) {}

  void operator()(const c10::OperatorHandle &Op, c10::DispatchKeySet Keys,
                  torch::jit::Stack *Stack) {
    ThreadState *Thread = currentThread();
    // An embedding calls index_select, and it is the embedding that is judged.
    if (!Thread || !Thread->Current || Thread->InShim ||
        Thread->IndicesChecked || !hasRealValues(Keys))
      return proceed(Op, Keys, Stack);
    auto Args = torch::jit::last(*Stack, Op.schema().arguments().size());
    auto Restore =
        c10::make_scope_exit([&] { Thread->IndicesChecked = false; });
    if (!Args[0].toTensor().is_cpu()) {
      Thread->IndicesChecked = checkBeforeLaunch(Args, *Thread);
      if (!Thread->BackwardDepth)
        noteIndexCheck(*Thread->Current, Thread->IndicesChecked);
      return proceed(Op, Keys, Stack);
    }

    // The kernel consumes the stack.
    c10::SmallVector<c10::IValue, 9> Kept(Args.begin(), Args.end());
    Thread->IndicesChecked = true;
    noteIndexCheck(*Thread->Current, /*Checked=*/true);
    try {
      proceed(Op, Keys, Stack);
    } catch (c10::Error &Error) {
      explain(Error, Kept, *Thread);
      throw;
    }
  }

private:
  /// Throws for a bad value, and returns false if it could not look.
  bool checkBeforeLaunch(c10::ArrayRef<c10::IValue> Args,
                         ThreadState &Thread) const {
    if (isInBuiltInNode(Thread))
      return false;
    Inspection Found = inspect(Rule, Args, Thread);
    if (!Found.Bad)
      return Found.Done;
    std::string Message = reportBadValue(*Found.Bad, *Thread.Current);
    TORCH_CHECK(Found.Bad->Broken.Type == Throws::IndexError, Message);
    C10_THROW_ERROR(IndexError, Message);
  }

  void explain(c10::Error &Error, c10::ArrayRef<c10::IValue> Args,
               ThreadState &Thread) const {
    try {
      if (std::optional<BadValue> Bad = inspect(Rule, Args, Thread).Bad)
        Error.add_context(reportBadValue(*Bad, *Thread.Current));
    } catch (const std::exception &) { // NOLINT(bugprone-empty-catch)
      // The program must get LibTorch's error, not ours.
    }
  }

  /// Does what the dispatcher would have done without the guard.
  void proceed(const c10::OperatorHandle &Op, c10::DispatchKeySet Keys,
               torch::jit::Stack *Stack) const {
    if (Key == c10::DispatchKey::BackendSelect)
      Op.redispatchBoxed(
          Keys & c10::DispatchKeySet(c10::DispatchKeySet::FULL_AFTER, Key),
          Stack);
    else
      Op.callBoxedForDispatchKey(c10::DispatchKey::CompositeImplicitAutograd,
                                 *Stack);
  }

  IndexRule Rule;
  c10::DispatchKey Key;
};

void addGuard(const std::string &Name, IndexRule Rule) {
  using Key = c10::DispatchKey;
  size_t Dot = Name.find('.');
  auto Op = c10::Dispatcher::singleton().findSchema(
      {"aten::" + Name.substr(0, Dot),
       Dot == std::string::npos ? "" : Name.substr(Dot + 1)});
  if (!Op)
    return;
  std::vector<Key> Keys = {Key::BackendSelect};
  // Outside inference mode one_hot is taken apart at the autograd key, before
  // BackendSelect.
  if (Name == "one_hot" &&
      Op->hasKernelForDispatchKey(Key::CompositeImplicitAutograd))
    Keys.insert(Keys.end(), {Key::AutogradCPU, Key::AutogradCUDA,
                             Key::AutogradPrivateUse1});
  // Never destroyed: other threads may be inside a guard at exit.
  static auto &Library =
      *new torch::Library(torch::Library::IMPL, "aten", {}, __FILE__, __LINE__);
  for (Key At : Keys)
    if (!Op->hasKernelForDispatchKey(At))
      Library.impl(Name.c_str(),
                   torch::dispatch(At, torch::CppFunction::makeFromBoxedFunctor(
                                           std::make_unique<Guard>(Rule, At))));
}

} // namespace

void installIndexGuard() {
  for (const GuardedOperators &Family : guardedOperators())
    for (const char *Name : Family.Names)
      addGuard(Name, Family.Rule);
}

} // namespace torchtidy::shim
