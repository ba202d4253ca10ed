//===- ElementTypeMismatch.cpp - torch-element-type-mismatch --------------===//

#include "Checks/Watch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace torchtidy::checks {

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

void elementTypeMismatch(Watch &W) {
  W.OnLibrary.Exposed += [&W](const Call &C, const Exposure &E) {
    if (E.IsData && W.X.answersForValues())
      examine(W, C, E);
  };
}

} // namespace torchtidy::checks
