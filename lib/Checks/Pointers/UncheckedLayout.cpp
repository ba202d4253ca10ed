//===- UncheckedLayout.cpp - torch-unchecked-layout -----------------------===//

#include "Checks/Launches/Launches.h"
#include "Checks/Pointers/PermutedLike.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;
using torchtidy::ir::Node;
using torchtidy::ir::Op;
using torchtidy::ir::Symbol;

namespace torchtidy::checks {
namespace {

/// An entry point's argument in one call, and what the code does about it.
struct Supply {
  Site Param;
  bool FromPython = false;
  /// For a gradient, the class of its function.
  Site Function;
  /// The code may allow for its strides.
  bool Asked = false;
  /// The code calls `contiguous()` on it, and so expects any layout.
  bool Packed = false;
  /// The code asks how large it is, so it is more than one number.
  bool Measured = false;
  /// The code asks for single sizes, so the order of its elements matters.
  bool Shaped = false;

  bool isContainer() const { return Param.At->Type != Kind::Tensor; }
};

/// How a tensor has its layout from an argument.
struct Link {
  Supply *From = nullptr;
  /// Where it became a copy, which has no gaps but keeps the order.
  Site Copied;
};

struct Access : Link {
  Site At;
  const Symbol *Within = nullptr;
  StringRef Name;
  /// Its first use as flat memory.
  Site Use;
  /// That use reaches past the first element.
  bool Indexed = false;
};

class Layouts {
public:
  explicit Layouts(Watch &W) : W(W), X(W.X) {
    W.On.Assumed += [this](const Value &Place, const Tensor &T) {
      if (Supply *From = holding(Place))
        Links[T.Identity].From = From;
    };
    W.OnLibrary.Produced += [this](const Product &P, const Tensor &T,
                                   Marks &Tags) { derive(P, T, Tags); };
    W.OnLibrary.Called +=
        [this](const Call &C, std::optional<Action> Does) { called(C, Does); };
    W.OnLibrary.Exposed += [this](const Call &C, const Exposure &E) {
      if (const Link L = linkOf(E.Of);
          L.From && E.IsData && C.At.Type != Kind::Accessor && X.answers())
        Accesses[&E] = {L, E.At, &enclosingFunction(X), nameOf(E.Receiver)};
    };
    // It gets other memory, or other strides.
    W.OnLibrary.Rehoused += [this](const Tensor &T, Marks &) {
      note(Value::of(Tensor(T)), &Supply::Asked);
    };
    W.OnLibrary.PointersPassed += [this](const Call &C, bool) { pass(C); };
    W.On.Launched += [this](const Call &C) {
      for (const Operand &Arg : C.Args)
        pass({C.At, C.Name, {Arg}},
             Arg.At && Arg.At->Label == parameters::IndexedByKernel);
    };
    W.On.UnknownCall += [this](const Call &C, const Value &) {
      pass(C);
      for (const Operand &Arg : C.Args)
        ask(Arg);
    };
    W.On.Returned += [this](const Symbol &F, const Value &Result, const Node &,
                            Id) { returned(F, Result); };
    W.On.Finished += [this] {
      for (const Access &A : make_second_range(Accesses))
        judge(A);
    };
  }

private:
  Site classOf(const Symbol &Method) const {
    const Symbol *Class = X.resolve(Method.Decl->attribute("class"));
    return Class ? Site{Class->Decl, Class->Decl, &Method} : Site();
  }

  Supply *supply(size_t Index) {
    const Symbol &F = *X.Stack.front()->Function;
    const Node &Param = (*F.Decl)[Index];
    if (Param.On != Kind::Tensor || (X.CallerMissed && !isBackward(F)))
      return nullptr;
    Supply &S = Supplies[{X.CallStart, Index}];
    S.Param = {&Param, F.Decl, &F};
    S.FromPython = X.CallerIsPython;
    S.Function = isBackward(F) ? classOf(F) : Site();
    return &S;
  }

  /// The argument that `Place` is a part of, or of a copy of which.
  Supply *holding(const Value &Place) {
    const Address *At = onlyTarget(Place);
    for (const Activation *A : reverse(X.Stack))
      for (const auto [I, Arg] : enumerate(A->Args)) {
        const Node &Decl = *A->Function->Decl;
        if (!At || I >= Decl.size())
          break;
        const Address *Given = onlyTarget(Arg.Place);
        const bool IsCopy = At->Base->Decl == &Decl[I];
        if (A == X.Stack.front() &&
            (IsCopy || (Given && Given->Base == At->Base)))
          return supply(I);
        if (IsCopy)
          At = Given;
      }
    return nullptr;
  }

