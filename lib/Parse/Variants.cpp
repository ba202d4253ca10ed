//===- Variants.cpp - Files that a build compiles in several ways ---------===//

#include "libtorch-tidy/Parse/Variants.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/DJB.h"

using namespace llvm;

namespace torchtidy::driver {

FlagSet flagSetOf(const Command &C) {
  FlagSet Flags;
  for (const std::string &Flag : C.arguments())
    Flags.push_back(djbHash(Flag));
  sort(Flags);
  Flags.erase(llvm::unique(Flags), Flags.end());
  return Flags;
}

/// How many flags are in only one of the two sets.
static size_t difference(const FlagSet &A, const FlagSet &B) {
  SmallVector<uint64_t, 32> Unshared;
  std::set_symmetric_difference(A.begin(), A.end(), B.begin(), B.end(),
                                std::back_inserter(Unshared));
  return Unshared.size();
}

static size_t difference(const FlagSet &Flags, const Variant &V) {
  size_t Least = SIZE_MAX;
  for (const FlagSet &Own : V.Commands)
    Least = std::min(Least, difference(Flags, Own));
  return Least;
}

/// Whether `Callee` is as near as any of its file's variants to one of the
/// commands of `Caller`.
static bool goesWith(const Variant &Caller, const Variant &Callee,
                     ArrayRef<Variant> File) {
  return File.size() == 1 || any_of(Caller.Commands, [&](const FlagSet &Flags) {
           const size_t Own = difference(Flags, Callee);
           return none_of(File, [&](const Variant &Other) {
             return difference(Flags, Other) < Own;
           });
         });
}

void forEachProgram(std::vector<Variant> All,
                    function_ref<void(const ir::Program &)> Visit) {
  const auto Key = [](const Variant &V) {
    return std::pair(V.Unit->Root->Name,
                     V.Commands.empty() ? FlagSet() : *min_element(V.Commands));
  };
  sort(All,
       [&](const Variant &A, const Variant &B) { return Key(A) < Key(B); });
  std::vector<ArrayRef<Variant>> Files;
  for (ArrayRef<Variant> Rest = All; !Rest.empty();
       Rest = Rest.drop_front(Files.back().size()))
    Files.push_back(Rest.take_while([&](const Variant &V) {
      return V.Unit->Root->Name == Rest.front().Unit->Root->Name;
    }));

  DenseSet<const Variant *> Visited;
  for (const Variant &Lead : All) {
    if (Visited.contains(&Lead))
      continue;
    std::vector<const Variant *> Chosen;
    std::vector<const ir::Unit *> Units;
    for (const ArrayRef<Variant> File : Files) {
      const auto Merit = [&](const Variant &V) {
        return std::tuple(&V == &Lead, goesWith(Lead, V, File),
                          !Visited.contains(&V));
      };
      Chosen.push_back(
          max_element(File, [&](const Variant &A, const Variant &B) {
            return Merit(A) < Merit(B);
          }));
      Units.push_back(Chosen.back()->Unit);
    }
    Visited.insert(Chosen.begin(), Chosen.end());
    ir::Program Linked(Units);
    for (size_t Callee = 0; Callee < Files.size(); ++Callee)
      for (size_t Caller = 0; Caller < Files.size(); ++Caller)
        if (!goesWith(*Chosen[Caller], *Chosen[Callee], Files[Callee]))
          Linked.keepApart(Caller, Callee);
    Visit(Linked);
  }
}

} // namespace torchtidy::driver
