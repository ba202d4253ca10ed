//===- BadCalls.cpp - Faults that a single call shows ---------------------===//

#include "Observation.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torchtidy::confirm {
namespace {

bool isFloating(StringRef Dtype) {
  return is_contained({"Half", "BFloat16", "Float", "Double"}, Dtype);
}

bool isAnyOf(StringRef Op, std::initializer_list<StringRef> Names) {
  return Op.consume_front("aten::") && is_contained(Names, Op);
}

/// The targets of these are labels or signs, whose type changes nothing.
bool takesLabels(StringRef Op) {
  return isAnyOf(Op, {"cosine_embedding_loss", "hinge_embedding_loss",
                      "soft_margin_loss", "ctc_loss"});
}

/// These throw, in one pass or the other, on a target that is not floating.
bool needsFloatingTarget(StringRef Op) {
  return isAnyOf(Op, {"huber_loss", "binary_cross_entropy",
                      "binary_cross_entropy_with_logits"});
}

/// Autocast reconciles every floating type but double.
bool clash(StringRef A, StringRef B, const ArgumentTypes &Types) {
  return A != B && isFloating(A) && isFloating(B) &&
         (!Types.UnderAutocast || A == "Double" || B == "Double");
}

/// An observation whose evidence is the dtypes of the call's arguments.
Observation ofDtypes(StringRef Check, const Call &C, const ArgumentTypes &Types,
                     Verdict OnFinding) {
  Observation O{Check, &C, OnFinding};
  O.Evidence = "in " + C.Op + ", " + describeArguments(Types);
  json::Object Dtypes;
  for (const TensorArgument &A : Types.Arguments) {
    std::string Key = A.Name;
    for (int I = 1; Dtypes.get(Key); ++I)
      Key = A.Name + "[" + itostr(I) + "]";
    Dtypes[Key] = A.Dtype;
  }
  O.Figures = json::Object{
      {"op", C.Op}, {"dtypes", std::move(Dtypes)}, {"calls", C.Hits}};
  return O;
}

std::optional<Observation> judgeLossDtypes(const Call &C,
                                           const ArgumentTypes &Types) {
  const std::string &First = Types.Arguments[0].Dtype;
  for (const TensorArgument &A : drop_begin(Types.Arguments)) {
    // With no graph it is a measurement, which may mean to be more precise.
    bool Reportable = Types.IsLoss && (C.Attached || C.Threw);
    if (clash(First, A.Dtype, Types)) {
      Reportable &= A.Name != "target" || !takesLabels(C.Op);
    } else if (!isFloating(First) || isFloating(A.Dtype)) {
      continue;
    } else if (!needsFloatingTarget(C.Op)) {
      // Only old releases reject an integer target here.
      if (!isAnyOf(C.Op, {"mse_loss"}))
        continue;
      Reportable = false;
    }

    Observation O =
        ofDtypes(check_name::lossDTypeMismatch, C, Types, Verdict::Confirmed);
    O.Alone = Reportable ? Verdict::Confirmed : Verdict::NotObserved;
    O.Message = join_items("", "a loss mixes ", First, " and ", A.Dtype);
    // The loss itself says more than the arithmetic around it.
    O.Bytes = Types.IsLoss;
    return O;
  }
  return std::nullopt;
}

/// Arithmetic promotes its operands, so only an operation that threw counts.
std::optional<Observation> judgeInputDtypes(const Call &C,
                                            const ArgumentTypes &Types) {
  if (!C.Threw || none_of(Types.Arguments, [&](const TensorArgument &A) {
        return clash(Types.Arguments[0].Dtype, A.Dtype, Types);
      }))
    return std::nullopt;
  Observation O =
      ofDtypes(check_name::inputDTypeMismatch, C, Types, Verdict::Confirmed);
  O.Evidence += ", and it threw";
  return O;
}

bool isIndexArgument(const Call &C, const ArgumentTypes &Types,
                     const TensorArgument &A) {
  // A target of the input's shape holds probabilities, not classes.
  if (A.Name == "target")
    return (StringRef(C.Op).starts_with("aten::nll_loss") ||
            isAnyOf(C.Op, {"cross_entropy_loss"})) &&
           A.Shape != Types.Arguments[0].Shape;
  return A.Name == "index" || A.Name == "indices" || isAnyOf(C.Op, {"one_hot"});
}

std::optional<Observation> judgeIndexType(const Call &C,
                                          const ArgumentTypes &Types) {
  if (!C.Threw || C.Rejected)
    return std::nullopt;
  for (const TensorArgument &A : Types.Arguments) {
    if (A.Dtype == "Long" || !isIndexArgument(C, Types, A))
      continue;
    // Some operators and releases take these, so the error may be another.
    bool MayBeAccepted =
        A.Name == "target"
            ? A.Dtype == "Byte"
            : A.Name != "self" &&
                  is_contained({"Int", "Byte", "Bool"}, StringRef(A.Dtype));
    Observation O =
        ofDtypes(check_name::indexType, C, Types,
                 MayBeAccepted ? Verdict::Suspected : Verdict::Confirmed);
    O.Evidence += ", and it threw";
    return O;
  }
  return std::nullopt;
}

/// The shape that `A` and `B` broadcast to, if it is larger than both.
std::optional<std::vector<int64_t>> outerShape(ArrayRef<int64_t> A,
                                               ArrayRef<int64_t> B) {
  if (A.size() < B.size())
    std::swap(A, B);
  std::vector<int64_t> Result = A.vec();
  bool GrowsA = false;
  bool GrowsB = false;
  for (size_t I = 0, Extra = A.size() - B.size(); I < A.size(); ++I) {
    int64_t Other = I < Extra ? 1 : B[I - Extra];
    if (A[I] != Other && A[I] != 1 && Other != 1)
      return std::nullopt;
    GrowsA |= A[I] == 1 && Other > 1;
    GrowsB |= A[I] > 1 && Other == 1;
    Result[I] = std::max(A[I], Other);
  }
  return GrowsA && GrowsB ? std::optional(Result) : std::nullopt;
}

std::optional<Observation> judgeLossShapes(const Process &P, const Call &C,
                                           const ArgumentTypes &Types) {
  bool IsLoss = isAnyOf(C.Op, {"mse_loss", "l1_loss", "smooth_l1_loss",
                               "huber_loss", "kl_div", "poisson_nll_loss"});
  // torch::nn::functional broadcasts before it calls the loss.
  if (Types.Arguments.size() < 2 ||
      (!IsLoss && !isAnyOf(C.Op, {"broadcast_tensors", "sub", "subtract"})))
    return std::nullopt;
  const std::vector<int64_t> &Input = Types.Arguments[0].Shape;
  const std::vector<int64_t> &Target = Types.Arguments[1].Shape;
  std::optional<std::vector<int64_t>> Result = outerShape(Input, Target);
  if (!Result)
    return std::nullopt;
  IsLoss |= isAnyOf(C.Op, {"broadcast_tensors"}) &&
            any_of(P.Calls, [&](const Call &Other) {
              return Other.isLoss() && Other.place() == C.place();
            });
  // Without a finding, comparing every pair may be what was meant.
  Observation O{check_name::lossShapeMismatch, &C, Verdict::Confirmed,
                IsLoss ? Verdict::Suspected : Verdict::NotObserved};
  O.Message = "a loss compares every prediction with every target";
  O.Evidence = "in " + C.Op + ", " + describeShape(Input) + " and " +
               describeShape(Target) + " broadcast to " +
               describeShape(*Result);
  O.Figures = json::Object{{"op", C.Op},
                           {"shapes", json::Array{Input, Target}},
                           {"broadcast_shape", *Result}};
  return O;
}

std::optional<Observation> judgeIndex(const Call &C) {
  Observation O{check_name::indexOutOfRange, &C, Verdict::Confirmed};
  O.Figures["op"] = C.Op;
  if (C.Rejected) {
    // On the CPU it is an ordinary exception, which a program may rely on to
    // refuse a bad request. On a device it would have spoilt the context.
    O.Alone = C.Rejected->Device == "cpu" && !C.WasFatal ? Verdict::Suspected
                                                         : Verdict::Confirmed;
    O.Message = "a value given to " + C.Op + " is out of range";
    O.Evidence = C.Rejected->Message;
    O.Figures["value"] = C.Rejected->Value;
    O.Figures["position"] = C.Rejected->Position;
    O.Figures["low"] = C.Rejected->Low;
    O.Figures["high"] = C.Rejected->High;
    O.Figures["device"] = C.Rejected->Device;
    return O;
  }
  if (!C.Threw)
    return std::nullopt;
  if (!checksOnHost(C.Op))
    O.OnFinding = Verdict::Suspected;
  O.Evidence = C.Op + " threw an exception here";
  return O;
}

} // namespace

