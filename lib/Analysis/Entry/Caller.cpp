//===- Caller.cpp - Standing in for callers that are not visible ----------===//

#include "Analysis/Entry/Caller.h"
#include "Analysis/Library/Library.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using torchtidy::ir::Node;
using torchtidy::ir::Op;
using torchtidy::ir::Symbol;

namespace torchtidy::analysis {
namespace {

/// How many pointers lead from a test's variable to an object that it tests.
constexpr unsigned MaxOwners = 3;

class Caller {
public:
  Caller(Machine &I, Reader &Source, const Group &G)
      : I(I), Source(Source), G(G),
        Constructors(ArrayRef(G.Members).take_while([](const Group::Member &M) {
          return M.Of->Function->is(ir::Constructor);
        })),
        Members(ArrayRef(G.Members).drop_front(Constructors.size())) {}

  void run() {
    I.Function = &G.first();
    I.Statement = I.Function->Decl;
    I.Incomplete = G.Incomplete;
    I.Supposed = G.Supposed;
    I.Now.DefaultType = G.DefaultType;
    I.OnDivergence = [this] { leaveShared(); };
    I.On.ScopeEnds += [this](ArrayRef<const Object *> Dying, const Value &) {
      if (I.Function->Decl->Where.File == I.TestFile)
        for (const Object *O : Dying)
          noteMembers(I.read(Value::pointerTo(O)), MaxOwners);
    };
    construct();
    if (!G.Repeats) {
      for (const Group::Member &M : Members)
        call(M, M.Reports);
    } else {
      Loop Calls;
      Calls.IsCalls = true;
      // A first round lets each method see what the others leave behind.
      Calls.Trips = 1;
      if (Members.size() > 1)
        I.iterate(Calls, [&] { return round(/*Quietly=*/true); });
      Calls.Trips.reset();
      I.iterate(Calls, [&] { return round(/*Quietly=*/false); });
    }
    leaveShared();
    I.OnDivergence = nullptr;
  }

private:
  void construct() {
    if (!G.Class)
      return;
    Self = Value::pointerTo(I.allocate(Object::Local, {}));
    I.construct(Self, nullptr, G.Class->is(ir::OfModule));
    const State Before = I.Now;
    State After;
    for (const Group::Member &M : Constructors) {
      I.Now = Before;
      call(M, M.Reports);
      After.absorb(std::exchange(I.Now, {}), I.Join);
    }
    I.Now = After.Live ? After : Before;
    GradLeftOff = I.Now.isGradSwitchedOff();
    if (G.Class->is(ir::OfModule)) {
      mayMove(I, Self);
      I.mayLoad(identitiesBelow(I, Self));
    }
    // Users fill in a public member that is left empty or has a placeholder,
    // and switch public flags.
    I.changeRecord(Self, [&](Record &R) {
      erase_if(R.Slots, [&](const auto &Slot) {
        const CallGraph::Variable *V = Source.variable(Slot.first.Name);
        const int64_t Flag = Slot.second.constant().value_or(-1);
        const Tensor *T = Slot.second.template as<Tensor>();
        const bool IsPlaceholder = T && !T->Registered &&
                                   T->Attachment == Graph::None &&
                                   elementCount(T->Sizes).value_or(2) <= 1;
        return V && (!V->Private || G.Incomplete) &&
               (Slot.second.isEmpty() || Flag == 0 || Flag == 1 ||
                IsPlaceholder);
      });
    });
  }

  bool round(bool Quietly) {
    for (const Group::Member &M : Members) {
      State NotCalled = Members.size() > 1 ? I.Now : State();
      call(M, Quietly ? Reporting::Nothing : M.Reports);
      I.Now.absorb(std::move(NotCalled), I.Join);
    }
    return true;
  }

  /// Each call gets new tensors, numbers and names, and the same objects.
  Operand argument(const Node &Param) {
    if (!Param.is(ir::Mutable) &&
        is_contained({Kind::Tensor, Kind::Int, Kind::Real, Kind::String,
                      Kind::List, Kind::Tuple},
                     Param.Type))
      return {nullptr, I.unknown(Param.Type),
              Param.Type == Kind::List && Param.is(ir::IsPlace)
                  ? I.temporary({})
                  : Value()};
    const Object *&Kept = Arguments[&Param];
    if (!Kept)
      Kept = I.allocate(Object::Outside, {});
    const Value Place = Value::pointerTo(Kept);
    return {nullptr, I.load(Place, Param.Type), Place};
  }

