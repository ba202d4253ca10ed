//===- Indices.cpp - Indices and dimensions against their limits ----------===//

#include "Arguments.h"
#include "Library.h"
#include "Shapes.h"
#include "libtorch-tidy/Model/Names.h"

using namespace llvm;

namespace torchtidy::analysis {

Site originOf(const Tensor &T) {
  return T.Views.size() == 1 ? T.Views[0].Seen->Of->At : Site();
}

int64_t extentOf(const Tensor &T, std::optional<int64_t> Dim) {
  const std::optional<size_t> At = axis(T.Sizes, Dim);
  return At ? (*T.Sizes)[*At] : Dim == -1 ? T.Width : UnknownSize;
}

void examineIndices(Interpreter &I, const Call &C, StringRef Name,
                    const Value &Indices, int64_t Size, const Site &SizeFrom,
                    std::optional<int64_t> Ignored) {
  const auto *T = Indices.as<Tensor>();
  if (!T || certainType(*T) == DType::Unknown)
    return;
  const IndexRule &Rule = *I.M.indexRule(Name);
  // An empty index is accepted in any dtype, and a 0-dim one as a number.
  const bool AsNumber = Rule.Bound == IndexRule::Wrapped &&
                        isIntegral(T->Type) && (!T->Sizes || T->Sizes->empty());
  if (!Rule.takes(T->Type, I.Function->Home->TorchVersion) &&
      elementCount(T->Sizes) != 0 && !AsNumber) {
    I.Seen.IndexTypes.add({{I.site(C.At), Indices.From},
                           Name,
                           T->Type,
                           Rule.Types.front(),
                           T->TypeFrom});
    return;
  }
  const bool Wraps = Rule.Bound == IndexRule::Wrapped;
  if (!T->Values || !isUnchanged(*T) || Rule.Bound == IndexRule::None ||
      (Wraps && T->Type < DType::Int32) ||
      (Size <= 0 && (Wraps || (Rule.Bound == IndexRule::Classes && !Ignored))))
    return;
  const int64_t Low = Wraps ? -Size : 0;
  for (const int64_t Given : {T->Values->second, T->Values->first})
    if (Given != Ignored && (Given < Low || (Size > 0 && Given >= Size)))
      I.Seen.Ranges.add({{I.site(C.At), Indices.From},
                         Rule.Bound == IndexRule::Classes ? OutOfRange::Label
                                                          : OutOfRange::Index,
                         Name,
                         Given,
                         Low,
                         Size - 1,
                         originOf(*T),
                         SizeFrom});
}

/// The value that `Index` has in its loop's last iteration, if that surely
/// runs.
static Number atLastIteration(Interpreter &I, const Number &Index) {
  for (const Loop &L : I.Loops)
    if (L.Start == Index.Loop && L.Last && Index.Scale == 1 &&
        I.LastBranch < L.Iteration)
      return {L.Last->Symbol, L.Last->Scale, L.Last->Offset + Index.Offset};
  return Index;
}

static void examineNumber(Interpreter &I, const Call &C, StringRef Name,
                          const Tensor &T, int64_t Dim, const Value &Index) {
  if (!Index.as<Number>())
    return;
  const Number N = atLastIteration(I, *Index.as<Number>());
  const int64_t Size = extentOf(T, Dim);
  OutOfRange Fault{{I.site(C.At)}, OutOfRange::Index, Name, N.Offset,
                   -Size,          Size - 1,          {},   originOf(T)};
  // An empty tensor is most often a placeholder, which the code has tested for.
  if (!N.Symbol && Size > 0 && (N.Offset < -Size || N.Offset >= Size))
    I.Seen.Ranges.add(Fault);
  Fault.Given.reset();
  if (N.Symbol && Size < 0 && N.Scale == 1 && N.Offset >= 0 &&
      N.Symbol == I.sizeSymbol(T, Dim))
    I.Seen.Ranges.add(Fault);
}

static void examineDimension(Interpreter &I, const Call &C, StringRef Name,
                             const Tensor &T, const Value &Dim, int64_t Extra) {
  const int64_t Rank = static_cast<int64_t>(T.Sizes->size()) + Extra;
  // Behind a test, `empty({})` is a placeholder that does not get this far.
  if (Dim.constant() && !axis(T.Sizes, Dim.constant(), Extra) &&
      (Rank || (Name == names::Size &&
                !(T.How == Made::Blank && I.LastBranch > I.CallStart))))
    I.Seen.Ranges.add({{I.site(C.At)},
                       OutOfRange::Dimension,
                       Name,
                       Dim.constant(),
                       -Rank,
                       Rank - 1,
                       {},
                       originOf(T)});
}

void examinePositions(Interpreter &I, const Call &C, StringRef Name) {
  const auto *T = C.Args.empty() ? nullptr : C.Args[0].Val.as<Tensor>();
  if (!T || !I.examinesValues())
    return;
  const ShapeRule Rule = I.M.op(Name) ? I.M.op(Name)->Shape : ShapeRule::Same;
  if (T->Sizes && Rule != ShapeRule::Unknown && elementCount(T->Sizes) != 0)
    for (const StringRef Parameter :
         {"dim", "dims", "dim0", "dim1", "start_dim"})
      if (const Operand *Arg = C.operand(Parameter);
          Arg && !Arg->At->is(ir::Implicit))
        for (const Value &Dim :
             elementsOf(Arg->Val).value_or(SmallVector<Value, 4>()))
          examineDimension(I, C, Name, *T, Dim, Rule == ShapeRule::Unsqueeze);

  const std::optional<int64_t> Dim = C.integer("dim");
  if (Name == "operator[]") {
    examineNumber(I, C, Name, *T, 0, C[1]);
  } else if (Rule == ShapeRule::Select && Dim) {
    examineNumber(I, C, Name, *T, *Dim, C[2]);
  } else if (Rule == ShapeRule::Index || Name == names::IndexPut) {
    const auto Items = elementsOf(C[1]).value_or(SmallVector<Value, 4>());
    for (size_t N = 0;
         N < Items.size() && (Items[N].as<Number>() || Items[N].as<Record>());
         ++N)
      examineNumber(I, C, Name, *T, N, Items[N]);
    if (Items.size() == 2 && Items[0].as<Text>())
      examineNumber(I, C, Name, *T, -1, Items[1]);
  } else if (Rule == ShapeRule::Narrow || Rule == ShapeRule::TopK) {
    const int64_t Size = extentOf(*T, Dim);
    const std::optional<int64_t> Start =
        Rule == ShapeRule::TopK ? 0 : C.integer("start");
    const std::optional<int64_t> Length =
        C.integer(Rule == ShapeRule::TopK ? "k" : "length");
    if (Size > 0 && Start >= 0 && Length && *Length > Size - *Start)
      I.Seen.Ranges.add({{I.site(C.At)},
                         OutOfRange::Count,
                         Name,
                         Length,
                         0,
                         Size - *Start,
                         {},
                         originOf(*T)});
  }
}

} // namespace torchtidy::analysis
