//===- Incidents.cpp - Fatal errors, NaNs and infinities ------------------===//

#include "Figures.h"
#include "Observation.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torchtidy::confirm {
namespace {

/// Such as "self is Float [3, 8] on cpu".
std::string describeFully(const ArgumentTypes &Types) {
  return join(map_range(Types.Arguments,
                        [](const TensorArgument &A) {
                          // Of a subclass only the dtype is read.
                          return A.Name + " is " + A.Dtype +
                                 (A.Device.empty()
                                      ? ""
                                      : " " + describeShape(A.Shape) + " on " +
                                            A.Device);
                        }),
              ", ");
}

std::string describeStep(int64_t Steps) {
  return Steps ? "after " + countOf(Steps, "step")
               : "before any backward pass had finished";
}

void addNote(Observation &O, const Call &At, const Twine &Message) {
  if (!At.Frames.empty() && At.Frames[0].Where.Line &&
      At.place() != O.At->place())
    O.Notes.push_back({At.Frames[0].Where, Message.str()});
}

/// An incident in LibTorch's part of a backward pass belongs to the line that
/// made its node.
struct Scene {
  Scene(const Process &P, const Incident &I)
      : What(I), Ran(P.Calls[I.Site]),
        Blamed(I.Forward && !I.InOwnCode ? P.Calls[I.Forward] : Ran) {}

  /// A custom function and a script have one node for all their operations.
  std::string origin() const {
    if (StringRef Name = What.Node;
        Name.consume_front("torch::autograd::CppNode<"))
      return "'" + Name.drop_back().str() + "'";
    return StringRef(What.Node).contains("DifferentiableGraph") ? "a script"
                                                                : Blamed.Op;
  }

  std::string operation() const {
    if (What.InOwnCode)
      return Ran.Op + " during a backward pass";
    if (What.Forward)
      return "the backward pass of " + origin();
    return Ran.InBackward   ? "the backward pass"
           : Ran.Op.empty() ? "LibTorch"
                            : Ran.Op;
  }

  Observation observe(StringRef Check, Verdict Result) const {
    Observation O{Check, &Blamed, Result, Result};
    O.Figures = json::Object{
        {"op", Ran.Op}, {"steps", What.Steps}, {"backward", Ran.InBackward}};
    if (&Blamed != &Ran)
      O.Figures["forward_op"] = origin();
    json::Array Arguments;
    for (const TensorArgument &A : What.Given.Arguments)
      Arguments.push_back(json::Object{{"name", A.Name},
                                       {"dtype", A.Dtype},
                                       {"shape", A.Shape},
                                       {"device", A.Device}});
    O.Evidence = describeStep(What.Steps);
    if (What.Hit > 1 && !Ran.InBackward) {
      O.Evidence += ", in execution " + itostr(What.Hit) + " of this call";
      O.Figures["execution"] = What.Hit;
    }
    if (!Arguments.empty())
      O.Evidence += "; in " + Ran.Op + ", " + describeFully(What.Given);
    else if (Ran.InBackward)
      O.Evidence += "; in " + Ran.Op;
    O.Figures["arguments"] = std::move(Arguments);
    return O;
  }

