//===- Roots.cpp - Standing in for callers that are not visible -----------===//
//
// Functions are run from their callers where there are any. The rest are run by
// a made-up caller, which constructs their object and calls them over and over,
// in turn with the other functions that share their members or globals.
//
//===----------------------------------------------------------------------===//

#include "Library.h"
#include "Schedule.h"
#include "libtorch-tidy/IR/SkipReasons.h"
#include "libtorch-tidy/Model/Names.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using torchtidy::ir::Node;
using torchtidy::ir::Op;
using torchtidy::ir::Symbol;

namespace torchtidy::analysis {
namespace {

using Item = Schedule::Item;

/// A root that runs out of steps is tried again without the later runs of the
/// calls that repeat most, which still follows every call to its full depth.
/// The attempts after that lose depth, and say so.
constexpr Limits Attempts[] = {
    {16, 4'000'000}, {16, 4'000'000, 128}, {3, 4'000'000}, {1, 8'000'000}};

constexpr size_t MaxShares = 4;

struct Member {
  Item *Function = nullptr;
  Reporting Reports = Reporting::Nothing;
  Tri GradMode = Tri::Yes;
};

/// Functions that the made-up caller calls in turn.
struct Group {
  const Symbol *Class = nullptr;
  SmallVector<Member> Constructors;
  SmallVector<Member> Members;
  /// Some of the class's methods are defined elsewhere.
  bool Incomplete = false;
  bool Repeats = false;
};

class Caller {
public:
  Caller(Interpreter &I, const Schedule &S, const Group &G)
      : I(I), S(S), G(G) {}

  void run() {
    SmallVector<Item *> All;
    for (const Member &M : concat<const Member>(G.Constructors, G.Members))
      All.push_back(M.Function);
    I.Function = All.front()->Function;
    I.Statement = I.Function->Decl;
    IsMain = I.Function == I.Function->Home->Main;
    I.Incomplete = G.Incomplete;
    I.UsesTorch = [this](const Symbol &F) {
      return !S.item(&F) || S.item(&F)->UsesTorch;
    };
    I.OnDivergence = [this] { escapeShared(); };
    std::optional<DenseSet<const Item *>> Reached;
    I.StartsInitialised = [&](const Symbol &Global) {
      // A flag or a count is there to be changed, perhaps by a parser.
      if (isScalar(Global.Decl->Type) || IsMain)
        return !isScalar(Global.Decl->Type);
      if (!Reached)
        Reached = Schedule::reachable(All);
      const Schedule::Variable *V = S.variable(Global.Decl->Name);
      return V && all_of(V->Users, [&](const Item *User) {
               return Reached->contains(User);
             });
    };

    construct();
    if (!G.Repeats) {
      for (const Member &M : G.Members)
        call(M, M.Reports);
    } else {
      // A first round lets each method see what the others leave behind.
      if (G.Members.size() > 1)
        I.iterate(1, /*IsCalls=*/true, [&] { return round(/*Quietly=*/true); });
      I.iterate(std::nullopt, /*IsCalls=*/true,
                [&] { return round(/*Quietly=*/false); });
    }
    escapeShared();
    I.Histories.finish();
    I.Storages.finish();
    I.Pointers.finish();
    I.Passes.finish();
    I.Registry.finish();
  }

private:
  void construct() {
    if (!G.Class)
      return;
    Self = Value::pointerTo(I.allocate(Object::Local, {}));
    I.construct(Self, nullptr, G.Class->is(ir::OfModule));
    const State Before = I.Now;
    State After;
    for (const Member &M : G.Constructors) {
      I.Now = Before;
      call(M, M.Reports);
      After.absorb(std::exchange(I.Now, {}), I.Join);
    }
    I.Now = After.Live ? After : Before;
    GradLeftOff = any_of(I.Now.Switches,
                         [](const Switch *S) { return S->Modules.empty(); });
    if (G.Class->is(ir::OfModule)) {
      mayMove(I, Self);
      I.Registry.loaded(identitiesBelow(I, Self));
    }
    // Users fill in a public member that is left empty, and switch public
    // flags.
    changeContainer(I, Self, [&](Record &R) {
      erase_if(R.Slots, [&](const auto &Slot) {
        const Schedule::Variable *V = S.variable(Slot.first.Name);
        const int64_t Flag = Slot.second.constant().value_or(-1);
        return V && (!V->Private || G.Incomplete) &&
               (Slot.second.isEmpty() || Flag == 0 || Flag == 1);
      });
    });
  }

