// The harness of shapes.py. The analysis sees only the declarations and the
// helpers, so it cannot tell what the others return.
#pragma once
#include "../../Model/Inputs/Probe.h"

void observe(const torch::Tensor &T, int Line);
void observe(int64_t N, int Line);
bool coin();
/// From -2 to 4.
int64_t anyInteger();
/// Of any sizes, layout and floating type. A negative rank leaves that open
/// too.
torch::Tensor unseen(int Rank);

inline torch::Tensor same(torch::Tensor T) { return T; }
inline int64_t rows(const torch::Tensor &T) { return T.size(0); }
inline void require(bool Holds) { TORCH_CHECK(Holds); }
inline bool hasRank(torch::Tensor T, int64_t Rank) { return T.dim() == Rank; }
inline bool isDense(const torch::Tensor &T) { return T.is_contiguous(); }
inline bool hasType(const torch::Tensor &T, torch::Dtype Type) {
  return T.scalar_type() == Type;
}
inline void addAxis(torch::Tensor T) { T.unsqueeze_(0); }

#ifdef RUN
#include <random>

inline std::mt19937 Random;

inline void observe(const torch::Tensor &T, int Line) { probe(T, Line); }
inline void observe(int64_t N, int Line) {
  std::cout << Line << ": value=" << N << '\n';
}
inline bool coin() { return Random() % 2; }
inline int64_t anyInteger() { return int64_t(Random() % 7) - 2; }
inline int64_t anySize() {
  return std::array{0, 1, 1, 2, 2, 3, 3, 5}[Random() % 8];
}

inline torch::Tensor unseen(int Rank) {
  std::vector<int64_t> Sizes(Rank < 0 ? 1 + Random() % 3 : Rank);
  std::generate(Sizes.begin(), Sizes.end(), anySize);
  const auto T = torch::ones(Sizes, coin() ? torch::kFloat : torch::kDouble);
  return coin() ? T : T.transpose(0, -1);
}

/// Runs a program on several arguments, each until LibTorch throws.
inline void explore(int Number, void (*Program)(int64_t, int64_t)) {
  Random.seed(Number);
  for (int Run = 0; Run < 16; ++Run) {
    std::cout << "run " << Number << '\n';
    const int64_t N = anySize(), M = anySize();
    try {
      Program(N, M);
    } catch (const c10::Error &) {
      std::cout << "threw \n";
    }
  }
}
#endif
