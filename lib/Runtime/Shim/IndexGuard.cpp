//===- IndexGuard.cpp - Stop a bad index before its kernel ----------------===//
//
// On a GPU a bad index trips an assertion inside the kernel, which is reported
// later, elsewhere, and leaves the device unusable. A kernel at BackendSelect
// runs on every thread and in every mode just before the real one, and can
// throw. It only ever rejects what the real kernel would: anything unusual is
// passed on for LibTorch to judge.
//
//===----------------------------------------------------------------------===//

#include "Describe.h"
#include "Devices.h"
#include "Hooks.h"
#include "Sites.h"
#include "Trace.h"

#include <ATen/core/Tensor.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <c10/core/impl/LocalDispatchKeySet.h>
#include <c10/util/ScopeExit.h>
#include <optional>
#include <sstream>
#include <torch/library.h>

namespace torchtidy::shim {
namespace {

using Arguments = c10::ArrayRef<c10::IValue>;

/// Requires that each of `Values` lie in [Low, High] or equal `Ignored`.
struct RangeCheck {
  at::Tensor Values;
  const char *What;
  int64_t Low;
  int64_t High;
  std::string Against;
  std::optional<int64_t> Ignored = std::nullopt;
};
using Checks = c10::SmallVector<RangeCheck, 2>;

bool isIndexType(const at::Tensor &T) {
  return T.scalar_type() == at::kLong || T.scalar_type() == at::kInt;
}

/// The size that an index along `Dim` must fit, or nothing if `Dim` is bad.
std::optional<int64_t> extent(const at::Tensor &Self, int64_t Dim) {
  int64_t Rank = std::max<int64_t>(Self.dim(), 1);
  if (Self.is_nested() || Dim < -Rank || Dim >= Rank || Self.numel() == 0)
    return std::nullopt;
  return Self.dim() ? Self.size(Dim) : 1;
}

void checkAlong(const at::Tensor &Self, int64_t Dim, const at::Tensor &Index,
                bool Wraps, Checks &Into) {
  if (auto Size = extent(Self, Dim); Size && isIndexType(Index))
    Into.push_back({Index, "index", Wraps ? -*Size : 0, *Size - 1,
                    "dimension " + std::to_string(Dim) + " of size " +
                        std::to_string(*Size)});
}

/// (self, dim, index, ...)
template <bool Wraps> void alongDimension(Arguments Args, Checks &Into) {
  checkAlong(Args[0].toTensor(), Args[1].toInt(), Args[2].toTensor(), Wraps,
             Into);
}

/// (self, indices, ...)
void advancedIndex(Arguments Args, Checks &Into) {
  int64_t Dim = 0;
  bool HasMask = false;
  for (const c10::IValue &Entry : Args[1].toListRef()) {
    if (!Entry.isTensor() || !Entry.toTensor().defined()) {
      ++Dim;
      continue;
    }
    const at::Tensor &Index = Entry.toTensor();
    // Broadcasting against an empty index reads nothing, and a mask may be one.
    HasMask |= !isIndexType(Index);
    if (Index.numel() == 0)
      return Into.clear();
    checkAlong(Args[0].toTensor(), Dim, Index, /*Wraps=*/true, Into);
    Dim += isIndexType(Index) ? 1 : Index.dim();
  }
  if (HasMask && !Into.empty())
    for (const c10::IValue &Entry : Args[1].toListRef())
      if (Entry.isTensor() && Entry.toTensor().defined() &&
          !isIndexType(Entry.toTensor()) &&
          (!maySynchronise(Entry.toTensor().device()) ||
           !Entry.toTensor().any().item().toBool()))
        return Into.clear();
}

/// (self, index, ...), where `self` counts as flat.
void flatIndex(Arguments Args, Checks &Into) {
  int64_t Size = Args[0].toTensor().numel();
  if (Size && isIndexType(Args[1].toTensor()))
    Into.push_back({Args[1].toTensor(), "index", -Size, Size - 1,
                    std::to_string(Size) + " elements"});
}

/// (weight, indices, ...)
void tableRows(Arguments Args, Checks &Into) {
  if (auto Rows = extent(Args[0].toTensor(), 0);
      Rows && isIndexType(Args[1].toTensor()))
    Into.push_back({Args[1].toTensor(), "index", 0, *Rows - 1,
                    "a table of " + std::to_string(*Rows) + " rows"});
}

/// (self, num_classes), where -1 asks for as many classes as it takes.
void oneHotClasses(Arguments Args, Checks &Into) {
  int64_t Classes = Args[1].toInt();
  if (Args[0].toTensor().scalar_type() != at::kLong)
    return;
  if (Classes == -1)
    Into.push_back(
        {Args[0].toTensor(), "class", 0, INT64_MAX, "any number of classes"});
  else if (Classes > 0)
    Into.push_back({Args[0].toTensor(), "class", 0, Classes - 1,
                    std::to_string(Classes) + " classes"});
}

/// (self, target, weight, reduction, ignore_index)
void classTargets(Arguments Args, Checks &Into) {
  const at::Tensor &Self = Args[0].toTensor();
  const at::Tensor &Target = Args[1].toTensor();
  auto Classes = extent(Self, Self.dim() > 1 ? 1 : 0);
  if (Classes &&
      (Target.scalar_type() == at::kLong || Target.scalar_type() == at::kByte))
    Into.push_back({Target, "target", 0, *Classes - 1,
                    std::to_string(*Classes) + " classes", Args[4].toInt()});
}

/// (self, target, ...)
void probabilities(Arguments Args, Checks &Into) {
  if (Args[0].toTensor().is_floating_point())
    Into.push_back({Args[0].toTensor(), "input", 0, 1, "a probability"});
}

template <typename T>
int64_t firstOutside(const at::Tensor &Dense, const RangeCheck &Check) {
  const auto *Data = static_cast<const T *>(Dense.const_data_ptr());
  for (int64_t I = 0, Count = Dense.numel(); I < Count; ++I) {
    // Written so that NaN is outside.
    bool Inside = Data[I] >= Check.Low && Data[I] <= Check.High;
    if (!Inside && !(Check.Ignored && Data[I] == *Check.Ignored))
      return I;
  }
  return -1;
}

struct BadValue {
  std::string Value;
  std::string Position;
};

std::optional<BadValue> findBadValue(const RangeCheck &Check) {
  at::Tensor Values = Check.Values;
  if (Values.layout() != at::kStrided || Values.is_nested() ||
      Values.numel() == 0 || !maySynchronise(Values.device()))
    return std::nullopt;
  // The index of a gather is often one column, expanded.
  for (int64_t D = 0; D < Values.dim(); ++D)
    if (Values.stride(D) == 0 && Values.size(D) > 1)
      Values = Values.narrow(D, 0, 1);
  bool IsFloating = Values.is_floating_point();
  at::ScalarType Wide = !IsFloating                           ? at::kLong
                        : Values.scalar_type() == at::kDouble ? at::kDouble
                                                              : at::kFloat;
  if (Values.scalar_type() != Wide)
    Values = Values.to(Wide);

  if (!Values.is_cpu()) {
    // Ordinary operations, so they run on the current stream, and only one
    // flag comes back to the host unless something is wrong.
    at::Tensor Inside = Values.ge(Check.Low).logical_and(Values.le(Check.High));
    if (Check.Ignored)
      Inside = Inside.logical_or(Values.eq(*Check.Ignored));
    if (Inside.all().item().toBool())
      return std::nullopt;
    Values = Values.cpu();
  }
  Values = Values.contiguous();
  int64_t At = Wide == at::kLong    ? firstOutside<int64_t>(Values, Check)
               : Wide == at::kFloat ? firstOutside<float>(Values, Check)
                                    : firstOutside<double>(Values, Check);
  if (At < 0)
    return std::nullopt;

  std::ostringstream Value;
  Value.precision(9);
  c10::Scalar Bad = Values.view({-1}).select(0, At).item();
  if (IsFloating)
    Value << Bad.toDouble();
  else
    Value << Bad.toLong();
  std::string Position;
  for (int64_t D = Values.dim() - 1; D >= 0; At /= Values.size(D--))
    Position.insert(0, (D ? ", " : "") + std::to_string(At % Values.size(D)));
  return BadValue{Value.str(), "[" + Position + "]"};
}

[[noreturn]] void reject(const RangeCheck &Check, const BadValue &Bad,
                         Site &Where) {
  std::string Range =
      "[" + std::to_string(Check.Low) + ", " + std::to_string(Check.High) + "]";
  std::string Message = std::string(Check.What) + " " + Bad.Value +
                        " at position " + Bad.Position +
                        " is out of range for " + Check.Against + " in " +
                        Where.Op + "; the valid range is " + Range;
  if (Check.Ignored)
    Message += " or the ignore_index " + std::to_string(*Check.Ignored);
  if (!Where.RejectedIndex.exchange(true))
    Record("bad-index")
        .field("site", Where.Id)
        .field("message", Message)
        .field("value", Bad.Value)
        .field("position", Bad.Position)
        .field("low", Check.Low)
        .field("high", Check.High)
        .field("device", Check.Values.device().str())
        .write();
  Message = "libtorch-tidy: " + describeSite(Where) + ": " + Message;
  TORCH_CHECK(!Check.Values.is_floating_point(), Message);
  C10_THROW_ERROR(IndexError, Message);
}

using Rule = void (*)(Arguments, Checks &);

void enforce(Rule ChecksOf, Arguments Args, ThreadState &Thread) {
  Checks Required;
  const RangeCheck *Failed = nullptr;
  std::optional<BadValue> Bad;
  try {
    Thread.InShim = true;
    auto Restore = c10::make_scope_exit([&] { Thread.InShim = false; });
    c10::impl::ExcludeDispatchKeyGuard NoAutograd(
        c10::autograd_dispatch_keyset_with_ADInplaceOrView);
    ChecksOf(Args, Required);
    for (const RangeCheck &Check : Required) {
      Bad = findBadValue(Check);
      if (Bad) {
        Failed = &Check;
        break;
      }
    }
  } catch (const c10::Error &) {
    // A healthy device that cannot run the check still gets the operation.
    std::string Diagnosis = diagnoseDevice(Args[0].toTensor().device());
    TORCH_CHECK(Diagnosis.empty(), "libtorch-tidy: ", Diagnosis);
  }
  if (Failed)
    reject(*Failed, *Bad, *Thread.Current);
}

/// Under tracing and transforms a tensor may have no values to read.
bool hasRealValues(c10::DispatchKeySet Keys) {
  using Key = c10::DispatchKey;
  for (Key Wrapper : {Key::Python, Key::PythonDispatcher, Key::Functionalize,
                      Key::FuncTorchBatched, Key::Batched, Key::ZeroTensor})
    if (Keys.has(Wrapper))
      return false;
  return true;
}

class Guard final : public c10::OperatorKernel {
public:
  Guard(Rule ChecksOf, c10::DispatchKey Key) : ChecksOf(ChecksOf), Key(Key) {}

