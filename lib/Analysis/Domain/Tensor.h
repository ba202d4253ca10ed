//===- Tensor.h - What is known of a tensor ---------------------*- C++ -*-===//
//
// Each kind of fact is a small domain of its own, with `join` and `==`. What
// only one check needs is a mark.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_ANALYSIS_DOMAIN_TENSOR_H
#define LIBTORCH_TIDY_LIB_ANALYSIS_DOMAIN_TENSOR_H

#include "Analysis/Domain/Graph.h"
#include "Analysis/Domain/Marks.h"
#include "Analysis/Domain/Shape.h"

namespace torchtidy::analysis {

/// One allocation by the analysed code.
struct Storage {
  Id Born = 0;
  Site At;
  /// It is a copy that is made only if the operand needs one.
  bool Sometimes = false;
  /// Some tensor's `Contents` rest on it, so a write to it matters.
  mutable bool Described = false;
};

/// What it is, and what it shares with other tensors.
struct Aliasing {
  /// Handles with the same identity are surely one tensor, so a test of one
  /// holds for all. Zero if it has none yet, or stands for several.
  Id Identity = 0;
  /// When the oldest tensor that it may view was made.
  Id Born = 0;
  /// Which TensorImpl this may be, and of which it may be an autograd view.
  IdSet Handles;
  IdSet Bases;
  /// The bases of what it came from by a call that only sometimes copies.
  IdSet Kin;
  /// The allocations that it may keep alive, oldest first.
  llvm::SmallVector<const Storage *, 1> Memory;
  /// It may instead be a copy of those.
  bool MayBeCopy = false;

  /// The allocation that it began with, if that is known.
  const Storage *storage() const;
  void join(const Aliasing &Other);
  bool operator==(const Aliasing &O) const;
  void print(llvm::raw_ostream &OS) const;
};

/// Whether a change in place to one may show in the other.
bool mayShareBase(const Aliasing &A, const Aliasing &B);

enum class Graph : uint8_t { None, Unknown, Leaf, Attached };

struct Autograd {
  Graph Attachment = Graph::Unknown;
  /// It is attached only if a result of unknown dtype was a floating one, or if
  /// a call did not just give back its leaf.
  bool Presumed = false;
  GraphNode *History = nullptr;
  /// Whether a backward pass has used a part of the history.
  Tri Spent = Tri::No;
  const BackwardPass *SpentBy = nullptr;
  /// Cut from a history on purpose.
  bool Detached = false;
  bool IsGradient = false;
  /// `Module::to` converts it.
  bool Registered = false;
  /// The modules of which this is a parameter.
  IdSet Owners;

  /// Leaves it without a history.
  void strip();
  void join(const Autograd &Other, const GraphMerger &Merge);
  bool operator==(const Autograd &O) const;
  void print(llvm::raw_ostream &OS) const;
};

struct Element {
  DType Type = DType::Unknown;
  Site TypeFrom;

  void join(const Element &Other);
  bool operator==(const Element &O) const { return Type == O.Type; }
  void print(llvm::raw_ostream &OS) const;
};

/// `Either` is chosen as the program runs, so code must work on both.
enum class Device : uint8_t { Unknown, Host, Accelerator, Either };

/// Whether one is the CPU and the other may not be. What comes of both is on no
/// known device, so that only the first of a chain of calls is blamed.
inline bool mayClash(Device A, Device B) {
  return std::min(A, B) == Device::Host && std::max(A, B) > Device::Host;
}

struct Placement {
  Device Place = Device::Unknown;
  Site PlaceFrom;

  void join(const Placement &Other);
  bool operator==(const Placement &O) const { return Place == O.Place; }
  void print(llvm::raw_ostream &OS) const;
};

struct Layout {
  Tri Contiguous = Tri::Maybe;
  /// Not contiguous, but without gaps.
  bool Permuted = false;
  /// A scalar that has kept a buffer of its operands' size.
  bool OwnsBuffer = false;
  Site StridedFrom;

  void join(const Layout &Other);
  bool operator==(const Layout &O) const;
  void print(llvm::raw_ostream &OS) const;
};

/// Its values when it was made. `State::isUnchanged` says if they still hold.
struct Contents {
  enum Activation : uint8_t { Raw, Softmax, Sigmoid };
  /// A low and a high value that surely occur in it.
  std::optional<Interval> Values;
  Activation Activated = Raw;
  Site ActivatedAt;

  void join(const Contents &Other);
  bool operator==(const Contents &O) const {
    return Values == O.Values && Activated == O.Activated;
  }
};

/// One tensor, or any of several.
struct Tensor : Aliasing,
                Autograd,
                Element,
                Placement,
                Geometry,
                Layout,
                Contents {
  Marks Tags;

  /// One kind of its facts, to read or to replace as a whole.
  template <class Domain> Domain &part() { return *this; }
  template <class Domain> const Domain &part() const { return *this; }
  /// The name under which its unknown sizes go; zero if it has none.
  Id shapeName() const { return ShapeName ? ShapeName : Identity; }

  /// What tests have shown of its dtype, device and layout no longer holds.
  void loseIdentity() {
    ShapeName = shapeName();
    Identity = 0;
  }

  void join(const Tensor &Other, const GraphMerger &Merge);
  bool operator==(const Tensor &O) const;
  /// As `key=value` words, each after a space.
  void describe(llvm::raw_ostream &OS) const;
};

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_LIB_ANALYSIS_DOMAIN_TENSOR_H
