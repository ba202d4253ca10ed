//===- UninitializedRead.cpp - torch-uninitialized-read -------------------===//
//
// A write on any path counts, and so does anything that could hide one.
//
//===----------------------------------------------------------------------===//

#include "Checks/Pointers/Uses.h"
#include <set>

using namespace llvm;
using torchtidy::ir::Node;

namespace torchtidy::checks {
namespace {

/// The form, dimension, start, length and stride of each cut that leads to a
/// view.
using Place = std::vector<std::array<std::optional<int64_t>, 5>>;

struct Room {
  Site Made;
  Id Born = 0;
  /// How much of it has been written at most. The iterations of a loop each
  /// stand for all, so a statement counts once in each call of its function.
  double Written = 0;
  SmallDenseSet<std::pair<const Node *, Id>, 2> Counted;
  /// The parts that constants name, which count once however often written.
  std::set<Place> Named;
  /// Its one write put one number at places that the data picks. Were that all
  /// of them, `full` would have been used.
  bool Marked = false;
  Site LastWrite;
};

/// A slice of no elements, whose rank is unknown.
struct Hollow : Mark {};

struct Blank : Mark {
  Room *Of = nullptr;
  /// How much of it this view covers; 1 if that is unknown.
  double Part = 1;
  bool IsWhole = true;
  /// The data picks where it is, and no loop's counter does.
  bool Picked = false;
  /// Nothing unless it is made by cuts alone, at constant positions.
  std::optional<Place> Where = Place();
};

/// Allows for rounding in a sum of parts.
constexpr double NearlyAll = 0.999999;

/// Whether it is made of given numbers, and of a container's elements.
bool comesFromData(const Machine &X, const Number &N) {
  return !N.constant() && all_of(N.terms(), [&](const Term &T) {
    return T.Of->Is == Quantity::Given || any_of(X.Loops, [&](const Loop &L) {
             return L.Counter == T.Of && (*L.At)[0].Code != ir::Op::Binary;
           });
  });
}

class Blanks {
public:
  explicit Blanks(Watch &W) : W(W), X(W.X) {
    W.OnLibrary.Produced += [this](const Product &P, const Tensor &T,
                                   Marks &Tags) { produced(P, T, Tags); };
    W.OnLibrary.OperatorApplied +=
        [this](const Call &C, StringRef Name) { operated(C, Name); };
    W.OnLibrary.LossApplied +=
        [this](const Call &C, const Loss &, const Value &) {
          for (const Value &Given : C.tensors())
            read(Given, X.site(C.At), "is read");
        };
    W.OnLibrary.Written += [this](const Call &C) { written(C); };
    W.OnLibrary.Called +=
        [this](const Call &C, std::optional<Action> Does) { called(C, Does); };
    W.OnLibrary.Exposed += [this](const Call &, const Exposure &E) {
      const Blank *B = E.IsData ? E.Of.Tags.find<Blank>() : nullptr;
      if (B)
        Fresh = isReadable(E.Of, *B) && !B->Of->LastWrite ? &E : nullptr;
      if (E.IsData)
        lose(E.Of);
    };
    W.On.Touched +=
        [this](const RawData &Data, bool Updates) { touched(Data, Updates); };
    W.On.UnknownCall +=
        [this](const Call &, const Value &) { Fresh = nullptr; };
    W.On.Launched += [this](const Call &) { Fresh = nullptr; };
    W.On.Escaped += lose;
    W.OnLibrary.Shared += lose;
    W.OnLibrary.Kept += lose;
    // A function may well hand out room, but not a half-written result.
    W.On.Stored += [this](const Store &S) {
      const Blank *B = markOf(S.New);
      if (B && S.How == Store::Returned && X.Stack.size() == 1 &&
          B->Of->LastWrite)
        read(S.New, X.site(S.At), "is returned");
    };
  }

private:
  static const Blank *markOf(const Value &V) {
    return V.as<Tensor>() ? tensorOf(V).Tags.find<Blank>() : nullptr;
  }
  static void lose(const Tensor &T) {
    for (const Blank *B : T.Tags.all<Blank>())
      B->Of->Written = 1;
  }

