//===- Samples.h - Random abstract values, and the laws of join -*- C++ -*-===//
//
// Each field is drawn from a few values, so that two samples often agree on it.
// `--gtest_random_seed=N` gives other samples.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_TEST_UNIT_ANALYSIS_SAMPLES_H
#define LIBTORCH_TIDY_TEST_UNIT_ANALYSIS_SAMPLES_H

#include "Analysis/Domain/Join.h"
#include "llvm/Support/raw_ostream.h"
#include "gtest/gtest.h"
#include <random>

namespace torchtidy::analysis {

class Dice {
public:
  /// Both ends are included.
  int64_t between(int64_t Low, int64_t High) {
    return Low + static_cast<int64_t>(Random() % (High - Low + 1));
  }
  bool coin() { return between(0, 1); }
  template <class T> T oneOf(std::initializer_list<T> Choices) {
    return Choices.begin()[between(0, Choices.size() - 1)];
  }

private:
  std::mt19937 Random{static_cast<unsigned>(GTEST_FLAG_GET(random_seed))};
};

template <class T> std::string printed(const T &Thing) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  if constexpr (std::is_same_v<T, Tensor>)
    Thing.describe(OS);
  else
    Thing.print(OS);
  return Text;
}

/// Makes only what the analysis can: no sample breaks its type's invariants.
class Samples : public testing::Test, protected Dice {
protected:
  static constexpr unsigned Rounds = 3000;

  Samples() {
    for (Id I = 0; I < Nodes.size(); ++I)
      Nodes[I].Index = I;
    for (Id I = 0; I < Storages.size(); ++I)
      Storages[I].Born = Passes[I].Born = I + 1;
    for (const Quantity *&Q : Unknowns)
      Q = &Made.fresh(Quantity::Given);
  }

  /// Requires that `Join` is idempotent, commutative and associative.
  template <class Make, class Joining, class Equal, class Show>
  void obeysLaws(Make Sample, Joining Join, Equal Same, Show Describe) {
    unsigned Changed = 0;
    for (unsigned Round = 0; Round < Rounds; ++Round) {
      const auto A = Sample(), B = Sample(), C = Sample();
      const auto Operands = [&] {
        return "round " + std::to_string(Round) + "\nA: " + Describe(A) +
               "\nB: " + Describe(B) + "\nC: " + Describe(C);
      };
      const auto Both = Join(A, B);
      ASSERT_TRUE(Same(Join(A, A), A)) << Operands();
      ASSERT_TRUE(Same(Join(Both, B), Both)) << Operands();
      ASSERT_TRUE(Same(Both, Join(B, A))) << Operands();
      ASSERT_TRUE(Same(Join(Both, C), Join(A, Join(B, C))))
          << Operands() << "\n(A B) C: " << Describe(Join(Both, C))
          << "\nA (B C): " << Describe(Join(A, Join(B, C)));
      Changed += !Same(Both, A);
    }
    EXPECT_GT(Changed, Rounds / 10) << "the samples are too much alike";
  }

  Id id() { return between(0, 2); }
  Tri tri() { return oneOf({Tri::No, Tri::Maybe, Tri::Yes}); }
  DType type() { return oneOf({DType::Unknown, DType::Int64, DType::Float32}); }
  Device device() {
    return oneOf(
        {Device::Unknown, Device::Host, Device::Accelerator, Device::Either});
  }
  IdSet ids() {
    IdSet Some;
    for (Id I = 1; I <= 3; ++I)
      if (coin())
        Some.push_back(I);
    return Some;
  }
  Interval interval() {
    return {oneOf<int64_t>({INT64_MIN, -2, 0, 1}),
            oneOf<int64_t>({1, 3, INT64_MAX})};
  }
  Number number() {
    return *Number(between(0, 1)).plus(Number(*Unknowns[0]), between(0, 1));
  }
  Size size() {
    return {between(0, 3) ? std::optional(number()) : std::nullopt, coin()};
  }

  Geometry geometry() {
    Geometry G;
    Dims &Known = between(0, 3) ? G.Sizes.emplace() : G.Tail;
    std::generate_n(std::back_inserter(Known), between(0, 2),
                    [&] { return size(); });
    G.ShapeName = id();
    G.MayBeScalar = !G.Sizes && coin();
    G.Batched = !G.Sizes && coin();
    return G;
  }
  Aliasing aliasing() {
    Aliasing A{id(), id(), ids(), ids(), ids(), {}, coin()};
    for (const Id I : ids())
      A.Memory.push_back(&Storages[I - 1]);
    return A;
  }
  Autograd autograd() {
    Autograd A;
    A.Attachment =
        oneOf({Graph::None, Graph::Unknown, Graph::Leaf, Graph::Attached});
    if (A.Attachment == Graph::Attached ||
        (A.Attachment == Graph::Unknown && coin())) {
      A.History = &Nodes[between(1, Nodes.size() - 1)];
      A.Spent = tri();
      A.Presumed = tri() == Tri::Yes;
      A.SpentBy = A.Spent == Tri::No ? nullptr : &Passes[id()];
    }
    A.Detached = coin();
    A.IsGradient = coin();
    A.Registered = coin();
    A.Owners = ids();
    return A;
  }
  Element element() { return {type()}; }
  Placement placement() { return {device()}; }
  Layout layout() {
    const Tri Contiguous = tri();
    return {Contiguous, Contiguous == Tri::No && coin(), coin()};
  }
  Contents contents() {
    return {coin() ? std::optional(Interval{0, between(1, 2)}) : std::nullopt,
            oneOf({Contents::Raw, Contents::Softmax, Contents::Sigmoid})};
  }
  /// Each way of joining is a kind, with two marks for each of two subjects.
  Marks marks(std::initializer_list<Mark::Joining> Ways) {
    Marks Some;
    for (const Mark::Joining Way : Ways)
      for (Id I = 0; I < Tags[Way].size(); ++I) {
        Mark &M = Tags[Way][I];
        M.Sort = &Tags[Way];
        M.Joins = Way;
        M.Born = 1 + I * Tags.size() + Way;
        M.Subject = I % 2;
        if (coin())
          Some.add(&M);
      }
    return Some;
  }
  Tensor tensor() {
    return {
        aliasing(), autograd(),
        element(),  placement(),
        geometry(), layout(),
        contents(), marks({Mark::OnSomePath, Mark::OnEveryPath, Mark::Newest})};
  }

  Clock Time;
  Quantities Made{Time};
  std::array<const Quantity *, 2> Unknowns{};
  /// A node's index is the set of histories that it stands for, as bits.
  std::array<GraphNode, 8> Nodes;
  const GraphMerger Merge = [this](GraphNode *A, GraphNode *B) {
    return A && B ? &Nodes[A->Index | B->Index] : A ? A : B;
  };

private:
  std::array<Storage, 3> Storages;
  std::array<BackwardPass, 3> Passes;
  std::array<std::array<Mark, 4>, 3> Tags;
};

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_TEST_UNIT_ANALYSIS_SAMPLES_H
