//===- Value.h - Abstract values and their join -----------------*- C++ -*-===//
//
// Values are immutable and cheap to copy. A tensor's properties travel with the
// handle rather than living in a heap, so a join of two branches never mixes
// one variable's tensor with another's; an in-place operation instead rewrites
// every handle that has the tensor's identity.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_ANALYSIS_VALUE_H
#define LIBTORCH_TIDY_LIB_ANALYSIS_VALUE_H

#include "libtorch-tidy/Analysis/Analysis.h"
#include <memory>
#include <variant>

namespace torchtidy::analysis {

/// Identities come from one clock, so a smaller one is older. Zero is none.
using Id = uint32_t;
using IdSet = llvm::SmallVector<Id, 1>;

bool intersects(const IdSet &A, const IdSet &B);
void unite(IdSet &Into, const IdSet &From);

enum class Tri : uint8_t { No, Maybe, Yes };
inline Tri join(Tri A, Tri B) { return A == B ? A : Tri::Maybe; }

struct Object {
  enum Lifetime : uint8_t { Local, Temporary, Heap, Global, Outside };
  Id Serial = 0;
  /// Zero for a caller's memory and one for a global: older than all else.
  Id Born = 0;
  Lifetime Life = Local;
  /// The declaration of a local or global.
  const ir::Node *Decl = nullptr;
  /// A heap object that dies with its last owner.
  mutable bool Counted = false;
  /// Code that is not visible may own it.
  mutable bool Shared = false;
};

/// One step from a record into a part of it.
struct Key {
  enum Form : uint8_t {
    Field,
    Index,
    Text,
    Symbol, ///< An element whose key is one unknown number or string.
    Each,   ///< The element for iteration `Number` of loop `Loop`.
    Last,   ///< The element appended last.
    Rest,   ///< Any element; as a slot, all those without one of their own.
  };
  Form Is = Field;
  llvm::StringRef Name;
  int64_t Number = 0;
  Id Loop = 0;

  static Key field(llvm::StringRef Name) { return {Field, Name}; }
  static Key index(int64_t I) { return {Index, {}, I}; }
  bool isElement() const { return Is != Field; }
  bool isFixed() const { return Is <= Text; }
  auto tie() const { return std::tie(Is, Number, Loop, Name); }
  bool operator==(const Key &O) const { return tie() == O.tie(); }
  bool operator<(const Key &O) const { return tie() < O.tie(); }
};

struct Address {
  const Object *Base = nullptr;
  llvm::SmallVector<Key, 2> Path;

  bool operator==(const Address &O) const {
    return Base == O.Base && Path == O.Path;
  }
};

struct Payload;
enum class Device : uint8_t;

/// Unknown by default.
class Value {
public:
  Value() = default;
  template <class T> static Value of(T Contents);
  static Value integer(int64_t N);
  static Value empty();
  static Value device(Device Place);
  static Value pointerTo(const Object *O);

  template <class T> const T *as() const;
  bool isUnknown() const { return !Data; }
  bool isEmpty() const;
  bool sameAs(const Value &Other) const { return Data == Other.Data; }
  std::optional<int64_t> constant() const;

  /// Other contents, with this value's provenance.
  template <class T> Value with(T Contents) const {
    Value V = of(std::move(Contents));
    V.From = From;
    V.Varies = Varies;
    return V;
  }

