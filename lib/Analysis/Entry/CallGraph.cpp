//===- CallGraph.cpp - Who refers to whom in a program --------------------===//

#include "Analysis/Entry/CallGraph.h"
#include "libtorch-tidy/Model/Names.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using torchtidy::ir::Node;
using torchtidy::ir::Op;

namespace torchtidy::analysis {

const CallGraph::Variable *CallGraph::variable(StringRef Key) const {
  const auto It = Variables.find(Key);
  return It == Variables.end() ? nullptr : &It->second;
}

/// Much code has only LibTorch's logging and assertions from it.
static bool isTensorWork(const Node &N, const Model &M) {
  const auto IsTorch = [](Kind K) {
    return is_contained(
        {Kind::Tensor, Kind::DType, Kind::Device, Kind::Options, Kind::Guard,
         Kind::Module, Kind::Script, Kind::Optimizer, Kind::Data, Kind::Context,
         Kind::DeviceGuard, Kind::Scope, Kind::Queue, Kind::Accessor},
        K);
  };
  return IsTorch(N.Type) || IsTorch(N.On) || N.is(ir::OfModule) ||
         N.Code == Op::Launch ||
         (N.Code == Op::Library &&
          M.action(N.On, N.Name) == Action::SetGradMode);
}

void CallGraph::scan(const ir::Symbol &Copy, Item &Into, const ir::Program &P,
                     const Model &M) {
  const auto Link = [&](const ir::Symbol *Target, bool Calls = false) {
    if (Item *Callee = Target ? ByDecl.lookup(Target->Decl) : nullptr;
        Callee && Callee != &Into) {
      Into.Callees.insert(Callee);
      Callee->Callers.insert(&Into);
      Callee->IsCalled |= Calls;
    }
  };
  // The library calls these on an object that it is given.
  const auto LinkCallbacks = [&](StringRef Class) {
    for (const ir::Symbol *F : P.methods(Class, *Copy.Home))
      if (F && is_contained({names::Forward, names::Get}, F->Decl->Label))
        Link(F);
  };
  const auto Bind = [&](const Node &N) {
    if (const ir::Symbol *F =
            N.Code == Op::Closure ? P.resolve(N.Name, *Copy.Home) : nullptr)
      if (Item *Bound = ByDecl.lookup(F->Decl))
        Bound->IsBound = true;
  };
  // The functions in the global tables that it reads.
  SmallVector<const ir::Symbol *> Listed;
  bool CallsIndirectly = false;
  ir::walk(*Copy.Decl, [&](const Node &N) {
    Into.UsesTorch |= Copy.is(ir::UsesTorch) && isTensorWork(N, M);
    if (const Node *Target = N.size() ? N.Children[0] : nullptr;
        Target &&
        (N.Code == Op::Assign ||
         (N.Code == Op::Library && M.action(N.On, N.Name) == Action::Assign))) {
      if (Target->Code == Op::Load)
        Target = Target->Children[0];
      if (Target->Code == Op::Field)
        Variables[Target->Name].Writers.insert(&Into);
    }
    switch (N.Code) {
    case Op::Construct:
      LinkCallbacks(N.Text);
      [[fallthrough]];
    case Op::Call:
    case Op::Apply:
    case Op::Closure:
    case Op::Declare:
      if (!N.Name.empty())
        Link(P.resolve(N.Name, *Copy.Home), N.Code == Op::Call);
      if (N.is(ir::Virtual))
        for_each(P.overriders(N.Name, *Copy.Home), Link);
      break;
    case Op::Load:
      if (!N.Name.empty())
        LinkCallbacks(N.Name);
      break;
    case Op::Global:
      if (const ir::Symbol *G = P.resolve(N.Name, *Copy.Home)) {
        Into.UsesGlobals |= !G->is(ir::Constant) && !isScalar(G->Decl->Type);
        append_range(Listed, functionsIn(*G, P));
      }
      [[fallthrough]];
    case Op::Field: {
      Variable &V = Variables[N.Name];
      V.Users.insert(&Into);
      V.Private = N.is(ir::Private);
      V.Exposed = N.is(ir::InHeader) && !V.Private;
      break;
    }
    case Op::Library: {
      const std::optional<Action> Does = M.action(N.On, N.Name);
      Into.SetsDefaultType |= Does == Action::SetDefaultDType;
      Into.RunsBackward |= Does == Action::Backward;
      Into.UsesGpu |=
          !names::runtimeName(N.Name).empty() || Does == Action::LaunchByDriver;
      CallsIndirectly |= N.On == Kind::Function;
      if (Does == Action::Bind)
        ir::walk(N, Bind);
      break;
    }
    case Op::Launch:
      Into.UsesGpu = true;
      break;
    case Op::Havoc:
      for (const StringRef Name : split(N.Name, ' '))
        Named.insert(Name);
      break;
    default:
      break;
    }
  });
  for (const ir::Symbol *F : Listed)
    Link(F, CallsIndirectly);
}

ArrayRef<const ir::Symbol *> CallGraph::functionsIn(const ir::Symbol &Global,
                                                    const ir::Program &P) {
  const auto [It, New] = Tables.try_emplace(&Global);
  if (New)
    ir::walk(*Global.Decl, [&, &Found = It->second](const Node &N) {
      if (N.Code == Op::Closure)
        Found.push_back(P.resolve(N.Name, *Global.Home));
    });
  return It->second;
}

void CallGraph::spread(bool Item::*Flag) {
  SmallVector<Item *> Pending;
  for (Item &I : Items)
    if (I.*Flag)
      Pending.push_back(&I);
  while (!Pending.empty())
    for (Item *Caller : Pending.pop_back_val()->Callers)
      if (!std::exchange(Caller->*Flag, true))
        Pending.push_back(Caller);
}

DenseSet<const CallGraph::Item *>
CallGraph::reachable(ArrayRef<const Item *> From) {
  DenseSet<const Item *> Reached(From.begin(), From.end());
  SmallVector<const Item *> Pending(From);
  while (!Pending.empty())
    for (Item *Callee : Pending.pop_back_val()->Callees)
      if (Reached.insert(Callee).second)
        Pending.push_back(Callee);
  return Reached;
}

/// Code that is not understood may call any function that has one of its names,
/// and use any member.
void CallGraph::allowForUnknownCode(const ir::Program &P) {
  bool HasMain = false;
  for (const ir::UnitInfo &Unit : P.units())
    for (const Node *Decl : Unit.Root->Children) {
      HasMain |= Decl->Text == "main";
      if (Decl->Code == Op::Function)
        continue;
      ir::walk(*Decl, [&](const Node &N) {
        if (N.Code == Op::Havoc)
          for (const StringRef Name : split(N.Name, ' '))
            Named.insert(Name);
      });
    }
  Named.erase("");
  for (Item &One : Items)
    One.MayBeGuarded = One.Function->Decl->Label != names::Forward &&
                       Named.contains(One.Function->Decl->Label);
  // Several units with a `main` are taken for a whole program.
  for (auto &[Name, V] : Variables)
    V.Exposed = Named.contains(Name.rsplit("::").second) ||
                (V.Exposed && !(HasMain && P.units().size() > 1));
}

CallGraph::CallGraph(const ir::Program &P, const Model &M) {
  std::map<std::tuple<StringRef, unsigned, StringRef>, Item *> ByDefinition;
  std::vector<const ir::Symbol *> Copies;
  for (const ir::UnitInfo &Unit : P.units())
    for (const ir::Symbol *S : Unit.Symbols) {
      if (S->Decl->Code != Op::Function)
        continue;
      Item *&Known = ByDefinition[{S->Decl->Where.File, S->Decl->Where.Begin,
                                   S->Decl->Name}];
      if (!Known)
        Known = &Items.emplace_back(Item{S, Items.size()});
      ByDecl[S->Decl] = Known;
      Copies.push_back(S);
    }
  for (const ir::Symbol *S : Copies)
    scan(*S, *ByDecl[S->Decl], P, M);
  allowForUnknownCode(P);
  for (bool Item::*Flag :
       {&Item::UsesTorch, &Item::UsesGlobals, &Item::SetsDefaultType,
        &Item::UsesGpu, &Item::RunsBackward})
    spread(Flag);

  // Reverse postorder, with an explicit stack because call chains can be long.
  DenseSet<const Item *> Visited;
  for (Item &Start : reverse(Items)) {
    SmallVector<std::pair<Item *, size_t>> Stack;
    if (Visited.insert(&Start).second)
      Stack.emplace_back(&Start, 0);
    while (!Stack.empty()) {
      auto &[Current, Next] = Stack.back();
      if (Next == Current->Callees.size())
        Order.push_back(Stack.pop_back_val().first);
      else if (Item *Callee = Current->Callees[Next++];
               Visited.insert(Callee).second)
        Stack.emplace_back(Callee, 0);
    }
  }
  std::reverse(Order.begin(), Order.end());
}

} // namespace torchtidy::analysis
