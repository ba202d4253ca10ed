//===- BlobLayoutMismatch.cpp - torch-blob-layout-mismatch ----------------===//

#include "Checks/Pointers/Orders.h"
#include "Checks/Pointers/Uses.h"

using namespace llvm;

namespace torchtidy::checks {
namespace {

/// The tensor's elements are an image's, and still in the image's order.
struct Interleaved : Mark {
  Grid Image;
  Site Wrapped;
};

Draft describe(const Site &At, const Meeting &M, Misreading What) {
  const bool ToTensor = M.How == Meeting::Blob;
  const std::string Name = M.tensor();
  const auto Say = [&](const Twine &Message, const Twine &Advice) {
    Draft D(At, nullptr, Message);
    D.advise(Advice);
    return D;
  };
  if (What == Misreading::Planar)
    return Say("the image's channels are interleaved but " + Name +
                   " has them first, so the pixels are scrambled",
               M.How == Meeting::Wrap
                   ? "permute the tensor to {rows, columns, channels}, and "
                     "keep the result of 'contiguous()' in a variable"
                   : "give the tensor the sizes {rows, columns, channels}, and "
                     "change their order with 'permute'");
  if (What == Misreading::Swapped && M.IsImage)
    return Say(Name + " has the image's width where its height belongs, so "
                      "the pixels are scrambled unless it is square",
               "the rows come first in a tensor and in 'cv::Mat', but the "
               "width comes first in 'cv::Size'");
  if (What == Misreading::Swapped)
    return Say("the matrix is row-major but " + Name +
                   " has its columns first, so the elements are misplaced",
               "give both the same sizes");
  if (What == Misreading::ByRows)
    return Say("the matrix is column-major but " + Name +
                   " is row-major, so the elements are misplaced",
               ToTensor ? "wrap it as {columns, rows} and transpose the "
                          "tensor, or make the matrix 'Eigen::RowMajor'"
                        : "make the matrix 'Eigen::RowMajor'");
  Draft D = Say("the cropped image has gaps between its rows but " + Name +
                    " has none, so it covers pixels outside the crop",
                ToTensor ? "clone the image first, or pass its strides"
                         : "clone the image first, or copy it row by row");
  D.note(M.Other.Gap.as<Number>()->terms()[0].Of->At,
         "the image is cropped here, without a copy");
  return D;
}

bool transposes(const Operator *Rules) {
  return Rules && (Rules->Shape == ShapeRule::Transpose ||
                   Rules->Shape == ShapeRule::Permute);
}

class Layouts {
public:
  explicit Layouts(Watch &W) : W(W), X(W.X) {
    onMeeting(W, [this](const Meeting &M) { examine(M); });
    W.OnLibrary.Produced +=
        [this](const Product &P, const Tensor &T, Marks &Tags) {
          if (wrapsBuffer(P)) {
            Tags.add(std::exchange(JustWrapped, nullptr));
          } else if (P.Rules) {
            followOrder(P, T);
            if (!P.Inputs.empty())
              followPixels(P, T, Tags);
          }
        };
    W.OnLibrary.OperatorApplied += [this](const Call &C, StringRef Name) {
      if (!transposes(X.M.op(Name)))
        return;
      Transposing.insert(X.Function);
      if (Name != C.Name)
        doubt(C[0]);
    };
    W.OnLibrary.Called +=
        [this](const Call &C, std::optional<Action> Does) { called(C, Does); };
    W.OnLibrary.Wrapped +=
        [this](const Call &C, const Value &) { rearranges(C); };
    W.On.UnknownCall += [this](const Call &C, const Value &) {
      rearranges(C);
      if (C.At.Code != ir::Op::Library)
        use(C);
    };
    W.On.Finished += [this] {
      for (Pending &P : Found)
        if (!Stepped.contains(P.Crop) && !isIndifferent(P) &&
            none_of(P.Callers,
                    [&](const auto *F) { return Transposing.contains(F); }))
          this->W.report(P.Finding);
    };
  }

private:
  struct Pending {
    Draft Finding;
    /// Asking for the step of this memory excuses it.
    const Object *Crop = nullptr;
    /// So does a transposition in one of these.
    SmallVector<const ir::Symbol *> Callers = {};
    /// For a matrix that is taken for its transpose: the function's call, and
    /// the pointer under it if it is a map.
    Id Frame = 0;
    const Exposure *Mapped = nullptr;
  };

