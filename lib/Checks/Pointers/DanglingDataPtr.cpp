//===- DanglingDataPtr.cpp - torch-dangling-data-ptr ----------------------===//

#include "Checks/Pointers/Uses.h"

using namespace llvm;

namespace torchtidy::checks {
namespace {

class Pointers {
public:
  explicit Pointers(Watch &W) : W(W), X(W.X) {
    W.OnLibrary.Exposed += [this](const Call &, const Exposure &E) {
      const Id Memory = E.Of.Memory.empty() ? 0 : E.Of.Memory.back()->Born;
      if (X.answers() && (Memory || !E.IsData))
        Taken[&E].Needs = E.IsData ? Memory : std::max(E.Of.Handles[0], Memory);
    };
    W.On.Escaped += [this](const Tensor &T) { share(T); };
    W.OnLibrary.Kept += [this](const Tensor &T) { share(T); };
    onPointerUse(W, [this](const PointerUse &Use) {
      if (!Use.Wraps)
        use(Use.Data, Use.At, Use.Others);
    });
    W.On.Left += [this](const Value &V, const Value &Result) {
      const auto *Data = V.as<RawData>();
      if (Data && (!Result.isUnknown() ||
                   none_of(Data->Sources, [&](const Exposure *E) {
                     return Taken.lookup(E).Used;
                   })))
        use(*Data, {}, Operand{nullptr, Result, {}});
    };
  }

private:
  struct Loan {
    /// The memory or handle that some tensor must still have.
    Id Needs = 0;
    /// It was used while valid, so a holder may be only scratch.
    bool Used = false;
  };

  void share(const Tensor &T) {
    for (const Storage *S : T.Memory)
      Shared.insert(S->Born);
    Shared.insert(T.Handles.begin(), T.Handles.end());
  }

  bool isHeld(Id Needed, ArrayRef<Operand> Others) const {
    bool Held = Shared.contains(Needed);
    const auto Seek = [&](const Value &V) {
      const auto *T = Held ? nullptr : V.as<Tensor>();
      if (!T)
        return;
      const auto *At = partition_point(
          T->Memory, [&](const Storage *S) { return S->Born < Needed; });
      Held = binary_search(T->Handles, Needed) ||
             (At != T->Memory.end() && (*At)->Born == Needed);
    };
    for (const Operand &Other : Others)
      X.walk(Other.Val, Seek);
    if (!Held) {
      X.chargeForState();
      X.Now.walkEverything(Seek);
    }
    return Held;
  }

  void use(const RawData &Data, const Site &At, ArrayRef<Operand> Others) {
    for (const Exposure *E : Data.Sources) {
      const auto Known = Taken.find(E);
      if (Known == Taken.end())
        continue;
      if (isHeld(Known->second.Needs, Others)) {
        Known->second.Used = true;
        continue;
      }
      const StringRef Name = nameOf(E->Receiver);
      W.report(
          Draft(E->At, nullptr,
                "the result of '" + E->At.At->Name + "' outlives " +
                    quoted(Name, "the temporary tensor") +
                    " that it points into")
              .about(Name)
              .note(E->Of.storage() ? E->Of.storage()->At : Site(),
                    "the tensor is made here")
              .note(At, "it is used here, when no tensor holds that memory")
              .advise(E->IsData
                          ? "keep the tensor in a variable for as long as "
                            "this is used"
                          : "copy it with 'vec()'"));
    }
  }

  Watch &W;
  const Machine &X;
  DenseMap<const Exposure *, Loan> Taken;
  /// What code that is not visible may hold.
  DenseSet<Id> Shared;
};

} // namespace

void danglingDataPtr(Watch &W) { W.keep<Pointers>(W); }

} // namespace torchtidy::checks
