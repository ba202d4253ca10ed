//===- Value.h - Abstract values --------------------------------*- C++ -*-===//
//
// Values are immutable and cheap to copy. What an operator makes true of a
// tensor travels with the handle, so a join of two branches never mixes one
// variable's tensor with another's, and an operation in place rewrites every
// handle. What a test shows is kept in the state, under the tensor's identity.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_ANALYSIS_DOMAIN_VALUE_H
#define LIBTORCH_TIDY_LIB_ANALYSIS_DOMAIN_VALUE_H

#include "Analysis/Domain/Constraints.h"
#include "Analysis/Domain/Tensor.h"

namespace torchtidy::analysis {

struct Object {
  enum Lifetime : uint8_t { Local, Temporary, Heap, Global, Outside };
  /// Its number among the objects that die with a scope, or among the others.
  unsigned Index = 0;
  /// Zero for a caller's memory and one for a global: older than all else.
  Id Born = 0;
  Lifetime Life = Local;
  /// The declaration of a local or global.
  const ir::Node *Decl = nullptr;
  /// The statement that made it.
  const ir::Node *MadeBy = nullptr;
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
  /// Names come last, since they are long and mostly begin alike.
  auto rank() const { return std::tuple(Is, Number, Loop, Name.size()); }
  bool operator==(const Key &O) const {
    return rank() == O.rank() &&
           (Name.data() == O.Name.data() || Name == O.Name);
  }
  bool operator<(const Key &O) const {
    return rank() != O.rank() ? rank() < O.rank()
                              : Name.data() != O.Name.data() && Name < O.Name;
  }
};

struct Address {
  const Object *Base = nullptr;
  llvm::SmallVector<Key, 2> Path;

  /// Whether it names one object, rather than any of a container's.
  bool isOneSlot() const {
    return llvm::all_of(Path, [](const Key &K) { return K.Is <= Key::Symbol; });
  }
  bool operator==(const Address &O) const {
    return Base == O.Base && Path == O.Path;
  }
};

/// What a value can be. A join of two forms keeps the later, if it is a
/// pointer, a tensor or a record.
enum class ValueForm : uint8_t {
  Empty,
  Number,
  Text,
  Type,
  Device,
  Condition,
  Queue,
  RawData,
  Pointer,
  Tensor,
  Record,
};

/// Unknown by default.
class Value {
public:
  Value() = default;
  template <class T> static Value of(T Contents);
  static Value integer(int64_t N) { return of(Number(N)); }
  static Value empty();
  static Value device(Device Place);
  static Value pointerTo(const Object *O);
  static Value pointerTo(Address Target);

  template <class T> const T *as() const;
  /// Nothing if it is unknown.
  std::optional<ValueForm> form() const {
    return Data ? std::optional(Data->Is) : std::nullopt;
  }
  bool isUnknown() const { return !Data; }
  bool isEmpty() const { return form() == ValueForm::Empty; }
  /// Whether it is a tensor or has one inside, not counting pointers.
  bool hasTensors() const { return Data && Data->HasTensors; }
  /// Likewise for pointers, to objects or into tensors.
  bool hasPointers() const { return Data && Data->HasPointers; }
  /// Whether one is a copy of the other.
  bool sameAs(const Value &Other) const { return Data == Other.Data; }
  std::optional<int64_t> constant() const {
    return as<Number>() ? as<Number>()->constant() : std::nullopt;
  }

  /// Whether it is a number that the source gives, be it a real one.
  bool isLiteral() const {
    return as<Number>() &&
           llvm::all_of(as<Number>()->terms(),
                        [](const Term &T) { return T.Of->Literal; });
  }

  /// Other contents, with this value's provenance.
  template <class T> Value with(T Contents) const {
    Value V = of(std::move(Contents));
    V.From = From;
    V.Varies = Varies;
    return V;
  }

  /// The expression that last yielded this tensor, or that asked for this size.
  const ir::Node *From = nullptr;
  /// The loop that picks another object here in each iteration, if any.
  Id Varies = 0;

private:
  struct Payload : llvm::RefCountedBase<Payload> {
    Payload() = default;
    Payload(const Payload &) = delete;
    Payload &operator=(const Payload &) = delete;
    virtual ~Payload() = default;
    ValueForm Is = ValueForm::Empty;
    bool HasTensors = false;
    bool HasPointers = false;
  };
  template <class T> struct Holding final : Payload {
    explicit Holding(T Contents) : Contents(std::move(Contents)) {}
    T Contents;
  };
  llvm::IntrusiveRefCntPtr<const Payload> Data;
};

/// An undefined tensor, a null pointer, no value. The identity of a join.
struct Empty {};

/// A known string. An unknown one is a number, so that it can be a key.
struct Text {
  llvm::StringRef Chars;
};

struct TypeTag {
  DType Type = DType::Unknown;
  /// The identity under which a test of it is kept, as for a tensor.
  Id Identity = 0;
  /// Where a module got it.
  Site From;
  /// A checkpoint may have replaced it, though most are of the same model.
  bool Presumed = false;
};

struct DeviceTag {
  Device Place = Device::Unknown;
  Id Identity = 0;
  Site From;
};

/// A truth value, with what each outcome would show.
struct Condition {
  llvm::SmallVector<Bound, 1> IfTrue;
  llvm::SmallVector<Bound, 1> IfFalse;
  /// It compares amounts, and so is no flag or mode.
  bool OfAmounts = false;

