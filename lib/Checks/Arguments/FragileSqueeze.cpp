//===- FragileSqueeze.cpp - torch-fragile-squeeze -------------------------===//

#include "Checks/Arguments/Squeezed.h"

using namespace llvm;

namespace torchtidy::checks {
namespace {

/// Its first dimension is a batch, or the number of elements that a test found.
struct Leading : Mark {
  enum Form : uint8_t { Batch, Count };
};

class Squeezes {
public:
  explicit Squeezes(Watch &W)
      : W(W), X(W.X), Batch(W.mark<Leading>(Mark::OnEveryPath, Leading::Batch)),
        Count(W.mark<Leading>(Mark::OnEveryPath, Leading::Count)) {
    W.OnLibrary.Produced += [this](const Product &P, const Tensor &,
                                   Marks &Tags) { produced(P, Tags); };
    W.OnLibrary.OperatorApplied +=
        [this](const Call &C, StringRef Name) { operated(C, Name); };
    W.OnLibrary.Measured += [this](const Call &C, const Value &) {
      if (C[1].constant() >= 0)
        needs(C[0], C, C[1].constant());
    };
    W.OnLibrary.Exposed += [this](const Call &C, const Exposure &E) {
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

  static bool separatesOne(const Number &Length, const Number &Limit) {
    return is_contained({1, 2}, Limit.constant()) &&
           any_of(Length.terms(), [](const Term &T) {
             return T.Of->Is == Quantity::Count ||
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
          (Sizes[0].isVariable() &&
           all_of(Rest, std::mem_fn(&Size::constant)))))
      return nullptr;
    S.Rank = static_cast<int64_t>(Sizes.size()) - count_if(Rest, IsOne);
    S.IsGone = Sizes[0].is(1);
    if (count_if(Rest, IsOne) == 1)
      S.Meant = find_if(Rest, IsOne) - Sizes.begin();
    return W.copyOf(S);
  }

  void produced(const Product &P, Marks &Tags) {
    const ShapeRule Rule = P.Rules     ? P.Rules->Shape
                           : P.AsLayer ? P.AsLayer->Shape
                                       : ShapeRule::Unknown;
    if (Rule == ShapeRule::NonZero)
      return Tags.add(Count);
    if (P.Inputs.empty())
      return;
    const Tensor &From = tensorOf(P.Inputs[0]);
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
  /// The data loaders, and those of them that drop a short last batch.
  unsigned Loaders = 0;
  unsigned Dropping = 0;
};

} // namespace

void fragileSqueeze(Watch &W) { W.keep<Squeezes>(W); }

} // namespace torchtidy::checks
