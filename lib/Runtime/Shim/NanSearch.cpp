//===- NanSearch.cpp - Where a NaN or an infinity began -------------------===//
//
// Correct programs make such values all the time: a mask of -inf, the unused
// arm of a `where`. So each storage that holds one remembers where it began,
// and the trace says what became of it.
//
//===----------------------------------------------------------------------===//

#include "NanSearch.h"
#include "Devices.h"
#include "Sites.h"
#include "Trace.h"
#include "Tracker.h"
#include "libtorch-tidy/Runtime/Protocol.h"

#include <ATen/core/Tensor.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <ATen/core/function_schema.h>
#include <cmath>
#include <cstring>
#include <map>
#include <unordered_map>

namespace torchtidy::shim {

/// What has become of the values that one site makes.
struct NanFates {
  /// A bit for each fate that has been written.
  uint8_t Written = 0;
  uint64_t FirstAbsorbedAtStep = UINT64_MAX;
};

struct NanOrigin {
  /// A `non-finite` record, not yet closed.
  Record Facts{"non-finite"};
  /// False for a constant, and for what no operation wrote.
  bool Computed = false;
  bool IsNan = false;
  uint64_t Order = 0;
  NanFates *OfSite = nullptr;
};

namespace {

enum class Values : uint8_t { Finite, Infinite, Nan };

/// Guarded by stateMutex().
struct NanTable {
  struct Entry {
    WeakStorage Storage;
    SharedOrigin Origin;
  };
  std::unordered_map<const c10::StorageImpl *, Entry> Origins;
  std::map<std::tuple<const Site *, const Site *, Values>, NanFates> Fates;
  size_t SweepAt = 0;
  uint64_t Made = 0;
};

/// What the operation in progress on this thread was given.
struct Inherited {
  Values Worst = Values::Finite;
  /// Of the argument that best explains a bad result; null if that is a
  /// constant, or if no operation wrote it.
  SharedOrigin Origin;
  std::vector<SharedOrigin> All;
  std::vector<const c10::StorageImpl *> Storages;
  bool HasConstant = false;
  /// `Origin` is to blame for whatever comes of its values.
  bool IsFault = false;
  /// For an elementwise operation, where each argument is not finite.
  std::vector<at::Tensor> Masks;
};

Inherited &inherited() {
  // Never destroyed, since a thread's own destructors may run operations.
  thread_local auto *Mine = new Inherited;
  return *Mine;
}

std::atomic<bool> Searching{[] {
  const char *Setting = std::getenv(protocol::FindNanVariable);
  return Setting && std::strcmp(Setting, "0") != 0;
}()};

c10::StorageImpl *storageOf(const at::Tensor &Tensor) {
  return Tensor.unsafeGetTensorImpl()->unsafe_storage().unsafeGetStorageImpl();
}

Values classify(double Value) {
  return std::isnan(Value)   ? Values::Nan
         : std::isinf(Value) ? Values::Infinite
                             : Values::Finite;
}

template <typename T> Values classifyAll(const at::Tensor &Tensor) {
  Values Worst = Values::Finite;
  for (T Value : c10::ArrayRef<T>(
           static_cast<const T *>(Tensor.const_data_ptr()), Tensor.numel()))
    if (!std::isfinite(Value))
      Worst = std::max(Worst, classify(Value));
  return Worst;
}

Values classify(const at::Tensor &Tensor, ThreadState &Thread) {
  if (!hasReadableValues(Tensor) || !Tensor.numel())
    return Values::Finite;
  // This allocates nothing, which a profiler would record.
  if (Tensor.is_cpu() && Tensor.is_non_overlapping_and_dense()) {
    if (Tensor.scalar_type() == c10::kFloat)
      return classifyAll<float>(Tensor);
    if (Tensor.scalar_type() == c10::kDouble)
      return classifyAll<double>(Tensor);
  }
  OwnOperations Scope(Thread);
  // Several for each of the program's operations would swamp its profile.
  at::DisableRecordFunctionGuard Unrecorded;
  // Both extremes are NaN if any element is.
  return std::max(classify(Tensor.amin().item<double>()),
                  classify(Tensor.amax().item<double>()));
}

/// These use only the shape of a tensor, or return memory that nothing wrote.
bool ignoresValues(std::string_view Op) {
  Op.remove_prefix(std::strlen("aten::"));
  for (std::string_view Start : {"empty", "new_empty", "resize_", "set_"})
    if (Op.rfind(Start, 0) == 0)
      return true;
  return false;
}

bool writesAnArgument(const at::RecordFunction &Call) {
  auto Schema = Call.operator_schema();
  return Schema && Schema->is_mutable();
}

bool ignoresArguments(std::string_view Op) {
  return Op.find("_like") != Op.npos || Op.rfind("aten::new_", 0) == 0 ||
         Op == "aten::zero_" || Op == "aten::fill_";
}

/// Whether the operation writes this argument without reading it.
bool isOverwritten(const at::RecordFunction &Call, const std::string &Op,
                   size_t Position) {
  if (Op == "aten::copy_")
    return Position == 0;
  auto Schema = Call.operator_schema();
  return Schema && Position < Schema->arguments().size() &&
         Schema->arguments()[Position].is_out();
}

bool isElementwise(const at::RecordFunction &Call) {
  auto Name = Call.operator_name();
  if (!Name)
    return false;
  auto Op = c10::Dispatcher::singleton().findSchema(*Name);
  return Op && Op->hasTag(at::Tag::pointwise);
}

at::Tensor whereNotFinite(const at::Tensor &Tensor, ThreadState &Thread) {
  OwnOperations Scope(Thread);
  at::DisableRecordFunctionGuard Unrecorded;
  return Tensor.isfinite().logical_not();
}

/// Whether an element of `Result` went bad where no argument has a mask.
bool goesBeyond(const std::vector<at::Tensor> &Masks, const at::Tensor &Result,
                ThreadState &Thread) {
  if (Masks.empty())
    return false;
  at::Tensor New = whereNotFinite(Result, Thread);
  OwnOperations Scope(Thread);
  at::DisableRecordFunctionGuard Unrecorded;
  for (const at::Tensor &Mask : Masks)
    New = New.logical_and(Mask.to(New.device()).logical_not());
  return New.any().item().toBool();
}

/// False for a constant, and for a computed mask: infinities that an earlier
/// step has made finite again. Needs stateMutex().
bool isFault(const SharedOrigin &Origin, const ThreadState &Thread) {
  return Origin && Origin->Computed &&
         (Origin->IsNan ||
          Origin->OfSite->FirstAbsorbedAtStep >= finishedSteps(&Thread));
}

/// `Given` is the worst value that it was made from. Needs stateMutex().
SharedOrigin newOrigin(const at::RecordFunction &Call,
                       const ThreadState &Thread, Values Given, Values Made,
                       c10::ScalarType Dtype) {
  const Inherited &From = inherited();
  NanTable &Table = immortal<NanTable>();
  auto Origin = std::make_shared<NanOrigin>();
  Origin->Computed = Given < Made;
  Origin->IsNan = Made == Values::Nan;
  Origin->Order = ++Table.Made;
  Origin->OfSite = &Table.Fates[{Thread.Current, Thread.Forward, Made}];
  Origin->Facts.field("site", Thread.Current->Id)
      .field("nan", Origin->IsNan)
      .field("dtype", c10::toString(Dtype))
      .field("cause", !Origin->Computed
                          ? From.HasConstant ? "constant" : "given"
                      : Given == Values::Finite ? "computed"
                                                : "infinity");
  Thread.Given.write(Call, Origin->Facts);
  writeMoment(Origin->Facts, Thread);
  return Origin;
}

/// Needs stateMutex().
void mark(const at::Tensor &Tensor, SharedOrigin Origin) {
  NanTable &Table = immortal<NanTable>();
  if (Table.Origins.size() > Table.SweepAt) {
    for (auto It = Table.Origins.begin(); It != Table.Origins.end();)
      It = It->second.Storage.expired() ? Table.Origins.erase(It)
                                        : std::next(It);
    Table.SweepAt = 2 * Table.Origins.size() + 64;
  }
  Table.Origins.insert_or_assign(
      storageOf(Tensor),
      NanTable::Entry{weakReference(storageOf(Tensor)), std::move(Origin)});
}

/// Needs stateMutex().
void noteFate(const NanOrigin &Origin, NanFate Fate,
              const ThreadState &Thread) {
  writeNanOrigin(Origin, Fate, finishedSteps(&Thread), Thread.Current);
}

} // namespace

bool isSearchingForNan() { return Searching.load(std::memory_order_relaxed); }

bool hasReadableValues(const at::Tensor &Tensor) {
  c10::ScalarType Dtype = Tensor.scalar_type();
  return (Dtype == c10::kFloat || Dtype == c10::kDouble ||
          Dtype == c10::kHalf || Dtype == c10::kBFloat16) &&
         isPlain(Tensor) && Tensor.layout() == c10::kStrided &&
         hasRealValues(Tensor.key_set()) && storageOf(Tensor) &&
         (Tensor.is_cpu() || maySynchronise(Tensor.device()));
}

void searchArguments(const at::RecordFunction &Call, ThreadState &Thread) {
  Inherited &From = inherited() = {};
  const std::string &Op = Thread.Current->Op;
  if (ignoresValues(Op))
    return;
  // A NaN explains more than an infinity, and a computed value more than a
  // mask. Of equals, the older one came first.
  std::tuple<Values, bool, bool, int64_t> Best{};
  auto Consider = [&](Values Found, const SharedOrigin &Origin) {
    const bool IsFault = isFault(Origin, Thread);
    std::tuple Rank(Found, IsFault, Origin != nullptr,
                    Origin ? -static_cast<int64_t>(Origin->Order) : 0);
    if (Found == Values::Finite || Rank < Best)
      return;
    Best = Rank;
    From.Worst = Found;
    From.Origin = Origin;
    From.IsFault = IsFault;
  };
  for (const c10::IValue &Input : Call.inputs())
    if (Input.isDouble() && !std::isfinite(Input.toDouble())) {
      From.HasConstant = true;
      Consider(classify(Input.toDouble()), nullptr);
    }
  if (ignoresArguments(Op))
    return;
  std::vector<const at::Tensor *> NotFinite;
  forEachTensor(Call.inputs(), [&](size_t Position, const at::Tensor &Tensor) {
    From.Storages.push_back(storageOf(Tensor));
    Values Found = classify(Tensor, Thread);
    if (Found == Values::Finite || isOverwritten(Call, Op, Position))
      return;
    NotFinite.push_back(&Tensor);
    std::lock_guard<std::mutex> Lock(stateMutex());
    SharedOrigin Origin = nanOriginOf(Tensor);
    Consider(Found, Origin);
    if (Origin)
      From.All.push_back(std::move(Origin));
  });
  // A mask must not hide an overflow beside it.
  if (From.Worst == Values::Infinite && !From.IsFault && !From.HasConstant &&
      isElementwise(Call))
    for (const at::Tensor *Tensor : NotFinite)
      From.Masks.push_back(whereNotFinite(*Tensor, Thread));

  std::lock_guard<std::mutex> Lock(stateMutex());
  if (From.Origin && Thread.InAccumulator)
    noteFate(*From.Origin, NanFate::Gradient, Thread);
  else if (From.Origin && Op == "aten::item")
    noteFate(*From.Origin, NanFate::Number, Thread);
}

void searchResults(const at::RecordFunction &Call, ThreadState &Thread) {
  Inherited &From = inherited();
  const std::vector<at::Tensor> Masks = std::move(From.Masks);
  const Site &Where = *Thread.Current;
  if (ignoresValues(Where.Op))
    return;
  bool HasValues = false;
  bool HasResults = false;
  Values Worst = Values::Finite;
  forEachTensor(resultsOf(Call), [&](size_t, const at::Tensor &Result) {
    // A view writes nothing.
    if (std::count(From.Storages.begin(), From.Storages.end(),
                   storageOf(Result)) &&
        !Where.IsInPlace && !writesAnArgument(Call))
      return;
    HasResults = true;
    HasValues |= Result.is_floating_point();
    Values Made = classify(Result, Thread);
    Worst = std::max(Worst, Made);
    if (Made == Values::Finite)
      return;
    const Values Given =
        goesBeyond(Masks, Result, Thread) ? Values::Finite : From.Worst;
    std::lock_guard<std::mutex> Lock(stateMutex());
    // The NaN that comes of a computed infinity is the fault of that infinity.
    if (From.Origin && (Given >= Made || From.IsFault))
      return mark(Result, From.Origin);
    SharedOrigin Origin =
        newOrigin(Call, Thread, Given, Made, Result.scalar_type());
    if (Origin->Computed)
      noteFate(*Origin, NanFate::Made, Thread);
    mark(Result, std::move(Origin));
  });
  if (!HasResults || Worst != Values::Finite)
    return;
  // An index of the largest value is a use of a mask, and none of a NaN.
  std::lock_guard<std::mutex> Lock(stateMutex());
  for (const SharedOrigin &Origin : From.All)
    if (Origin->Computed && (HasValues || From.Worst != Values::Nan))
      noteFate(*Origin, NanFate::Absorbed, Thread);
}

SharedOrigin nanOriginOf(const at::Tensor &Tensor) {
  auto &Origins = immortal<NanTable>().Origins;
  auto It = Origins.find(storageOf(Tensor));
  return It == Origins.end() ? nullptr : It->second.Origin;
}

void writeNanOrigin(const NanOrigin &Origin, NanFate Fate, uint64_t Steps,
                    const Site *At) {
  constexpr const char *Names[] = {"made", "absorbed", "number", "gradient",
                                   "loss"};
  auto Bit = static_cast<uint8_t>(1 << static_cast<int>(Fate));
  NanFates &Fates = *Origin.OfSite;
  if (std::exchange(Fates.Written, Fates.Written | Bit) & Bit)
    return;
  if (Fate == NanFate::Absorbed)
    Fates.FirstAbsorbedAtStep = Steps;
  Record(Origin.Facts)
      .field("fate", Names[static_cast<int>(Fate)])
      .field("fate_site", At->Id)
      .field("fate_steps", Steps)
      .write();
  // From here on everything is NaN.
  if (Fate == NanFate::Loss)
    Searching = false;
}

} // namespace torchtidy::shim