  bool round(bool Quietly) {
    for (const Member &M : G.Members) {
      State NotCalled = G.Members.size() > 1 ? I.Now : State();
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
      return {nullptr, I.unknown(Param.Type, I.tick()), {}};
    const Object *&Kept = Arguments[&Param];
    if (!Kept)
      Kept = I.allocate(Object::Outside, {});
    const Value Place = Value::pointerTo(Kept);
    return {nullptr, I.load(Place, Param.Type), Place};
  }

  void call(const Member &M, Reporting Reports) {
    const Symbol &F = *M.Function->Function;
    const SaveAndRestore Reported(I.Reports, Reports);
    I.Now.GradMode = I.Passes.resume(GradLeftOff ? Tri::Maybe : M.GradMode);
    if (F.is(ir::HasThis) && !Self.as<Pointer>())
      Self = Value::pointerTo(I.allocate(Object::Outside, {}));
    Value Result;
    I.scoped([&] {
      SmallVector<Operand> Args;
      for (const Node *Param : F.Decl->Children)
        if (Param->Code == Op::Param)
          Args.push_back(argument(*Param));
      if (F.is(ir::OfAutograd) && F.Decl->Label == names::Forward &&
          !Args.empty())
        Result = I.applyFunction(F, ArrayRef(Args).drop_front(), *F.Decl);
      else
        Result = I.invoke(F, Self, Args, *F.Decl);
    });
    I.Kernels.endCall();
    I.Registry.handOut(F.is(ir::IsPlace) ? I.read(Result) : Result, Self);
    I.Now.walk(Result, I.Join, [&](const Value &V) { leave(V, Result); });
    I.Storages.findPinned({}, Result);
  }

  /// The caller gets `V`, which is in `Result` or else in the state.
  void leave(const Value &V, const Value &Result) {
    I.Pointers.leave(V, Result);
    if (const auto *T = V.as<Tensor>()) {
      I.Histories.escape(*T);
      I.Borrowers.leave(*T, Result);
    }
  }

  bool allUsersRan(const Schedule::Variable *V) const {
    return V && all_of(V->Users,
                       [&](const Item *User) { return Ran.contains(User); });
  }

  /// Marks what code outside the analysis can still reach.
  void escapeShared() {
    for (const Node *Decl : I.Ran)
      Ran.insert(S.item(Decl));
    const auto Escape = [&](const Value &V) { leave(V, {}); };
    I.Now.walkObjects(
        [&](const Object &O) {
          if (O.Life != Object::Global)
            return O.Life == Object::Outside;
          return !O.Decl ||
                 (O.Decl->is(ir::InHeader) && !O.Decl->is(ir::Internal)) ||
                 !allUsersRan(S.variable(O.Decl->Name));
        },
        Escape);
    const Value Members = I.read(Self);
    I.forEachTensor(Members,
                    [&](const Tensor &T) { I.Borrowers.leave(T, {}); });
    if (const auto *R = Members.as<Record>())
      for (const auto &[Name, Contents] : R->Slots)
        if (const Schedule::Variable *V = S.variable(Name.Name);
            G.Incomplete || !allUsersRan(V) || V->Exposed)
          I.Now.walk(Contents, I.Join, Escape);
  }

  Interpreter &I;
  const Schedule &S;
  const Group &G;
  bool IsMain = false;
  /// A constructor turned grad mode off for its thread.
  bool GradLeftOff = false;
  Value Self;
  DenseMap<const Node *, const Object *> Arguments;
  DenseSet<const Item *> Ran;
};

class Roots {
public:
  Roots(const ir::Program &P, const Model &M, const Options &Opts)
      : P(P), M(M), Opts(Opts), S(P, M) {}

