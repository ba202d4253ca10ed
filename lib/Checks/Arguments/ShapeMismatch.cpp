//===- ShapeMismatch.cpp - torch-shape-mismatch ---------------------------===//

#include "Analysis/Library/Torch/Shapes.h"
#include "Checks/Arguments/ShapeText.h"
#include "Checks/Arguments/Strides.h"
#include "Checks/Pointers/PermutedLike.h"

using namespace llvm;

namespace torchtidy::checks {
namespace {

/// Its sizes rest on a batch that was only presumed. These are its sizes if
/// there is none.
struct Unbatched : Mark {
  Geometry Sizes;
};

/// It comes from a call that throws, so its sizes mean nothing.
struct Impossible : Mark {};

bool isImpossible(const Value &V) {
  return tensorOf(V).Tags.find<Impossible>();
}

/// `V` as it is if there is no batch.
Value withoutBatch(const Value &V) {
  Tensor T = tensorOf(V);
  if (const auto *Other = T.Tags.find<Unbatched>())
    T.part<Geometry>() = Other->Sizes;
  else if (T.Batched)
    T.fixRank(T.Tail.size());
  return V.with(std::move(T));
}

bool restsOnBatch(const Value &V) { return tensorOf(V).Tags.find<Unbatched>(); }

void followUnbatched(Watch &W) {
  W.OnLibrary.Produced += [&W](const Product &P, const Tensor &T, Marks &Tags) {
    if (P.Inputs.empty() || !((tensorOf(P.Inputs[0]).Batched && T.Sizes) ||
                              any_of(P.Inputs, restsOnBatch)))
      return;
    const auto Inputs = to_vector<2>(map_range(P.Inputs, withoutBatch));
    Geometry Other = tensorOf(Inputs[0]);
    if (P.Rules)
      Other = inferOutline(W.X, *P.Rules, P.By, Inputs);
    else if (P.AsLayer && P.AsLayer->Shape == ShapeRule::Flatten)
      flatten(W.X, Other, 1, -1);
    else if (!P.AsLayer || P.AsLayer->Shape != ShapeRule::Same)
      return;
    // Sizes that are not known would fit anything.
    if (!elementCount(Other.Sizes))
      return;
    auto *New = W.mark<Unbatched>(Mark::OnEveryPath);
    New->Sizes = std::move(Other);
    Tags.add(New);
  };
}

/// Judges the sizes in one call.
class Fit {
public:
  /// Reports what `Examine` finds, unless the sizes fit without a batch.
  /// Returns whether it did.
  static bool judge(Watch &W, const Call &C, StringRef Name,
                    function_ref<void(Fit &)> Examine) {
    if (!W.X.answersForValues())
      return false;
    Fit Usual(W.X, C, Name);
    Examine(Usual);
    if (Usual.Faults.empty() || any_of(C.tensors(), isImpossible))
      return false;
    if (any_of(C.tensors(), restsOnBatch)) {
      Fit Other(W.X, C, Name);
      Other.HasBatch = false;
      Examine(Other);
      if (Other.Faults.empty())
        return false;
    }
    for (Draft &D : Usual.Faults)
      W.report(D);
    return true;
  }

  void ofOperator() {
    if (C.Name == "operator=" || C.Name == names::Copy) {
      if (C[0].as<Tensor>() && C[1].as<Tensor>())
        broadcast(C[0], C[1], /*InPlace=*/true);
      return;
    }
    const SmallVector<Value, 4> Inputs = C.tensors();
    if (Inputs.empty())
      return;
    const ShapeRule Rule = X.M.op(Name)->Shape;
    if (Rule == ShapeRule::Broadcast && Inputs.size() > 1)
      broadcast(Inputs[0], Inputs[1], /*InPlace=*/C.Name != Name);
    else if (Rule == ShapeRule::Matmul && Inputs.size() > 1)
      multiply(Inputs[0], Inputs[1]);
    else if ((Rule == ShapeRule::Cat || Rule == ShapeRule::Stack) &&
             elementsOf(C[0]))
      for (const Value &Other : drop_begin(Inputs))
        concatenate(Inputs[0], Other, Rule == ShapeRule::Stack);
    else if (Rule == ShapeRule::Size && C[0].as<Tensor>() &&
             X.M.op(Name)->Storage != StorageRule::Fresh)
      regroup(C[0], X.M.op(Name)->Storage == StorageRule::View);
    else if (Rule == ShapeRule::Expand)
      expand(C[0]);
    else if (Rule >= ShapeRule::Features)
      ofLayer(LayerCall::ofFunction(X, C, Rule), {});
  }

