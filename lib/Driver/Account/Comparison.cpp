//===- Comparison.cpp - Findings under several configurations -------------===//

#include "Comparison.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torchtidy::driver {

static bool overlap(const LineRange &A, const LineRange &B) {
  return A.First <= B.Last && B.First <= A.Last && A.File == B.File;
}

static LineRange lineOf(const Position &Where) {
  return {Where.File, Where.Line, Where.Line};
}

std::vector<Comparison::Unit> Comparison::unitsOf(const ir::Program &Linked) {
  std::vector<Unit> All(Linked.units().size());
  DenseMap<const ir::UnitInfo *, size_t> Index;
  for (const auto [I, Info] : enumerate(Linked.units()))
    Index[&Info] = I;
  for (const ir::UnitInfo &Info : Linked.units()) {
    const size_t User = Index[&Info];
    const auto Use = [&](const ir::Symbol *Used) {
      if (!Used || Used->Home == &Info)
        return;
      All[User].Uses.insert(Index[Used->Home]);
      All[Index[Used->Home]].UsedBy.insert(User);
    };
    All[User].Root = Info.Root;
    for (const ir::Symbol *S : Info.Symbols) {
      All[User].Files.insert(S->Decl->Where.File);
      ir::walk(*S->Decl, [&](const ir::Node &N) {
        if (N.Name.empty())
          return;
        Use(Linked.resolve(N.Name, Info));
        if (N.is(ir::Virtual))
          for_each(Linked.overriders(N.Name, Info), Use);
      });
    }
  }
  return All;
}

void Comparison::add(StringRef Configuration, const ir::Program &Linked,
                     std::vector<Finding> Found) {
  Run &R =
      Runs.emplace_back(Run{Configuration.str(), std::move(Found), {}, {}});
  if (all_of(Inputs, [](const Input &In) { return In.Assumptions.empty(); }))
    return;
  if (!Configuration.empty() && !R.Found.empty())
    R.Units = unitsOf(Linked);
  const auto PlaceOf = [](const ir::Symbol &S) {
    return Place(S.Decl->Where.File, S.Decl->Where.Begin);
  };
  for (const ir::UnitInfo &Info : Linked.units())
    for (const ir::Symbol *S : Info.Symbols) {
      if (S->Decl->Code != ir::Op::Function)
        continue;
      const Place Here = PlaceOf(*S);
      R.Functions[Here].Decl = S->Decl;
      const auto Link = [&](const ir::Symbol *Callee) {
        if (!Callee || Callee->Decl->Code != ir::Op::Function ||
            PlaceOf(*Callee) == Here)
          return;
        auto &Callers = R.Functions[PlaceOf(*Callee)].Callers;
        if (!is_contained(Callers, Here))
          Callers.push_back(Here);
      };
      ir::walk(*S->Decl, [&](const ir::Node &N) {
        if (!is_contained({ir::Op::Call, ir::Op::Construct, ir::Op::Apply,
                           ir::Op::Closure},
                          N.Code))
          return;
        Link(Linked.resolve(N.Name, Info));
        if (N.is(ir::Virtual))
          for_each(Linked.overriders(N.Name, Info), Link);
      });
    }
}

SmallVector<Comparison::Place>
Comparison::Run::functionsAt(const Position &Where) const {
  SmallVector<Place> Around;
  for (auto It = Functions.lower_bound({Where.File, 0});
       It != Functions.end() && It->first.first == Where.File; ++It)
    if (const std::optional<LineRange> Lines = linesOf(*It->second.Decl);
        Lines && overlap(*Lines, lineOf(Where)))
      Around.push_back(It->first);
  return Around;
}

bool Comparison::Run::has(const Finding &F) const {
  return any_of(Found, [&](const Finding &Own) {
    return Own.Where.Line == F.Where.Line && Own.Check == F.Check &&
           Own.Where.File == F.Where.File;
  });
}

std::set<const ir::Node *> Comparison::Run::unitsBehind(StringRef File) const {
  SetVector<size_t> Reached;
  for (const auto [I, One] : enumerate(Units))
    if (One.Files.count(File))
      Reached.insert(I);
  for (const auto Next : {&Unit::UsedBy, &Unit::Uses})
    for (size_t I = 0; I < Reached.size(); ++I) {
      const std::set<size_t> &More = Units[Reached[I]].*Next;
      Reached.insert(More.begin(), More.end());
    }
  std::set<const ir::Node *> Roots;
  for (const size_t I : Reached)
    Roots.insert(Units[I].Root);
  return Roots;
}

