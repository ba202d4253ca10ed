//===- LatticeTest.cpp - The order of joins does not matter ---------------===//

#include "Samples.h"

using namespace llvm;
using namespace torchtidy;
using namespace torchtidy::analysis;

namespace {

class Lattice : public Samples {
protected:
  /// For a domain that joins in place.
  template <class Make, class Show, class... Arguments>
  void obeys(Make Sample, Show Describe, const Arguments &...Extra) {
    obeysLaws(
        Sample,
        [&](auto Into, const auto &Other) {
          Into.join(Other, Extra...);
          return Into;
        },
        std::equal_to<>(), Describe);
  }
};

constexpr auto Print = [](const auto &Fact) { return printed(Fact); };
constexpr auto Silent = [](const auto &) { return std::string(); };
constexpr auto Joined = [](const auto &A, const auto &B) { return join(A, B); };

} // namespace

TEST_F(Lattice, Interval) {
  obeysLaws([&] { return interval(); }, Joined, std::equal_to<>(), Silent);
}
TEST_F(Lattice, Size) {
  obeysLaws([&] { return size(); }, Joined, std::equal_to<>(), Print);
}
TEST_F(Lattice, Geometry) {
  obeys([&] { return geometry(); }, Print);
}
TEST_F(Lattice, Aliasing) {
  obeys([&] { return aliasing(); }, Print);
}
TEST_F(Lattice, Autograd) {
  obeys([&] { return autograd(); }, Print, Merge);
}
TEST_F(Lattice, Element) {
  obeys([&] { return element(); }, Print);
}
TEST_F(Lattice, Placement) {
  obeys([&] { return placement(); }, Print);
}
TEST_F(Lattice, Layout) {
  obeys([&] { return layout(); }, Print);
}
TEST_F(Lattice, Contents) {
  obeys([&] { return contents(); }, Silent);
}
TEST_F(Lattice, Tensor) {
  obeys([&] { return tensor(); }, Print, Merge);
}

TEST_F(Lattice, MarksOnSomePath) {
  obeys([&] { return marks({Mark::OnSomePath}); }, Silent);
}
TEST_F(Lattice, MarksOnEveryPath) {
  obeys([&] { return marks({Mark::OnEveryPath}); }, Silent);
}
TEST_F(Lattice, NewestMarks) {
  obeys([&] { return marks({Mark::Newest}); }, Silent);
}

TEST_F(Lattice, Constraints) {
  const auto Sample = [&] {
    Constraints Facts;
    for (int64_t Left = between(0, 4); Left; --Left) {
      const Number X(*Unknowns[0]), Y(*Unknowns[1]);
      const Number N = oneOf({X, Y, *X.minus(Y)});
      Facts.assume(between(0, 2) ? Bound::within(N, interval())
                                 : Bound::nonZero(N.withOffset(between(0, 1))));
    }
    return Facts;
  };
  obeys(Sample, Print);
}