  void ofLayer(const LayerCall &L, const Site &Built) {
    if (!C[0].as<Tensor>())
      return;
    const Geometry G = shapeOf(C[0]);
    const size_t Spatial = L.spatial();
    const auto Takes = [&](const Size &Given, const Value &Option,
                           StringRef Unit) {
      if (differ(Given, requestedSize(Option)) ||
          isOtherMultiple(Given, requestedSize(Option)))
        reject(C[0], Text(requestedSize(Option)) + " " + Unit, Built);
    };
    const auto HasRank = [&](size_t Low, size_t High) {
      const size_t Rank = G.last().size();
      const bool Fits = Rank <= High && (Rank >= Low || !G.Sizes);
      if (!Fits)
        reject(C[0],
               (Low == High ? "" : Twine(Low) + " or ") + Twine(High) +
                   " dimensions",
               Built);
      return Fits;
    };
    const Size Second = G.Sizes && G.Sizes->size() > 1 ? (*G.Sizes)[1] : Size();
    // A norm without weights may take any number of channels.
    if (const Value Affine = L.option(parameters::Affine);
        !Affine.isEmpty() && Affine.constant() != 1)
      return;
    switch (L.Rule) {
    case ShapeRule::Recurrent:
      visitTensors(C[1], [&](const Tensor &, const Value &State) {
        ofState(L, G, State, Built);
      });
      [[fallthrough]];
    case ShapeRule::Features:
      return Takes(G.fromEnd(1), L.option({}, 0), "features");
    case ShapeRule::Channels:
    case ShapeRule::Transposed:
      if (HasRank(Spatial + 1, Spatial + 2))
        Takes(G.fromEnd(Spatial + 1), L.option({}, 0), "channels");
      return;
    case ShapeRule::BatchNorm:
      if (HasRank(Spatial + 2 - (Spatial == 1), Spatial + 2))
        Takes(Spatial > 1 ? G.fromEnd(Spatial + 1) : Second, L.option({}, 0),
              "channels");
      return;
    case ShapeRule::GroupNorm:
      return Takes(Second, L.option({}, 1), "channels");
    case ShapeRule::LayerNorm:
      if (const auto Sizes = elementsOf(L.option({}, 0));
          Sizes && !Sizes->empty())
        Takes(G.fromEnd(1), Sizes->back(), "features");
      return;
    default:
      return;
    }
  }

  void ofLoss(const Loss &Function) {
    if (!C[0].as<Tensor>() || !C[1].as<Tensor>())
      return;
    const Geometry Input = shapeOf(C[0]), Target = shapeOf(C[1]);
    if (X.M.has(Name, Trait::Broadcasts))
      broadcast(C[0], C[1], /*InPlace=*/false);
    else if (Input.Sizes && Target.Sizes && Input.Sizes->size() > 1 &&
             !Target.isScalar() &&
             (X.M.indexRule(Function.Name) ||
              X.M.has(Name, Trait::FloatTarget)) &&
             differ(Input.Sizes->front(), Target.Sizes->front()))
      clash(C[0], C[1], "their batches differ in size");
  }

private:
  Fit(const Machine &X, const Call &C, StringRef Name)
      : X(X), C(C), Name(Name) {}

  Geometry shapeOf(const Value &V) const {
    return X.geometryOf(tensorOf(HasBatch ? V : withoutBatch(V)));
  }

  /// A recurrent layer's state is `[layers * directions, batch, features]`.
  void ofState(const LayerCall &L, const Geometry &Input, const Value &State,
               const Site &Built) {
    const auto Option = [&](StringRef Name, int64_t Default) {
      return L.option(Name).isEmpty() ? Default : L.option(Name).constant();
    };
    const Geometry Given = shapeOf(State);
    const auto Both = Option(parameters::Bidirectional, 0),
               First = Option(parameters::BatchFirst, 0);
    const Size Layers = L.option(parameters::Layers).isEmpty()
                            ? 1
                            : requestedSize(L.option(parameters::Layers));
    if (!Given.Sizes || Given.Sizes->size() != 3 || !Faults.empty())
      return;
    const Geometry Wanted{Dims{
        Both && Layers.number()
            ? Size(Number().plus(*Layers.number(), *Both + 1), true)
            : Size(),
        First && Input.Sizes ? Input.fromEnd(*First ? 3 : 2) : Size(),
        Option(parameters::ProjSize, 0) == 0 ? requestedSize(L.option({}, 1))
                                             : Size()}};
    for (const auto [Has, Needs] : zip(*Given.Sizes, *Wanted.Sizes))
      if (differ(Has, Needs) || isOtherMultiple(Has, Needs))
        return reject(State, "a state of " + Text(Wanted), Built);
  }

