//===- RebindNotWrite.cpp - torch-rebind-not-write ------------------------===//

#include "Checks/Training/Members.h"
#include "libtorch-tidy/IR/Liveness.h"

using namespace llvm;
using torchtidy::ir::Node;
using torchtidy::ir::Op;

namespace torchtidy::checks {
namespace {

/// Indexing made it as a copy.
struct Gathered : Mark {
  Site At;
};

/// The local through which an expression reaches its tensor.
const Node *rootOf(const Node *N) {
  while (N->Code != Op::Local && N->size() &&
         is_contained({Op::Load, Op::Field, Op::Library}, N->Code))
    N = N->Children[0];
  return N->Code == Op::Local ? N : nullptr;
}

/// Whether `E` only gives the variable `Name` other sizes or strides, so that
/// it has the same values in the same order.
bool onlyReshapes(const Model &M, const Node &E, StringRef Name) {
  const Operator *Row = E.Code == Op::Library && E.size()
                            ? M.op(E.Name.substr(E.Name.rfind(':') + 1))
                            : nullptr;
  return Row && Row->Storage != StorageRule::Fresh &&
         (Row->Storage == StorageRule::Contiguous ||
          is_contained({ShapeRule::Size, ShapeRule::Other, ShapeRule::Flatten,
                        ShapeRule::Squeeze, ShapeRule::Unsqueeze},
                       Row->Shape)) &&
         (E[0].Code == Op::Load ? E[0].Text == Name
                                : onlyReshapes(M, E[0], Name));
}

/// Turns `t.index({i}) = v` and `t.index({i}).fill_(v)` into
/// `t.index_put_({i}, v)`.
std::vector<Edit> putInstead(const Node &Write) {
  const Node &Index = Write[0];
  const bool Assigns = Write.Name == "operator=";
  if (Index.Code != Op::Library || Index.Name != names::Index ||
      Index.On != Kind::Tensor || !Index.Number || !Write.Number ||
      Write.is(ir::InMacro) || !names::overwrites(Write.Name))
    return {};
  std::vector<Edit> Fix =
      replace(Write, Index.Number, Index.Number, names::PutSuffix);
  addEdits(Fix, replace(Write, Index.Where.End - 1, Write.Number + !Assigns,
                        Assigns ? "," : ", "));
  if (Assigns)
    addEdits(Fix, replace(Write, Write.Where.End, Write.Where.End, ")"));
  return Fix;
}

/// `Declared` is the variable that is rebound, if it is one.
Draft describeRebinding(const Site &At, const Node *New, const Site &Declared,
                        bool IsParameter, bool IsView) {
  const Node &Write = *At.At;
  Draft D(At, nullptr,
          "this only rebinds " +
              quoted(Declared ? Write.Text : "", "the handle") + ", so " +
              (IsParameter ? "the module's parameter"
               : IsView    ? "the tensor that it views"
                           : "the tensor that it shared") +
              " does not change");
  D.about(Write.Text)
      .note(Declared,
            "it is declared here, and is not read after the assignment")
      .fix(callInstead(Write, New,
                       IsView && !IsParameter ? names::Copy : names::SetData),
           "write through the handle");
  return D;
}

class LostWrites {
public:
  explicit LostWrites(Watch &W) : W(W), X(W.X) {
    W.OnLibrary.Produced += [this](const Product &P, const Tensor &,
                                   Marks &Tags) {
      if (P.Aliases == Tri::Yes) {
        Tags.copy<Gathered>(tensorOf(P.Inputs[0]).Tags);
      } else if (P.Aliases == Tri::No && X.M.has(P.By.Name, Trait::Gathers)) {
        auto *Copy = this->W.mark<Gathered>(Mark::OnEveryPath);
        Copy->At = X.site(P.By.At);
        Tags.add(Copy);
      }
    };
    W.OnLibrary.Written += [this](const Call &C) { examineWrite(C); };
    W.On.Stored += [this](const Store &S) {
      if (S.Old.as<Tensor>() && S.New.as<Tensor>() && X.answers() &&
          !S.At.is(ir::Initialises) &&
          (S.At.Code == Op::Assign || S.At.Code == Op::Accumulate))
        examineRebinding(S);
    };
    onUnregistered(W, [&W](const Unregistered &M) {
      if (M.IsTensor && (*M.At.At)[0].On == Kind::Module)
        W.report(describeRebinding(M.At, M.Expression, {}, /*IsParameter=*/true,
                                   /*IsView=*/false));
    });
  }

private:
  /// Whether nothing reads the object at `Place` again, which `Target` names.
  bool isLastUse(const Value &Place, const Node &Target) {
    const Address *At = onlyTarget(Place);
    const Node *Root = rootOf(&Target);
    if (!At || !Root || Place.as<Pointer>()->Unowned)
      return false;
    const Object &Holder = *At->Base;
    if (Holder.Life > Object::Temporary || Holder.Born < X.frameStart())
      return false;
    const bool IsRoot = Holder.Decl && Holder.Decl->Number == Root->Number;
    const ir::Liveness &Live =
        Lives.try_emplace(X.Function->Decl, *X.Function->Decl).first->second;
    return !Live.isReadAfter(*X.Statement, Root->Number,
                             IsRoot && !At->Path.empty()) &&
           (IsRoot || !Holder.Decl ||
            !Live.isReadAfter(*X.Statement, Holder.Decl->Number,
                              /*OnlyAfterLoops=*/true));
  }

