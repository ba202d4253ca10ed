// Compares the index guard with LibTorch on seeded random calls, whose values
// lie on both sides of each bound.
//
// RUN: %cached clang++ %any_pch -g -I%root/include %torch_flags -c %s -o %t.o
// RUN: clang++ %t.o -o %t %torch_libs
//
// On the CPU each call gives the same result, or the same error, under `run`.
// RUN: %t plain %t.plain
// RUN: %status 1 libtorch-tidy run -- %t guarded %t.guarded > %t.out
// RUN: diff %t.plain %t.guarded
//
// On a device the guard rejects just what the CPU does, with the same type.
// RUN: FileCheck %s --implicit-check-not=DISAGREES < %t.out
// CHECK: every operator was both accepted and rejected

#include "Inputs/FakeDevice.h"
#include <fstream>
#include <random>
#include <set>

using at::Tensor;

namespace {

constexpr int CallsPerOperator = 100;

/// Draws the same arguments from the same seed, for any device.
class Draw {
public:
  Draw(unsigned Seed, c10::Device On) : Random(Seed), On(On) {
    Shape.resize(between(0, 3));
    for (int64_t &Size : Shape)
      Size = oneIn(20) ? 0 : between(1, 4);
    auto Rank = std::max<int64_t>(Shape.size(), 1);
    Dim = between(-Rank, Rank - 1);
    Form = between(0, 11);
  }

  int64_t between(int64_t Low, int64_t High) {
    return Low + static_cast<int64_t>(Random() % (High - Low + 1));
  }
  bool oneIn(int64_t Count) { return between(1, Count) == 1; }

  /// The size of `self` along `Dim`.
  int64_t size() const { return Shape.empty() ? 1 : Shape[axis()]; }
  std::vector<int64_t> shapeWith(int64_t Size) const {
    std::vector<int64_t> Result = Shape;
    if (!Result.empty())
      Result[axis()] = Size;
    return Result;
  }

  Tensor floats(at::IntArrayRef Sizes) {
    Tensor Host = at::arange(c10::multiply_integers(Sizes), at::kFloat);
    IsOrdinary &= Host.numel() != 0;
    return Host.view(Sizes).to(On);
  }

  /// Now and then sparse or meta, which have rules of their own.
  Tensor self() {
    Tensor Dense = floats(Shape);
    if (Form > 1)
      return Dense;
    IsOrdinary = false;
    return Form ? Dense.to(at::kMeta) : Dense.cpu().to_sparse();
  }

  /// Values that fit `Size`, but for one near a bound in half of the calls.
  Tensor indices(at::IntArrayRef Sizes, int64_t Size, bool MayBeInt = false) {
    std::vector<int64_t> Values(c10::multiply_integers(Sizes));
    for (int64_t &Value : Values)
      Value = between(0, std::max<int64_t>(Size - 1, 0));
    spoil(Values, {-Size - 1, -Size, -1, Size, Size + 1});
    return place(at::tensor(Values).view(Sizes).to(
        MayBeInt && oneIn(3) ? at::kInt : at::kLong));
  }

  Tensor probabilities(at::IntArrayRef Sizes) {
    std::vector<float> Values(c10::multiply_integers(Sizes));
    for (float &Value : Values)
      Value = static_cast<float>(between(0, 2)) / 2;
    spoil(Values, {-0.0F, -0.25F, 1.25F, NAN, INFINITY});
    return place(at::tensor(Values).view(Sizes));
  }

  /// Now and then with gaps, and some so wide that the device does the check.
  Tensor place(const Tensor &Host) {
    if (!Host.dim() || Host.numel() > 4 || !oneIn(3))
      return Host.to(On);
    int64_t Gap = oneIn(2) ? 2 : 40'000;
    std::vector<int64_t> Wide = Host.sizes().vec();
    Wide.push_back(Gap);
    return Host.unsqueeze(-1).expand(Wide).contiguous().to(On).select(-1, 1);
  }

  std::vector<int64_t> Shape;
  int64_t Dim;
  /// Whether nothing but a value can be wrong, and the guard must know it.
  bool IsOrdinary = true;
  /// False where LibTorch's error depends on which of its kernels it picks.
  bool HasOneError = true;

private:
  size_t axis() const { return (Dim + Shape.size()) % Shape.size(); }

  template <typename T>
  void spoil(std::vector<T> &Values, const std::vector<T> &Choices) {
    if (Values.empty() || oneIn(2))
      return;
    T Choice = Choices[between(0, Choices.size() - 1)];
    Values[between(0, Values.size() - 1)] = Choice;
  }

