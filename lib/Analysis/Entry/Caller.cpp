//===- Caller.cpp - Standing in for callers that are not visible ----------===//

#include "Analysis/Entry/Caller.h"
#include "Analysis/Library/Library.h"
#include "llvm/ADT/SetOperations.h"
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
      if (I.Function->Decl->Where.File == TestFile)
        for (const Object *O : Dying)
          noteMembers(I.read(Value::pointerTo(O)), MaxOwners);
    };
    construct();
    for (const Group::Member &M : Members)
      for (const Node *Param : M.Of->Function->Decl->Children)
        if (Param->Code == Op::Param && !Param->Name.empty() &&
            M.Reports != Reporting::Nothing)
          supplyModule(*Param, *M.Of->Function->Home);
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
    loosen(Self);
  }

  /// The one constructor from which every object of the class comes, if any.
  const Symbol *onlyConstructor(const Symbol &Class) {
    const Symbol *Found = nullptr;
    for (const Symbol *F : Source.methods(Class)) {
      if (!F || (F->is(ir::Virtual) &&
                 !Source.overriders(F->Decl->Name, *Class.Home).empty()))
        return nullptr;
      if (F->is(ir::Constructor) &&
          F->Decl->attribute("class") == Class.Decl->Name &&
          std::exchange(Found, F))
        return nullptr;
    }
    return Found;
  }

  /// A module has the layers that its constructor gives it, whatever its owner
  /// has done to their mode, device and dtype.
  void supplyModule(const Node &Param, const ir::UnitInfo &From) {
    const Symbol *Class = Source.resolve(Param.Name, From);
    const Symbol *Builder = Class ? onlyConstructor(*Class) : nullptr;
    if (!Builder || !I.Now.Live)
      return;
    State Before = I.Now;
    const Object *Made = I.allocate(Object::Outside, {});
    const Value Module = Value::pointerTo(Made);
    const auto Ran = std::exchange(I.Reached.Ran, {});
    I.construct(Module, Class, /*IsModule=*/true);
    const SaveAndRestore Quiet(I.Reports, Reporting::Nothing);
    I.scoped([&] {
      I.invoke(*Builder, Module, arguments(*Builder), *Builder->Decl);
    });
    DenseSet<const CallGraph::Item *> Builders;
    for (const Symbol *F : std::exchange(I.Reached.Ran, Ran))
      Builders.insert(Source.item(F));
    if (!I.Now.Live) {
      I.Now = std::move(Before);
      return;
    }
    I.mayChangeModules(Module);
    mayConvert(I, Module);
    I.disown(identitiesBelow(I, Module));
    forEachModule(I, Module, [&](const Value &One) {
      loosen(One);
      // Other code may have replaced a layer, as for fine-tuning.
      I.changeRecord(One, [&](Record &R) {
        erase_if(R.Slots, [&](const auto &Slot) {
          const CallGraph::Variable *V = Source.variable(Slot.first.Name);
          return V && R.Class && !set_is_subset(V->Writers, Builders);
        });
      });
    });
    Arguments[&Param] =
        Param.Type == Kind::Owner ? I.allocate(Object::Outside, Module) : Made;
  }

  /// Users fill in a public member that is left empty or has a placeholder, and
  /// switch public flags.
  void loosen(const Value &Place) {
    I.changeRecord(Place, [&](Record &R) {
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

  SmallVector<Operand> arguments(const Symbol &F) {
    SmallVector<Operand> Args;
    for (const Node *Param : F.Decl->Children)
      if (Param->Code == Op::Param)
        Args.push_back(argument(*Param));
    return Args;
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
    I.CallerIsTest = M.Of->isTest();
    TestFile = M.Of->isTest() ? F.Decl->Where.File : "";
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
      const SmallVector<Operand> Args = arguments(F);
      if (isForward(F, ir::OfAutograd) && !Args.empty())
        Result = I.applyFunction(F, ArrayRef(Args).drop_front(), *F.Decl);
      else
        Result = I.invoke(F, Self, Args, *F.Decl);
    });
    I.Now.DeviceSet = false;
    // What a constructor has required of a member holds in the methods.
    if (F.is(ir::Constructor) && I.read(Self).as<Record>())
      I.changeRecord(Self, [&](Record &R) {
        for (Value &Member : make_second_range(R.Slots))
          Member = I.refine(Member);
      });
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
  /// If it calls a test, the test's file.
  StringRef TestFile;
  /// By the member's key.
  std::vector<std::pair<StringRef, Value>> Tested;
  DenseMap<const Node *, const Object *> Arguments;
};

} // namespace

void callGroup(Machine &I, Reader &Source, const Group &G) {
  Caller(I, Source, G).run();
}

} // namespace torchtidy::analysis
