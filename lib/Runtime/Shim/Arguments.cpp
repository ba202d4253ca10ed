//===- Arguments.cpp - The tensors given to an operation ------------------===//

#include "Arguments.h"
#include "Sites.h"
#include "Trace.h"

#include <ATen/core/function_schema.h>
#include <c10/core/impl/LocalDispatchKeySet.h>

namespace torchtidy::shim {

bool isPlain(const at::Tensor &Tensor) {
  const c10::TensorImpl *Impl = Tensor.unsafeGetTensorImpl();
  return !Impl->is_nested() && !Impl->is_python_dispatch() &&
         !Impl->has_symbolic_sizes_strides();
}

bool hasRealValues(c10::DispatchKeySet Keys) {
  using Key = c10::DispatchKey;
  constexpr c10::DispatchKeySet Wrappers(
      {Key::Python, Key::PythonDispatcher, Key::Functionalize,
       Key::FuncTorchBatched, Key::FuncTorchGradWrapper, Key::Batched,
       Key::ZeroTensor});
  return (Keys & Wrappers).empty();
}

void Arguments::capture(const at::RecordFunction &Call) {
  Count = 0;
  AllOnCpu = true;
  forEachTensor(Call.inputs(), [&](size_t Position, const at::Tensor &Tensor) {
    const c10::TensorImpl *Impl = Tensor.unsafeGetTensorImpl();
    if (Impl->is_wrapped_number() || Count == MaxTensors ||
        (Count >= MaxListElements &&
         Tensors[Count - MaxListElements].Position == Position)) {
      AllOnCpu &= Impl->is_wrapped_number();
      return;
    }
    Entry &E = Tensors[Count++];
    E.Position = Position;
    E.Dtype = Tensor.scalar_type();
    E.Shape.clear();
    E.Device = c10::kMeta;
    // A subclass would be asked for both, in Python.
    if (isPlain(Tensor)) {
      E.Device = Tensor.device();
      for (int64_t Size : Tensor.sizes())
        E.Shape.push_back(Size);
    }
    AllOnCpu &= E.Device.is_cpu();
  });
}

uint64_t Arguments::signature(size_t AtLeast) const {
  uint64_t Hash = Count >= AtLeast;
  for (size_t I = 0; Hash && I < Count; ++I) {
    uint64_t Type = static_cast<uint8_t>(Tensors[I].Dtype);
    Hash = (Hash + (Tensors[I].Shape.size() << 8 | Type)) * 0x9e3779b97f4a7c15;
    Hash ^= Hash >> 32;
  }
  return Hash;
}

uint64_t Arguments::formOf(const at::RecordFunction &Call) const {
  uint64_t Hash = signature(0);
  auto Add = [&](uint64_t Part) { Hash = (Hash ^ Part) * 0x100000001b3; };
  Add(c10::impl::tls_local_dispatch_key_set().excluded_.raw_repr());
  for (const c10::IValue &Input : Call.inputs())
    Add(Input.isBool()     ? Input.toBool()
        : Input.isDouble() ? Input.toDouble() != 0
                           : Input.isNone());
  bool RequireGrad = false;
  forEachTensor(Call.inputs(), [&](size_t, const at::Tensor &Tensor) {
    bool IsPacked = isPlain(Tensor) && Tensor.layout() == c10::kStrided &&
                    Tensor.is_contiguous();
    bool Requires = Tensor.requires_grad();
    Add(2 * IsPacked + Requires);
    RequireGrad |= Requires;
  });
  return RequireGrad ? Hash | 1 : 0;
}

void Arguments::write(const at::RecordFunction &Call, Record &Into) const {
  auto Schema = Call.operator_schema();
  Into.field("autocast",
             !c10::impl::tls_local_dispatch_key_set().excluded_.isSupersetOf(
                 c10::autocast_dispatch_keyset));
  Into.array("arguments", [&] {
    for (const Entry &E : c10::ArrayRef<Entry>(Tensors.data(), Count))
      if (Schema && E.Position < Schema->arguments().size())
        Into.tuple(Schema->arguments()[E.Position].name(),
                   c10::toString(E.Dtype),
                   std::vector<int64_t>(E.Shape.begin(), E.Shape.end()),
                   E.Device.is_meta() ? "" : E.Device.str());
  });
}

void noteDtypes(const at::RecordFunction &Call, const Arguments &Given,
                Site &Where) {
  uint64_t Hash = Given.signature(Where.Op == "aten::one_hot" ? 1 : 2);
  // Remembering each combination in a small Bloom filter keeps a site that
  // alternates between two from filling the trace.
  uint64_t Bits = uint64_t(1) << (Hash >> 58) | uint64_t(1)
                                                    << (Hash >> 52 & 63);
  if (!Hash || (Where.Dtypes.fetch_or(Bits) & Bits) == Bits)
    return;
  Record R("dtypes");
  R.field("site", Where.Id).field("loss", Where.IsLoss);
  Given.write(Call, R);
  R.write();
}

} // namespace torchtidy::shim
