//===- Arguments.h - The tensors given to an operation ----------*- C++ -*-===//
//
// LibTorch shows an operation's arguments only as it starts. What an error
// message needs of them is copied then, without allocating.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_RUNTIME_SHIM_ARGUMENTS_H
#define LIBTORCH_TIDY_RUNTIME_SHIM_ARGUMENTS_H

#include <ATen/record_function.h>
#include <array>

namespace torchtidy::shim {

class Record;
struct Site;

/// Calls `Use` with each defined tensor among `Values`, in lists too, and its
/// position in `Values`.
template <typename Fn>
void forEachTensor(c10::ArrayRef<const c10::IValue> Values, const Fn &Use) {
  for (size_t I = 0; I < Values.size(); ++I) {
    const c10::IValue &Value = Values[I];
    if (Value.isTensor()) {
      if (Value.toTensor().defined())
        Use(I, Value.toTensor());
    } else if (Value.isList()) {
      for (const c10::IValue &Element : Value.toListRef())
        if (Element.isTensor() && Element.toTensor().defined())
          Use(I, Element.toTensor());
    }
  }
}

inline c10::ArrayRef<const c10::IValue>
resultsOf(const at::RecordFunction &Call) {
  // NOLINTNEXTLINE(modernize-return-braced-init-list): that makes two values.
  return c10::ArrayRef<const c10::IValue>(Call.outputs().data(),
                                          Call.outputs().size());
}

/// Whether its sizes and values can be read as an ordinary tensor's.
bool isPlain(const at::Tensor &Tensor);

/// False under tracing and transforms, where a tensor with these keys may have
/// no values to read.
bool hasRealValues(c10::DispatchKeySet Keys);

class Arguments {
public:
  /// Call as the operation starts.
  void capture(const at::RecordFunction &Call);
  /// False if one of them may be on another device.
  bool allOnCpu() const { return AllOnCpu; }
  /// Changes with the dtypes and ranks. 0 for fewer than `AtLeast` tensors.
  uint64_t signature(size_t AtLeast) const;
  /// Also changes with whatever else may make an operation copy a tensor or
  /// save another: layouts, gradients, flags and autocast. 0 if none of them
  /// requires a gradient.
  [[gnu::noinline]] uint64_t formOf(const at::RecordFunction &Call) const;
  /// Adds the fields `arguments` and `autocast`.
  void write(const at::RecordFunction &Call, Record &Into) const;

private:
  /// Of a list only the first few are kept, since `cat` may be given thousands.
  static constexpr size_t MaxListElements = 6;
  static constexpr size_t MaxTensors = 16;

  struct Entry {
    size_t Position = 0;
    c10::ScalarType Dtype = c10::ScalarType::Undefined;
    c10::Device Device{c10::kCPU};
    c10::SmallVector<int64_t, 6> Shape;
  };
  size_t Count = 0;
  bool AllOnCpu = true;
  std::array<Entry, MaxTensors> Tensors;
};

/// Writes the dtypes and shapes of the arguments, once for each combination of
/// dtypes and ranks. Any operation counts: a loss may be written by hand.
[[gnu::cold, gnu::noinline]] void
noteDtypes(const at::RecordFunction &Call, const Arguments &Given, Site &Where);

} // namespace torchtidy::shim

#endif // LIBTORCH_TIDY_RUNTIME_SHIM_ARGUMENTS_H