  Observations run() {
    for (const ir::UnitInfo &Unit : P.units())
      for (const Node *Decl : Unit.Root->Children)
        if (Decl->Code == Op::Skipped)
          All.SkippedFunctions.push_back(
              {Decl->Where, Decl->Text, Decl->Name, Unit.Root});
    for (const Item *One : S.order())
      if (One->UsesTorch || One->Function->is(ir::UsesTorch))
        findDiscards(*One->Function, M, All);
    findChangedDefaults();
    for (Item *Next : S.order())
      if (Next->UsesTorch && !Next->Done)
        analyse(groupOf(*Next));
    for (Item *Next : S.order())
      if (Next->UsesTorch && Next->NeedsReceiver)
        analyse(groupOf(*Next));
    return std::move(All);
  }

private:
  /// Once a function leaves the default dtype changed, no other root in its
  /// program can know it.
  void findChangedDefaults() {
    for (Item *Root : S.order()) {
      if (!Root->SetsDefaultType || !Root->Callers.empty())
        continue;
      Interpreter I(P, M, Opts, Attempts[0]);
      Group Alone;
      Alone.Members.push_back({Root});
      Caller(I, S, Alone).run();
      if (!I.Now.Live || I.Now.DefaultType != DType::Float32)
        DefaultChangers.push_back(Root);
    }
  }

  DType initialDefault(const Group &G) const {
    const Item *First =
        (G.Members.empty() ? G.Constructors : G.Members).front().Function;
    const ir::UnitInfo *Home = First->Function->Home;
    const bool Changed = any_of(DefaultChangers, [&](const Item *Changer) {
      return Changer != First &&
             (!Home->Main || Changer->Function->Home == Home);
    });
    return Changed && First->Function != Home->Main ? DType::Unknown
                                                    : DType::Float32;
  }

  static bool isReady(const Item &F) {
    return all_of(F.Callers,
                  [](const Item *C) { return C->Done || !C->UsesTorch; });
  }

  Member member(Item &F, const Item &Wanted) const {
    if (F.Done)
      return {&F, F.NeedsReceiver ? Reporting::Values : Reporting::Nothing};
    if (&F != &Wanted && !isReady(F))
      return {&F, Reporting::Nothing};
    // A caller that never got here may have held a guard.
    const bool Unreached =
        F.MayBeGuarded || F.Function->is(ir::Lambda) ||
        F.Function->is(ir::OfAutograd) ||
        (!F.Callers.empty() && F.Function->Decl->Label != names::Forward);
    return {&F, Reporting::Everything, Unreached ? Tri::Maybe : Tri::Yes};
  }

  Group groupOf(Item &Wanted) const {
    const Symbol &F = *Wanted.Function;
    const StringRef ClassKey = F.Decl->attribute("class");
    Group G;
    G.Class = F.is(ir::HasThis) ? P.resolve(ClassKey, *F.Home) : nullptr;
    const auto Add = [&](Item &One) {
      (One.Function->is(ir::Constructor) ? G.Constructors : G.Members)
          .push_back(member(One, Wanted));
    };
    if (G.Class) {
      SmallSetVector<Item *, 16> Methods;
      for (const Symbol *Method : P.methods(ClassKey, *F.Home)) {
        G.Incomplete |= !Method;
        if (Item *One = S.item(Method))
          Methods.insert(One);
      }
      Methods.insert(&Wanted);
      for (Item *One : Methods) {
        const Symbol &Method = *One->Function;
        const bool Inherited = Method.Decl->attribute("class") != ClassKey;
        const bool Entry =
            !Method.is(ir::Private | ir::Destructor) &&
            Method.is(ir::HasThis) &&
            (Method.is(ir::Constructor) ? !Inherited
                                        : none_of(One->Callers, [&](Item *C) {
                                            return Methods.contains(C);
                                          }));
        if (One == &Wanted || Entry)
          Add(*One);
      }
    } else if (Wanted.UsesGlobals && &F != F.Home->Main && !F.is(ir::HasThis)) {
      for (const Symbol *Other : F.Home->Symbols)
        if (Item *One = S.item(Other);
            One == &Wanted ||
            (One && One->UsesGlobals && !One->Done && isReady(*One) &&
             !Other->is(ir::HasThis) && Other != F.Home->Main))
          Add(*One);
    } else {
      Add(Wanted);
    }
    G.Repeats =
        &F != F.Home->Main &&
        (F.is(ir::HasThis) || Wanted.UsesGlobals ||
         any_of(F.Decl->Children, [](const Node *Param) {
           return Param->is(ir::Mutable) || Param->Type == Kind::Pointer ||
                  Param->Type == Kind::Owner || Param->Type == Kind::Tensor;
         }));
    return G;
  }

