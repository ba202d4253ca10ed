//===- IndexRules.cpp - The values that each operator accepts -------------===//
//
// The ranges and the types of error are those of LibTorch's CPU kernels.
// test/Runtime/guard.cpp compares the two on generated calls.
//
//===----------------------------------------------------------------------===//

#include "IndexRules.h"

namespace torchtidy::shim {
namespace {

using Arguments = c10::ArrayRef<c10::IValue>;

bool isIndexType(const at::Tensor &T) {
  return T.scalar_type() == at::kLong || T.scalar_type() == at::kInt;
}

/// The size that an index along `Dim` must fit. Nothing if `Dim` is bad, or if
/// there are no elements, when many kernels return at once.
std::optional<int64_t> extent(const at::Tensor &Self, int64_t Dim) {
  int64_t Rank = std::max<int64_t>(Self.dim(), 1);
  if (Dim < -Rank || Dim >= Rank || Self.numel() == 0)
    return std::nullopt;
  return Self.dim() ? Self.size(Dim) : 1;
}

void requireAlong(const at::Tensor &Self, int64_t Dim, const at::Tensor &Index,
                  bool Wraps, Throws Type, Requirements &Into) {
  if (auto Size = extent(Self, Dim); Size && isIndexType(Index))
    Into.push_back({Index, "index", Wraps ? -*Size : 0, *Size - 1,
                    "dimension " + std::to_string(Dim) + " of size " +
                        std::to_string(*Size),
                    Type});
}

/// (self, dim, index, ...)
template <Throws Type, bool Wraps = false>
void alongDimension(Arguments Args, Requirements &Into) {
  requireAlong(Args[0].toTensor(), Args[1].toInt(), Args[2].toTensor(), Wraps,
               Type, Into);
}

void selectedSlices(Arguments Args, Requirements &Into) {
  int64_t Dim = Args[1].toInt();
  if (Dim == 1 || (Dim < 0 && Dim + Args[0].toTensor().dim() == 1))
    return alongDimension<Throws::Error>(Args, Into);
  alongDimension<Throws::IndexError>(Args, Into);
}

void addedSlices(Arguments Args, Requirements &Into) {
  if (Args[0].toTensor().dim() > 1)
    return alongDimension<Throws::Error>(Args, Into);
  alongDimension<Throws::IndexError>(Args, Into);
}

/// (self, indices, ...)
void advancedIndex(Arguments Args, Requirements &Into) {
  int64_t Dim = 0;
  std::vector<at::Tensor> Masks;
  for (const c10::IValue &Entry : Args[1].toListRef()) {
    if (!Entry.isTensor() || !Entry.toTensor().defined()) {
      ++Dim;
      continue;
    }
    // Broadcasting against an empty index reads nothing, and a mask may be one.
    const at::Tensor &Index = Entry.toTensor();
    if (Index.numel() == 0)
      return Into.clear();
    if (!isIndexType(Index))
      Masks.push_back(Index);
    requireAlong(Args[0].toTensor(), Dim, Index, /*Wraps=*/true,
                 Throws::IndexError, Into);
    Dim += isIndexType(Index) ? 1 : Index.dim();
  }
  for (Requirement &Each : Into)
    Each.IsRead = [Masks](int64_t) {
      return std::all_of(Masks.begin(), Masks.end(), [](const at::Tensor &M) {
        return M.cpu().any().item().toBool();
      });
    };
}

/// (self, index, ...), where `self` counts as flat.
void flatIndex(Arguments Args, Requirements &Into) {
  int64_t Size = Args[0].toTensor().numel();
  if (Size && isIndexType(Args[1].toTensor()))
    Into.push_back({Args[1].toTensor(), "index", -Size, Size - 1,
                    std::to_string(Size) + " elements", Throws::IndexError});
}

/// (weight, indices, ...)
template <Throws Type, bool Wraps = false>
void tableRows(Arguments Args, Requirements &Into) {
  if (auto Rows = extent(Args[0].toTensor(), 0);
      Rows && isIndexType(Args[1].toTensor()))
    Into.push_back({Args[1].toTensor(), "index", Wraps ? -*Rows : 0, *Rows - 1,
                    "a table of " + std::to_string(*Rows) + " rows", Type});
}

/// (weight, indices, offsets, scale_grad_by_freq, mode, sparse,
/// per_sample_weights, include_last_offset, ...)
void bags(Arguments Args, Requirements &Into) {
  const at::Tensor &Indices = Args[1].toTensor();
  const at::Tensor &Offsets = Args[2].toTensor();
  bool HasEnd = Args[7].toBool();
  if (!isIndexType(Offsets) || Offsets.dim() != 1 ||
      Offsets.numel() <= int64_t(HasEnd) || Args[0].toTensor().numel() == 0)
    return;
  tableRows<Throws::Error>(Args, Into);
  // What follows the end of the last bag is padding.
  if (HasEnd && !Into.empty())
    Into.back().IsRead = [Offsets](int64_t At) {
      return At < Offsets.select(0, -1).item().toLong();
    };
  // CUDA's kernel asserts that no bag ends before it begins, and takes the end
  // of the last from the indices. Only some of the CPU's mind the order.
  bool IsCuda = Offsets.is_cuda();
  Into.push_back(
      {Offsets.narrow(0, 0, Offsets.numel() - int64_t(IsCuda && HasEnd)),
       "offset", 0, Indices.numel(),
       std::to_string(Indices.numel()) + " indices", Throws::Error,
       IsCuda ? Pattern::Ascending : Pattern::Any});
}

/// (self, num_classes), where -1 asks for as many classes as it takes.
void oneHotClasses(Arguments Args, Requirements &Into) {
  int64_t Classes = Args[1].toInt();
  if (Args[0].toTensor().scalar_type() != at::kLong)
    return;
  if (Classes == -1)
    Into.push_back({Args[0].toTensor(), "class", 0, INT64_MAX,
                    "any number of classes", Throws::Error});
  else if (Classes > 0)
    Into.push_back({Args[0].toTensor(), "class", 0, Classes - 1,
                    std::to_string(Classes) + " classes", Throws::Error});
}

/// (self, target, weight, reduction, ignore_index)
void classTargets(Arguments Args, Requirements &Into) {
  const at::Tensor &Self = Args[0].toTensor();
  const at::Tensor &Target = Args[1].toTensor();
  auto Classes = extent(Self, Self.dim() > 1 ? 1 : 0);
  if (Classes &&
      (Target.scalar_type() == at::kLong || Target.scalar_type() == at::kByte))
    Into.push_back({Target, "target", 0, *Classes - 1,
                    std::to_string(*Classes) + " classes", Throws::IndexError,
                    Pattern::Any, Args[4].toInt()});
}

/// (self, target, ...)
void probabilities(Arguments Args, Requirements &Into) {
  for (size_t I : {0, 1})
    if (Args[I].toTensor().is_floating_point())
      Into.push_back({Args[I].toTensor(), I ? "target" : "input", 0, 1,
                      "a probability", Throws::Error});
}

/// (self, num_samples, ...)
void samplingWeights(Arguments Args, Requirements &Into) {
  const at::Tensor &Self = Args[0].toTensor();
  if (Self.is_floating_point() && (Self.dim() == 1 || Self.dim() == 2))
    Into.push_back({Self, "weight", 0, INT64_MAX, "a distribution",
                    Throws::Error, Pattern::Weights});
}

} // namespace

std::vector<GuardedOperators> guardedOperators() {
  // index_put arrives at _index_put_impl_, and cross_entropy and nll_loss at
  // the two forward operators. An embedding's max_norm is embedding_renorm_.
  return {
      {advancedIndex, {"index.Tensor", "index.Tensor_out", "_index_put_impl_"}},
      {selectedSlices, {"index_select", "index_select.out"}},
      {addedSlices, {"index_add", "index_add_", "index_add.out"}},
      {alongDimension<Throws::Error>,
       {"gather",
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
        "scatter_reduce.two_out"}},
      {alongDimension<Throws::IndexError>,
       {"index_copy", "index_copy_", "index_copy.out", "index_reduce",
        "index_reduce_", "index_reduce.out"}},
      {alongDimension<Throws::IndexError, /*Wraps=*/true>,
       {"index_fill_.int_Scalar", "index_fill_.int_Tensor"}},
      {flatIndex, {"take", "take.out", "put_"}},
      {tableRows<Throws::IndexError>, {"embedding"}},
      {tableRows<Throws::IndexError, /*Wraps=*/true>, {"embedding_renorm_"}},
      {bags, {"_embedding_bag", "_embedding_bag_forward_only"}},
      {classTargets,
       {"nll_loss_forward", "nll_loss_forward.output", "nll_loss2d_forward",
        "nll_loss2d_forward.output"}},
      {probabilities, {"binary_cross_entropy", "binary_cross_entropy.out"}},
      {samplingWeights, {"multinomial", "multinomial.out"}},
      {oneHotClasses, {"one_hot"}}};
}

} // namespace torchtidy::shim
