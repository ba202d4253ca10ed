//===- Walk.h - Follow a program's types to its tensors ---------*- C++ -*-===//
//
// Only what a type says is there is read: a vector up to its size, an optional
// that has a value, the class that an object's RTTI names. Owners are followed
// before raw pointers and references, so an object is named after its owner.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_CONFIRM_HOLDERS_WALK_H
#define LIBTORCH_TIDY_LIB_CONFIRM_HOLDERS_WALK_H

#include "Paths.h"
#include "Roots.h"
#include "Rtti.h"

#include <chrono>

namespace torchtidy::confirm {

using Deadline = std::chrono::steady_clock::time_point;

/// How the walk came to a place. Each is less sure to be current than the last.
enum class Route : uint8_t {
  Owned,
  /// In a stack frame itself.
  Local,
  /// Through a raw pointer or a reference, which may dangle.
  Borrowed
};

/// A place that refers to a tensor.
struct Reference {
  uint32_t Tensor = 0; ///< A position in the query.
  uint64_t Address = 0;
  PathId Path = 0;
  Route By = Route::Owned;
};

// What is said in brackets after a name.
constexpr llvm::StringLiteral OptimizerParameters = "parameters";
constexpr llvm::StringLiteral OptimizerState = "state";

class Walk {
public:
  Walk(const protocol::HolderQuery &Query,
       llvm::ArrayRef<protocol::LiveTensor> Tensors,
       llvm::ArrayRef<LoadedBinary> Binaries, TypeTable &Types,
       ProcessMemory &Memory);

  /// Returns whether it finished by `Until`.
  bool run(llvm::ArrayRef<Root> Roots, Deadline Until);

  llvm::ArrayRef<Reference> references() const { return References; }
  const Paths &paths() const { return Names; }

private:
  struct Place {
    uint64_t Address = 0;
    const Type *Of = nullptr;
    PathId Path = 0;
    Route By = Route::Owned;
    /// How many containers had a shared pointer to it before this one.
    uint8_t Round = 0;

    Place at(uint64_t NewAddress, const Type &NewType) const {
      return {NewAddress, &NewType, Path, By, Round};
    }
    Place named(PathId NewPath) const {
      return {Address, Of, NewPath, By, Round};
    }
  };
  enum Urgency : uint8_t {
    First,
    /// What is better named by another way, if there is one.
    Later,
    /// All that one raw pointer leads to comes before the next raw pointer, so
    /// a tree is named after its root and not after a cursor into it.
    BehindRawPointer,
    RawPointer
  };

  bool isOutOfTime();
  /// Reads an object where it stands, and queues what it points to.
  void visit(const Place &P);
  void visitTensor(const Place &P);
  void follow(const Place &Pointer, Urgency When = First);
  /// The object that `make_shared` put in a `shared_ptr`'s control block, or 0.
  uint64_t objectInControlBlock(const Place &Pointer);
  void followManaged(const Place &P, uint64_t Manager, uint64_t Object);
  void enqueue(Place P, Urgency When = First);
  void expand(const Place &P);
  void visitRange(const Place &Element, uint64_t Begin, uint64_t End);
  void visitDeque(const Place &Element, uint64_t Start);
  void visitNodes(const Place &Element, const Type &Container, uint64_t Head);
  /// The elements of the `std::vector` at `Address`, or none if it is not one.
  std::pair<uint64_t, uint64_t> vectorAt(uint64_t Address, uint64_t Stride);

  // In LibTorchObjects.cpp.
  void visitValue(const Place &P);
  void visitOpaque(const Place &P);
  void visitModule(const Place &P);
  void visitOptimizer(const Place &P);
  void visitOptimizerState(const Place &State, PathId History);

  const protocol::HolderQuery &Query;
  llvm::ArrayRef<protocol::LiveTensor> Tensors;
  llvm::ArrayRef<LoadedBinary> Binaries;
  TypeTable &Types;
  ProcessMemory &Memory;
  RttiReader Rtti;
  Paths Names;
  llvm::DenseMap<uint64_t, uint32_t> TensorAt;
  std::map<uint64_t, const Type *> Managed;
  /// By address, and by shape, size and round together.
  llvm::DenseMap<std::pair<uint64_t, uint64_t>, PathId> Expanded;
  std::array<std::deque<Place>, RawPointer + 1> Queues;
  std::vector<Reference> References;
  Deadline Until;
  uint64_t Steps = 0;
  unsigned Depth = 0;
  bool Expired = false;
};

} // namespace torchtidy::confirm

#endif // LIBTORCH_TIDY_LIB_CONFIRM_HOLDERS_WALK_H
