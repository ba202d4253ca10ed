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

/// Their second argument only lends its type or shape.
bool isConversion(StringRef Op) {
  return Op.ends_with("_as") || isAnyOf(Op, {"to", "copy_", "set_data"});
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

std::optional<Observation> judgeDtypes(const Call &C,
                                       const ArgumentTypes &Types) {
  if (Types.Arguments.empty() || isConversion(C.Op))
    return std::nullopt;
  const std::string &First = Types.Arguments[0].second;
  for (const auto &[Name, Dtype] : drop_begin(Types.Arguments)) {
    if (Dtype == First || !isFloating(First))
      continue;
    bool Reportable = Types.IsLoss;
    if (isFloating(Dtype)) {
      // Autocast reconciles every floating type but double.
      if (Types.UnderAutocast && Dtype != "Double" && First != "Double")
        continue;
      Reportable &= Name != "target" || !takesLabels(C.Op);
    } else if (!needsFloatingTarget(C.Op)) {
      // Only old releases reject an integer target here.
      if (!isAnyOf(C.Op, {"mse_loss"}))
        continue;
      Reportable = false;
    }

    Observation O{checks::LossDtypeMismatch, &C, Verdict::Confirmed,
                  Reportable ? Verdict::Confirmed : Verdict::NotObserved};
    O.Message = join_items("", "a loss mixes ", First, " and ", Dtype);
    O.Evidence = "in " + C.Op + ", " + describeArguments(Types);
    // The loss itself says more than the arithmetic around it.
    O.Bytes = Types.IsLoss;
    json::Object Dtypes;
    for (const auto &Argument : Types.Arguments)
      Dtypes[Argument.first] = Argument.second;
    O.Figures = json::Object{
        {"op", C.Op}, {"dtypes", std::move(Dtypes)}, {"calls", C.Hits}};
    return O;
  }
  return std::nullopt;
}

std::optional<Observation> judgeIndex(const Call &C) {
  Observation O{checks::IndexOutOfRange, &C, Verdict::Confirmed};
  O.Figures["op"] = C.Op;
  if (C.Rejected) {
    O.Alone = Verdict::Confirmed;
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
  // LibTorch checks a plain integer on the host, and says enough itself.
  if (!isAnyOf(C.Op, {"select", "narrow", "topk"}))
    O.OnFinding = Verdict::Suspected;
  O.Evidence = C.Op + " threw an exception here";
  return O;
}

} // namespace

std::string describeArguments(const ArgumentTypes &Types) {
  return join(map_range(Types.Arguments,
                        [](const auto &Argument) {
                          return Argument.first + " is " + Argument.second;
                        }),
              ", ");
}

void findBadCalls(const Process &P, std::vector<Observation> &Into) {
  for (const Call &C : P.Calls) {
    for (const ArgumentTypes &Types : C.Dtypes)
      if (std::optional<Observation> O = judgeDtypes(C, Types))
        Into.push_back(std::move(*O));
    if (std::optional<Observation> O = judgeIndex(C))
      Into.push_back(std::move(*O));
  }
}

} // namespace torchtidy::confirm