  void call(const Group::Member &M, Reporting Reports) {
    const Symbol &F = *M.Of->Function;
    const SaveAndRestore Reported(I.Reports, Reports);
    // A function that only flips a switch is there for its callers to pair.
    erase_if(I.Now.Switches, [&](const Switch *S) {
      return S->Born > std::max(I.CallStart, I.lastPass());
    });
    I.CallStart = I.tick();
    I.CallerMissed = M.CallerMissed || M.Of->isTest();
    I.CallerIsPython = M.Of->IsBound;
    I.TestFile = M.Of->isTest() ? F.Decl->Where.File : "";
    I.Now.GradMode =
        GradLeftOff || I.Now.isGradSwitchedOff() ? Tri::Maybe : M.GradMode;
    if (F.is(ir::HasThis) && !Self.as<Pointer>())
      Self = Value::pointerTo(I.allocate(Object::Outside, {}));
    Value Result;
    I.scoped([&] {
      if (const Symbol *SetUp = G.Class && M.Of->isTest()
                                    ? I.method(*G.Class, names::SetUp, 0)
                                    : nullptr)
        I.invoke(*SetUp, Self, {}, *F.Decl);
      SmallVector<Operand> Args;
      for (const Node *Param : F.Decl->Children)
        if (Param->Code == Op::Param)
          Args.push_back(argument(*Param));
      if (isForward(F, ir::OfAutograd) && !Args.empty())
        Result = I.applyFunction(F, ArrayRef(Args).drop_front(), *F.Decl);
      else
        Result = I.invoke(F, Self, Args, *F.Decl);
    });
    I.Now.DeviceSet = false;
    I.Now.Facts = {};
    I.walk(Result, [&](const Value &V) { leave(V, Result); });
    I.On.EntryReturned(F, Result, Self);
  }

  /// The caller gets `V`, which is in `Result` or else in the state.
  void leave(const Value &V, const Value &Result) {
    if (const auto *T = V.as<Tensor>())
      I.Histories.escape(*T);
    I.On.Left(V, Result);
  }

  /// Notes the graphs in the members of an object that a test has done with.
  void noteMembers(const Value &V, unsigned Owners) {
    if (V.as<Pointer>() && Owners)
      return noteMembers(I.read(V), Owners - 1);
    const auto *R = V.as<Record>();
    if (!R || R->Is != Kind::Record)
      return;
    for (const auto &[Name, Member] : R->Slots) {
      if (Name.isElement())
        break;
      const Value Held = Member.as<Pointer>() ? I.read(Member) : Member;
      if (Held.hasTensors())
        Tested.emplace_back(Name.Name, Held);
      noteMembers(Member, Owners);
    }
  }

  /// Marks what code outside the analysis can still reach.
  void leaveShared() {
    DenseSet<const CallGraph::Item *> Ran;
    for (const Symbol *F : I.Reached.Ran)
      Ran.insert(Source.item(F));
    const auto AllUsersRan = [&](const CallGraph::Variable *V) {
      return V && all_of(V->Users, [&](const CallGraph::Item *User) {
               return Ran.contains(User);
             });
    };
    const auto Leave = [&](const Value &V) { leave(V, {}); };
    I.Now.walkObjects(
        [&](const Object &O) {
          if (O.Life != Object::Global)
            return O.Life == Object::Outside;
          return !O.Decl ||
                 (O.Decl->is(ir::InHeader) && !O.Decl->is(ir::Internal)) ||
                 !AllUsersRan(Source.variable(O.Decl->Name));
        },
        Leave);
    // A test may leave out the method that needs them.
    for (const auto &[Name, Member] : std::exchange(Tested, {}))
      if (const CallGraph::Variable *V = Source.variable(Name);
          V && any_of(V->Users, [&](const CallGraph::Item *User) {
            return User->RunsBackward && !Ran.contains(User);
          }))
        visitTensors(Member, [&](const Tensor &T, const Value &) {
          I.Histories.escape(T);
        });
    I.On.Abandoned(Self);
    const Value Contents = I.read(Self);
    if (const auto *R = Contents.as<Record>())
      for (const auto &[Name, Member] : R->Slots)
        if (const CallGraph::Variable *V = Source.variable(Name.Name);
            G.Incomplete || !AllUsersRan(V) || V->Exposed)
          I.walk(Member, Leave);
  }

  Machine &I;
  Reader &Source;
  const Group &G;
  ArrayRef<Group::Member> Constructors;
  ArrayRef<Group::Member> Members;
  /// A constructor turned grad mode off for its thread.
  bool GradLeftOff = false;
  Value Self;
  /// By the member's key.
  std::vector<std::pair<StringRef, Value>> Tested;
  DenseMap<const Node *, const Object *> Arguments;
};

} // namespace

void callGroup(Machine &I, Reader &Source, const Group &G) {
  Caller(I, Source, G).run();
}

} // namespace torchtidy::analysis