  /// The expression that last yielded this tensor.
  const ir::Node *From = nullptr;
  /// The loop that picks another object here in each iteration, if any.
  Id Varies = 0;

private:
  std::shared_ptr<const Payload> Data;
};

/// An undefined tensor, a null pointer, no value. The identity of `join`.
struct Empty {};

/// `Scale * Symbol + Offset`. An unknown string is a symbol too.
struct Number {
  Id Symbol = 0;
  int64_t Scale = 0;
  int64_t Offset = 0;
  /// The loop that the symbol counts, if any.
  Id Loop = 0;
  /// The tensor of which the symbol is a size, if any.
  Id SizeOf = 0;
  /// For the result of a division, the dividend's symbol, the part of it that
  /// this one is, and the tensor of which it is a size.
  Id Dividend = 0;
  float Fraction = 0;
  Id FractionOf = 0;
};

struct Text {
  llvm::StringRef Chars;
};

/// `Either` is chosen as the program runs, so code must work on both.
enum class Device : uint8_t { Unknown, Host, Accelerator, Either };

/// Whether one is the CPU and the other may not be. What comes of both is on no
/// known device, so that only the first of a chain of calls is blamed.
inline bool mayClash(Device A, Device B) {
  return std::min(A, B) == Device::Host && std::max(A, B) > Device::Host;
}

struct DeviceTag {
  Device Place = Device::Unknown;
  /// As for a `TypeTag`.
  Value Of;
  Site From;
};

/// A stream that was taken before a device was set.
struct Mark {
  Site At;
};

struct Exposure;

/// A pointer into a tensor, or an accessor.
struct RawData {
  llvm::SmallVector<Exposure *, 1> Sources;
};

struct TypeTag {
  DType Type = DType::Unknown;
  /// The place of the tensor that was asked, so that a test can refine it.
  Value Of;
  /// Where a module got it.
  Site From;
  /// A checkpoint may have replaced it, though most are of the same model.
  bool Presumed = false;
};

/// A condition whose outcome says something about the value at `Place`.
struct Predicate {
  enum Form : uint8_t {
    HasType,
    IsDefined,
    NeedsGrad,
    IsEmpty,
    IsContiguous,
    OnHost
  };
  Form Is = HasType;
  Value Place;
  DType Type = DType::Unknown;
  bool Negated = false;
};

struct Pointer {
  llvm::SmallVector<Address, 1> Targets;
  /// The target only stands in for memory that lives elsewhere.
  bool Unowned = false;
  /// What it pointed to before it became a `void *`.
  DType Element = DType::Unknown;
  /// For an image's pixels, their type.
  const TypeTag *Depth = nullptr;
};

struct Loan;
struct LoanEnd;

/// A tensor's hold on a buffer that it does not own.
struct Borrow {
  Loan *Of = nullptr;
  /// Where the program last stored or returned the tensor.
  Site Kept;
  const ir::Node *Value = nullptr;
  bool Returned = false;
  bool InVariable = false;
  const LoanEnd *Ended = nullptr;
};

struct GraphNode;
struct View;
struct Keep;

struct BackwardPass {
  Site At;
  Id Born = 0;
  bool Retains = false;
};

/// Either may be null.
inline const BackwardPass *later(const BackwardPass *A, const BackwardPass *B) {
  return !A || (B && A->Born < B->Born) ? B : A;
}

enum class Graph : uint8_t { None, Unknown, Leaf, Attached };

/// A dimension is a constant or one of these.
constexpr int64_t RuntimeSize = -1; ///< The program asked for a variable size.
constexpr int64_t UnknownSize = -2; ///< Quite possibly 1.
using Dims = llvm::SmallVector<int64_t, 4>;
using Shape = std::optional<Dims>;

struct ViewRef {
  const View *Seen = nullptr;
  /// Where the program last put it.
  Keep *Kept = nullptr;
  /// How many such views this stands for; may be infinite.
  float Copies = 1;
};

/// What made a tensor, as far as that hints at sizes which are not known.
enum class Made : uint8_t {
  Otherwise,
  /// Its first dimension is a batch.
  ByLayer,
  /// It is there to be filled.
  Blank,
  /// It is rows of a table, whose columns are few.
  ByLookup,
};

/// One tensor, or any of several.
struct Tensor {
  /// Which TensorImpl this may be, and of which it may be an autograd view.
  IdSet Handles;
  IdSet Bases;
  /// The bases of what it came from by a call that only sometimes copies.
  IdSet Kin;
  Id Born = 0;

  Graph Attachment = Graph::Unknown;
  GraphNode *History = nullptr;
  /// Whether a backward pass has used a part of the history.
  Tri Spent = Tri::No;
  const BackwardPass *SpentBy = nullptr;
  /// Cut from a history on purpose.
  bool Detached = false;
  /// The modules of which this is a parameter.
  IdSet Owners;
  /// `Module::to` converts it.
  bool Registered = false;

