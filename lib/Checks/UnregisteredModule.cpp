//===- UnregisteredModule.cpp - torch-unregistered-module -----------------===//

#include "Context.h"
#include "Edits.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace torchtidy::checks {

void unregisteredModule(Context &C) {
  for (const auto *F : C.Seen.UnregisteredMembers.standing()) {
    const ir::Node &Store = *F->Store;
    const StringRef Name = Store.Text;
    Draft D(F->At, nullptr,
            quoted(Name, "this member") +
                (F->Replaces ? " is replaced by one that is not registered"
                             : " is never registered") +
                (F->HasParameters ? ", so it is not trained, moved or saved"
                                  : ", so 'eval()' does not reach it"));
    const bool IsMember =
        Store.Code == ir::Op::Assign && Store[0].Code == ir::Op::Field &&
        Store[0][0].Code == ir::Op::This &&
        Store[0].Type == (F->IsTensor ? Kind::Tensor : Kind::Owner) &&
        all_of(Name,
               [](char Letter) { return isAlnum(Letter) || Letter == '_'; });
    const std::string Register = formatv(
        "this->{0}(\"{1}\", {1});",
        F->IsTensor ? names::RegisterParameter : names::RegisterModule, Name);
    std::vector<Edit> Fix;
    if (F->Replaces && F->IsTensor &&
        !F->At.In->is(ir::Constructor | ir::Implicit) &&
        !Store.is(ir::Initialises))
      Fix = callInstead(Store, F->Value, names::SetData);
    else if (IsMember && !F->Replaces && F->At.In->is(ir::Constructor))
      Fix = Store.is(ir::Initialises) ? insertFirst(*F->At.In, Register)
                                      : insertAfter(F->At.Statement, Register);
    C.report(D.about(Name).fix(
        Fix, false,
        !F->Replaces
            ? "register it; checkpoints saved without it will no longer load"
        : F->IsTensor ? "write through the registered tensor"
                      : "use 'replace_module'"));
  }
}

} // namespace torchtidy::checks