  /// What one statement, in one call of its function, does with matrices.
  struct Formula {
    /// Those over tensors.
    SmallVector<const Exposure *, 2> Maps;
    bool HasArrays = false;
    /// The result of each position depends on that position alone.
    bool ByCoefficient = true;
    /// It is assigned, and so stays in the maps.
    bool Assigns = false;
  };

  /// Whether all that uses the map goes element by element from maps that make
  /// the same mistake into another.
  bool isOnlyInFormulas(const Exposure *Map) const {
    const auto IsMisread = [&](const Exposure *E) {
      return any_of(Found, [&](const Pending &P) { return P.Mapped == E; });
    };
    bool Used = false;
    for (const Formula &F : make_second_range(Formulas)) {
      if (!is_contained(F.Maps, Map))
        continue;
      if (!F.ByCoefficient || !F.Assigns || !all_of(F.Maps, IsMisread))
        return false;
      Used = true;
    }
    return Used;
  }

  /// Whether a map only gives numbers such as its norm, or its function makes
  /// the same mistake on the way back.
  bool isIndifferent(const Pending &P) const {
    return P.Frame &&
           (OnlyReduced.lookup(P.Mapped) || isOnlyInFormulas(P.Mapped) ||
            any_of(Found, [&](const Pending &Other) {
              return Other.Frame == P.Frame && !Other.Mapped != !P.Mapped;
            }));
  }

  void extendFormula(const Call &C) {
    const auto IsMatrix = [](const Operand &O) {
      return O.kind() == Kind::Buffer || O.kind() == Kind::Other;
    };
    const auto Matrices = count_if(C.Args, IsMatrix);
    if (Found.empty() || !Matrices)
      return;
    Formula &F = Formulas[{X.Statement, X.frameStart()}];
    for (const Operand &Arg : C.Args)
      if (const RawData *Data = wrappedData(Arg.Val))
        F.Maps.push_back(Data->Sources[0]);
      else if (Arg.kind() == Kind::Buffer)
        F.ByCoefficient = false;
    // A product of two is taken for one of matrices, unless `array()` is in
    // view.
    F.HasArrays |= C.Name == names::AsArray;
    F.ByCoefficient &=
        X.M.has(C.Name, Trait::ByCoefficient) &&
        (Matrices == 1 || !C.Name.starts_with("operator*") || F.HasArrays);
    F.Assigns |= C.At.is(ir::Discarded) && C.Name.ends_with("=");
  }

  void use(const Call &C) {
    extendFormula(C);
    for (const Operand &Arg : C.Args)
      if (const RawData *Data = wrappedData(Arg.Val))
        OnlyReduced.try_emplace(Data->Sources[0], true).first->second &=
            C.Args.size() == 1 && C.At.Type == Kind::Real;
  }

  void doubt(const Value &V) {
    if (const auto *T = V.as<Tensor>())
      Reordered.insert(T->Handles.begin(), T->Handles.end());
  }

  bool isDoubted(const Tensor &T) const {
    return any_of(T.Handles, [&](Id H) { return Reordered.contains(H); });
  }

  /// A tensor of unknown layout is taken to be in the order of its sizes,
  /// unless something in view may have given it another.
  void followOrder(const Product &P, const Tensor &T) {
    const bool KeepsOrder = P.Rules->Layout == LayoutRule::Preserve ||
                            !P.Cuts.empty() ||
                            (P.Aliases != Tri::No &&
                             is_contained({ShapeRule::Squeeze, ShapeRule::Size,
                                           ShapeRule::Unsqueeze},
                                          P.Rules->Shape));
    if (T.Contiguous != Tri::Yes && (!KeepsOrder || P.By.choosesFormat() ||
                                     any_of(P.Inputs, [&](const Value &V) {
                                       return isDoubted(tensorOf(V));
                                     })))
      Reordered.insert(T.Handles.begin(), T.Handles.end());
  }

