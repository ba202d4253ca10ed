//===- Figures.cpp - Rates of growth --------------------------------------===//

#include "Figures.h"
#include "llvm/Support/FormatVariadic.h"

#include <algorithm>

namespace torchtidy::confirm {

double medianSlope(llvm::ArrayRef<Point> Points) {
  // One point for each tick of the clock, or the many snapshots of the first
  // iterations would outvote the rest.
  std::vector<Point> Ticks;
  for (const Point &P : Points) {
    if (!Ticks.empty() && Ticks.back().Clock == P.Clock)
      Ticks.pop_back();
    Ticks.push_back(P);
  }
  // The pairs are quadratic, and a hundred points are plenty.
  size_t Stride = Ticks.size() / 100 + 1;
  std::vector<double> Slopes;
  for (size_t I = 0; I < Ticks.size(); I += Stride)
    for (size_t J = I + Stride; J < Ticks.size(); J += Stride)
      if (Ticks[J].Clock != Ticks[I].Clock)
        Slopes.push_back(static_cast<double>(Ticks[J].Value - Ticks[I].Value) /
                         static_cast<double>(Ticks[J].Clock - Ticks[I].Clock));
  if (Slopes.empty())
    return 0;
  auto Middle = Slopes.begin() + Slopes.size() / 2;
  std::nth_element(Slopes.begin(), Middle, Slopes.end());
  return *Middle;
}

} // namespace torchtidy::confirm
