//===- DiscardedResult.cpp - torch-discarded-result -----------------------===//

#include "Context.h"
#include "Edits.h"

using namespace llvm;

namespace torchtidy::checks {

void discardedResult(Context &C) {
  for (const auto *F : C.Seen.DiscardedTensors.standing()) {
    const ir::Node &Call = *F->At.At;
    const bool InPlace = Call.is(ir::HasInPlaceForm) &&
                         Call.On == Kind::Tensor && Call.Number &&
                         Call[0].Code == ir::Op::Load;
    std::vector<Edit> Fix;
    if (InPlace)
      Fix = replace(Call, Call.Number, Call.Number, names::InPlaceSuffix);
    else if (Call.is(ir::WholeTensor))
      Fix =
          replace(Call, Call.Where.Begin, Call.Where.Begin, Call.Text + " = ");
    Draft D(F->At, nullptr,
            "'" + Call.Name.substr(Call.Name.rfind(':') + 1) +
                "' returns a tensor and leaves " +
                quoted(Call.Text, "its operand") +
                " as it is, so this has no effect");
    C.report(D.about(Call.Text).fix(
        C.ifShared(*F, Fix), false,
        InPlace ? "use the in-place form, or keep the result"
                : "keep the result"));
  }
}

} // namespace torchtidy::checks
