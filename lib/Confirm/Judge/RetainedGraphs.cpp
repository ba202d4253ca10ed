//===- RetainedGraphs.cpp - Judge the graphs that a program keeps ---------===//
//
// Size alone proves nothing: truncated BPTT and accumulating before one
// backward pass both build large graphs on purpose. What marks a leak is the
// graph's fate. Either its nodes have been used up, by many different passes,
// and are still held; or they pile up and no pass ever comes.
//
//===----------------------------------------------------------------------===//

#include "Figures.h"
#include "Observation.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

using namespace llvm;

namespace torchtidy::confirm {
namespace {

/// Last step's loss beside this one's makes two, and so does a GAN's step.
constexpr int64_t MinPasses = 3;
constexpr int64_t MinPassesAlone = 5;
/// For graphs that the program does let go of from time to time.
constexpr int64_t MinReleasedPassesAlone = 8;
constexpr int64_t MinIterations = 3;
constexpr int64_t MinIterationsAlone = 8;
/// One tensor with a growing graph is also what a loop over layers looks like,
/// unless it is a scalar: a running total.
constexpr int64_t MinChainIterationsAlone = 256;

struct Sample : GraphUse {
  int64_t Steps = 0;
  bool AtSecondBackward = false;

  int64_t nodes() const { return Spent + Pending; }
  /// Detaching the held tensors would leave their own storages.
  int64_t bytes() const { return NodeBytes + SavedBytes; }
  /// They may be kept for those gradients, which need their nodes.
  bool retainsGradients() const { return 2 * RetainingGrad > Tensors; }
};

/// How one measure of a call's graphs moved.
struct Course {
  /// From the last fall to the maximum.
  ArrayRef<Sample> Rise;
  /// It fell by half, at some time, and the call went on being made.
  bool Released = false;
  /// It fell by half after the maximum.
  bool Ended = false;
  /// The call went on for as long again without raising it.
  bool Levelled = false;

  const Sample &top() const { return Rise.back(); }

