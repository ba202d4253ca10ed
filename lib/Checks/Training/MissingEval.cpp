//===- MissingEval.cpp - torch-missing-eval -------------------------------===//

#include "Analysis/Library/Torch/Shapes.h"
#include "Checks/Watch.h"

using namespace llvm;
using torchtidy::ir::Node;

namespace torchtidy::checks {
namespace {

/// Something that ran as in training, during a forward pass.
struct Noisy {
  Site At;
  StringRef Name;
  /// The module whose mode it follows, or should.
  Id Module = 0;
};

struct Inference {
  Noisy Cause;
  Site At;
  Id Born = 0;
  /// The start of the enclosing iteration, or of the call from outside.
  Id Turn = 0;
  bool Guarded = false;
  bool InMain = false;
  /// The module is older than the call from outside.
  bool AcrossCalls = false;
  /// A backward pass follows in the same turn.
  bool InTrainingStep = false;
  /// A pass whose result is only measured is there to find a size or a dtype.
  bool Measured = false;
  bool Consumed = false;
  SmallVector<Step, 0> Calls = {};
};

class Modes {
public:
  explicit Modes(Watch &W) : W(W), X(W.X) {
    W.OnLibrary.LayerApplied +=
        [this](const Call &C, StringRef Name, const Value &Module) {
          applied(C, Name, Module);
        };
    W.OnLibrary.ChildrenApplied += [this](const Call &C, const Value &Module) {
      forEachModule(X, Module, [&](const Value &One) {
        if (const BuiltModule *Built = X.built(moduleIn(X.read(One))))
          applied(C, Built->Class, One);
      });
    };
    W.OnLibrary.OperatorApplied += [this](const Call &C, StringRef Name) {
      if (X.M.has(Name, Trait::Drops))
        dropped(C, Name);
    };
    W.OnLibrary.Called +=
        [this](const Call &C, std::optional<Action> Does) { called(C, Does); };
    W.OnLibrary.Forwarded +=
        [this](const Call &, const ForwardPass &P) { forwarded(P); };
    W.OnLibrary.Differentiating +=
        [this](const Call &, Action, const BackwardPass *) {
          LastBackward = X.tick();
          for (Inference &One : Found)
            One.InTrainingStep |= One.Turn == turnAround(One.Born);
        };
    W.OnLibrary.SetAside += [this](const IdSet &Some) { unite(Unsure, Some); };
    W.OnLibrary.Switched += [this](const Switch &S, bool InForce) {
      if (!InForce)
        return;
      unite(Evaluated, S.Modules);
      erase_if(Unsure, [&](Id One) { return binary_search(S.Modules, One); });
    };
    W.OnLibrary.ModulesLost += [this](const Value &V, bool) {
      X.walk(V, [&](const Value &Part) { unite(Unsure, {moduleIn(Part)}); });
    };
    W.On.Left += [this](const Value &Part, const Value &) {
      if (moduleIn(Part))
        Outside.insert(moduleIn(Part));
    };
    W.On.Abandoned += [this](const Value &Self) {
      if (moduleIn(X.read(Self)))
        forEachModule(X, Self, [&](const Value &One) {
          Outside.insert(moduleIn(X.read(One)));
        });
    };
    W.On.Used += [this](const Value &V, const Node &At, ArrayRef<Operand>) {
      const Operator *Row = X.M.op(At.Name);
      if (!Row || Row->Storage == StorageRule::Fresh)
        note(V, &Inference::Consumed);
    };
    W.On.Stored += [this](const Store &S) {
      if (S.How == Store::Returned || S.How == Store::Inserted)
        note(S.New, &Inference::Consumed);
    };
    W.On.Finished += [this] { finish(); };
  }

private:
  bool isOn(const LayerCall &L) const {
    // A stack of layers has the layer, or its options, among its own.
    bool Drops = true;
    X.walk(L.Options, [&](const Value &Part) {
      if (const auto *R = Part.as<Record>())
        Drops &= R->field(parameters::Dropout).constant() != 0;
    });
    const Value Tracks = L.option(parameters::TracksStatistics);
    return Drops && (Tracks.isEmpty() || Tracks.constant() == 1) &&
           L.option(parameters::Probability, 0).constant() != 0;
  }

  void applied(const Call &C, StringRef Name, const Value &Module) {
    if (hasMode(X, Name, Module) &&
        isOn({C, {}, Name, member(X, Module, parameters::Options)}))
      ran({X.site(C.At), Name, moduleIn(X.read(Module))});
  }

  /// Records a fact of the last inference, if `V` is younger than that.
  void note(const Value &V, bool Inference::*Fact) {
    if (!Found.empty() && V.as<Tensor>() && !X.isInForwardPass() &&
        tensorOf(V).Born > Found.back().Born)
      Found.back().*Fact = true;
  }

  /// The turn that is running now, and already was at `Then`.
  Id turnAround(Id Then) const {
    for (const Loop &L : reverse(X.Loops))
      if (L.Iteration < Then)
        return std::max(L.Iteration, X.CallStart);
    return X.CallStart;
  }

