//===- Merge.cpp - From the leads of all runs to findings -----------------===//

#include "Checks/Edits.h"
#include "Checks/Lead.h"
#include "libtorch-tidy/Checks/Checks.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include <set>

using namespace llvm;
using torchtidy::ir::Node;
using torchtidy::ir::Symbol;

namespace torchtidy::checks {
namespace {

/// Merges the leads of one check.
class Merger {
public:
  Merger(const Check &C, const ir::Program &P, Preferences &Wishes)
      : C(C), P(P), Wishes(Wishes) {}

  std::vector<Finding> run(const Leads &Seen);

private:
  bool isExcused(const Spot &At) const;
  bool stands(const Lead &L) const;
  bool holds(const Proof &Needed) const;
  bool coversTemplate(ArrayRef<const Lead *> Here) const;
  /// One lead with the fix of all, and whether that is safe.
  std::pair<Lead, bool> combine(ArrayRef<const Lead *> Here) const;
  void rename(Lead &L);

  const Check &C;
  const ir::Program &P;
  Preferences &Wishes;
  std::multimap<Spot, const Remark *> Remarks;
  StringSet<> Tags;
  std::set<std::tuple<std::string, std::string, std::string>> Declared;
};

} // namespace

bool Merger::isExcused(const Spot &At) const {
  return any_of(make_range(Remarks.equal_range(At)),
                [](const auto &R) { return R.second->Tag.empty(); });
}

bool Merger::stands(const Lead &L) const {
  for (const CheckOption &O : allCheckOptions())
    if (O.Check == C.Name && O.Name == L.Option &&
        L.Amount < Wishes.option(O, L.Unit))
      return false;
  return !isExcused(L.At) && (L.Unless.empty() || !Tags.contains(L.Unless)) &&
         all_of(L.NeedsExcused, [&](const Spot &At) { return isExcused(At); });
}

/// No fix is safe without a proof from lowering, whatever the analysis saw.
bool Merger::holds(const Proof &Needed) const {
  bool Proved = false;
  // A header's function is in each unit that includes it.
  for (const ir::UnitInfo &Unit : P.units()) {
    const Symbol *Same = Unit.ByKey.lookup(Needed.In.Key);
    if (!Same || Same->Decl->Where.File != Needed.In.File)
      continue;
    const auto Found = find_if(Unit.Permits, [&](const Node *N) {
      return N->Number == static_cast<int64_t>(Needed.What) &&
             N->Where.Begin == Needed.Expression.Begin &&
             N->Where.End == Needed.Expression.End &&
             N->Where.File == Needed.Expression.File;
    });
    if (Found == Unit.Permits.end() ||
        (Needed.What == ir::Rewrite::Convert &&
         (*Found)->Element != Needed.Type) ||
        ((*Found)->is(ir::Internal) && Wishes.mayBeIncluded(Unit)) ||
        any_of(split((*Found)->Name, ' '), [&](StringRef Name) {
          return !Name.empty() && Wishes.mayBeUsedElsewhere(Name, Unit);
        }))
      return false;
    Proved = true;
  }
  return Proved;
}

/// One text serves all the instantiations, so a fix must suit each.
bool Merger::coversTemplate(ArrayRef<const Lead *> Here) const {
  StringSet<> Keys;
  for (const Lead *L : Here)
    Keys.insert(L->In.Key);
  for (const auto &R : make_range(Remarks.equal_range(Here[0]->At)))
    Keys.insert(R.second->Function);
  return Keys.size() >= P.instantiations(Here[0]->In.Pattern);
}

std::pair<Lead, bool> Merger::combine(ArrayRef<const Lead *> Here) const {
  Lead L = **max_element(
      Here, [](const Lead *A, const Lead *B) { return A->Rank < B->Rank; });
  const auto IsSafe = [&](const Lead *One) {
    return !One->Proofs.empty() &&
           all_of(One->Proofs, [&](const Proof &Each) { return holds(Each); });
  };
  bool Safe = L.Combines ? all_of(Here, IsSafe) : IsSafe(&L);
  const auto EditsOf = [&](const Lead &One) {
    return Safe || One.Otherwise.empty() ? One.Edits : One.Otherwise;
  };
  L.Edits = EditsOf(L);
  for (const Lead *Other : Here)
    if (L.Combines && Other->In.Key == L.In.Key)
      addEdits(L.Edits, EditsOf(*Other));
  for (const Alternative &A : L.Alternatives)
    if (std::any_of(Remarks.lower_bound({A.Within.File, A.Within.Begin, 0}),
                    Remarks.upper_bound({A.Within.File, A.Within.End, ~0U}),
                    [&](const auto &R) {
                      return R.second->Tag.empty() || R.second->Tag != A.Except;
                    }))
      std::tie(L.Edits, L.Advice, Safe) = std::tuple(A.Edits, A.Advice, false);
  if (!L.SuitsAnyInstance && !coversTemplate(Here))
    L.Edits.clear();
  return {std::move(L), Safe};
}

/// Two fixes in one function must not declare the same name.
void Merger::rename(Lead &L) {
  if (L.Declares.empty() ||
      Declared.emplace(L.In.File, L.Text.Function, L.Declares).second)
    return;
  for (Edit &E : L.Edits)
    if (const size_t At = E.Text.find(" " + L.Declares);
        At != std::string::npos)
      E.Text.insert(At + 1 + L.Declares.size(),
                    "_" + utostr(L.Text.Where.Line));
}

std::vector<Finding> Merger::run(const Leads &Seen) {
  for (const Remark &R : Seen.Remarks)
    if (R.Check == C.Name) {
      Remarks.emplace(R.At, &R);
      Tags.insert(R.Tag);
    }
  std::map<Spot, SmallVector<const Lead *, 1>> ByPlace;
  for (const Lead &L : Seen.All)
    if (L.Text.Check == C.Name && stands(L))
      ByPlace[L.At].push_back(&L);

  std::vector<std::pair<Lead, bool>> Shown;
  StringMap<size_t> ByCause;
  for (const auto &Here : make_second_range(ByPlace)) {
    auto [L, Safe] = combine(Here);
    const auto First = ByCause.find(L.Cause);
    if (First != ByCause.end() && L.AsNote.empty())
      continue;
    rename(L);
    // Each place of a cause can be silenced by itself.
    Finding Alone = L.Text;
    if (!Wishes.accept(Alone, L.Unit))
      continue;
    if (First == ByCause.end()) {
      if (!L.Cause.empty())
        ByCause[L.Cause] = Shown.size();
      L.Text = std::move(Alone);
      Shown.emplace_back(std::move(L), Safe);
      continue;
    }
    auto &[Whole, AllSafe] = Shown[First->second];
    Whole.Text.Notes.push_back({L.Text.Where, L.AsNote, {}});
    Whole.Text.Also.push_back({L.Text.Where, L.Text.Function});
    if (L.AllOrNone && (Whole.Edits.empty() || L.Edits.empty()))
      Whole.Edits.clear();
    else if (L.Declares.empty()) // One variable serves a whole cause.
      addEdits(Whole.Edits, L.Edits);
    AllSafe &= Safe;
  }

  std::vector<Finding> Findings;
  for (auto &[L, Safe] : Shown) {
    Finding &F = Findings.emplace_back(std::move(L.Text));
    if (Safe && !L.Edits.empty())
      F.Fix = std::move(L.Edits);
    else if (!L.Advice.empty())
      F.Notes.push_back({F.Where, L.Advice, std::move(L.Edits)});
  }
  return Findings;
}

} // namespace torchtidy::checks

std::vector<torchtidy::Finding> torchtidy::findingsOf(const Check &C,
                                                      const ir::Program &P,
                                                      const Examination &Done,
                                                      Preferences &Wishes) {
  return checks::Merger(C, P, Wishes).run(*Done.Seen);
}
