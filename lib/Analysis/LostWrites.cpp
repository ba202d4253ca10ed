//===- LostWrites.cpp - Writes that no other tensor sees ------------------===//

#include "Library.h"

using namespace llvm;
using torchtidy::ir::Node;
using torchtidy::ir::Op;

namespace torchtidy::analysis {

/// The local through which an expression reaches its tensor.
static const Node *rootOf(const Node *N) {
  while (
      N->Code != Op::Local && N->size() &&
      (N->Code == Op::Load || N->Code == Op::Field || N->Code == Op::Library))
    N = N->Children[0];
  return N->Code == Op::Local ? N : nullptr;
}

/// Whether nothing reads the object at `Place` again, which `Target` names.
static bool isLastUse(Interpreter &I, const Value &Place, const Node &Target) {
  const auto *P = Place.as<Pointer>();
  const Node *Root = rootOf(&Target);
  if (!P || !Root || P->Targets.size() != 1 || P->Unowned)
    return false;
  const Object &Holder = *P->Targets[0].Base;
  if (Holder.Life > Object::Temporary || Holder.Born < I.frameStart())
    return false;
  const bool IsElement = !P->Targets[0].Path.empty();
  const bool IsRoot = Holder.Decl && Holder.Decl->Number == Root->Number;
  const ir::Liveness &Live = I.liveness();
  return !Live.isReadAfter(*I.Statement, Root->Number, IsRoot && IsElement) &&
         (IsRoot || !Holder.Decl ||
          !Live.isReadAfter(*I.Statement, Holder.Decl->Number,
                            /*OnlyAfterLoops=*/true));
}

void examineRebinding(Interpreter &I, const Value &Place, const Value &Old,
                      const Value &New, const Node &At) {
  const auto *Was = Old.as<Tensor>();
  if (!Was || !New.as<Tensor>() || At.is(ir::Initialises) ||
      I.Reports != Reporting::Everything ||
      (At.Code != Op::Assign && At.Code != Op::Accumulate))
    return;
  const Address &Target = Place.as<Pointer>()->Targets[0];
  const bool IsParameter = !Was->Owners.empty();
  const bool IsView = !intersects(Was->Handles, Was->Bases);
  if ((!IsParameter && !Target.Path.empty()) ||
      (Target.Base->Life != Object::Local && !IsParameter) ||
      !isLastUse(I, Place, At[0]))
    return;
  // A state that a call hands back is received whether or not it is wanted.
  bool Received = At[1].Code == Op::Take;
  if (At[1].Code == Op::Call || At[1].On == Kind::Module)
    ir::walk(At[1], [&](const Node &N) {
      Received |= N.Code == Op::Load && N.Text == At.Text;
    });
  // No write could give a part of a tensor another device or dtype.
  const Operator *Row =
      At[1].Code == Op::Library ? I.M.op(At[1].Name) : nullptr;
  // As `init::uniform_` does, a call may hand back what it has written to.
  if (New.as<Tensor>()->Handles == Was->Handles &&
      New.as<Tensor>()->Memory == Was->Memory)
    return;
  const bool Converts = IsView && Row && Row->Storage == StorageRule::Convert &&
                        At[1].size() && At[1][0].Text == At.Text;
  if ((Received || Converts) && !IsParameter)
    return;
  // Some other holder must be there to miss the new values.
  const bool Shared =
      IsParameter || Was->Born < I.frameStart() ||
      ((IsView || Old.Varies) && I.isHeldElsewhere(*Was, Place));
  // `previous = current` is how a handle is meant to be used.
  const bool Outlasts = I.outlivesLoop(Place) && !I.Loops.back().IsCalls &&
                        Target.Base->Decl &&
                        Target.Base->Decl->Code == Op::Declare;
  if (Shared && (IsParameter || !Outlasts))
    I.Seen.LostWrites.add(
        {{I.site(At), At.Code == Op::Assign ? New.From : nullptr},
         IsParameter ? LostWrite::Parameter
         : IsView    ? LostWrite::View
                     : LostWrite::Handle,
         Target.Base->Decl
             ? Site{Target.Base->Decl, Target.Base->Decl, I.Function}
             : Site()});
}

void examineWrite(Interpreter &I, const Call &C) {
  const Operand &Target = C.Args[0];
  const Tensor &T = *Target.Val.as<Tensor>();
  if (!T.Gathered || !C.At.is(ir::Discarded) ||
      I.Reports != Reporting::Everything)
    return;
  const Node *Root = rootOf(Target.At);
  const bool InStatement = T.Gathered.Statement == I.Statement;
  if (InStatement ||
      (T.Gathered.In == I.Function && Root && Target.At->Code == Op::Load &&
       T.Gathered.Statement->Code == Op::Statement &&
       T.Gathered.Statement->size() == 1 &&
       (*T.Gathered.Statement)[0].Text == Target.At->Text &&
       isLastUse(I, Target.Place, *Target.At) &&
       !I.isHeldElsewhere(T, Target.Place)))
    I.Seen.LostWrites.add(
        {{I.site(C.At), Target.At}, LostWrite::Copy, T.Gathered});
}

} // namespace torchtidy::analysis