  void ran(const Noisy &New) {
    if (!Pending && X.built(New.Module) && !binary_search(Unsure, New.Module) &&
        none_of(X.Now.Switches, [&](const Switch *S) {
          return binary_search(S->Modules, New.Module);
        }))
      Pending = New;
  }

  void dropped(const Call &C, StringRef Name) {
    const LayerCall L = LayerCall::ofFunction(X, C, ShapeRule::Same);
    const Operand *Flag = C.operand(parameters::Train);
    const Value Trains = Flag ? Flag->Val : L.option(parameters::Training);
    if (!isOn(L) || !X.isInForwardPass())
      return;
    bool Asks = false;
    ir::walk(C.At, [&](const Node &N) { Asks |= &N == Asked.first; });
    if (Asks)
      return ran({X.site(C.At), Name, Asked.second});
    // Under a test it may well depend on the mode.
    const auto *Outermost = find_if(X.Stack, [](const Activation *A) {
      return A->Function->is(ir::OfModule);
    });
    if ((!Trains.isEmpty() && Trains.constant() != 1) ||
        Outermost == X.Stack.end() || X.isConditional((*Outermost)->Start))
      return;
    Forced.push_back(
        {X.site(C.At), Name, moduleIn(X.read(X.Stack.back()->This))});
  }

  void called(const Call &C, std::optional<Action> Does) {
    if (is_contained({Action::Size, Action::Sizes, Action::Count, Action::Rank,
                      Action::GetDType, Action::GetDevice, Action::NeedsGrad},
                     Does))
      note(C[0], &Inference::Measured);
    if (Does == Action::GetMode)
      Asked = {&C.At, moduleIn(C[0])};
    if (Does == Action::SetMode)
      LastTrain = X.tick();
    if (Does == Action::LoadFile && C[0].as<Pointer>())
      forEachModule(X, C[0], [&](const Value &One) {
        unite(Restored, {moduleIn(X.read(One))});
      });
  }

  void forwarded(const ForwardPass &P) {
    // A module that is built during the pass trains whatever it is told.
    for (const Noisy &One : std::exchange(Forced, {}))
      if (P.InEval && X.answers() &&
          !(X.built(One.Module) && One.Module > P.Born))
        W.report(
            Draft(One.At, nullptr,
                  "'" + One.Name +
                      "' is told to train whatever the mode, so results stay "
                      "random after 'eval()'")
                .note(P.InEval->At, "the module is put in evaluation mode here")
                .advise("pass 'is_training()'"));
    const std::optional<Noisy> Cause = std::exchange(Pending, std::nullopt);
    // A layer that `eval()` misses is torch-unregistered-module's, and a call
    // of `train()` with no training after it asks for the noise. A pass
    // whose result is dropped is there to update statistics.
    if (!Cause || !X.answers() || P.InEval || LastTrain > LastBackward ||
        P.At.At->is(ir::Discarded))
      return;
    const bool Guarded = X.Now.GradMode == Tri::No;
    if (!Guarded && !binary_search(Restored, Cause->Module))
      return;
    Found.push_back({*Cause, P.At, P.Born, turnAround(P.Born), Guarded,
                     X.Stack[0]->Function == X.Stack[0]->Function->Home->Main,
                     Cause->Module < X.CallStart});
    Found.back().Calls = W.calls();
  }

  bool callersMaySwitch(const Inference &One) const {
    const Id Module = One.Cause.Module;
    return Outside.contains(Module) ||
           (One.AcrossCalls && (X.Incomplete || binary_search(Unsure, Module) ||
                                binary_search(Evaluated, Module)));
  }

  void finish() {
    for (const Inference &One : Found) {
      const Id Module = One.Cause.Module;
      const bool Infers =
          One.Guarded ? !One.InTrainingStep : One.InMain && !LastBackward;
      if (!Infers || (One.Measured && !One.Consumed) || X.CallerIsTest ||
          (!One.InMain && callersMaySwitch(One)))
        continue;
      Draft D(One.At, nullptr,
              "this inference runs '" + One.Cause.Name +
                  "' in training mode, so its results are random or depend on "
                  "the batch");
      const Site &Built = X.built(Module)->At;
      D->Cause =
          (One.At.In->Decl->Name + Twine(Built ? Built.span().Begin : 0)).str();
      W.report(D.note(Built, "it is built here, in training mode")
                   .through(One.Calls)
                   .advise("call 'eval()' first, and 'train()' before any more "
                           "training"));
    }
  }

  Watch &W;
  const Machine &X;
  /// In the running pass: the first that follows a module in training mode, and
  /// all that follow none.
  std::optional<Noisy> Pending;
  std::vector<Noisy> Forced;
  /// The last call of `is_training`, and its module.
  std::pair<const Node *, Id> Asked;
  std::vector<Inference> Found;
  /// The modules whose mode is not known, that were ever in evaluation mode,
  /// and that got a checkpoint.
  IdSet Unsure;
  IdSet Evaluated;
  IdSet Restored;
  /// Those that callers can reach.
  DenseSet<Id> Outside;
  Id LastTrain = 0;
  Id LastBackward = 0;
};

} // namespace

void missingEval(Watch &W) { W.keep<Modes>(W); }

} // namespace torchtidy::checks