  Link linkOf(Id Handle) {
    if (const auto Known = Links.find(Handle); Known != Links.end())
      return Known->second;
    if (!X.Stack.empty())
      for (const auto [I, Arg] : enumerate(X.Stack.front()->Args))
        if (const auto *T = Arg.Val.as<Tensor>();
            T && T->Identity == Handle && T->Memory.empty())
          return Links[Handle] = {supply(I), {}};
    return {};
  }

  /// Empty unless the layout of `T` is surely up to one argument.
  Link linkOf(const Tensor &T) {
    if (T.Handles.empty() || T.Contiguous != Tri::Maybe ||
        elementCount(T.Sizes).value_or(2) <= 1 ||
        (T.shapeName() && X.Now.Facts
                                  .range(Number(X.Numbers.property(
                                      Quantity::Count, T.shapeName())))
                                  .High <= 1))
      return {};
    const Link First = linkOf(T.Handles[0]);
    const bool HasOneOrder = First.Copied && T.Sizes && T.Sizes->size() <= 1;
    return !HasOneOrder &&
                   all_of(T.Handles,
                          [&](Id H) { return linkOf(H).From == First.From; })
               ? First
               : Link();
  }

  void note(const Value &V, bool Supply::*Fact) {
    X.forEachTensor(V, [&](const Tensor &T) {
      for (const Id Handle : T.Handles)
        if (Supply *From = linkOf(Handle).From)
          From->*Fact = true;
    });
  }

  void ask(const Operand &Arg) {
    note(Arg.Val, &Supply::Asked);
    // A list, or a tensor of unknown origin, may come from any container.
    const auto *T = Arg.Val.as<Tensor>();
    if (T ? T->Memory.empty() &&
                none_of(T->Handles, [&](Id H) { return linkOf(H).From; })
          : Arg.Val.isUnknown() &&
                is_contained({Kind::List, Kind::Wrapper}, Arg.kind()))
      for (size_t I = 0; !X.Stack.empty() && I < X.Stack[0]->Args.size(); ++I)
        if (Supply *S = supply(I); S && S->isContainer())
          S->Asked = true;
  }

  void derive(const Product &P, const Tensor &T, Marks &Tags) {
    if (!P.Rules || P.Inputs.size() != 1)
      return;
    const Operator &Rules = *P.Rules;
    const Tensor &Source = tensorOf(P.Inputs[0]);
    if (Rules.Storage == StorageRule::Contiguous)
      // If the result is dropped, that is the fault.
      return note(P.Inputs[0],
                  P.By.At.is(ir::Discarded) ? &Supply::Asked : &Supply::Packed);
    if (P.By.choosesFormat())
      return;
    const bool IsLike = Rules.Storage == StorageRule::Fresh &&
                        Rules.Layout == LayoutRule::Preserve &&
                        Rules.Shape == ShapeRule::Same && !Rules.KeepsGraph;
    if (IsLike && T.Permuted) {
      auto *Like = W.mark<PermutedLike>(Mark::OnEveryPath);
      Like->At = X.site(P.By.At);
      Tags.add(Like);
    }
    Link L = linkOf(Source);
    const bool Reshapes = is_contained(
        {ShapeRule::Size, ShapeRule::Flatten, ShapeRule::Other}, Rules.Shape);
    if (P.Aliases != Tri::No && Reshapes) {
      flatten(P, T, L);
      // It throws or copies, unless the strides are even, as zeros are.
      if (!L.From || !L.From->Function || L.Copied)
        return;
      L.From->Measured = true;
    } else if (P.Aliases == Tri::No &&
               (IsLike || X.M.has(P.By.Name, Trait::Pointwise))) {
      L.Copied = X.site(P.By.At);
    } else if (P.Aliases != Tri::Yes && Rules.Storage != StorageRule::Convert) {
      return;
    }
    if (L.From)
      Links[T.Identity] = L;
  }

  /// A flat `view` of a `*_like` throws if that has kept a permuted order.
  void flatten(const Product &P, const Tensor &Flat, const Link &L) {
    const Tensor &Source = tensorOf(P.Inputs[0]);
    if (P.Aliases != Tri::Yes || P.Rules->Storage != StorageRule::View ||
        !Flat.Sizes || Flat.Sizes->size() != 1 || !X.answersForValues())
      return;
    const Site At = X.site(P.By.At);
    const StringRef Name = nameOf(P.By.Args[0].At);
    if (L.Copied)
      Accesses[&P.By.At] = {L,    At, &enclosingFunction(X),
                            Name, At, /*Indexed=*/true};
    if (const auto *Like = Source.Tags.find<PermutedLike>();
        Like && Source.Permuted)
      W.report(Draft(At, nullptr,
                     quoted(Name, "this tensor") +
                         " has the strides of a transposed tensor, so a flat "
                         "view of it throws")
                   .about(Name)
                   .note(Like->At, "it copies its operand's strides here")
                   .advise(CopyAdvice));
  }

