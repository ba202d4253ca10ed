//===- Proof.cpp - Which rewrites keep a program's results ----------------===//

#include "Proof.h"
#include "FlowBuilder.h"
#include "Visibility.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using torchtidy::ir::Rewrite;

namespace torchtidy::lowering::proof {
namespace {

/// A proof that needs more places than this is not attempted.
constexpr size_t MaxPlaces = 400;

using Places = llvm::SmallSetVector<const Place *, 16>;

/// Which edges to follow: those with one of these links.
struct Reach {
  uint8_t Forward = 0;
  uint8_t Backward = 0;
};

/// One attempt at one rewrite of one expression.
class Attempt {
public:
  Attempt(const Use &At, const Flows &F, Visibility &Names)
      : At(At), F(F), Names(Names) {}

  bool proves(Rewrite What) {
    return holds(What) && llvm::all_of(Claims, [&](const auto &Claim) {
             return Names.isFree(*Claim.first, Claim.second, Needs);
           });
  }

  Assumptions Needs;
  DType Type = DType::Unknown;

private:
  bool holds(Rewrite What) {
    const bool IsKept = At.As == Use::Kept || At.As == Use::Returned;
    switch (What) {
    case Rewrite::Detach:
      return At.As == Use::Term
                 ? graphIsUnused()
                 : At.As == Use::Kept && graphIsUnused() && isNeverChanged();
    case Rewrite::DetachAndClone:
      return At.As == Use::Kept && graphIsUnused() && isNeverChanged() &&
             isWhole() && staysInOneMode();
    case Rewrite::Clone:
      return IsKept && isView() && isNeverChanged() && isContiguous() &&
             staysInOneMode() && holdersIgnoreAddress() &&
             (either([&] { return hasNoGraph(); }) || graphIsUnused());
    case Rewrite::Rescue:
      return At.As == Use::Returned && dangles();
    case Rewrite::Convert:
      return At.As == Use::Argument && hasOneDType() && !At.InTry &&
             Names.isSelfContained() && Names.isUncaught(*At.In, Needs);
    }
    return false;
  }

  /// Adds to `Set` all that it reaches, short of `Stop`. Fails at a place with
  /// one of `Hazards`; that no unseen code adds one is checked last, as it
  /// costs most.
  bool spread(Places &Set, Reach Along, uint8_t Hazards,
              const Place *Stop = nullptr) {
    for (size_t I = 0; I < Set.size(); ++I) {
      const Place &P = *Set[I];
      if ((P.Hazards & Hazards) || I == MaxPlaces)
        return false;
      Claims[&P] |= Hazards;
      for (const auto &[Edges, Wanted] :
           {std::pair(&P.Out, Along.Forward), std::pair(&P.In, Along.Backward)})
        for (const Place::Edge &E : *Edges)
          if ((E.Links & Wanted) && E.Other != Stop && Set.insert(E.Other) &&
              Set.size() > MaxPlaces)
            return false;
    }
    return true;
  }

  /// Adds the places that may share memory with those of `Set`.
  bool addAliases(Places &Set, const Place *Stop = nullptr) {
    return spread(Set, {0, SameMemory}, Unknown, Stop) &&
           spread(Set, {SameMemory, 0}, Escapes, Stop);
  }

  static Places only(const Place *P) {
    Places Set;
    Set.insert(P);
    return Set;
  }

  /// Tries one of two ways, and forgets its claims if it fails.
  bool either(llvm::function_ref<bool()> Way) {
    auto Before = std::exchange(Claims, {});
    Assumptions More;
    const bool Holds = Way() && llvm::all_of(Claims, [&](const auto &Claim) {
                         return Names.isFree(*Claim.first, Claim.second, More);
                       });
    Claims = std::move(Before);
    if (Holds)
      Needs.add(More);
    return Holds;
  }