  const Incident &What;
  const Call &Ran;
  const Call &Blamed;
};

/// A script puts its traceback first, and the error last.
StringRef headline(StringRef Message) {
  Message = Message.trim();
  return Message.contains("Traceback of TorchScript")
             ? Message.rsplit('\n').second
             : Message.split('\n').first.rtrim();
}

StringRef nameOfValue(bool IsNan) { return IsNan ? "NaN" : "an infinity"; }

Observation describeOrigin(const Process &P, const NonFinite &N,
                           Verdict Result) {
  const Scene S(P, N);
  Observation O = S.observe(check_name::nonFinite, Result);
  const std::string Value = nameOfValue(N.IsNan).str();
  if (N.Cause == "computed")
    O.Message = S.operation() + " makes " + Value + " from finite values";
  else if (N.Cause == "infinity")
    O.Message = S.operation() + " makes NaN from an infinity";
  else if (N.Cause == "constant")
    O.Message = S.operation() + " writes " + Value;
  else
    O.Message =
        S.operation() + " is given " + Value + " that no operation made";
  const StringRef Fate = N.Fate == "loss"       ? "reaches the loss"
                         : N.Fate == "gradient" ? "reaches a gradient"
                         : N.Fate == "number"   ? "is read as a number"
                                                : "";
  if (!Fate.empty()) {
    O.Message += ", which " + Fate.str();
    addNote(O, P.Calls[N.FateSite],
            "it " + Fate + " here, " + describeStep(N.FateSteps));
  }
  O.Figures["value"] = N.IsNan ? "nan" : "inf";
  O.Figures["cause"] = N.Cause;
  O.Figures["fate"] = N.Fate;
  return O;
}

/// The best explanation that `--find-nan` has, if any.
std::optional<Observation> judgeOrigins(const Process &P) {
  const std::vector<NonFinite> &All = P.Data.NonFinites;
  // Loss scaling makes half gradients overflow on purpose, and skips those
  // steps.
  for (const NonFinite &N : All)
    if (N.Fate == "loss" ||
        (N.Fate == "gradient" && (N.IsNan || N.Dtype != "Half")))
      return describeOrigin(P, N, Verdict::Confirmed);
  const auto IsComputed = [](const NonFinite &N) {
    return N.Cause == "computed" || N.Cause == "infinity";
  };
  for (const NonFinite &N : All)
    if (N.Fate == "gradient" || (N.Fate == "number" && IsComputed(N)))
      return describeOrigin(P, N, Verdict::Suspected);
  for (const NonFinite &N : All)
    if (N.Fate == "made" && none_of(All, [&](const NonFinite &Later) {
          return Later.Fate == "absorbed" &&
                 std::tie(Later.Site, Later.Forward, Later.IsNan) ==
                     std::tie(N.Site, N.Forward, N.IsNan);
        }))
      return describeOrigin(P, N, Verdict::Suspected);
  return std::nullopt;
}

} // namespace

void findFatalErrors(const Process &P, std::vector<Observation> &Into) {
  for (const Failure &F : P.Data.Failures) {
    if (F.Ending.empty())
      continue;
    const bool IsUncaught = F.Ending == "uncaught";
    const Scene S(P, F);
    Observation O =
        S.observe(check_name::uncaughtError,
                  IsUncaught ? Verdict::Confirmed : Verdict::Suspected);
    O.Message = (F.Requested ? "running out of memory in " : "an error in ") +
                S.operation();
    // The program's own TORCH_CHECK throws one too.
    if (S.Ran.Op.empty() && !S.Ran.InBackward && !F.Forward && !F.InOwnCode &&
        !F.Requested)
      O.Message = "a LibTorch error";
    if (IsUncaught) {
      O.Message += " ends the program: " + headline(F.Message).str();
      O.Figures["message"] = F.Message;
    } else {
      O.Message += " is caught, and the program then fails";
    }
    const Call &Outer = F.ThrownAt ? P.Calls[F.ThrownAt] : S.Ran;
    addNote(O, Outer,
            S.Ran.InBackward ? "the backward pass is started here"
                             : "it is thrown again here");
    O.Involved = {&S.Blamed, &S.Ran, &Outer};
    Into.push_back(std::move(O));
  }
}

void findNonFinite(const Process &P, std::vector<Observation> &Into) {
  std::optional<Observation> Origin = judgeOrigins(P);
  const bool Explains = Origin && Origin->Alone == Verdict::Confirmed;
  if (Origin)
    Into.push_back(std::move(*Origin));
  // After the first, the parameters may have spoilt every other loss.
  if (Explains || P.Data.BadLosses.empty())
    return;
  const BadLoss &First = P.Data.BadLosses.front();
  Observation O{check_name::nonFinite, &P.Calls[First.Site], Verdict::Confirmed,
                Verdict::Confirmed};
  O.Message = First.IsNan ? "the loss is NaN at backward"
                          : "the loss is infinite at backward";
  O.Evidence = "this first happened " + describeStep(First.Steps) +
               "; 'run --find-nan' names the line where it began";
  O.Figures = json::Object{{"steps", First.Steps},
                           {"value", First.IsNan ? "nan" : "inf"}};
  addNote(O, P.Calls[First.Caller], "the backward pass is started here");
  Into.push_back(std::move(O));
}

} // namespace torchtidy::confirm
