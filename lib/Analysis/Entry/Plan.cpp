//===- Plan.cpp - Choosing the entry points -------------------------------===//
//
// A function is run from its callers where it has any. The work goes in waves:
// each takes the functions that no run has come to although all their callers
// are done. The runs of one wave do not depend on one another.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Engine/Interpreter.h"
#include "Analysis/Entry/Runs.h"
#include "libtorch-tidy/IR/SkipReasons.h"
#include "libtorch-tidy/Model/Names.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using torchtidy::ir::Node;
using torchtidy::ir::Op;
using torchtidy::ir::Symbol;

namespace torchtidy::analysis {
namespace {

using Item = CallGraph::Item;
using Filter = function_ref<bool(const Item &)>;

struct Progress {
  /// It has been analysed, or given up on.
  bool Done = false;
  /// It ran only on objects of which nothing was known, as one of several
  /// targets of a call, or in part, so its values have not been judged.
  bool NeedsOwnRun = false;
  /// Unknown code was given it, in this grad mode, and it awaits its own run.
  std::optional<Tri> HandedOver;
  bool WasEntry = false;
  /// A group of the coming wave answers for it.
  bool Claimed = false;
};

StringRef fileOf(const Item &F) { return F.Function->Decl->Where.File; }

/// Whether another file calls it, as others that are not visible could.
bool isLibraryFunction(const Item &F) {
  return F.UsesTorch && Interpreter::isOpen(*F.Function) &&
         !F.Function->is(ir::Destructor) &&
         any_of(F.Callers,
                [&](const Item *C) { return fileOf(*C) != fileOf(F); });
}

/// Where projects keep the programs that only try their library out.
bool isTrialFolder(StringRef Name) {
  Name.consume_back_insensitive("s");
  return is_contained({"test", "testing", "unittest", "unit_test", "example",
                       "sample", "demo", "bench", "benchmark"},
                      Name.lower());
}

class Plan {
public:
  Plan(const ir::Program &P, const Model &M, MakeObserver Observe,
       const Options &Opts)
      : P(P), Calls(P, M), Runner(P, M, Calls, Observe, Opts),
        States(Calls.order().size()) {}

  Outcome run() {
    for (const ir::UnitInfo &Unit : P.units())
      for (const Node *Decl : Unit.Root->Children)
        if (Decl->Code == Op::Skipped)
          All.SkippedFunctions.push_back(
              {Decl->Where, Decl->Text, Decl->Name, Unit.Root});
    All.Results.push_back(Runner.survey());
    findChangedDefaults();
    for (const Item *F : Calls.order())
      if (F->isTest())
        TestFiles.insert(fileOf(*F));
    for (std::vector<Group> Wave; !(Wave = nextWave()).empty();) {
      std::vector<RunResult> Results = Runner.run(Wave);
      for (auto [G, Result] : zip(Wave, Results))
        record(G, Result);
    }
    for (RunResult &Result : Runner.run(supposedWave()))
      if (Result.Finished)
        All.Results.push_back(std::move(Result.Seen));
    return std::move(All);
  }

private:
  Progress &state(const Item &F) { return States[F.Index]; }

  /// Once a function leaves the default dtype changed, no other entry point in
  /// its program can know it.
  void findChangedDefaults() {
    std::vector<Group> Alone;
    for (const Item *Root : Calls.order())
      if (Root->SetsDefaultType && Root->Callers.empty())
        Alone.emplace_back().Members.push_back({Root});
    const std::vector<RunResult> Results = Runner.run(Alone);
    for (const auto [G, Result] : zip(Alone, Results))
      if (Result.ChangesDefault)
        DefaultChangers.push_back(&G.first());
  }

  /// A program may take just one training step with a library's function, and
  /// so never show what its steps leave behind.
  std::vector<Group> supposedWave() {
    const auto IsWanted = [&](const Item &F) {
      return F.RunsBackward && isLibraryFunction(F) && !state(F).WasEntry;
    };
    std::vector<Group> Wave;
    DenseSet<const Item *> Taken;
    for (const Item *F : Calls.order()) {
      if (!IsWanted(*F) || Taken.contains(F))
        continue;
      Group &G = Wave.emplace_back(groupOf(*F, IsWanted));
      G.Supposed = true;
      for (Group::Member &M : G.Members)
        if (IsWanted(*M.Of) && Taken.insert(M.Of).second)
          M = {M.Of, Reporting::Everything, Tri::Yes, /*CallerMissed=*/true};
    }
    return Wave;
  }