  bool differ(const Size &A, const Size &B) const {
    const std::optional<Number> Gap = A.number() && B.number()
                                          ? A.number()->minus(*B.number())
                                          : std::nullopt;
    return Gap && X.Now.Facts.isNonZero(*Gap);
  }
  /// As `2*N` is of `N`. They agree only if both are empty.
  static bool isOtherMultiple(const Size &A, const Size &B) {
    const auto Only = [](const Size &One) {
      return One.number() && !One.number()->offset() &&
                     One.number()->terms().size() == 1
                 ? One.number()->terms().data()
                 : nullptr;
    };
    return Only(A) && Only(B) && Only(A)->Of == Only(B)->Of &&
           Only(A)->Scale != Only(B)->Scale;
  }
  bool mayBeOne(const Size &One) const { return !differ(One, 1); }

  std::string describe(const Value &V) {
    const StringRef Variable = nameOf(V.From);
    return (Variable.empty() ? "" : quoted(Variable, "") + " ") +
           Text(shapeOf(V));
  }

  Draft draft(const Twine &Message, ArrayRef<Value> About) {
    Draft D(X.site(C.At), nullptr, Message);
    for (const Value &V : About)
      D.note(tensorOf(V).SizesFrom,
             "the shape " + Text(shapeOf(V)) + " comes from here");
    // What follows from a call that throws is no further fault.
    D->Cause = (D->At.File + ":" + Twine(X.Statement->Where.Begin)).str();
    return std::move(D.about(About.empty() ? "" : nameOf(About[0].From)));
  }

  void clash(const Value &A, const Value &B, StringRef Why) {
    const std::string First = describe(A);
    Faults.push_back(draft("'" + Name + "' throws for " + First + " and " +
                               describe(B) + ": " + Why,
                           {A, B}));
  }

  void reject(const Value &Input, const Twine &Wanted, const Site &Built) {
    Faults.push_back(draft("'" + Name + "' takes " + Wanted + " but gets " +
                               describe(Input) + ", so it throws",
                           Input)
                         .note(Built, "the layer is built here"));
  }

  /// Whether `From` cannot be repeated to give `To`. Sizes that are a constant
  /// apart, as of `x[1:]` and `x`, are not meant to be 1.
  bool cannotStretch(const Size &From, const Size &To) const {
    return differ(From, To) &&
           (!mayBeOne(From) || (!From.constant() && !To.constant()));
  }

  void broadcast(const Value &A, const Value &B, bool InPlace) {
    const Geometry Left = shapeOf(A), Right = shapeOf(B);
    if (InPlace && Left.Sizes && Right.last().size() > Left.Sizes->size())
      return clash(A, B, "the second has more dimensions than the first");
    for (size_t N = 1; N <= Right.last().size(); ++N) {
      const Size Mine =
          Left.Sizes && N > Left.Sizes->size() ? 1 : Left.fromEnd(N);
      if (cannotStretch(Right.fromEnd(N), Mine) &&
          (InPlace || cannotStretch(Mine, Right.fromEnd(N))))
        return clash(A, B,
                     InPlace ? "the second does not fit into the first"
                             : "they do not broadcast");
    }
  }

  void multiply(const Value &A, const Value &B) {
    const Geometry Left = shapeOf(A), Right = shapeOf(B);
    const bool IsVector = Right.Sizes && Right.Sizes->size() == 1;
    if (differ(Left.fromEnd(1), Right.fromEnd(IsVector ? 1 : 2)))
      clash(A, B, "their inner sizes differ");
  }

  void concatenate(const Value &A, const Value &B, bool Stacks) {
    const Geometry Left = shapeOf(A), Right = shapeOf(B);
    // `cat` leaves out an empty tensor of one dimension.
    // One that has the other's rows is not there to be empty.
    const auto MayBeLeftOut = [&](const Geometry &G, const Geometry &Other) {
      return !Stacks && G.Sizes->size() == 1 && !differ(G.fromEnd(1), 0) &&
             (G.fromEnd(1).constant() || !G.fromEnd(1).number() ||
              Other.Sizes->empty() ||
              G.fromEnd(1).number() != Other.Sizes->front().number());
    };
    if (!Left.Sizes || !Right.Sizes || MayBeLeftOut(Left, Right) ||
        MayBeLeftOut(Right, Left))
      return;
    if (Left.Sizes->size() != Right.Sizes->size())
      return clash(A, B, "their ranks differ");
    const auto Along = axis(Left.Sizes, C.integer(parameters::Dim));
    for (size_t Dim = 0; (Stacks || Along) && Dim < Left.Sizes->size(); ++Dim)
      if ((Stacks || Dim != Along) &&
          differ((*Left.Sizes)[Dim], (*Right.Sizes)[Dim]))
        return clash(A, B, "they differ in dimension " + std::to_string(Dim));
  }