  void produced(const Product &P, const Tensor &T, Marks &Tags) {
    if (any_of(P.Cuts, [](const Cut &Part) { return Part.Length == 0; }) ||
        (P.Rules && P.Rules->Shape == ShapeRule::Same && !P.Inputs.empty() &&
         tensorOf(P.Inputs[0]).Tags.find<Hollow>()))
      return Tags.add(W.mark<Hollow>());
    if (P.Rules && X.M.has(P.By.Name, Trait::Uninitialised)) {
      if (any_of(T.last(), [](const Size &One) { return One.is(0); }))
        return;
      auto *New = W.mark<Blank>();
      New->Of = &Rooms.emplace_back(Room{X.site(P.By.At), X.tick()});
      return Tags.add(New);
    }
    if (P.Aliases == Tri::No || P.Inputs.empty())
      return;
    for (Blank *Old : tensorOf(P.Inputs[0]).Tags.all<Blank>()) {
      Blank *New = W.copyOf(*Old);
      New->IsWhole &= P.Rules && P.Aliases == Tri::Yes && P.Cuts.empty() &&
                      X.M.has(P.By.Name, Trait::KeepsValues);
      if (P.Cuts.empty())
        New->Where.reset();
      for (const Cut &Part : P.Cuts)
        narrow(*New, Part);
      Tags.add(New);
    }
  }

  void narrow(Blank &B, const Cut &Part) const {
    const auto *Start = Part.Start.as<Number>();
    if (B.Where && Part.Dim && Part.Length && Part.Is <= Cut::Window &&
        (Part.Start.isEmpty() || Part.Start.constant()))
      B.Where->push_back(
          {Part.Is, Part.Dim, Part.Start.constant(), Part.Length, Part.Stride});
    else
      B.Where.reset();
    B.Picked |= Part.Is == Cut::Element && Start && comesFromData(X, *Start);
    if (!Part.Length || !(Part.Extent.constant() > 0) ||
        Part.Is > Cut::Window || !(Start || Part.Start.isEmpty()))
      return;
    double Times = 1;
    for (const Term &T : Start ? Start->terms() : ArrayRef<Term>()) {
      const Loop *L = find_if(
          X.Loops, [&](const Loop &One) { return One.Counter == T.Of; });
      if (L == X.Loops.end() || !L->Trips)
        return;
      Times *= static_cast<double>(*L->Trips);
    }
    // A constant position may be another in a later iteration.
    if (Times > 1 || X.Loops.empty() || X.Loops.back().Start < B.Of->Born)
      B.Part *= std::min(1.0, Times * static_cast<double>(*Part.Length) /
                                  static_cast<double>(*Part.Extent.constant()));
  }

  void written(const Call &C) {
    const StringRef Plain = C.Name.drop_back();
    const auto Source = find_if(reverse(C.Args), [](const Operand &Arg) {
      return Arg.At && !Arg.At->is(ir::Implicit);
    });
    const bool IsLiteral = Source->Val.isLiteral();
    const std::optional<int64_t> Along = C.integer(parameters::Dim);
    const bool PicksByTensor =
        X.M.has(Plain, Trait::Scatters) && C.tensors().size() > 1 &&
        !(Along && X.sizeOf(tensorOf(C.Args[0].Val), Along).is(1));
    for (const Blank *B : tensorOf(C.Args[0].Val).Tags.all<Blank>()) {
      Room &R = *B->Of;
      R.LastWrite = X.site(C.At);
      Fresh = nullptr;
      // A variable may hold a constant in a loop's first iteration alone.
      R.Written += R.Marked && !IsLiteral;
      if (!R.Counted.insert({&C.At, X.frameStart()}).second ||
          (B->Where && !B->Where->empty() && !PicksByTensor && !R.Marked &&
           !R.Named.insert(*B->Where).second))
        continue;
      if (R.Counted.size() == 1 && (B->Picked || PicksByTensor) && IsLiteral)
        R.Marked = true;
      else
        R.Written += R.Marked ? 1 : B->Part;
    }
  }