  void called(const Call &C, std::optional<Action> Does) {
    if (C.Args.empty())
      return;
    if (is_contained({Action::Strides, Action::IsContiguous, Action::AskLayout},
                     Does))
      ask(C.Args[0]);
    // One of the library's own tests of arguments.
    if (!Does && C.At.On == Kind::Void &&
        is_contained({Kind::Void, Kind::Bool}, C.At.Type))
      for (const Operand &Arg : C.Args)
        note(Arg.Val, &Supply::Asked);
    if (is_contained({Action::Size, Action::Sizes, Action::Count, Action::Rank,
                      Action::Measure, Action::CountBytes},
                     Does))
      note(C[0], &Supply::Measured);
    if (Does == Action::Size)
      note(C[0], &Supply::Shaped);
    if ((Does == Action::Element || Does == Action::Advance) &&
        C[0].as<RawData>() && C[1].constant() != 0)
      pass(C, /*Indexed=*/true);
    // `memcpy` and `memset` end with a number of bytes.
    if (Does == Action::ReadBytes &&
        C.Args.back().Val.constant() > elementBytes(DType::Float64))
      pass(C, /*Indexed=*/true);
  }

  void pass(const Call &C, bool Indexed = false) {
    if (Accesses.empty() || C.At.Code == Op::Havoc)
      return;
    for (const Exposure *E : pointersIn(X, C))
      if (auto *const Known = Accesses.find(E); Known != Accesses.end()) {
        Access &A = Known->second;
        A.Use = A.Use ? A.Use : X.site(C.At);
        A.Indexed |= Indexed;
      }
  }

  /// Notes that a function's gradients have more than one element.
  void returned(const Symbol &F, const Value &Result) {
    if (!isForward(F, ir::OfAutograd))
      return;
    bool Large = Result.hasTensors();
    X.forEachTensor(Result, [&](const Tensor &T) {
      Large &= !T.Memory.empty() && !T.MayBeScalar &&
               elementCount(T.Sizes).value_or(2) > 1;
    });
    if (const Site Class = classOf(F); Class && Large)
      W.excuse(Class);
  }

  void judge(const Access &A) {
    const Supply &S = *A.From;
    const bool Doubted = S.Packed && (!S.isContainer() || S.Function);
    if (!A.Use || S.Asked || !(S.FromPython || S.Function || Doubted))
      return;
    const bool IsView = A.Use.At == A.At.At;
    const bool Matters =
        A.Copied ? S.Packed || S.Shaped || IsView : S.Measured || A.Indexed;
    if (!Matters && (A.Copied || !S.Function))
      return;
    const std::string Param = quoted(S.Param.At->Text, "this argument");
    Draft D(A.At, nullptr,
            quoted(A.Name, "this tensor") +
                " is taken for flat memory with no test of its layout, so " +
                (IsView ? "a transposed one throws"
                        : "a strided one gives wrong elements"));
    if (!Matters)
      D->NeedsExcused.push_back(spotOf(S.Function));
    W.report(
        D.about(A.Name)
            .oneFor(*A.Within,
                    "the same holds for " + quoted(A.Name, "this tensor"))
            .note(S.Param, S.Function
                               ? "autograd may pass any strides in " + Param +
                                     ", such as strides of zero after 'sum'"
                               : (S.FromPython ? "Python" : "a caller") +
                                     (" may pass any strides in " + Param))
            .note(A.Copied, "the copy that is made here keeps their order")
            .note(IsView || A.Use.span().Line == A.At.span().Line ? Site()
                                                                  : A.Use,
                  "the pointer is used here")
            .advise(A.Copied ? CopyAdvice
                    : S.Function
                        ? "keep a contiguous copy in a variable, and use that"
                        : "check 'is_contiguous()', or keep a contiguous copy "
                          "in a variable"));
  }

  static constexpr const char *CopyAdvice =
      "make it from the sizes, or from a contiguous tensor";

  Watch &W;
  const Machine &X;
  /// By the start of the call from outside, and the parameter's position.
  std::map<std::pair<Id, size_t>, Supply> Supplies;
  /// By handle.
  DenseMap<Id, Link> Links;
  /// By the pointer's exposure, or by the call that makes a flat view.
  MapVector<const void *, Access> Accesses;
};

} // namespace

void uncheckedLayout(Watch &W) { W.keep<Layouts>(W); }

} // namespace torchtidy::checks
