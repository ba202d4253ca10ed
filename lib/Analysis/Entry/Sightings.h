//===- Sightings.h - A tensor's facts at one place --------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_ANALYSIS_ENTRY_SIGHTINGS_H
#define LIBTORCH_TIDY_LIB_ANALYSIS_ENTRY_SIGHTINGS_H

#include <cstdint>
#include <memory>
#include <string>
#include <tuple>
#include <vector>

namespace torchtidy::analysis {

class Machine;
class Observer;

/// Three ways to say one size, of which any may be missing.
struct SeenSize {
  std::string Constant;
  /// Such as `n` or `2*n+1`, in terms of the function's variables.
  std::string Formula;
  /// Sizes with the same nonzero symbol are equal.
  uint64_t Symbol = 0;
};

/// An empty string is a fact that is not known.
struct Sighting {
  std::string File;
  unsigned Begin = 0, End = 0;
  /// Where its function begins. Symbols mean something only within that.
  unsigned Function = 0;
  bool IsDeclaration = false;
  std::string Type, Device, Graph, GraphLine, Base;
  bool HasRank = false;
  /// The last sizes, unless `HasRank`.
  std::vector<SeenSize> Sizes;

  /// Keeps what both say.
  void join(const Sighting &Other);
};

inline auto fields(SeenSize &S) {
  return std::tie(S.Constant, S.Formula, S.Symbol);
}
inline auto fields(Sighting &S) {
  return std::tie(S.File, S.Begin, S.End, S.Function, S.IsDeclaration, S.Type,
                  S.Device, S.Graph, S.GraphLine, S.Base, S.HasRank, S.Sizes);
}

/// Its result is a packed vector of sightings.
std::unique_ptr<Observer> watchTensors(Machine &Run);

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_LIB_ANALYSIS_ENTRY_SIGHTINGS_H