  /// Nothing that is computed from the result is differentiated.
  bool graphIsUnused() {
    Places Tainted = only(At.Result);
    for (size_t Done = 0; Done < Tainted.size();) {
      if (!spread(Tainted, {SameGraph, 0}, Escapes | AsksGraph | Sensitive))
        return false;
      // A write in place gives the graph to all that share the target.
      Places Written;
      for (; Done < Tainted.size(); ++Done)
        for (const Place::Edge &E : Tainted[Done]->Out)
          if (E.Links & InPlace)
            Written.insert(E.Other);
      if (!addAliases(Written) || llvm::any_of(Written, keepsView))
        return false;
      Tainted.insert(Written.begin(), Written.end());
    }
    return true;
  }

  /// The value is a defined tensor, and nothing changes it from here on, so it
  /// does not matter whether the holder shares it.
  bool isNeverChanged() {
    Places Copies = only(At.Source);
    Holders = only(At.Result);
    Aliases = only(At.Source);
    if (!spread(Copies, {0, SameTensor}, Undefined,
                At.Replaced && Names.isOrdered(*At.In) ? At.Replaced
                                                       : nullptr) ||
        !spread(Holders, {SameMemory, 0}, Escapes) ||
        llvm::any_of(Holders,
                     [](const Place *P) { return !P->Writes.empty(); }) ||
        !addAliases(Aliases, At.Result))
      return false;
    return llvm::all_of(Aliases, [&](const Place *P) {
      return llvm::all_of(P->Writes,
                          [&](const Place::Write &W) { return isPast(P, W); });
    });
  }

  /// Whether they all belong to one call of this function.
  bool areLocal(const Places &Set, Time BornSince = 1) const {
    return llvm::all_of(Set, [&](const Place *P) {
      return P->Born >= BornSince && P->Users.size() == 1 &&
             P->Users[0] == At.In;
    });
  }

  /// A loop around both runs the write again, but on another tensor if its
  /// target is made in the loop's body.
  bool isPast(const Place *Target, const Place::Write &W) {
    Time Since = 1;
    for (const Loop &L : At.Loops)
      if (L.Start <= W.When)
        Since = L.BodyStart;
    Places Sources = only(Target);
    return W.In == At.In && W.When < At.When &&
           spread(Sources, {0, SameMemory}, Unknown) &&
           areLocal(Sources, Since) && Names.isOrdered(*At.In);
  }

  /// A clone that is made under an inference guard cannot be used in training.
  bool staysInOneMode() const {
    return !F.LendsInferenceGuard &&
           (!F.HasInferenceGuard || (!At.MayBeInference && areLocal(Aliases)));
  }

  static bool takesView(const Place *P) {
    return llvm::any_of(P->In, [](const Place::Edge &E) {
      return (E.Links & SameMemory) && !(E.Links & SameTensor);
    });
  }

  /// A write with a graph to a view that was taken earlier may throw.
  static bool keepsView(const Place *P) {
    return takesView(P) && llvm::any_of(P->Out, [](const Place::Edge &E) {
             return E.Links & SameTensor;
           });
  }

  bool isView() {
    Places Sources = only(At.Source);
    return spread(Sources, {0, SameMemory}, Unknown) &&
           llvm::any_of(Sources, takesView);
  }

  /// It is no view, so a clone has its strides.
  bool isWhole() { return !isView(); }

  bool isContiguous() {
    Places Sources = only(At.Source);
    return spread(Sources, {0, SameLayout}, Unknown | Strided) &&
           spread(Sources, {SameTensor, 0}, Escapes);
  }

  bool holdersIgnoreAddress() {
    return spread(Holders, {SameMemory, 0}, Sensitive);
  }

  /// With grad mode off, a view keeps the need for a gradient and a clone does
  /// not.
  bool hasNoGraph() {
    Places Sources = only(At.Source);
    for (size_t Known = 0; Known < Sources.size();) {
      Known = Sources.size();
      if (!spread(Sources, {0, SameGraph}, Unknown | HasGraph) ||
          !addAliases(Sources, At.Result))
        return false;
    }
    return true;
  }