bool checksOnHost(StringRef Op) {
  return isAnyOf(Op, {"select", "narrow", "topk"});
}

std::string describeShape(ArrayRef<int64_t> Shape) {
  return "[" + join(map_range(Shape, itostr), ", ") + "]";
}

std::string describeArguments(const ArgumentTypes &Types) {
  return join(map_range(Types.Arguments,
                        [](const TensorArgument &A) {
                          return A.Name + " is " + A.Dtype;
                        }),
              ", ");
}

void findBadCalls(const Process &P, std::vector<Observation> &Into) {
  auto Add = [&](std::optional<Observation> O) {
    if (O)
      Into.push_back(std::move(*O));
  };
  for (const Call &C : P.Calls) {
    for (const ArgumentTypes &Types : C.Dtypes) {
      if (Types.Arguments.empty() || C.isConversion())
        continue;
      Add(judgeLossDtypes(C, Types));
      Add(judgeLossShapes(P, C, Types));
    }
    for (const ArgumentTypes &Types :
         C.FailedWith.empty() ? C.Dtypes : C.FailedWith) {
      if (Types.Arguments.empty() || C.isConversion() || C.InBackward)
        continue;
      Add(judgeInputDtypes(C, Types));
      Add(judgeIndexType(C, Types));
    }
    Add(judgeIndex(C));
  }
}

} // namespace torchtidy::confirm
