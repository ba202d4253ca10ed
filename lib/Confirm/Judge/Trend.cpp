//===- Trend.cpp - Whether a line holds more and more ---------------------===//

#include "Trend.h"
#include "Figures.h"
#include "llvm/ADT/STLExtras.h"

#include <cmath>

using namespace llvm;

namespace torchtidy::confirm {
namespace {

/// Fewer could be the layers of a model.
constexpr int64_t MinGrownTensors = 8;
constexpr int64_t MinStepsForRate = 3;
/// A rise that follows a clearing must dwarf what was cleared.
constexpr int64_t BeyondCleared = 4;

/// From just before the line first ran until it last did.
ArrayRef<Holding> whileItRan(ArrayRef<Holding> Samples) {
  while (Samples.size() > 1 && (!Samples[1].Hits || !Samples[0].Storages))
    Samples = Samples.drop_front();
  while (Samples.size() > 1 && Samples.back().Hits == Samples.end()[-2].Hits)
    Samples = Samples.drop_back();
  return Samples;
}

/// Those since the line last held next to nothing more than its least. Empty
/// for a buffer that is cleared, and for a step's activations.
ArrayRef<Holding> lastRise(ArrayRef<Holding> Samples) {
  const int64_t Halfway = (Samples.front().Hits + Samples.back().Hits) / 2;
  size_t Begin = 0;
  int64_t Cleared = 0;
  Holding Most;
  for (const auto [I, S] : enumerate(Samples)) {
    if (Most.Storages >= MinGrownTensors && 2 * S.Storages < Most.Storages) {
      // Early on, a buffer may outweigh a leak from the same line.
      if (S.Hits >= Halfway)
        Cleared = std::max(Cleared, Most.Bytes);
      Begin = I;
      Most = S;
    }
    if (S.Storages > Most.Storages)
      Most = S;
  }
  const int64_t Top = Samples.back().Bytes;
  if (Top < BeyondCleared * Cleared)
    return {};
  Samples = Samples.drop_front(Begin);
  const int64_t Least = min_element(Samples, [](auto &A, auto &B) {
                          return A.Bytes < B.Bytes;
                        })->Bytes;
  const auto Flat = find_if(reverse(Samples), [&](const Holding &S) {
    return S.Bytes <= Least + (Top - Least) / 64;
  });
  if (Flat == Samples.rend())
    return Samples;
  const ArrayRef<Holding> Rise = Samples.take_back(Flat - Samples.rbegin() + 1);
  // Temporaries rise like this whenever the snapshots fall at the right points.
  for (const Holding &S : Samples.drop_back(Rise.size()))
    if (S.Hits >= Halfway && Top - Least < BeyondCleared * (S.Bytes - Least))
      return {};
  return Rise;
}

bool accumulates(ArrayRef<Holding> Rise) {
  const Holding &First = Rise.front();
  const Holding &Last = Rise.back();
  // One tensor that is concatenated onto grows in bytes alone.
  return Last.Storages >= First.Storages + MinGrownTensors - 1 ||
         (Last.Hits >= First.Hits + MinGrownTensors &&
          Last.Bytes >= MinGrownTensors * First.Bytes &&
          is_sorted(Rise, [](const Holding &A, const Holding &B) {
            return 2 * A.Bytes < B.Bytes;
          }));
}

/// Not one jump at the end, and not a ring buffer that has levelled off.
bool keepsRising(ArrayRef<Holding> Rise) {
  const Holding &First = Rise.front();
  int64_t Late = 0; // Three quarters of the way through.
  int64_t Most = 0;
  for (const Holding &S : Rise) {
    Most = std::max(Most, S.Bytes - First.Bytes);
    if (4 * (S.Hits - First.Hits) <= 3 * (Rise.back().Hits - First.Hits))
      Late = Most;
  }
  return 8 * Late > Most && Most > Late + Late / 16;
}

/// Whether a rise that spans no training only prepared what came after it: a
/// data set, a model and its state, or the graph of one pass.
bool isPreparation(ArrayRef<Holding> Rise, int64_t AllOps,
                   const Setting &Around) {
  const Holding &Last = Rise.back();
  if (AllOps - Last.Ops > Last.Ops || Around.AllSteps > Last.Steps)
    return true;
  // The last sample may have been taken well after the line's last execution.
  const int64_t Work = Rise.drop_back().back().Work;
  return Work == Rise.front().Work && (Around.SetsUp || Around.AllWork > Work);
}

} // namespace

std::optional<Trend> findGrowth(ArrayRef<Holding> Samples,
                                const Setting &Around) {
  if (Samples.empty())
    return std::nullopt;
  const ArrayRef<Holding> Rise = lastRise(whileItRan(Samples));
  if (Rise.empty() || !accumulates(Rise) || !keepsRising(Rise))
    return std::nullopt;
  const Holding &First = Rise.front();
  const Holding &Last = Rise.back();
  // A ring buffer on the same line may have been filling in the first half.
  ArrayRef<Holding> Lately = Rise.drop_while(
      [&](const Holding &S) { return 2 * S.Hits < First.Hits + Last.Hits; });
  if (Lately.size() < 3)
    Lately = Rise;

  Trend T;
  T.PerStep = Last.Steps - First.Steps >= MinStepsForRate &&
              Last.Steps > Lately.front().Steps;
  T.Ops = Last.Ops - First.Ops;
  if (!T.PerStep && isPreparation(Rise, Samples.back().Ops, Around))
    return std::nullopt;
  std::vector<Point> Points;
  for (const Holding &S : Lately)
    Points.push_back({T.PerStep ? S.Steps : S.Hits, S.Bytes});
  T.BytesPerTick = std::llround(medianSlope(Points));
  return T.BytesPerTick > 0 ? std::optional(T) : std::nullopt;
}

} // namespace torchtidy::confirm
