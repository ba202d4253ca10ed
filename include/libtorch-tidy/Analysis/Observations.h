//===- Observations.h - What the analysis saw -------------------*- C++ -*-===//
//
// Facts about the program, gathered over every context in which a line ran.
// Deciding which of them are faults, and wording them, is left to the checks.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_ANALYSIS_OBSERVATIONS_H
#define LIBTORCH_TIDY_ANALYSIS_OBSERVATIONS_H

#include "libtorch-tidy/Analysis/Facts.h"
#include <set>

namespace torchtidy::analysis {

/// A holder had the graphs of two successive iterations at once.
struct Growth {
  enum Form : uint8_t {
    Collected,   ///< Added to a container.
    Accumulated, ///< Added or written into a tensor.
    Carried,     ///< Computed from the holder's previous value.
    Cycle,       ///< An autograd function's output, owned by its own node.
  };
  Form How = Collected;
  Site Store;
  /// What calls the function of `Store`, if the loop is in another.
  Site Call;
  /// The expression of the stored tensor.
  const ir::Node *Value = nullptr;
  bool OwnsBuffer = false;
  /// The iterations are calls from code that is not visible.
  bool AcrossCalls = false;
  /// Where the graph begins.
  Site Cause;
  /// The backward pass that had used the graph by the iteration's end.
  Site Backward;
  /// That pass kept the graph usable.
  bool Retained = false;
  /// That pass went through the holder.
  bool UsedThroughHolder = false;
  /// The stored graph was needed later in any case.
  bool NeededLater = false;
  /// The field of the stored struct or tuple that has it, if its graph shares
  /// nothing with one that is differentiated.
  std::string Field;
  std::vector<Site> Origins;
};

/// A statement that stores tensors which may have a graph.
struct GraphStore {
  /// The fields through which a backward pass reached a graph. An empty name
  /// stands for the whole value.
  std::set<std::string> Differentiated;
  /// What was stored here reaches code that is not visible.
  bool Escapes = false;
  std::vector<Growth> Growths;

  bool isDifferentiated(const Growth &G) const {
    return G.Field.empty()
               ? !Differentiated.empty()
               : Differentiated.count(G.Field) || Differentiated.count("");
  }
};

/// A view that was the last holder of a much larger storage.
struct PinnedView {
  enum Form : uint8_t { Stored, Returned, Captured, Local };
  Form How = Stored;
  Site Kept;
  const ir::Node *Value = nullptr;
  Site Taken;
  Site Allocated;
  /// Where the parent was reset or reassigned, if it was.
  Site Released;
  llvm::StringRef Parent;
  std::optional<int64_t> ViewBytes;
  std::optional<int64_t> StorageBytes;
  /// The bytes that no kept view covers.
  std::optional<int64_t> WastedBytes;
};

struct ViewKeep {
  /// In some context this returned a view with a graph.
  bool ReturnsAttached = false;
  std::vector<PinnedView> Views;
};

struct LossArgument {
  llvm::StringRef Role;
  DType Type = DType::Unknown;
  /// Where it got that dtype.
  Site TypeFrom;
  const ir::Node *Value = nullptr;
};

struct LossCall {
  Site Call;
  const Loss *Function = nullptr;
  /// The prediction comes first.
  llvm::SmallVector<LossArgument, 3> Arguments;
  /// The target holds probabilities rather than class indices.
  bool FloatTarget = false;
};

struct Skipped {
  ir::Span Where;
  llvm::StringRef Function;
  llvm::StringRef Why;
  const ir::Node *Unit = nullptr;
};

struct Observations {
  std::map<SiteKey, GraphStore> GraphStores;
  std::map<SiteKey, ViewKeep> ViewKeeps;
  std::map<SiteKey, std::vector<LossCall>> LossCalls;
  /// What is known of the argument of each call to `Options::Probe`.
  std::map<SiteKey, std::pair<Site, std::string>> Claims;
  std::vector<Skipped> SkippedFunctions;
#define LOG(Kind, Name) Log<Kind> Name;
#include "libtorch-tidy/Analysis/Logs.def"

  void merge(Observations &&Other);
};

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_ANALYSIS_OBSERVATIONS_H
