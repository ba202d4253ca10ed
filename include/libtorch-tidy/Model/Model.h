//===- Model.h - What LibTorch does, as data --------------------*- C++ -*-===//
//
// The rows live in lib/Model/*.yaml, which also explain each field.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_MODEL_MODEL_H
#define LIBTORCH_TIDY_MODEL_MODEL_H

#include "libtorch-tidy/Model/DType.h"
#include "libtorch-tidy/Model/Kind.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"
#include "llvm/Support/VersionTuple.h"
#include <string>
#include <vector>

namespace torchtidy {

/// The key in .clang-tidy's `CheckOptions` that names a user's model file.
constexpr llvm::StringLiteral ModelOption = "torch.ModelFile";

enum class DTypeRule : uint8_t {
  Unknown,
  Same,
  Promote,
  Float,
  Divide,
  Sum,
  Square,
  Bool,
  Long,
  Default,
  Fill,
  Data,
  Convert,
};

enum class StorageRule : uint8_t {
  Fresh,
  View,
  Index,
  Reshape,
  Contiguous,
  Convert,
  Borrowed,
  Unknown,
};

enum class ShapeRule : uint8_t {
  Unknown,
  Same,
  Broadcast,
  Reduce,
  Leading,
  Size,
  Data,
  Range,
  Count,
  Eye,
  Select,
  Narrow,
  Slice,
  Index,
  Diagonal,
  Split,
  Chunk,
  Unbind,
  Transpose,
  Permute,
  Squeeze,
  Unsqueeze,
  Flatten,
  Other,
  Cat,
  Stack,
  VStack,
  HStack,
  Matmul,
  TopK,
  Gather,
  IndexSelect,
  Expand,
  NonZero,
  // For layers and their functional forms:
  Features,
  Channels,
  Transposed,
  Pool,
  Adaptive,
  Resampled,
  BatchNorm,
  GroupNorm,
  LayerNorm,
  Embedding,
  Recurrent,
};

enum class LayoutRule : uint8_t { Unknown, Contiguous, Preserve };

struct Operator {
  DTypeRule Type = DTypeRule::Unknown;
  /// A fixed dtype, in place of a rule.
  DType Returns = DType::Unknown;
  StorageRule Storage = StorageRule::Fresh;
  ShapeRule Shape = ShapeRule::Unknown;
  LayoutRule Layout = LayoutRule::Unknown;
  bool KeepsGraph = true;
  /// The pair form returns values and their int64 indices.
  bool WithIndices = false;
};

/// What happens when float32 and float64 meet.
enum class Outcome : uint8_t { Silent, ThrowsForward, ThrowsBackward };

struct Mixing {
  std::string Argument;
  Outcome Result = Outcome::Silent;
  /// The row holds for versions before this one; empty means all.
  llvm::VersionTuple Before;
  /// The row holds only when the target holds probabilities.
  bool FloatTarget = false;
};

struct Loss {
  std::string Name;
  /// The leading tensor arguments. The first is the prediction.
  std::vector<std::string> Operands;
  std::vector<Mixing> Mixings;
  /// In some releases the scalar result owns a buffer of the input's size.
  bool OwnsBuffer = false;

  /// Nothing if the argument is not meant to match the prediction's dtype.
  std::optional<Outcome> outcome(llvm::StringRef Argument,
                                 llvm::VersionTuple Version,
                                 bool FloatTarget) const;
};

struct Layer {
  ShapeRule Shape = ShapeRule::Unknown;
  bool HasParameters = false;
  /// The output may be the input, or a view of it.
  bool MayAlias = false;
  /// The input holds indices.
  bool TakesIndices = false;
  /// The recurrent state is two tensors.
  bool PairedState = false;
  /// Calls the function that it is constructed with.
  bool WrapsFunction = false;
  /// Holds other modules, and applies them in order.
  bool Container = false;
};

struct ExampleTensor {
  DType Type = DType::Unknown;
  std::vector<int64_t> Sizes;
  /// The dataset's method that gives this part of all its examples at once.
  std::string All;
};
using Example = std::vector<ExampleTensor>;

enum class Action : uint8_t {
#define ACTION(Enumerator, Spelling) Enumerator,
#include "libtorch-tidy/Model/Actions.def"
};

enum class Trait : uint8_t {
#define TRAIT(Enumerator, Spelling) Enumerator,
#include "libtorch-tidy/Model/Traits.def"
};

/// An argument that holds indices.
struct IndexRule {
  enum Limit : uint8_t { None, Dim, Rows, Classes, Wrapped };
  std::string Argument;
  std::vector<DType> Types;
  /// Earlier versions reject int32.
  llvm::VersionTuple Int32Since;
  Limit Bound = None;

  bool takes(DType Type, llvm::VersionTuple Version) const;
};

class Model {
public:
  /// The model that ships with the program.
  static const Model &builtin();

  /// Adds the rows of a YAML document; they replace rows of the same name.
  llvm::Error add(llvm::MemoryBufferRef Yaml);

  /// Adds the `operators` rows of a user's file, which describe the user's own
  /// functions. A relative `Path` is sought in the folders above `Source`.
  llvm::Error addFunctions(llvm::StringRef Path, llvm::StringRef Source);
  /// A hash of the users' files that have been added.
  uint64_t digest() const { return Digest; }
  /// `IsIn` says whether the function is inside a namespace or class.
  const Operator *
  function(llvm::StringRef Name,
           llvm::function_ref<bool(llvm::StringRef)> IsIn) const;

  bool has(llvm::StringRef Name, Trait What) const;
  /// Each lookup returns null for a name without a row.
  const Operator *op(llvm::StringRef Name) const;
  /// By function or module name.
  const Loss *loss(llvm::StringRef Name) const;
  const Layer *layer(llvm::StringRef Name) const;
  const Example *dataset(llvm::StringRef Name) const;
  const IndexRule *indexRule(llvm::StringRef Name) const;
  /// `On` is the receiver's kind; `Kind::Void` for a free function.
  std::optional<Action> action(Kind On, llvm::StringRef Name) const;
  /// By qualified name, without template arguments and inline namespaces.
  std::optional<Kind> kindOf(llvm::StringRef Type) const;

private:
  llvm::StringMap<Operator> Operators;
  llvm::StringMap<Loss> Losses;
  llvm::StringMap<Layer> Layers;
  llvm::StringMap<Example> Datasets;
  llvm::StringMap<Action> Actions[KindCount];
  llvm::StringMap<Kind> Kinds;
  llvm::StringMap<uint64_t> Traits;
  llvm::StringMap<IndexRule> Indices;
  uint64_t Digest = 0;
  /// By plain name, with the qualifiers that the user wrote.
  llvm::StringMap<std::vector<std::pair<std::string, Operator>>> Functions;
};

} // namespace torchtidy

#endif // LIBTORCH_TIDY_MODEL_MODEL_H