  DType initialDefault(const Symbol &First) const {
    const ir::UnitInfo *Home = First.Home;
    const bool Changed = any_of(DefaultChangers, [&](const Symbol *Changer) {
      return Changer != &First && (!Home->Main || Changer->Home == Home);
    });
    return Changed && &First != Home->Main ? DType::Unknown : DType::Float32;
  }

  bool isReady(const Item &F) {
    return all_of(F.Callers, [&](const Item *C) {
      return state(*C).Done || !C->UsesTorch;
    });
  }

  /// Whether the coming wave should answer for all of `F`.
  bool isDue(const Item &F) {
    const Progress &S = state(F);
    return !S.Claimed && (S.HandedOver || (!S.Done && isReady(F)));
  }

  std::vector<Group> nextWave() {
    std::vector<Group> Wave;
    const auto Take = [&](Filter IsWanted, size_t Most) {
      for (const Item *F : Calls.order())
        if (F->UsesTorch && Wave.size() < Most && !state(*F).Claimed &&
            IsWanted(*F))
          Wave.push_back(groupOf(*F, Most > 1 ? IsWanted : nullptr));
      return !Wave.empty();
    };
    // In a circle of calls, none is ready until one has been run.
    if (!Take([&](const Item &F) { return isDue(F); }, SIZE_MAX) &&
        !Take([&](const Item &F) { return !state(F).Done; }, 1))
      Take([&](const Item &F) { return state(F).NeedsOwnRun; }, SIZE_MAX);
    return Wave;
  }

  Group::Member member(const Item &F, const Item &Wanted) {
    Progress &S = state(F);
    Group::Member M{&F};
    if (isDue(F) || (&F == &Wanted && !S.Done)) {
      // A caller that never got here may have held a guard.
      const bool Unreached =
          F.MayBeGuarded || F.Function->is(ir::OfAutograd) ||
          (S.HandedOver ? S.HandedOver != Tri::Yes
                        : F.Function->is(ir::Lambda) ||
                              (!F.Callers.empty() &&
                               F.Function->Decl->Label != names::Forward));
      M = {&F, Reporting::Everything, Unreached ? Tri::Maybe : Tri::Yes,
           !S.HandedOver && (F.IsCalled || F.Function->is(ir::Lambda))};
    } else if (S.NeedsOwnRun) {
      M.Reports = Reporting::Values;
    }
    S.Claimed |= M.Reports != Reporting::Nothing;
    return M;
  }

  /// The methods that code outside the class may call, and those that would
  /// otherwise each need such a run of their own.
  void addMethods(Group &G, const Item &Wanted, StringRef ClassKey,
                  Filter IsWanted) {
    SmallSetVector<const Item *, 16> Methods;
    for (const Symbol *Method : P.methods(ClassKey, *Wanted.Function->Home)) {
      G.Incomplete |= !Method;
      if (const Item *One = Calls.item(Method))
        Methods.insert(One);
    }
    Methods.insert(&Wanted);
    for (const Item *One : Methods) {
      const Symbol &Method = *One->Function;
      const auto IsMethod = [&](const Item *C) { return Methods.contains(C); };
      const bool Entry =
          !Method.is(ir::Private | ir::Destructor) && Method.is(ir::HasThis) &&
          (Method.is(ir::Constructor)
               ? Method.Decl->attribute("class") == ClassKey
               : state(*One).HandedOver || none_of(One->Callers, IsMethod));
      // A fixture serves one test, which is all that calls its methods.
      if (Wanted.isTest() && One != &Wanted && !Method.is(ir::Constructor))
        continue;
      const bool Joins = IsWanted && One->UsesTorch && Method.is(ir::HasThis) &&
                         !Method.is(ir::Constructor | ir::Destructor) &&
                         !state(*One).Claimed && IsWanted(*One);
      if (One == &Wanted || Entry || Joins)
        G.Members.push_back(member(*One, Wanted));
    }
  }

