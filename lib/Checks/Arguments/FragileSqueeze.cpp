//===- FragileSqueeze.cpp - torch-fragile-squeeze -------------------------===//

#include "Analysis/Library/Torch/Shapes.h"
#include "Checks/Arguments/Squeezed.h"

using namespace llvm;

namespace torchtidy::checks {
namespace {

/// Its first dimension is a batch, or the number of elements that a test found.
struct Leading : Mark {
  enum Form : uint8_t {
    Batch,
    Count,
    Known, ///< A count that is the same in every run.
    State, ///< The one layer of a recurrent state, which a batch follows.
  };
};

/// Its values follow from the source alone, as those of `arange(10) % 2` do, so
/// a test finds the same number of them in every run.
struct Fixed : Mark {};

/// It is the number of elements that are set in a mask.
struct Tally : Mark {};

class Squeezes {
public:
  explicit Squeezes(Watch &W)
      : W(W), X(W.X), Batch(W.mark<Leading>(Mark::OnEveryPath, Leading::Batch)),
        Count(W.mark<Leading>(Mark::OnEveryPath, Leading::Count)) {
    W.OnLibrary.Produced +=
        [this](const Product &P, const Tensor &T, Marks &Tags) {
          followValues(P, T, Tags);
          produced(P, T, Tags);
        };
    W.OnLibrary.Answered +=
        [this](const Call &C, std::optional<Action> Does, const Value &Result) {
          if (Does == Action::Item && Result.as<Number>() &&
              C[0].as<Tensor>() && tensorOf(C[0]).Tags.find<Tally>())
            for (const Term &T : Result.as<Number>()->terms())
              Tallies.insert(T.Of);
        };
    const auto Change = [this](const Tensor &T) {
      if (T.Tags.find<Fixed>())
        unite(Changed, T.Bases);
    };
    W.On.Escaped += Change;
    W.OnLibrary.Shared += Change;
    W.OnLibrary.Written +=
        [Change](const Call &C) { Change(tensorOf(C.Args[0].Val)); };
    W.OnLibrary.LayerApplied +=
        [this](const Call &C, StringRef Name, const Value &Module) {
          const LayerCall L{C, {}, Name, sizingOptions(X, Module)};
          const auto Is = [&](StringRef Option, int64_t Default) {
            return L.option(Option).isEmpty() ||
                   L.option(Option).constant() == Default;
          };
          HasOneState = X.M.layer(Name)->Shape == ShapeRule::Recurrent &&
                        Is(parameters::Layers, 1) &&
                        Is(parameters::Bidirectional, 0);
        };
    W.OnLibrary.OperatorApplied +=
        [this](const Call &C, StringRef Name) { operated(C, Name); };
    W.OnLibrary.Measured += [this](const Call &C, const Value &) {
      if (C[1].constant() >= 0)
        needs(C[0], C, C[1].constant());
    };
    W.OnLibrary.Exposed += [this, Change](const Call &C, const Exposure &E) {
      if (E.IsData)
        Change(E.Of);
      // An accessor states the rank.
      if (E.IsData && C[1].constant())
        needs(C[0], C, *C[1].constant() - 1);
    };
    W.OnLibrary.LossApplied += [this](const Call &C, const Loss &Function,
                                      const Value &) { compared(C, Function); };
    // Code that asks for the rank is ready for either.
    W.OnLibrary.Called += [this](const Call &C, std::optional<Action> Does) {
      if (const Squeezed *S = markOf(C[0]); S && Does == Action::Rank)
        this->W.excuse(S->At);
      Loaders += Does == Action::MakeLoader;
      Dropping += C.Name == parameters::DropLast && C[1].constant() == 1;
    };
    // So is a function that has told one element, or one row, from several.
    W.On.Compared += [this](const Number &A, const Number &B) {
      if (separatesOne(A, B) || separatesOne(B, A))
        Careful.insert(X.Function);
    };
  }

private:
  static const Squeezed *markOf(const Value &V) {
    return V.as<Tensor>() ? tensorOf(V).Tags.find<Squeezed>() : nullptr;
  }

  bool isFixed(const Value &V) const {
    if (const auto *T = V.as<Tensor>())
      return T->Tags.find<Fixed>() && !intersects(T->Bases, Changed);
    const auto Items = V.as<Record>() ? elementsOf(V) : std::nullopt;
    return Items
               ? all_of(*Items, [&](const Value &One) { return isFixed(One); })
               : V.isLiteral();
  }