  void skip(const Item &F, StringRef Why) {
    const Node &Decl = *F.Function->Decl;
    All.SkippedFunctions.push_back(
        {Decl.Where, Decl.Text, Why, F.Function->Home->Root});
  }

  void analyse(const Group &G) {
    SmallVector<Member> Reported = G.Constructors;
    append_range(Reported, G.Members);
    erase_if(Reported, [](const Member &One) {
      return One.Reports == Reporting::Nothing;
    });
    // An attempt is pointless if one just like it has failed.
    Limits Failed;
    for (const Member &One : Reported)
      if (const Limits Known = TooDeep.lookup(One.Function->Function);
          Known.Steps)
        Failed = Known;
    const bool Finished = any_of(Attempts, [&](const Limits &Attempt) {
      Limits Bounds = Attempt;
      // A class's methods share one run, and each is an entry point.
      if (Bounds.Repeats != Limits().Repeats)
        Bounds.Steps *= std::clamp<size_t>(G.Members.size(), 1, MaxShares);
      if (Bounds.CallDepth >= Failed.CallDepth &&
          Bounds.Steps <= Failed.Steps && Bounds.Repeats >= Failed.Repeats)
        return false;
      Interpreter I(P, M, Opts, Bounds);
      I.Now.DefaultType = initialDefault(G);
      Caller(I, S, G).run();
      if (I.exhausted()) {
        Failed = {static_cast<unsigned>(I.Deepest), Bounds.Steps,
                  std::min(I.MostRepeats, Bounds.Repeats)};
        // The last attempt is always made.
        if (&Attempt != std::end(Attempts) - 1)
          for (const Symbol *F : I.WentDeep)
            TooDeep[F] = Failed;
        return false;
      }
      for (const auto &[Decl, KnownReceiver] : I.Entered)
        if (Item *One = S.item(Decl)) {
          One->NeedsReceiver = !KnownReceiver &&
                               !One->Function->is(ir::Lambda) &&
                               (!One->Done || One->NeedsReceiver);
          One->Done = true;
        }
      All.merge(std::move(I.Seen));
      if (Bounds.CallDepth < Attempts[0].CallDepth &&
          I.Deepest >= Bounds.CallDepth)
        for (const Member &One : Reported)
          if (I.WentDeep.contains(One.Function->Function))
            skip(*One.Function, ir::TooManyStepsInCalls);
      return true;
    });
    for (const Member &One : Reported) {
      if (!Finished && !One.Function->Done)
        skip(*One.Function, ir::TooManySteps);
      One.Function->Done = true;
      One.Function->NeedsReceiver = false;
    }
  }

  const ir::Program &P;
  const Model &M;
  const Options &Opts;
  Schedule S;
  SmallVector<const Item *> DefaultChangers;
  /// The limits under which a run through a function has failed.
  DenseMap<const Symbol *, Limits> TooDeep;
  Observations All;
};

} // namespace

Observations analyse(const ir::Program &P, const Model &M,
                     const Options &Opts) {
  return Roots(P, M, Opts).run();
}

} // namespace torchtidy::analysis