  /// False for a temporary that merely hangs off someone else's leak. A total
  /// of losses that are also in a list adds a node of its own each time.
  bool ownsItsGraph() const {
    const int64_t Added = top().Own - Rise.front().Own;
    return top().Tensors >= 3 || 2 * top().Own >= top().nodes() ||
           (Added >= MinIterations &&
            2 * Added >= top().Hits - Rise.front().Hits);
  }
};

Course follow(ArrayRef<Sample> Samples, int64_t Sample::*Measure) {
  Course C;
  size_t Begin = 0;
  int64_t Highest = 0; // Since `Begin`.
  for (size_t I = 0; I < Samples.size(); ++I) {
    const Sample &S = Samples[I];
    if (2 * (S.*Measure) < Highest || Highest == 0) {
      C.Released |= Highest >= MinPasses && S.Hits < Samples.back().Hits;
      C.Ended |= !C.Rise.empty();
      Begin = I;
      Highest = 0;
    }
    Highest = std::max(Highest, S.*Measure);
    if (S.*Measure > (C.Rise.empty() ? 0 : C.top().*Measure)) {
      C.Rise = Samples.slice(Begin, I + 1 - Begin);
      C.Ended = false;
    }
  }
  if (!C.Rise.empty() && !C.Released) {
    // Beside the window, each thread may have one under way.
    const Sample &Full = *find_if(C.Rise, [&](const Sample &S) {
      return 3 * (S.*Measure + 1) >= 2 * (C.top().*Measure + 1);
    });
    C.Levelled = any_of(Samples, [&](const Sample &S) {
      return S.Hits > 2 * Full.Hits + 2 && S.Steps > 2 * Full.Steps + 2;
    });
  }
  return C;
}

Observation describe(const Call &At, const Course &C, bool PerStep,
                     const Twine &Summary) {
  const Sample &Top = C.top();
  auto Rate = [&](auto Measure) {
    std::vector<Point> Points;
    for (const Sample &S : C.Rise)
      Points.push_back({PerStep ? S.Steps : S.Hits, std::invoke(Measure, S)});
    double Slope = medianSlope(Points);
    // A single sample still gives an average.
    return std::llround(
        Points.front().Clock != Points.back().Clock
            ? std::max(Slope, 0.0)
            : static_cast<double>(std::invoke(Measure, Top)) /
                  static_cast<double>(std::max<int64_t>(Top.Passes, 1)));
  };
  int64_t Nodes = Rate(&Sample::nodes);
  int64_t Bytes = Rate(&Sample::bytes);
  int64_t Saved = Rate(&Sample::SavedBytes);
  StringRef Unit = PerStep ? "step" : "iteration";

  Observation O{check_name::retainedGraph, &At};
  O.Bytes = Top.bytes();
  O.Evidence = formatv("{0}: {1} and {2} kept per {3} ({4} of saved tensors), "
                       "{5} and {6} in all",
                       Summary.str(), countOf(Nodes, "graph node"),
                       formatBytes(Bytes), Unit, formatBytes(Saved),
                       countOf(Top.nodes(), "node"), formatBytes(Top.bytes()));
  const int64_t Sole = std::min(Top.SoleBytes, Top.bytes());
  if (2 * Sole < Top.bytes())
    O.Evidence += "; other tensors keep the same graphs, and must be detached "
                  "too to free them";
  O.Figures = json::Object{{"sole_bytes", Sole},
                           {"nodes", Top.nodes()},
                           {"bytes", Top.bytes()},
                           {"saved_bytes", Top.SavedBytes},
                           {"tensor_bytes", Top.TensorBytes},
                           {"node_bytes", Top.NodeBytes},
                           {"tensors", Top.Tensors},
                           {"backward_passes", Top.Passes},
                           {"step", Unit},
                           {"nodes_per_step", Nodes},
                           {"bytes_per_step", Bytes},
                           {"saved_bytes_per_step", Saved}};
  return O;
}

std::optional<Observation> judgeSpent(const Call &At,
                                      ArrayRef<Sample> Samples) {
  Course C = follow(Samples, &Sample::Passes);
  if (C.Rise.empty())
    return std::nullopt;
  const Sample &Top = C.top();
  if (Top.Passes < MinPasses && any_of(
                                    Samples,
                                    [](const Sample &S) {
                                      return S.AtSecondBackward &&
                                             S.Passes >= 2 && S.Reused;
                                    })) {
    Observation O{check_name::retainedGraph, &At, Verdict::Confirmed};
    O.Evidence =
        "a backward pass failed on the graph of an earlier one, of which " +
        countOf(Top.Spent, "node") + " were still held";
    O.Figures = json::Object{{"nodes", Top.nodes()}, {"bytes", Top.bytes()}};
    return O;
  }
  // Graphs that were all built before their passes began do not pile up.
  if (Top.Passes < MinPasses ||
      (C.Rise.size() > 1 && Top.nodes() <= C.Rise.front().nodes()))
    return std::nullopt;

  // A window of recent steps, or a graph that each pass really runs again
  // until it is cut, is bounded and may be meant.
  bool Bounded = C.Levelled || (Top.Reused && C.Released);
  Observation O = describe(At, C, /*PerStep=*/true,
                           Twine("the graphs of ") +
                               (Bounded ? "at most " : "") + Twine(Top.Passes) +
                               " finished backward passes were alive at once");
  O.Message = "{0} is kept step after step with its autograd graph";
  O.OnFinding = Bounded || Top.retainsGradients() || !C.ownsItsGraph()
                    ? Verdict::Suspected
                    : Verdict::Confirmed;
  if (O.OnFinding == Verdict::Confirmed &&
      Top.Passes >= (C.Released ? MinReleasedPassesAlone : MinPassesAlone))
    O.Alone = Top.Reused ? Verdict::Suspected : Verdict::Confirmed;
  return O;
}

std::optional<Observation> judgePending(const Process &P, const Call &At,
                                        ArrayRef<Sample> Samples) {
  Course C = follow(Samples, &Sample::Pending);
  if (C.Rise.empty())
    return std::nullopt;
  const Sample &Top = C.top();
  int64_t Iterations =
      std::max(Top.Hits - C.Rise.front().Hits + 1, Top.Tensors);
  bool Grew = Top.Hits > C.Rise.front().Hits &&
              Top.Pending >= 2 * C.Rise.front().Pending;
  // The last window of a run is often left unfinished, so some nodes of a
  // legitimate accumulation are never used either.
  if (Iterations < MinIterations || !Grew || 3 * At.Consumed >= At.Attached + 1)
    return std::nullopt;

  const Call &Heaviest = P.Calls[Top.Heaviest];
  bool NeverUsed = At.Attached + Heaviest.Attached > 0 &&
                   At.Consumed + Heaviest.Consumed == 0;
  // A killed program might have been about to call backward.
  bool Settled = C.Ended || C.Released || P.Data.exitedNormally();
  Observation O = describe(
      At, C, /*PerStep=*/false,
      "the graphs of " + Twine(Iterations) + " iterations piled up " +
          (!NeverUsed ? "and only part was differentiated"
           : Settled  ? "and were never differentiated"
                      : "and had not been differentiated when the trace ends"));
  O.Message = "{0} is kept with an autograd graph that is not differentiated";
  O.OnFinding = NeverUsed && Settled ? Verdict::Confirmed : Verdict::Suspected;
  // A loop that meets new parameters each time goes over layers, not data.
  const bool OverLayers = 2 * (Top.Leaves - C.Rise.front().Leaves) >=
                          Top.Hits - C.Rise.front().Hits;
  if (!NeverUsed || !C.ownsItsGraph() || OverLayers)
    return O;
  bool IsTotal = Top.TensorBytes <= Top.Tensors * MaxScalarBytes;
  if ((IsTotal ? Iterations : Top.Tensors) >= MinIterationsAlone)
    O.Alone = O.OnFinding;
  else if (Iterations >= MinChainIterationsAlone)
    O.Alone = Verdict::Suspected;
  return O;
}

} // namespace

void findRetainedGraphs(const Process &P, std::vector<Observation> &Into) {
  // A series starts with a call's first row, and then has a sample from every
  // census; of a run of empty ones, only the first.
  std::map<int64_t, std::vector<Sample>> Series;
  std::vector<int64_t> Hits(P.Calls.size());
  for (const Snapshot &S : P.Data.Snapshots) {
    for (const SiteCounts &Counts : S.Counts)
      Hits[Counts.Site] = Counts.Hits;
    if (!S.HasCensus)
      continue;
    std::set<int64_t> Present;
    for (const GraphUse &G : S.Graphs) {
      Series[G.Site].push_back({G, S.Steps, S.Reason == "second-backward"});
      Present.insert(G.Site);
    }
    for (auto &[Site, Samples] : Series)
      if (!Present.count(Site) && Samples.back().Tensors) {
        Samples.emplace_back().Steps = S.Steps;
        Samples.back().Hits = Hits[Site];
      }
  }

  for (auto &[Site, Samples] : Series) {
    std::optional<Observation> O = judgeSpent(P.Calls[Site], Samples);
    if (!O)
      O = judgePending(P, P.Calls[Site], Samples);
    if (O)
      Into.push_back(std::move(*O));
  }
}

} // namespace torchtidy::confirm