  void operated(const Call &C, StringRef Name) {
    if (Rooms.empty())
      return;
    const Operator &Rules = *X.M.op(Name);
    const bool InPlace = C.Name != Name;
    const bool Computes =
        X.M.has(Name, Trait::Accumulates) ||
        (!InPlace && Rules.Storage == StorageRule::Fresh &&
         (Rules.Shape == ShapeRule::Reduce ||
          Rules.Shape == ShapeRule::Matmul ||
          (Rules.KeepsGraph && Rules.Type == DTypeRule::Float)));
    if (Computes)
      for (const Value &Given : C.tensors())
        read(Given, X.site(C.At), "is read");
  }

  void called(const Call &C, std::optional<Action> Does) {
    if (Rooms.empty())
      return;
    if (Fresh && Does != Action::Element && Does != Action::Advance &&
        (C.At.On != Kind::Accessor || !isScalar(C.At.Type)) &&
        !pointersIn(X, C).empty())
      Fresh = nullptr;
    if (Does == Action::Item)
      read(C[0], X.site(C.At), "is read");
    const bool IsOperator =
        X.M.op(C.Name) || X.M.loss(C.Name) ||
        (C.At.On == Kind::Tensor && X.M.op(C.Name.drop_back()));
    const bool OnlyAsks = C.At.On == Kind::Tensor && isScalar(C.At.Type);
    if (Does ? *Does == Action::LoadFile || *Does == Action::Forward
             : !IsOperator && !OnlyAsks) {
      Fresh = nullptr;
      for (const Operand &Arg : C.Args)
        X.forEachTensor(Arg.Val, lose);
    }
  }

  /// The first access through a pointer computes with the old value.
  void touched(const RawData &Data, bool Updates) {
    if (!is_contained(Data.Sources, Fresh))
      return;
    const Exposure &E = *std::exchange(Fresh, nullptr);
    const Room &R = *E.Of.Tags.find<Blank>()->Of;
    if (Updates && Data.Sources.size() == 1 && !X.isConditional(R.Born) &&
        X.answersForValues())
      report(R, X.site(*X.Statement), E.Receiver, "is read");
  }

  bool isReadable(const Tensor &T, const Blank &B) const {
    const Room &R = *B.Of;
    // Behind a test, the read may be for the iterations after a write. Only in
    // the last iteration has an inner loop shown what it writes.
    return T.Identity && T.Memory.size() == 1 && X.answers() &&
           X.answersForValues() && R.Written <= NearlyAll &&
           (!R.LastWrite || B.IsWhole) && R.Born > X.CallStart &&
           !X.isConditional(R.Born) &&
           (!R.Marked || all_of(X.Loops, std::mem_fn(&Loop::IsFinal)));
  }

  void read(const Value &V, const Site &At, StringRef Use) {
    const Blank *B = markOf(V);
    if (!B || !isReadable(tensorOf(V), *B))
      return;
    B->Of->Written = 1;
    report(*B->Of, At, V.From, Use);
  }

  void report(const Room &R, const Site &At, const Node *Read, StringRef Use) {
    const StringRef Variable = nameOf(Read);
    W.report(Draft(At, Read && At.span().contains(Read->Where) ? Read : nullptr,
                   quoted(Variable, "this tensor") + " " + Use +
                       (R.LastWrite ? " when only a part of it has been written"
                                    : " before anything is written to it") +
                       ", so the result holds whatever was in memory")
                 .about(Variable)
                 .note(R.Made, "it is made here, without values")
                 .note(R.LastWrite, "this writes only some of its elements")
                 .advise("make it with 'zeros' or 'full'"));
  }

  Watch &W;
  const Machine &X;
  std::deque<Room> Rooms;
  /// The last pointer into an unwritten tensor, until anything may use it.
  const Exposure *Fresh = nullptr;
};

} // namespace

void uninitializedRead(Watch &W) { W.keep<Blanks>(W); }

} // namespace torchtidy::checks
