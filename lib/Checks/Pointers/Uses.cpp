//===- Uses.cpp - Where pointers into tensors are used --------------------===//

#include "Checks/Pointers/Uses.h"
#include "Analysis/Library/Grids/Grid.h"

using namespace llvm;
using torchtidy::ir::Op;

namespace torchtidy::checks {

using Tell = std::function<void(const PointerUse &)>;

void onPointerUse(Watch &W, Tell Observer) {
  const Machine &X = W.X;
  const Tell &Kept = W.keep<Tell>(std::move(Observer));
  const auto Pass = [&X, &Kept](const Call &C, bool OnHost) {
    const bool Wraps = C.At.Code == Op::Make &&
                       (C.At.Type == Kind::Image || C.At.Type == Kind::Buffer);
    for (const Operand &Arg : C.Args) {
      const auto *List = Arg.Val.as<Record>();
      const Value Given = List ? List->field(ListSource) : Arg.Val;
      if (const auto *Data = Given.as<RawData>())
        Kept({*Data, X.site(C.At), C.Args, /*Passed=*/true, OnHost, Wraps});
      else if (const RawData *Wrapped = wrappedData(Arg.Val))
        Kept({*Wrapped, X.site(C.At), C.Args, /*Passed=*/false,
              /*OnHost=*/C.At.On == Kind::Buffer});
    }
  };
  W.OnLibrary.PointersPassed += Pass;
  W.On.Launched += [Pass](const Call &C) { Pass(C, /*OnHost=*/false); };
  W.On.UnknownCall += [Pass](const Call &C, const Value &) {
    // Code that is not understood may as well overwrite what it names.
    if (C.At.Code != Op::Havoc)
      Pass(C, /*OnHost=*/false);
  };
  W.On.Touched += [&X, &Kept](const RawData &Data, bool) {
    Kept({Data, X.site(*X.Statement), {}, /*Passed=*/false, /*OnHost=*/true});
  };
}

SmallVector<const Exposure *> pointersIn(const Machine &X, const Call &C) {
  SmallVector<const Exposure *> Found;
  for (const Operand &Arg : C.Args)
    X.walk(Arg.Val, [&](const Value &Part) {
      if (const auto *Data = Part.as<RawData>())
        copy_if(Data->Sources, std::back_inserter(Found),
                [](const Exposure *E) { return E->IsData; });
    });
  return Found;
}

} // namespace torchtidy::checks