  Group groupOf(const Item &Wanted, Filter IsWanted) {
    const Symbol &F = *Wanted.Function;
    const StringRef ClassKey = F.Decl->attribute("class");
    Group G;
    G.Class = F.is(ir::HasThis) ? P.resolve(ClassKey, *F.Home) : nullptr;
    if (G.Class) {
      addMethods(G, Wanted, ClassKey, IsWanted);
    } else if (Wanted.UsesGlobals && &F != F.Home->Main && !F.is(ir::HasThis)) {
      for (const Symbol *Other : F.Home->Symbols)
        if (const Item *One = Calls.item(Other);
            One == &Wanted ||
            (One && One->UsesGlobals && isDue(*One) &&
             !Other->is(ir::HasThis) && Other != F.Home->Main))
          G.Members.push_back(member(*One, Wanted));
    } else {
      G.Members.push_back(member(Wanted, Wanted));
    }
    const auto IsConstructor = [](const Group::Member &M) {
      return M.Of->Function->is(ir::Constructor);
    };
    SmallVector<Group::Member> Others(G.Members);
    erase_if(Others, IsConstructor);
    erase_if(G.Members, std::not_fn(IsConstructor));
    append_range(G.Members, Others);
    G.DefaultType =
        initialDefault(Others.empty() ? G.first() : *Others[0].Of->Function);
    G.Repeats =
        &F != F.Home->Main && !Wanted.isTest() &&
        (F.is(ir::HasThis) || Wanted.UsesGlobals ||
         any_of(F.Decl->Children, [](const Node *Param) {
           return Param->is(ir::Mutable) || Param->Type == Kind::Pointer ||
                  Param->Type == Kind::Owner || Param->Type == Kind::Tensor;
         }));
    return G;
  }

  const Item &named(const Mention &M) const {
    return *Calls.item(P.unit(M.Unit)->ByKey.lookup(M.Key));
  }

  void skip(const Item &F, StringRef Why) {
    const Node &Decl = *F.Function->Decl;
    All.SkippedFunctions.push_back(
        {Decl.Where, Decl.Text, Why, F.Function->Home->Root});
  }

  /// Whether `Caller` is among the tests or examples of the library that has
  /// `F`.
  bool onlyTries(const Item &Caller, const Item &F) const {
    const StringRef File = fileOf(Caller);
    if (TestFiles.contains(File))
      return !TestFiles.contains(fileOf(F));
    const StringRef Folder = sys::path::parent_path(File);
    return any_of(
        drop_begin(make_range(sys::path::begin(Folder), sys::path::end(Folder)),
                   closeness(Folder, fileOf(F))),
        isTrialFolder);
  }

  void handOver(const Mention &M) {
    if (Progress &S = state(named(M)); !S.WasEntry && named(M).UsesTorch)
      S.HandedOver =
          M.Flag && S.HandedOver != Tri::Maybe ? Tri::Yes : Tri::Maybe;
  }

  void entered(const Item &F, bool Judged) {
    Progress &S = state(F);
    S.NeedsOwnRun =
        !Judged && !F.Function->is(ir::Lambda) && (!S.Done || S.NeedsOwnRun);
    S.Done = true;
  }

  void record(const Group &G, RunResult &Result) {
    for (const Mention &M : Result.Entered)
      entered(named(M), M.Flag);
    // Another caller's arguments may choose the rest.
    for (const Mention &M : Result.Partly)
      entered(named(M), M.Flag && !isLibraryFunction(named(M)));
    for (const Mention &M : Result.Shallow)
      skip(named(M), ir::TooManyStepsInCalls);
    for (const Group::Member &M : G.Members) {
      Progress &S = state(*M.Of);
      if (M.Reports == Reporting::Nothing)
        continue;
      if (Result.Crashed)
        skip(*M.Of, ir::AnalysisCrashed);
      else if (!Result.Finished && !S.Done)
        skip(*M.Of, ir::TooManySteps);
      S = {/*Done=*/true, false, std::nullopt,
           S.WasEntry || M.Reports == Reporting::Everything};
    }
    for (const Mention &M : Result.HandedOver)
      handOver(M);
    // Tests and examples are not a library's only callers.
    for (const Mention &M : Result.Used)
      if (all_of(named(M).Callers,
                 [&](const Item *C) { return onlyTries(*C, named(M)); }))
        handOver(M);
    All.Claims.merge(Result.Claims);
    if (Result.Finished)
      All.Results.push_back(std::move(Result.Seen));
  }

  const ir::Program &P;
  const CallGraph Calls;
  Runs Runner;
  std::vector<Progress> States;
  SmallVector<const Symbol *> DefaultChangers;
  StringSet<> TestFiles;
  Outcome All;
};

} // namespace

Outcome analyse(const ir::Program &P, const Model &M, MakeObserver Observe,
                const Options &Opts) {
  return Plan(P, M, Observe, Opts).run();
}

} // namespace torchtidy::analysis
