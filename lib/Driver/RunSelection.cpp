//===- RunSelection.cpp - Which of a run's own findings are shown ---------===//

#include "RunSelection.h"
#include "Selection.h"
#include "libtorch-tidy/Report/Rules.h"

using namespace llvm;

namespace torchtidy::driver {

Error RunSelection::prepare() {
  return joinErrors(Config.takeErrors(), openBaseline(Opts, Known));
}

Error RunSelection::apply(std::vector<Finding> Findings,
                          confirm::Hidden &Into) {
  erase_if(Findings, [&](Finding &F) {
    const std::string &File = F.Where.File;
    // A .clang-tidy that turns none of our checks on is another program's.
    const bool IsOurs = Opts.Checks || any_of(allRules(), [&](auto &Rule) {
                          return Config.isEnabled(Rule.Name, File);
                        });
    if (IsOurs && !Config.isEnabled(F.Check, File)) {
      Into.CheckOff.insert(F.Id);
      return true;
    }
    // The line that makes a tensor may be in a helper that all code uses.
    for (const Note &N : F.Notes)
      F.Also.push_back({N.Where, "", F.Id});
    const bool IsSilenced = F.Where.Line && Config.isSilenced(F);
    if (IsSilenced)
      Into.ByComment.insert(F.Id);
    return IsSilenced;
  });
  Config.printWarnings(errs());
  Error Problems = Config.takeErrors();
  if (!Known || Problems)
    return Problems;

  Results All;
  All.Findings = std::move(Findings);
  // A run says nothing of the code that it did not reach.
  const auto IsGone = [](const Baseline::Entry &) { return false; };
  const bool Writes = !Opts.WriteBaseline.empty();
  if (Writes)
    Known->update(All, IsGone, Sources);
  for (const Finding &F : All.Findings)
    Into.InBaseline.insert(F.Id);
  Known->apply(All, IsGone);
  for (const Finding &F : All.Findings)
    Into.InBaseline.erase(F.Id);
  return Writes ? Known->write(Opts.WriteBaseline) : Error::success();
}

} // namespace torchtidy::driver