  void followValues(const Product &P, const Tensor &T, Marks &Tags) {
    if (!P.Rules)
      return;
    if (X.M.has(P.By.Name, Trait::Tallies) && T.isScalar() &&
        !P.Inputs.empty() && !isFloating(tensorOf(P.Inputs[0]).Type))
      Tags.add(W.mark<Tally>(Mark::OnEveryPath));
    const bool Follows =
        P.Inputs.empty()
            ? is_contained({ShapeRule::Range, ShapeRule::Eye, ShapeRule::Data},
                           P.Rules->Shape)
            : P.Aliases != Tri::No || P.Rules->Shape == ShapeRule::Broadcast ||
                  X.M.has(P.By.Name, Trait::Pointwise);
    if (Follows && all_of(P.By.Args, [&](const Operand &Arg) {
          return !Arg.At || Arg.At->is(ir::Implicit) ||
                 is_contained({Kind::Options, Kind::DType, Kind::Device},
                              Arg.kind()) ||
                 isFixed(Arg.Val);
        }))
      Tags.add(W.mark<Fixed>(Mark::OnEveryPath));
  }

  bool separatesOne(const Number &Length, const Number &Limit) const {
    return is_contained({1, 2}, Limit.constant()) &&
           any_of(Length.terms(), [&](const Term &T) {
             return Tallies.contains(T.Of) || T.Of->Is == Quantity::Count ||
                    (T.Of->Is == Quantity::Size && !T.Of->Argument);
           });
  }

  Squeezed *squeeze(const Call &C, const Tensor &From) {
    const bool IsBatch = From.Tags.find<Leading>(Leading::Batch),
               IsCount = From.Tags.find<Leading>(Leading::Count);
    Squeezed S;
    S.Joins = Mark::OnEveryPath;
    S.At = X.site(C.At);
    S.IsCount = IsCount;
    if (From.Tags.find<Leading>(Leading::State)) {
      S.Rank = 2;
      return W.copyOf(S);
    }
    // A convolution or a pooling has fixed all its sizes but the batch.
    Dims Sizes{Size::variable()};
    append_range(Sizes, From.Tail);
    if (From.Sizes)
      Sizes = *X.geometryOf(From).Sizes;
    else if (!IsBatch || !From.Batched ||
             !all_of(From.Tail, std::mem_fn(&Size::constant)))
      return IsBatch ? W.copyOf(S) : nullptr;
    const auto Rest = drop_begin(Sizes, !Sizes.empty());
    const auto IsOne = [&](const Size &One) {
      return One.is(1) || (IsCount && !One.constant());
    };
    // With no other dimension to drop, it is the first that is meant to go.
    if (none_of(Rest, IsOne) || (Sizes[0].is(1) && !IsBatch) ||
        (Sizes[0].number() &&
         !X.Now.Facts.range(*Sizes[0].number()).contains(1)) ||
        !(IsBatch || IsCount ||
          (Sizes[0].isVariable() && !From.Tags.find<Leading>(Leading::Known) &&
           all_of(Rest, std::mem_fn(&Size::constant)))))
      return nullptr;
    S.Rank = static_cast<int64_t>(Sizes.size()) - count_if(Rest, IsOne);
    S.IsGone = Sizes[0].is(1);
    if (count_if(Rest, IsOne) == 1)
      S.Meant = find_if(Rest, IsOne) - Sizes.begin();
    return W.copyOf(S);
  }

  void produced(const Product &P, const Tensor &T, Marks &Tags) {
    const ShapeRule Rule = P.Rules     ? P.Rules->Shape
                           : P.AsLayer ? P.AsLayer->Shape
                                       : ShapeRule::Unknown;
    if (Rule == ShapeRule::NonZero)
      return Tags.add(isFixed(P.By[0])
                          ? W.mark<Leading>(Mark::OnEveryPath, Leading::Known)
                          : Count);
    if (P.Inputs.empty())
      return;
    const Tensor &From = tensorOf(P.Inputs[0]);
    if (Rule == ShapeRule::Recurrent && HasOneState && T.last().empty())
      Tags.add(W.mark<Leading>(Mark::OnEveryPath, Leading::State));
    if (Rule == ShapeRule::Features)
      Tags.copy<Squeezed>(From.Tags);
    if (Rule >= ShapeRule::Features && Rule < ShapeRule::Embedding)
      return P.AsLayer ? Tags.add(Batch) : Tags.copy<Leading>(From.Tags);
    if (Rule == ShapeRule::Same ||
        (Rule == ShapeRule::Broadcast && P.Inputs.size() == 1)) {
      Tags.copy<Leading>(From.Tags);
      Tags.copy<Squeezed>(From.Tags);
    } else if (Rule == ShapeRule::Squeeze &&
               P.By.named(parameters::Dim).isEmpty()) {
      Tags.add(squeeze(P.By, From));
    } else if (const auto Items = elementsOf(P.By[1]);
               Rule == ShapeRule::Index && Items && Items->size() == 1 &&
               markOf(Items->front()) && markOf(Items->front())->Rank == 1) {
      // One index without a dimension takes the operand's first away.
      Squeezed *Rows = W.copyOf(*markOf(Items->front()));
      Rows->Rank = From.Sizes ? static_cast<int64_t>(From.Sizes->size())
                              : Squeezed::AnyRank;
      Tags.add(Rows);
    }
  }