  /// Whether an object other than the one at `Place` has `T` or a view of it.
  bool isHeldElsewhere(const Tensor &T, const Value &Place) const {
    const Object *Own = Place.as<Pointer>()->Targets[0].Base;
    bool Held = false;
    X.Now.walkObjects([&](const Object &O) { return &O != Own; },
                      [&](const Value &V) {
                        Held |= V.as<Tensor>() &&
                                intersects(tensorOf(V).Bases, T.Bases);
                      });
    return Held;
  }

  void examineRebinding(const Store &S) {
    const Node &At = S.At;
    const Tensor &Was = tensorOf(S.Old), &New = tensorOf(S.New);
    const Address &Target = S.Place.as<Pointer>()->Targets[0];
    const bool IsParameter = !Was.Owners.empty();
    const bool IsView = !intersects(Was.Handles, Was.Bases);
    // As `init::uniform_` does, a call may hand back what it has written to.
    if ((!IsParameter &&
         (!Target.Path.empty() || Target.Base->Life != Object::Local)) ||
        (New.Handles == Was.Handles && New.Memory == Was.Memory) ||
        !isLastUse(S.Place, At[0]))
      return;
    // A state that a call hands back is received whether or not it is wanted.
    bool Received = At[1].Code == Op::Take;
    if (At[1].Code == Op::Call || At[1].On == Kind::Module)
      ir::walk(At[1], [&](const Node &N) {
        Received |= N.Code == Op::Load && N.Text == At.Text;
      });
    // No write could give a part of a tensor another device or dtype.
    const Operator *Row =
        At[1].Code == Op::Library ? X.M.op(At[1].Name) : nullptr;
    const bool Converts = IsView && Row &&
                          Row->Storage == StorageRule::Convert &&
                          At[1].size() && At[1][0].Text == At.Text;
    // `previous = current` is how a handle is meant to be used.
    const Node *Decl = Target.Base->Decl;
    const bool Outlasts = X.outlivesLoop(S.Place) && !X.Loops.back().IsCalls &&
                          Decl && Decl->Code == Op::Declare;
    // Some other holder must be there to miss the new values.
    if (IsParameter ||
        (!Received && !Converts && !Outlasts &&
         !onlyReshapes(X.M, At[1], At.Text) &&
         (Was.Born < X.frameStart() ||
          ((IsView || S.Old.Varies) && isHeldElsewhere(Was, S.Place)))))
      W.report(describeRebinding(
          X.site(At), At.Code == Op::Assign ? S.New.From : nullptr,
          {Decl, Decl, X.Function}, IsParameter, IsView));
  }

  void examineWrite(const Call &C) {
    const Operand &Target = C.Args[0];
    const Tensor &T = tensorOf(Target.Val);
    const Gathered *Copy = T.Tags.find<Gathered>();
    if (!Copy || !C.At.is(ir::Discarded) || !X.answers())
      return;
    const Node &Made = *Copy->At.Statement;
    if (&Made == X.Statement ||
        (Copy->At.In == X.Function && Target.At->Code == Op::Load &&
         Made.Code == Op::Statement && Made.size() == 1 &&
         Made[0].Text == Target.At->Text &&
         isLastUse(Target.Place, *Target.At) &&
         !isHeldElsewhere(T, Target.Place)))
      W.report(Draft(X.site(C.At), nullptr,
                     "this writes to a copy that indexing made, so the indexed "
                     "tensor does not change")
                   .note(Copy->At, "the copy is made here")
                   .fix(putInstead(C.At), "write with 'index_put_'"));
  }

  Watch &W;
  const Machine &X;
  std::map<const Node *, ir::Liveness> Lives;
};

} // namespace

void rebindNotWrite(Watch &W) { W.keep<LostWrites>(W); }

} // namespace torchtidy::checks