  DType Type = DType::Unknown;
  Site TypeFrom;
  Device Place = Device::Unknown;
  Site PlaceFrom;
  Shape Sizes;
  /// The symbols in the sizes that the program asked for.
  IdSet SizedBy;
  /// The last size, which a layer can fix even if the rank is unknown.
  int64_t Width = UnknownSize;
  /// The rank is unknown and could well be zero.
  bool MayBeScalar = false;
  /// It began as one example made into a batch, and a loop may have added no
  /// more.
  bool MayBeOneRow = false;
  Made How = Made::Otherwise;
  Tri Contiguous = Tri::Maybe;
  /// Not contiguous, but without gaps.
  bool Permuted = false;
  Site StridedFrom;
  /// Empty if the storage is not the analysed code's own.
  llvm::SmallVector<ViewRef, 1> Views;
  /// It may instead be a copy of what `Views` says.
  bool MayBeCopy = false;
  bool OwnsBuffer = false;
  /// The allocations that it may keep alive. It may be the only one to keep the
  /// newest, even if that is a copy which is made only sometimes.
  IdSet Memory;
  llvm::SmallVector<Borrow, 0> Borrows;

  // These hold only while `isUnchanged`.
  /// A low and a high value that surely occur in it.
  std::optional<std::pair<int64_t, int64_t>> Values;
  /// The softmax or sigmoid that made it.
  Site Activated;
  bool BySigmoid = false;

  /// The indexing that made it as a copy.
  Site Gathered;
  /// The loop that picks it, element by element, from an older tensor.
  Id PickedIn = 0;
  bool IsGradient = false;
};

/// Whether its dtype rests on a script returning the precision that it is
/// given. It may as well return labels or indices.
bool hasGuessedType(const Tensor &T);
/// Unknown if it is guessed.
DType certainType(const Tensor &T);

/// Whether a change in place to one may show in the other.
bool mayShareBase(const Tensor &A, const Tensor &B);

/// A struct, tuple, closure, container or library object.
struct Record {
  Kind Is = Kind::Record;
  /// A library class's name.
  llvm::StringRef Name;
  /// A user's class, or a closure's function.
  const ir::Symbol *Class = nullptr;
  /// Sorted by key. A field without a slot is unknown.
  std::vector<std::pair<Key, Value>> Slots;
  /// There may be elements other than those in `Slots`.
  bool Open = false;
  std::optional<int64_t> Length;
  /// The loop iteration that last appended.
  Id AppendedIn = 0;

  const Value *find(const Key &K) const;
  Value field(llvm::StringRef Name) const;
  void set(const Key &K, Value V);
  void eraseElements();
};

struct Payload : std::variant<Empty, Number, Text, TypeTag, DeviceTag, Mark,
                              RawData, Predicate, Pointer, Tensor, Record> {
  using variant::variant;
};

template <class T> Value Value::of(T Contents) {
  Value V;
  V.Data = std::make_shared<Payload>(std::move(Contents));
  return V;
}

template <class T> const T *Value::as() const {
  return std::get_if<T>(Data.get());
}

/// Returns a replacement for a tensor value, or nothing to leave it.
using TensorRewriter =
    llvm::function_ref<std::optional<Tensor>(const Tensor &, const Value &)>;

/// Does not follow pointers.
Value rewriteTensors(const Value &V, TensorRewriter Rewrite);

/// Joins values, keeping what either may hold (graphs, storages) and only what
/// both are known to be (dtypes, shapes, numbers).
class Joiner {
public:
  using GraphMerger = std::function<GraphNode *(GraphNode *, GraphNode *)>;
  explicit Joiner(GraphMerger Merge) : MergeGraphs(std::move(Merge)) {}

  Value operator()(const Value &A, const Value &B) const;

  /// The part of `V` that `K` leads to.
  Value part(const Value &V, const Key &K) const;
  /// `V` with that part replaced by what `Change` makes of it.
  Value update(const Value &V, llvm::ArrayRef<Key> Path,
               llvm::function_ref<Value(const Value &)> Change) const;

private:
  Tensor tensors(const Tensor &A, const Tensor &B) const;
  Record records(const Record &A, const Record &B) const;
  Value part(const Record &R, const Key &K) const;
  void store(Record &R, const Key &K, Value V) const;

  GraphMerger MergeGraphs;
};

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_LIB_ANALYSIS_VALUE_H