  void regroup(const Value &Self, bool MustView) {
    const Geometry From = shapeOf(Self);
    const auto Items = elementsOf(C[1]);
    if (!From.Sizes || !Items || C.Args[1].kind() == Kind::DType)
      return;
    Geometry Asked{Dims()};
    Dims Given;
    for (const Value &Item : *Items) {
      const bool Open = Item.constant() == -1;
      Asked.Sizes->push_back(Open ? -1 : requestedSize(Item));
      if (!Open)
        Given.push_back(requestedSize(Item));
    }
    const Size Has(product(X, *From.Sizes), false),
        Wants(product(X, Given), false);
    // A size that is not a constant may be -1, unless the tensor has it too.
    const bool Wrong = Given.size() == Items->size()
                           ? (Wants.constant() && differ(Has, Wants)) ||
                                 isOtherMultiple(Has, Wants)
                           : Has.constant() && Wants.constant() > 0 &&
                                 *Has.constant() % *Wants.constant();
    const std::string Subject = describe(Self);
    if (Wrong)
      return Faults.push_back(draft("'" + Name + "' cannot arrange the " +
                                        Text(Has) + " elements of " + Subject +
                                        " as " + Text(Asked) + ", so it throws",
                                    Self));
    const Site Strided =
        MustView ? preventsView(X, tensorOf(Self),
                                *requestedShape(X, C[1], From.Sizes))
                 : Site();
    if (Strided &&
        !(Items->size() == 1 && tensorOf(Self).Tags.find<PermutedLike>()))
      Faults.push_back(
          draft("'" + Name + "' cannot turn the strided " + Subject + " into " +
                    Text(Asked) + " without a copy, so it throws",
                {})
              .about(nameOf(Self.From))
              .note(Strided, "it stops being contiguous here")
              .fix(replace(C.At,
                           C.At.Number - static_cast<int64_t>(Name.size()),
                           C.At.Number, names::Reshape),
                   "use 'reshape', which copies if it must"));
  }

  void expand(const Value &Self) {
    const Geometry From = shapeOf(Self), To{requestedShape(X, C[1], {})};
    for (size_t N = 1; N <= From.last().size(); ++N)
      if (To.fromEnd(N).constant() &&
          cannotStretch(From.fromEnd(N), To.fromEnd(N)))
        return Faults.push_back(draft("'" + Name + "' cannot repeat " +
                                          describe(Self) + " to give " +
                                          Text(To) + ", so it throws",
                                      Self));
  }

  const Machine &X;
  const Call &C;
  StringRef Name;
  ShapeText Text;
  bool HasBatch = true;
  std::vector<Draft> Faults;
};

} // namespace

void shapeMismatch(Watch &W) {
  const Machine &X = W.X;
  followStrides(W);
  followUnbatched(W);
  auto &Throws = W.keep<const ir::Node *>();
  W.OnLibrary.OperatorApplied += [&](const Call &C, StringRef Name) {
    Throws =
        Fit::judge(W, C, Name, std::mem_fn(&Fit::ofOperator)) ? &C.At : nullptr;
  };
  W.OnLibrary.Produced += [&Throws, Tag = W.mark<Impossible>()](
                              const Product &P, const Tensor &, Marks &Tags) {
    if (&P.By.At == Throws || any_of(P.Inputs, isImpossible))
      Tags.add(Tag);
  };
  W.OnLibrary.Written += [&](const Call &C) {
    if (C.Name == "operator=")
      Fit::judge(W, C, C.Name, std::mem_fn(&Fit::ofOperator));
  };
  W.OnLibrary.LayerApplied +=
      [&](const Call &C, StringRef Name, const Value &Module) {
        const BuiltModule *Built = X.built(moduleIn(X.read(Module)));
        Fit::judge(W, C, Name, [&](Fit &F) {
          F.ofLayer({C, X.M.layer(Name)->Shape, Name, sizingOptions(X, Module)},
                    Built ? Built->At : Site());
        });
      };
  W.OnLibrary.LossApplied +=
      [&](const Call &C, const Loss &Function, const Value &) {
        Fit::judge(W, C, Function.Name, [&](Fit &F) { F.ofLoss(Function); });
      };
}

} // namespace torchtidy::checks