  std::mt19937 Random;
  c10::Device On;
  int64_t Form;
};

/// (self, index, source) for index_add and its like.
template <typename Fn> Tensor withSlices(Draw &D, const Fn &Call) {
  int64_t Count = D.Shape.empty() ? 1 : D.between(0, 3);
  Tensor Self = D.self();
  Tensor Index = D.indices({Count}, D.size());
  return Call(Self, Index, D.floats(D.shapeWith(Count)));
}

/// (self, index, source) for gather and scatter.
template <typename Fn> Tensor withElements(Draw &D, const Fn &Call) {
  std::vector<int64_t> Shape = D.shapeWith(D.between(0, 3));
  Tensor Self = D.self();
  Tensor Index = D.indices(Shape, D.size());
  return Call(Self, Index, D.floats(Shape));
}

c10::List<c10::optional<Tensor>> subscripts(Draw &D) {
  c10::List<c10::optional<Tensor>> All;
  int64_t Count = D.between(0, 2);
  for (int64_t Size : D.Shape) {
    if (!All.empty() && D.oneIn(3))
      All.push_back(c10::nullopt);
    else if (Count == 1 && D.oneIn(3))
      All.push_back(D.place(at::full({Size}, D.oneIn(2), at::kBool)));
    else
      All.push_back(D.indices({Count}, Size));
  }
  // Masks of different lengths do not broadcast, and a scalar has no subscript.
  D.IsOrdinary &= Count != 1 && !All.empty();
  return All;
}

Tensor bag(Draw &D) {
  int64_t Count = D.between(1, 4);
  Tensor Table = D.floats({3, 2});
  Tensor Indices = D.indices({Count}, 3);
  bool HasEnd = D.oneIn(2);
  int64_t Mode = D.between(0, 2);
  int64_t Middle = D.oneIn(4) ? D.between(-1, Count + 1) : 0;
  int64_t Last = D.between(std::clamp<int64_t>(Middle, 0, Count), Count);
  D.HasOneError = Middle >= 0 && Middle <= Count;
  // Only some kernels skip the padding.
  D.IsOrdinary = !HasEnd || Last == Count;
  Tensor Offsets = D.place(at::tensor({int64_t(0), Middle, Last}));
  return std::get<0>(at::embedding_bag(Table, Indices, Offsets, false, Mode,
                                       false, {}, HasEnd));
}

Tensor classLoss(Draw &D) {
  bool IsImage = D.oneIn(2);
  Tensor Scores = IsImage ? D.floats({2, 3, 1, 2}) : D.floats({2, 3});
  Tensor Target = IsImage ? D.indices({2, 1, 2}, 3) : D.indices({2}, 3);
  return at::nll_loss_nd(Scores, Target, {}, at::Reduction::Sum,
                         D.between(-1, 3));
}

#define WITH(Helper, Expression)                                               \
  [](Draw &D) {                                                                \
    return Helper(D, [&](Tensor &Self, Tensor &Index, const Tensor &Source) {  \
      return Expression;                                                       \
    });                                                                        \
  }

const std::map<std::string, Tensor (*)(Draw &)> Operators = {{"index_select",
                                                              WITH(withSlices,
                                                                   Self.index_select(
                                                                       D
                                                                           .Dim,
                                                                       Index))},
                                                             {"index_add",
                                                              WITH(withSlices,
                                                                   Self.index_add(
                                                                       D.Dim,
                                                                       Index,
                                                                       Source))},
                                                             {"index_copy_",
                                                              WITH(withSlices,
                                                                   Self.index_copy_(
                                                                       D.Dim, Index, Source))},
                                                             {"index_fill",
                                                              WITH(
                                                                  withSlices,
                                                                  Self.index_fill(
                                                                      D.Dim,
                                                                      Index, 7))},
                                                             {"index_reduce",
                                                              WITH(
                                                                  withSlices,
                                                                  Self.index_reduce(
                                                                      D
                                                                          .Dim,
                                                                      Index, Source, "prod"))},
                                                             {"gather",
                                                              WITH(withElements,
                                                                   Self.gather(
                                                                       D.Dim,
                                                                       Index))},
                                                             {"scatter_",
                                                              WITH(withElements,
                                                                   Self.scatter_(
                                                                       D.Dim,
                                                                       Index,
                                                                       7))},
                                                             {"scatter_add",
                                                              WITH(
                                                                  withElements,
                                                                  Self.scatter_add(
                                                                      D
                                                                          .Dim,
                                                                      Index, Source))},
                                                             {"scatter_reduce",
                                                              WITH(
                                                                  withElements, Self.scatter_reduce(
                                                                                    D.Dim,
                                                                                    Index,
                                                                                    Source, "amax"))},
                                                             {"index",
                                                              [](Draw &D) {
                                                                Tensor Self =
                                                                    D.self();
                                                                return Self.index(
                                                                    subscripts(
                                                                        D));
                                                              }},
                                                             {"index_put",
                                                              [](Draw &D) {
                                                                Tensor Self =
                                                                    D.self();
                                                                auto Subscripts =
                                                                    subscripts(
                                                                        D);
                                                                return Self
                                                                    .index_put(
                                                                        Subscripts,
                                                                        D.floats(
                                                                            {}),
                                                                        D.Dim <
                                                                            0);
                                                              }},
                                                             {"take",
                                                              [](Draw &D) {
                                                                Tensor Self =
                                                                    D.self();
                                                                return Self.take(
                                                                    D.indices(
                                                                        {2},
                                                                        Self.numel()));
                                                              }},
                                                             {"put",
                                                              [](Draw &D) {
                                                                Tensor Self =
                                                                    D.self();
                                                                return Self.put(
                                                                    D.indices(
                                                                        {2},
                                                                        Self.numel()),
                                                                    D.floats(
                                                                        {2}));
                                                              }},
                                                             {"embedding",
                                                              [](Draw &D) {
                                                                return at::embedding(
                                                                    D.floats(
                                                                        {3, 2}),
                                                                    D.indices(
                                                                        D.Shape,
                                                                        3,
                                                                        true));
                                                              }},
                                                             {"embedding_"
                                                              "renorm_",
                                                              [](Draw &D) {
                                                                Tensor Table =
                                                                    D.floats(
                                                                        {3, 2});
                                                                return at::
                                                                    embedding_renorm_(
                                                                        Table,
                                                                        D.indices(
                                                                            D.Shape,
                                                                            3,
                                                                            true),
                                                                        1, 2);
                                                              }},
                                                             {"embedding_bag",
                                                              bag},
                                                             {"nll_loss",
                                                              classLoss},
                                                             {"one_hot",
                                                              [](Draw &D) {
                                                                Tensor Classes =
                                                                    D.indices(
                                                                        {2}, 3);
                                                                return at::
                                                                    one_hot(
                                                                        Classes,
                                                                        D.oneIn(
                                                                            3)
                                                                            ? -1
                                                                            : 3);
                                                              }},
                                                             {"binary_cross_"
                                                              "entropy",
                                                              [](Draw &D) {
                                                                Tensor Input =
                                                                    D.probabilities(
                                                                        {2});
                                                                return at::
                                                                    binary_cross_entropy(
                                                                        Input,
                                                                        D.probabilities(
                                                                            {2}));
                                                              }},
                                                             {"multinomial",
                                                              [](Draw &D) {
                                                                Tensor Weights =
                                                                    D.oneIn(2)
                                                                        ? D.probabilities(
                                                                              {2})
                                                                        : D.probabilities(
                                                                              {2,
                                                                               2});
                                                                at::manual_seed(
                                                                    0);
                                                                return Weights
                                                                    .multinomial(
                                                                        2,
                                                                        /*replacement=*/
                                                                        D.oneIn(
                                                                            2));
                                                              }}};

struct Outcome {
  std::string Type; ///< Of the error, if there is one.
  std::string Text;
  bool NamesValue = false;
};

Outcome attempt(Tensor (*Call)(Draw &), Draw &D, bool Prints) {
  fake::Broken = false;
  try {
    Tensor Result = Call(D);
    if (!Prints || Result.is_meta())
      return {};
    return {"", c10::str(Result.to_dense())};
  } catch (const c10::Error &Error) {
    // The fake device's own kernels are the CPU's, where the guard adds context.
    bool IsGuards = Error.msg().rfind("libtorch-tidy: ", 0) == 0;
    std::string Line = Error.msg().substr(0, Error.msg().find('\n'));
    return {typeid(Error).name(), D.HasOneError ? Line : "",
            Prints ? !Error.context().empty() : IsGuards};
  }
}

/// Returns what is wrong with the guard, or null.
const char *compare(const Outcome &Cpu, const Outcome &Device, const Draw &D) {
  if (Device.NamesValue && Cpu.Type.empty())
    return "it rejects what the CPU accepts";
  if (!D.IsOrdinary || Cpu.Type.empty())
    return nullptr;
  if (!Cpu.NamesValue || !Device.NamesValue)
    return "it misses a bad value";
  return D.HasOneError && Cpu.Type != Device.Type ? "it throws another type"
                                                  : nullptr;
}

} // namespace

int main(int, char **Argv) {
  fake::install();
  bool IsGuarded = std::string(Argv[1]) == "guarded";
  std::ofstream Results(Argv[2]);
  bool SawBoth = true;
  for (const auto &[Name, Call] : Operators) {
    std::set<bool> Rejected;
    for (unsigned Seed = 0; Seed < CallsPerOperator; ++Seed) {
      Draw OnCpu(Seed, at::kCPU);
      Outcome Cpu = attempt(Call, OnCpu, /*Prints=*/true);
      Results << Name << " " << Seed << " " << Cpu.Type << " " << Cpu.Text
              << "\n";
      if (!IsGuarded)
        continue;
      Draw OnDevice(Seed, fake::Device);
      Outcome Device = attempt(Call, OnDevice, /*Prints=*/false);
      Rejected.insert(Device.NamesValue);
      if (const char *Fault = compare(Cpu, Device, OnCpu))
        std::printf("DISAGREES on %s with seed %u: %s\n  %.200s\n  %.200s\n",
                    Name.c_str(), Seed, Fault, Cpu.Text.c_str(),
                    Device.Text.c_str());
    }
    SawBoth &= Rejected.size() == 2;
  }
  if (SawBoth)
    std::puts("every operator was both accepted and rejected");
}