bool Comparison::refutes(const Run &Other, const Finding &F, const Run &Own) {
  if (Other.Configuration == Own.Configuration || Other.has(F))
    return false;
  // The other must have the very code, and all that the trace goes through.
  const auto Compiles = [](const Run &R, const Position &Where) {
    bool Found = false;
    for (const Place &P : R.functionsAt(Where))
      ir::walk(*R.Functions.at(P).Decl, [&](const ir::Node &N) {
        Found |= N.Where.Line == Where.Line && N.Where.File == Where.File;
      });
    return Found;
  };
  if (!Compiles(Other, F.Where) || any_of(F.Notes, [&](const Note &N) {
        return Compiles(Own, N.Where) && !Compiles(Other, N.Where);
      }))
    return false;
  const SmallVector<Place> Around = Own.functionsAt(F.Where);
  SetVector<Place, std::vector<Place>, std::set<Place>> Above(Around.begin(),
                                                              Around.end());
  bool AnyEntry = false;
  for (size_t I = 0; I < Above.size(); ++I) {
    const Function &One = Own.Functions.at(Above[I]);
    Above.insert(One.Callers.begin(), One.Callers.end());
    if (!One.Callers.empty())
      continue;
    const auto There = Other.Functions.find(Above[I]);
    if (There == Other.Functions.end())
      return false;
    AnyEntry |= !There->second.Callers.empty();
  }
  return AnyEntry;
}

std::set<std::string> Comparison::flagsBehind(const Finding &F,
                                              const Run &Own) const {
  const std::set<const ir::Node *> Roots = Own.unitsBehind(F.Where.File);
  std::set<std::string> Flags;
  for (const Input &In : Inputs)
    for (const Assumption &A : In.Assumptions)
      if (A.Configuration == Own.Configuration && Roots.count(In.Unit->Root))
        Flags.insert(A.Flags.begin(), A.Flags.end());
  // A unit can also matter by what it no longer calls.
  if (Flags.empty())
    for (const StringRef Flag : split(Own.Configuration, ' '))
      Flags.insert(Flag.str());
  return Flags;
}

void Comparison::label(Finding &F, const Run &Own) const {
  std::vector<LineRange> Trace = F.Origins, Around;
  Trace.push_back(lineOf(F.Where));
  for (const Note &N : F.Notes)
    Trace.push_back(lineOf(N.Where));
  for (const Place &P : Own.functionsAt(F.Where))
    Around.push_back(*linesOf(*Own.Functions.at(P).Decl));

  std::set<std::string> Flags;
  const Assumption::Need *Nearest = nullptr;
  bool OnTrace = false;
  for (const std::vector<LineRange> *Lines : {&Trace, &Around}) {
    for (const Input &In : Inputs)
      for (const Assumption &A : In.Assumptions)
        for (const Assumption::Need &N : A.Needs)
          if (A.Configuration == Own.Configuration &&
              any_of(*Lines,
                     [&](const LineRange &L) { return overlap(L, N.Lines); })) {
            Flags.insert(N.Flags.begin(), N.Flags.end());
            OnTrace = Lines == &Trace;
            const auto Rank = [&](const LineRange &L) {
              return std::tuple(overlap(L, lineOf(F.Where)), L.First, L.File);
            };
            if (!Nearest || Rank(N.Lines) > Rank(Nearest->Lines))
              Nearest = &N;
          }
    if (Nearest)
      break;
  }
  // They were only tried together, so it is not known which of these it needs.
  if (!OnTrace)
    Flags = flagsBehind(F, Own);
  F.Macros.assign(Flags.begin(), Flags.end());
  F.Message +=
      (OnTrace || Flags.size() == 1 ? " (with " : " (with some or all of ") +
      join(F.Macros, " ") + ")";
  if (Nearest)
    F.Notes.push_back({{Nearest->Lines.File, Nearest->Lines.First, 1},
                       "this code is compiled with " +
                           join(Nearest->Flags, " ") +
                           ", which the build's flags lack",
                       {}});
}

std::vector<Finding> Comparison::findings() const {
  std::vector<Finding> All;
  for (const Run &Own : Runs)
    for (const Finding &F : Own.Found) {
      if (any_of(Runs, [&](const Run &R) { return refutes(R, F, Own); }))
        continue;
      All.push_back(F);
      if (none_of(Runs, [&](const Run &R) {
            return R.Configuration.empty() && R.has(F);
          }))
        label(All.back(), Own);
    }
  return All;
}

} // namespace torchtidy::driver