  void operator()(const c10::OperatorHandle &Op, c10::DispatchKeySet Keys,
                  torch::jit::Stack *Stack) {
    ThreadState *Thread = currentThread();
    // An embedding calls index_select, and one wait for the device is enough.
    if (!Thread || !Thread->Current || Thread->InShim ||
        Thread->IndicesChecked || !hasRealValues(Keys))
      return proceed(Op, Keys, Stack);
    enforce(ChecksOf, torch::jit::last(*Stack, Op.schema().arguments().size()),
            *Thread);
    Thread->IndicesChecked = true;
    auto Restore =
        c10::make_scope_exit([&] { Thread->IndicesChecked = false; });
    proceed(Op, Keys, Stack);
  }

private:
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

  Rule ChecksOf;
  c10::DispatchKey Key;
};

/// `Key` is BackendSelect, or for a composite operator an autograd key.
void addGuard(const std::string &Name, Rule ChecksOf, c10::DispatchKey Key) {
  size_t Dot = Name.find('.');
  auto Op = c10::Dispatcher::singleton().findSchema(
      {"aten::" + Name.substr(0, Dot),
       Dot == std::string::npos ? "" : Name.substr(Dot + 1)});
  if (!Op || Op->hasKernelForDispatchKey(Key) ||
      (Key != c10::DispatchKey::BackendSelect &&
       !Op->hasKernelForDispatchKey(
           c10::DispatchKey::CompositeImplicitAutograd)))
    return;
  // Never destroyed: other threads may be inside a guard at exit.
  static auto &Library =
      *new torch::Library(torch::Library::IMPL, "aten", {}, __FILE__, __LINE__);
  Library.impl(
      Name.c_str(),
      torch::dispatch(Key, torch::CppFunction::makeFromBoxedFunctor(
                               std::make_unique<Guard>(ChecksOf, Key))));
}

void addGuards(Rule ChecksOf, std::initializer_list<const char *> Names) {
  for (const char *Name : Names)
    addGuard(Name, ChecksOf, c10::DispatchKey::BackendSelect);
}

} // namespace

void installIndexGuard() {
  // index_put and index_put_ arrive at _index_put_impl_, and cross_entropy and
  // nll_loss at the two forward operators.
  addGuards(advancedIndex,
            {"index.Tensor", "index.Tensor_out", "_index_put_impl_"});
  addGuards(alongDimension</*Wraps=*/false>, {"index_select",
                                              "index_select.out",
                                              "gather",
                                              "gather.out",
                                              "scatter.src",
                                              "scatter.value",
                                              "scatter.reduce",
                                              "scatter.value_reduce",
                                              "scatter_.src",
                                              "scatter_.value",
                                              "scatter_.reduce",
                                              "scatter_.value_reduce",
                                              "scatter.src_out",
                                              "scatter.value_out",
                                              "scatter.reduce_out",
                                              "scatter.value_reduce_out",
                                              "scatter_add",
                                              "scatter_add_",
                                              "scatter_add.out",
                                              "scatter_reduce.two",
                                              "scatter_reduce_.two",
                                              "scatter_reduce.two_out",
                                              "index_add",
                                              "index_add_",
                                              "index_add.out",
                                              "index_copy",
                                              "index_copy_",
                                              "index_copy.out",
                                              "index_reduce",
                                              "index_reduce_",
                                              "index_reduce.out"});
  addGuards(alongDimension</*Wraps=*/true>,
            {"index_fill_.int_Scalar", "index_fill_.int_Tensor"});
  addGuards(flatIndex, {"take", "take.out", "put_"});
  addGuards(tableRows,
            {"embedding", "_embedding_bag", "_embedding_bag_forward_only"});
  addGuards(classTargets, {"nll_loss_forward", "nll_loss_forward.output",
                           "nll_loss2d_forward", "nll_loss2d_forward.output"});
  addGuards(probabilities,
            {"binary_cross_entropy", "binary_cross_entropy.out"});
  // Outside inference mode one_hot is taken apart at the autograd key, before
  // BackendSelect.
  addGuards(oneHotClasses, {"one_hot"});
  for (c10::DispatchKey Key :
       {c10::DispatchKey::AutogradCPU, c10::DispatchKey::AutogradCUDA,
        c10::DispatchKey::AutogradPrivateUse1})
    addGuard("one_hot", oneHotClasses, Key);
}

} // namespace torchtidy::shim