  /// A question about the object at `Place`, which then held `Seen`.
  enum Question : uint8_t { None, IsDefined, NeedsGrad, IsEmpty };
  Question Asks = None;
  Value Place;
  Value Seen;
  bool Negated = false;
  /// It was put in a variable, so the object may have changed since.
  bool Stored = false;

  Condition negation() const;
};

/// In a list of sizes whose length is not known, the name of the shape.
constexpr llvm::StringLiteral ListShape = "$shape";
/// In any list whose length is no constant, the number that the program got
/// for it. `changeRecord` drops it.
constexpr llvm::StringLiteral ListLength = "$length";

/// A CUDA stream or a library's handle that was current before a device was
/// set.
struct Queue {
  Site At;
};

/// One call of `data_ptr`, `accessor`, `sizes` or `strides`.
struct Exposure {
  Site At;
  Id Born = 0;
  const ir::Node *Receiver = nullptr;
  Tensor Of;
  /// It gives the elements, not the sizes.
  bool IsData = false;
};

/// A pointer into a tensor, or an accessor.
struct RawData {
  /// Oldest first.
  llvm::SmallVector<const Exposure *, 1> Sources;
  /// If it is an accessor, the dimension that its next index is for.
  std::optional<int64_t> Dim = 0;
};

struct Pointer {
  llvm::SmallVector<Address, 1> Targets;
  /// The target only stands in for memory that lives elsewhere.
  bool Unowned = false;
  /// What it pointed to before it became a `void *`.
  DType Element = DType::Unknown;
  /// If it was taken from an image or a matrix, what was known of that.
  Value Holds;
};

/// A struct, tuple, closure, container or library object.
struct Record {
  Kind Is = Kind::Record;
  /// A library class's name.
  llvm::StringRef Name;
  /// A user's class, or a closure's function.
  const ir::Symbol *Class = nullptr;
  /// The functions that it may be, after a join of closures. Sorted by key.
  llvm::SmallVector<const ir::Symbol *, 0> Choices;
  /// A closure that captures a variable by reference.
  bool Borrows = false;
  /// Its identity, if it is a module.
  Id Module = 0;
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

template <class T> inline constexpr std::nullptr_t FormOf = nullptr;
template <> inline constexpr auto FormOf<Empty> = ValueForm::Empty;
template <> inline constexpr auto FormOf<Number> = ValueForm::Number;
template <> inline constexpr auto FormOf<Text> = ValueForm::Text;
template <> inline constexpr auto FormOf<TypeTag> = ValueForm::Type;
template <> inline constexpr auto FormOf<DeviceTag> = ValueForm::Device;
template <> inline constexpr auto FormOf<Condition> = ValueForm::Condition;
template <> inline constexpr auto FormOf<Queue> = ValueForm::Queue;
template <> inline constexpr auto FormOf<RawData> = ValueForm::RawData;
template <> inline constexpr auto FormOf<Pointer> = ValueForm::Pointer;
template <> inline constexpr auto FormOf<Tensor> = ValueForm::Tensor;
template <> inline constexpr auto FormOf<Record> = ValueForm::Record;

template <class T> Value Value::of(T Contents) {
  auto New = llvm::makeIntrusiveRefCnt<Holding<T>>(std::move(Contents));
  New->Is = FormOf<T>;
  New->HasTensors = std::is_same_v<T, Tensor>;
  New->HasPointers = std::is_same_v<T, Pointer> || std::is_same_v<T, RawData>;
  if constexpr (std::is_same_v<T, Record>)
    for (const auto &Slot : New->Contents.Slots) {
      New->HasTensors |= Slot.second.hasTensors();
      New->HasPointers |= Slot.second.hasPointers();
    }
  Value V;
  V.Data = std::move(New);
  return V;
}

template <class T> const T *Value::as() const {
  return Data && Data->Is == FormOf<T>
             ? &static_cast<const Holding<T> *>(Data.get())->Contents
             : nullptr;
}

/// A pointer to a tensor's node stands for the question whether there is one.
inline bool isGraphNode(const Value &V) {
  return V.as<Condition>() && V.as<Condition>()->Asks == Condition::NeedsGrad;
}

/// Returns a replacement for a tensor value, or nothing to leave it.
using TensorRewriter =
    llvm::function_ref<std::optional<Tensor>(const Tensor &, const Value &)>;

/// These do not follow pointers.
Value rewriteTensors(const Value &V, TensorRewriter Rewrite);
void visitTensors(
    const Value &V,
    llvm::function_ref<void(const Tensor &, const Value &)> Visit);
/// `V` as a stand-in for several values like it, of which a test shows nothing.
Value anyLike(const Value &V);

/// `Place` moved one step inwards.
Value step(const Value &Place, const Key &K);
/// Null unless `Place` points to exactly one address.
const Address *onlyTarget(const Value &Place);
/// When the oldest object that `Place` may point into was made.
Id bornOf(const Value &Place);

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_LIB_ANALYSIS_DOMAIN_VALUE_H
