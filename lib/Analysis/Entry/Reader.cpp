//===- Reader.cpp - A run's questions about the program -------------------===//

#include "Analysis/Entry/Reader.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using torchtidy::ir::Node;
using torchtidy::ir::Symbol;

namespace torchtidy::analysis {
namespace {
class Hasher {
public:
  void add(uint64_t N) { Bytes.append(reinterpret_cast<char *>(&N), sizeof N); }
  void add(StringRef Text) {
    add(Text.size());
    Bytes += Text;
  }
  uint64_t result() const { return xxh3_64bits(Bytes); }

private:
  std::string Bytes;
};
} // namespace

uint64_t Digests::of(const Symbol *S) {
  if (!S)
    return 0;
  if (const uint64_t Old = Known.lookup(S))
    return Old;
  Hasher H;
  const Node &Unit = *S->Home->Root;
  for (const StringRef Part : {Unit.Name, Unit.Label, Unit.Text})
    H.add(Part);
  H.add(Unit.is(ir::Stable) ? 1 + Unit.Number : 0);
  H.add(S->Home->Main ? 1 + (S->Home->Main == S) : 0);
  const CallGraph::Item *Item = Calls.item(S);
  H.add(Item && (Item->UsesTorch || Item->UsesGpu));
  H.add(Item && Item->IsBound);
  StringRef File;
  ir::walk(*S->Decl, [&](const Node &N) {
    const ir::Span &At = N.Where;
    for (const uint64_t Part : std::initializer_list<uint64_t>{
             static_cast<uint64_t>(N.Code) << 24 |
                 static_cast<uint64_t>(N.Type) << 16 |
                 static_cast<uint64_t>(N.On) << 8 |
                 static_cast<uint64_t>(N.Element) | uint64_t(N.Flags) << 32,
             static_cast<uint64_t>(N.Number),
             uint64_t(At.Line) << 32 | At.Column,
             uint64_t(At.Begin) << 32 | At.End,
             uint64_t(At.LastLine) << 32 | N.size()})
      H.add(Part);
    for (const StringRef Part : {N.Name, N.Label, N.Text})
      H.add(Part);
    H.add(At.Line && std::exchange(File, At.File) != At.File ? File : "");
  });
  return Known[S] = H.result();
}

uint64_t Digests::of(const Group &G) {
  Hasher H;
  H.add(of(G.Class));
  H.add(static_cast<uint64_t>(G.DefaultType) * 8 + G.Supposed * 4UL +
        G.Incomplete * 2UL + G.Repeats);
  for (const Group::Member &M : G.Members) {
    H.add(of(M.Of->Function));
    H.add(M.CallerMissed);
    H.add(static_cast<uint64_t>(M.Reports) * 4 +
          static_cast<uint64_t>(M.GradMode));
  }
  return H.result();
}

/// Whether no function outside the group's reach uses the global.
bool Reader::isOnlyUser(StringRef Global) {
  if (!Reachable)
    Reachable = CallGraph::reachable(
        map_to_vector(G.Members, [](const auto &M) { return M.Of; }));
  const CallGraph::Variable *V = Calls.variable(Global);
  return V && all_of(V->Users, [&](const CallGraph::Item *User) {
           return Reachable->contains(User);
         });
}

Reader::Symbols Reader::lookUp(Question::Form Is, StringRef Key,
                               const ir::UnitInfo &From) {
  switch (Is) {
  case Question::Resolve:
    return {P.resolve(Key, From)};
  case Question::Own:
    return {From.ByKey.lookup(Key)};
  case Question::Overriders:
    return Symbols(P.overriders(Key, From));
  case Question::Methods:
    return Symbols(P.methods(Key, From));
  case Question::Lineage:
    return Symbols(P.lineage(Key, From));
  case Question::Initialised:
    return {isOnlyUser(Key) ? From.ByKey.lookup(Key) : nullptr};
  case Question::Variable:
    return {};
  }
  llvm_unreachable("every question is handled");
}

const Reader::Symbols &Reader::ask(Question::Form Is, StringRef Key,
                                   const ir::UnitInfo &From) {
  const Symbols *&Known = Answers[{Is, Key.data(), &From}];
  if (!Known)
    Known =
        &Log.emplace_back(Asking(Is, Key, &From), lookUp(Is, Key, From)).second;
  return *Known;
}

const Symbol *Reader::resolve(StringRef Key, const ir::UnitInfo &From) {
  return ask(Question::Resolve, Key, From)[0];
}

const Symbol *Reader::own(StringRef Key, const ir::UnitInfo &In) {
  return ask(Question::Own, Key, In)[0];
}

ArrayRef<const Symbol *> Reader::overriders(StringRef Key,
                                            const ir::UnitInfo &From) {
  return ask(Question::Overriders, Key, From);
}

ArrayRef<const Symbol *> Reader::methods(const Symbol &Class) {
  return ask(Question::Methods, Class.Decl->Name, *Class.Home);
}

ArrayRef<const Symbol *> Reader::lineage(const Symbol &Class) {
  return ask(Question::Lineage, Class.Decl->Name, *Class.Home);
}

bool Reader::usesTorch(const Symbol &Function) const {
  const CallGraph::Item *Known = Calls.item(&Function);
  return !Known || Known->UsesTorch || Known->UsesGpu;
}

bool Reader::startsInitialised(const Symbol &Global) {
  // A flag or a count is there to be changed, perhaps by a parser.
  if (isScalar(Global.Decl->Type))
    return false;
  return &G.first() == G.first().Home->Main ||
         ask(Question::Initialised, Global.Decl->Name, *Global.Home)[0];
}

const CallGraph::Variable *Reader::variable(StringRef Key) {
  ask(Question::Variable, Key, *G.first().Home);
  return Calls.variable(Key);
}

std::vector<Question> Reader::asked() const {
  DenseSet<Asking> Seen;
  std::vector<Question> All;
  for (const Asking &One : make_first_range(Log))
    if (const auto &[Is, Key, From] = One; Seen.insert(One).second)
      All.push_back(
          {static_cast<Question::Form>(Is), Key.str(), From->Root->Name.str()});
  return All;
}

std::optional<uint64_t> Reader::answer(ArrayRef<Question> Questions,
                                       Digests &Hash) {
  Hasher H;
  for (const Question &Q : Questions) {
    const ir::UnitInfo *From = P.unit(Q.Unit);
    if (!From)
      return std::nullopt;
    H.add(Q.Is);
    for (const Symbol *S : lookUp(Q.Is, Q.Key, *From))
      H.add(Hash.of(S));
    if (const CallGraph::Variable *V =
            Q.Is == Question::Variable ? Calls.variable(Q.Key) : nullptr) {
      H.add(V->Private * 2UL + V->Exposed);
      for (CallGraph::Item *User : V->Users) {
        H.add(User->RunsBackward * 2UL + V->Writers.contains(User));
        H.add(User->Function->Decl->Name);
        H.add(User->Function->Decl->Where.File);
      }
    }
  }
  return H.result();
}

} // namespace torchtidy::analysis