  /// It points into a buffer that dies with this call, so a caller has nothing
  /// to observe.
  bool dangles() {
    Aliases = only(At.Source);
    if (!spread(Aliases, {0, SameMemory}, Escapes | Undefined | HasGraph))
      return false;
    bool MayCopy = false;
    for (const Place *P : Aliases) {
      MayCopy |= P->MayCopy;
      const bool IsOrigin = llvm::none_of(
          P->In, [](const Place::Edge &E) { return E.Links & SameMemory; });
      if (IsOrigin ? !P->Buffer || F.Surrendered.contains(P->Buffer) ||
                         !Names.isAllRead(P->Buffer, *At.In)
                   : P->Hazards & Foreign)
        return false;
    }
    // A copy on the way would be a good tensor, which others might share.
    return (!MayCopy ||
            (spread(Aliases, {0, SameMemory}, Strided) &&
             spread(Aliases, {SameMemory, 0}, Escapes, At.Result))) &&
           areLocal(Aliases);
  }

  bool hasOneDType() {
    Places Sources = only(At.Source);
    if (!spread(Sources, {0, SameDType}, Unknown | Undefined))
      return false;
    bool Floats = false;
    for (const Place *P : Sources) {
      Floats |= P->Floats;
      if (llvm::any_of(
              P->In, [](const Place::Edge &E) { return E.Links & SameDType; }))
        continue;
      if (P->Type == DType::Unknown ||
          (Type != DType::Unknown && Type != P->Type))
        return false;
      Type = P->Type;
    }
    return Type != DType::Unknown && (!Floats || isFloating(Type)) &&
           spread(Sources, {SameTensor, 0}, Escapes, At.Result);
  }

  const Use &At;
  const Flows &F;
  Visibility &Names;
  /// The hazards that the proof takes each place not to have.
  llvm::SmallMapVector<const Place *, uint8_t, 16> Claims;
  /// What shares memory with the result, and what does so with the value.
  Places Holders, Aliases;
};

} // namespace

std::vector<ir::Node *> permits(UnitLowering &U,
                                ArrayRef<const NamedDecl *> Roots) {
  Flows F;
  Text Source(U.Context, U.Files, F.Read);
  FlowBuilder(U, Source, F).build(Roots);
  Visibility Names(U, F, Source);

  // One text serves all the instances of a template.
  llvm::MapVector<std::pair<SourceLocation, SourceLocation>,
                  SmallVector<const Use *, 1>>
      ByText;
  for (const Use &At : F.Uses)
    if (const SourceRange Range = At.Written->getSourceRange();
        Range.getBegin().isFileID() && Range.getEnd().isFileID() &&
        Range.isValid())
      ByText[{Range.getBegin(), Range.getEnd()}].push_back(&At);

  std::vector<ir::Node *> Permits;
  for (const auto &[Range, Uses] : ByText)
    for (const Rewrite What :
         {Rewrite::Detach, Rewrite::DetachAndClone, Rewrite::Clone,
          Rewrite::Rescue, Rewrite::Convert}) {
      Assumptions Needs;
      std::optional<DType> Type;
      if (!llvm::all_of(Uses, [&](const Use *At) {
            Attempt One(*At, F, Names);
            const bool Holds = One.proves(What);
            Needs.add(One.Needs);
            return Holds &&
                   std::exchange(Type, One.Type).value_or(One.Type) == One.Type;
          }))
        continue;
      ir::Node *N = Permits.emplace_back(U.IR.make(ir::Op::Permit));
      N->Number = static_cast<int64_t>(What);
      N->Element = *Type;
      N->Name = U.IR.save(llvm::join(Needs.Unnamed, " "));
      N->Flags = Needs.NotIncluded ? ir::Internal : 0;
      N->Where = U.Files.span({Range.first, Range.second});
    }
  return Permits;
}

} // namespace torchtidy::lowering::proof
