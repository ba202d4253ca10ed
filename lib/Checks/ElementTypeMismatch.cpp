//===- ElementTypeMismatch.cpp - torch-element-type-mismatch --------------===//

#include "Context.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace torchtidy::checks {

void elementTypeMismatch(Context &C) {
  for (const auto *F : C.Seen.ElementTypes.standing()) {
    const std::string Tensor = quoted(nameOf(F->Value), "the tensor");
    const std::string Clash =
        F->Ranks ? formatv("{0} dimensions but {1} has {2}", F->Ranks->first,
                           Tensor, F->Ranks->second)
                       .str()
                 : formatv("{0} but {1} is {2}", dtypeName(F->Wanted), Tensor,
                           dtypeName(F->Given))
                       .str();
    Draft D(F->At, nullptr,
            "'" + F->Operation + "' is read as " + Clash +
                (F->At.At->is(ir::Reinterprets) ? ", so the values are garbage"
                                                : ", so it throws"));
    C.report(D.about(nameOf(F->Value))
                 .noteDType(F->Ranks ? Site() : F->GivenFrom, "it", F->Given));
  }
}

} // namespace torchtidy::checks
