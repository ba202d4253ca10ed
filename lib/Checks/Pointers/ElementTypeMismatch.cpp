//===- ElementTypeMismatch.cpp - torch-element-type-mismatch --------------===//

#include "Checks/Pointers/Meetings.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace torchtidy::checks {

/// Whether tests have left the dtype of `T` open, but not for `Type`.
static bool isRuledOut(const Machine &X, const Tensor &T, DType Type) {
  return T.Type == DType::Unknown &&
         X.Numbers.wasAsked(Quantity::Type, T.Identity, 0) &&
         !X.Now.Facts
              .range(Number(X.Numbers.property(Quantity::Type, T.Identity)))
              .contains(static_cast<int64_t>(Type));
}

static void examine(Watch &W, const Call &C, const Exposure &E) {
  const Tensor &T = E.Of;
  const DType Read = C.At.Element;
  // A cast may mean to see bytes, to use a workspace, or to see or pack the
  // bits of halves.
  const bool IsCast = C.At.is(ir::Reinterprets);
  const bool Recast =
      IsCast &&
      (elementBytes(Read) == 1 || elementBytes(T.Type) == 1 ||
       elementBytes(Read) == elementBytes(T.Type) ||
       (isIntegral(Read) && isFloating(T.Type) && elementBytes(T.Type) == 2));
  const std::optional<int64_t> Rank = C[1].constant();
  const bool WrongRank =
      Rank && T.Sizes && *Rank != static_cast<int64_t>(T.Sizes->size());
  if (!WrongRank && !IsCast && Read != DType::Unknown &&
      isRuledOut(W.X, T, Read))
    return W.report(Draft(E.At, nullptr,
                          "'" + C.Name + "' is read as " + dtypeName(Read) +
                              ", which a test of " +
                              quoted(nameOf(E.Receiver), "the tensor") +
                              " has ruled out, so it throws")
                        .about(nameOf(E.Receiver)));
  if (!WrongRank && (Read == DType::Unknown || T.Type == DType::Unknown ||
                     Read == T.Type || Recast)) {
    // Behind a test that the analysis cannot follow, this may be one of the
    // cases.
    if (Read != DType::Unknown && !W.X.Path.empty())
      W.excuse(E.At);
    return;
  }
  const std::string Name = quoted(nameOf(E.Receiver), "the tensor");
  const std::string Clash = WrongRank
                                ? formatv("{0} dimensions but {1} has {2}",
                                          *Rank, Name, T.Sizes->size())
                                      .str()
                                : formatv("{0} but {1} is {2}", dtypeName(Read),
                                          Name, dtypeName(T.Type))
                                      .str();
  W.report(
      Draft(E.At, nullptr,
            "'" + C.Name + "' is read as " + Clash +
                (IsCast ? ", so the values are garbage" : ", so it throws"))
          .about(nameOf(E.Receiver))
          .noteDType(WrongRank ? Site() : T.TypeFrom, "it", T.Type));
}

static void examineImage(Watch &W, const Meeting &M) {
  const Tensor &T = M.T;
  const DType Depth = M.Other.depth().Type, Own = T.Type;
  const unsigned Bytes = elementBytes(Depth), OwnBytes = elementBytes(Own);
  const Site At = W.X.site(M.By.At);
  // A flat buffer of bytes may hold anything, one element may hold a whole
  // pixel, and OpenCV has types that LibTorch lacks.
  const bool Recast =
      (Bytes == 1 && M.Other.Rows.constant() == 1) ||
      (OwnBytes == 1 && T.Sizes && T.Sizes->size() == 1) ||
      (Bytes == OwnBytes && Bytes <= 2) ||
      (isIntegral(Own) && Bytes < OwnBytes &&
       M.Other.Channels.constant() == OwnBytes / std::max(Bytes, 1U));
  if (!Bytes || !OwnBytes || Depth == Own || Recast) {
    if (!W.X.Path.empty())
      W.excuse(At);
    return;
  }
  W.report(Draft(At, nullptr,
                 "the image is " + dtypeName(Depth) + " but " + M.tensor() +
                     " is " + dtypeName(Own) + ", so the values are garbage")
               .about(nameOf(M.Through->Receiver))
               .noteDType(T.TypeFrom, "the tensor", Own));
}

void elementTypeMismatch(Watch &W) {
  // `std::copy` converts its elements.
  onMeeting(W, [&W](const Meeting &M) {
    if (M.IsImage && M.Through && W.X.answersForValues() &&
        W.X.M.action(M.By.At.On, M.By.At.Name) != Action::Transform)
      examineImage(W, M);
  });
  // When each tensor's dtype was last put to a question that is not followed.
  auto &Asked = W.keep<DenseMap<Id, Id>>();
  const auto Ask = [&](const Call &C) {
    for (const Operand &Arg :
         isScalar(C.At.Type) ? ArrayRef(C.Args) : ArrayRef<Operand>())
      if (const auto *Tag = Arg.Val.as<TypeTag>())
        Asked[Tag->Identity] = W.X.tick();
      else if (const auto *T = Arg.Val.as<Tensor>(); T && C.Args.size() == 1)
        Asked[T->Identity] = W.X.tick();
  };
  W.OnLibrary.Called += [Ask](const Call &C, std::optional<Action> Does) {
    if (!Does)
      Ask(C);
  };
  W.On.UnknownCall += [Ask](const Call &C, const Value &) { Ask(C); };
  W.OnLibrary.Exposed += [&](const Call &C, const Exposure &E) {
    const Id Question = E.Of.Identity ? Asked.lookup(E.Of.Identity) : 0;
    if (E.IsData && W.X.answersForValues() &&
        !(Question && W.X.isConditional(Question)))
      examine(W, C, E);
  };
}

} // namespace torchtidy::checks