  /// `view` and `reshape` move no element, so they are held to the image too.
  void followPixels(const Product &P, const Tensor &T, Marks &Tags) {
    auto *Pixels = tensorOf(P.Inputs[0]).Tags.find<Interleaved>();
    if (!Pixels || !P.Rules->KeepsGraph || P.Inputs.size() > 1 ||
        T.Contiguous != Tri::Yes ||
        !is_contained({ShapeRule::Same, ShapeRule::Broadcast, ShapeRule::Size,
                       ShapeRule::Flatten, ShapeRule::Squeeze,
                       ShapeRule::Unsqueeze},
                      P.Rules->Shape))
      return;
    const Meeting M{Meeting::Blob, P.By, T, nullptr, true, Pixels->Image};
    if (P.Rules->Shape != ShapeRule::Size ||
        misreading(X, M) != Misreading::Planar)
      Tags.add(Pixels);
    else if (X.answersForValues())
      W.report(Draft(X.site(P.By.At), nullptr,
                     "the image's channels are interleaved and '" + P.By.Name +
                         "' does not move them, so the pixels are scrambled")
                   .note(Pixels->Wrapped, "the image is wrapped here")
                   .advise("put the channels first with 'permute'"));
  }

  void called(const Call &C, std::optional<Action> Does) {
    if (!readsHeader(C, Does))
      use(C);
    if (Does == Action::TransposeMatrix)
      Transposing.insert(X.Function);
    else if (Does == Action::Strides)
      doubt(C[0]);
    else if (Does == Action::ImageStep)
      if (const Value Data = Grid(C[0]).Data; Data.as<Pointer>())
        Stepped.insert(Data.as<Pointer>()->Targets[0].Base);
    if (C.At.On == Kind::Pointer || !X.M.op(C.Name))
      rearranges(C, Does == Action::Element || Does == Action::Advance);
  }

  /// Code that works on an image's whole buffer may put anything there.
  void rearranges(const Call &C, bool ByIndex = false) {
    for (const Operand &Arg : C.Args)
      if (const auto *P = Arg.Val.as<Pointer>();
          P && Grid(P->Holds).Rows.as<Number>() &&
          (ByIndex || (Arg.At && Arg.At->is(ir::Mutable))))
        Rearranged.insert(P->Targets[0].Base);
  }

  void examine(const Meeting &M) {
    const bool InOrder =
        M.T.Contiguous == Tri::Yes ||
        (M.Through && M.T.Contiguous == Tri::Maybe && !isDoubted(M.T));
    if (!InOrder || !X.answersForValues())
      return;
    const Misreading What = misreading(X, M);
    const bool IsOwnOrder = M.IsImage && Rearranged.contains(M.Memory);
    if (What == Misreading::None && M.How == Meeting::Blob && M.IsImage &&
        !IsOwnOrder) {
      JustWrapped = W.mark<Interleaved>(Mark::OnEveryPath);
      JustWrapped->Image = M.Other;
      JustWrapped->Wrapped = X.site(M.By.At);
    }
    if (What == Misreading::None || (IsOwnOrder && What != Misreading::Swapped))
      return;
    Pending &New =
        Found.emplace_back(Pending{describe(X.site(M.By.At), M, What)});
    if (What == Misreading::Unpadded)
      New.Crop = M.Memory;
    if (What == Misreading::ByRows) {
      New.Frame = X.frameStart();
      New.Mapped = M.How == Meeting::Wrap ? M.Through : nullptr;
    }
    if (!M.IsImage && mayBeSquare(X, M.Other))
      for (const Activation *Running : X.Stack)
        New.Callers.push_back(Running->Function);
  }

  Watch &W;
  const Machine &X;
  std::vector<Pending> Found;
  Interleaved *JustWrapped = nullptr;
  DenseMap<const Exposure *, bool> OnlyReduced;
  DenseMap<std::pair<const ir::Node *, Id>, Formula> Formulas;
  /// The tensors whose layout may not follow their sizes.
  DenseSet<Id> Reordered;
  /// The memory of images.
  SmallPtrSet<const Object *, 4> Rearranged, Stepped;
  SmallPtrSet<const ir::Symbol *, 4> Transposing;
};

} // namespace

void blobLayoutMismatch(Watch &W) { W.keep<Layouts>(W); }

} // namespace torchtidy::checks
