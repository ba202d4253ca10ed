//===- UnregisteredModule.cpp - torch-unregistered-module -----------------===//

#include "Checks/Training/Members.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using torchtidy::ir::Node;
using torchtidy::ir::Op;

namespace torchtidy::checks {

static std::vector<Edit> edits(const Unregistered &M) {
  const Node &Store = *M.At.At;
  const StringRef Name = Store.Text;
  if (M.Replaces)
    return M.IsTensor && !M.At.In->is(ir::Constructor | ir::Implicit) &&
                   !Store.is(ir::Initialises)
               ? callInstead(Store, M.Expression, names::SetData)
               : std::vector<Edit>();
  const bool IsMember =
      Store.Code == Op::Assign && Store[0].Code == Op::Field &&
      Store[0][0].Code == Op::This &&
      Store[0].Type == (M.IsTensor ? Kind::Tensor : Kind::Owner) &&
      all_of(Name,
             [](char Letter) { return isAlnum(Letter) || Letter == '_'; });
  if (!IsMember || !M.At.In->is(ir::Constructor))
    return {};
  const std::string Register = formatv(
      "this->{0}(\"{1}\", {1});",
      M.IsTensor ? names::RegisterParameter : names::RegisterModule, Name);
  return Store.is(ir::Initialises) ? insertFirst(*M.At.In, Register)
                                   : insertAfter(M.At.Statement, Register);
}

void unregisteredModule(Watch &W) {
  const auto Report = [&W](const Unregistered &M) {
    if (M.PerCall)
      return W.report(
          Draft(M.At, nullptr,
                "this layer is built in each call of 'forward', so its weights "
                "are random every time and are never trained")
              .advise("make it a member, and register it in the constructor"));
    const StringRef Name = M.At.At->Text;
    Draft D(M.At, nullptr,
            quoted(Name, "this member") +
                (M.Replaces ? " is replaced by one that is not registered"
                            : " is never registered") +
                (M.HasParameters ? ", so it is not trained, moved or saved"
                                 : ", so 'eval()' does not reach it"));
    D->SuitsAnyInstance = true;
    W.report(D.about(Name).fix(
        edits(M),
        !M.Replaces
            ? "register it; checkpoints saved without it will no longer load"
        : M.IsTensor ? "write through the registered tensor"
                     : "use 'replace_module'"));
  };
  onUnregistered(W, Report, [&W](const Site &At) { W.excuse(At); });
}

} // namespace torchtidy::checks