  void operated(const Call &C, StringRef Name) {
    const ShapeRule Rule = X.M.op(Name)->Shape;
    const std::optional<int64_t> Dim = C.integer(parameters::Dim);
    if (Rule == ShapeRule::Cat) {
      for (const Value &Part : C.tensors())
        needs(Part, C, Dim);
      return;
    }
    const Squeezed *S = markOf(C[0]);
    if (!S)
      return;
    if (!S->Rank) {
      // Of the unknown shapes, only a batch has its classes in the second.
      if (Dim == 1 && X.M.has(Name, Trait::Scores))
        report(*S, C);
    } else if (Name == "operator[]" && C[1].as<Number>()) {
      needs(C[0], C, 0);
    } else if (Rule == ShapeRule::Permute && elementsOf(C[1])) {
      needs(C[0], C, elementsOf(C[1])->size() - 1);
    } else if (Rule == ShapeRule::Unsqueeze) {
      needs(C[0], C, Dim.value_or(0) - 1);
    } else if (Dim > 0 || S->Rank > 1 ||
               X.M.op(Name)->Storage == StorageRule::View) {
      // The other operators take a scalar for a list of one.
      if (Rule != ShapeRule::Squeeze && C.isGiven(parameters::Dim))
        needs(C[0], C, Dim);
    }
  }

  /// These losses throw if one side has a batch and the other none.
  void compared(const Call &C, const Loss &Function) {
    if (!X.M.indexRule(Function.Name) &&
        !X.M.has(Function.Name, Trait::FloatTarget))
      return;
    if (!markOf(C[0]) != !markOf(C[1]))
      if (const Value Side = C[!markOf(C[0])], Other = C[!!markOf(C[0])];
          Other.as<Tensor>() && !tensorOf(Other).last().empty() &&
          markOf(Side)->Rank)
        report(*markOf(Side), C);
  }

  /// `C` counts on dimension `Dim` of `V`, from the front. Code that uses only
  /// the earlier ones may be written for a batch of one.
  void needs(const Value &V, const Call &C, std::optional<int64_t> Dim) {
    const Squeezed *S = markOf(V);
    if (S && Dim >= 0 && *Dim < S->Rank && (S->IsCount || *Dim == S->Rank - 1))
      report(*S, C);
  }

  void report(const Squeezed &S, const Call &Use) {
    if (!S.IsCount && !S.IsGone && Loaders && Dropping >= Loaders)
      return;
    if (!X.answersForValues() || Careful.contains(S.At.In) ||
        Careful.contains(X.Function))
      return;
    const ir::Node &At = *S.At.At;
    Draft D(S.At, nullptr,
            Twine("'squeeze()' also drops the ") +
                (S.IsCount ? "count when one element is found"
                           : "batch when it has one example") +
                ", and later code needs that dimension");
    D.note(X.site(Use.At), "'" + Use.Name + "' needs it here");
    const bool Knows = S.Meant && !(S.IsCount && S.Rank > 1);
    D.fix(Knows ? replace(At, At.Where.End - 1, At.Where.End - 1,
                          (At.On == Kind::Tensor ? "" : ", ") + Twine(S.Meant))
                : std::vector<Edit>(),
          "name the dimension to drop");
    W.report(D);
  }

  Watch &W;
  const Machine &X;
  Leading *Batch;
  Leading *Count;

  DenseSet<const ir::Symbol *> Careful;
  DenseSet<const Quantity *> Tallies;
  /// The bases of the fixed tensors that may have been written to.
  IdSet Changed;
  /// The last layer was a recurrent one, of one level and one direction.
  bool HasOneState = false;
  /// The data loaders, and those of them that drop a short last batch.
  unsigned Loaders = 0;
  unsigned Dropping = 0;
};

} // namespace

void fragileSqueeze(Watch &W) { W.keep<Squeezes>(W); }

} // namespace torchtidy::checks
