//===- Checks.h - The checks, and running them ------------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_CHECKS_CHECKS_H
#define LIBTORCH_TIDY_CHECKS_CHECKS_H

#include "libtorch-tidy/Analysis/Analysis.h"
#include "libtorch-tidy/Checks/Table.h"
#include "libtorch-tidy/Finding.h"

namespace torchtidy {

namespace checks {
class Watch;
struct Leads;
} // namespace checks

struct Check : CheckInfo {
  /// Adds its observers to a run.
  void (*Start)(checks::Watch &);
};

struct CheckOption {
  llvm::StringRef Check;
  llvm::StringRef Name;
  uint64_t Default;
};

llvm::ArrayRef<Check> allChecks();
llvm::ArrayRef<CheckOption> allCheckOptions();

/// Globs for the checks that run when the user names none.
llvm::StringRef defaultChecks();
/// Whether the two are on one line and have one fix or one message, so that one
/// will do.
bool repeats(const Finding &F, const Finding &Earlier);

/// The user's wishes. `Unit` is the main file of a translation unit.
class Preferences {
public:
  virtual ~Preferences() = default;
  virtual uint64_t option(const CheckOption &Which, llvm::StringRef Unit) = 0;
  /// May change the finding; false drops it.
  virtual bool accept(Finding &F, llvm::StringRef Unit) { return true; }
  /// Whether another file of the program might use the function or global
  /// `Name`. `Unit` defines it, and needs nothing from other files itself.
  virtual bool mayBeUsedElsewhere(llvm::StringRef Name,
                                  const ir::UnitInfo &Unit) {
    return !Unit.Main;
  }
  /// Whether another file might include the source file of `Unit`.
  virtual bool mayBeIncluded(const ir::UnitInfo &Unit) { return false; }
};

/// What all the checks have seen in a program, which it points into.
struct Examination {
  std::shared_ptr<const checks::Leads> Seen;
  analysis::Outcome Runs;
};

Examination examineProgram(const ir::Program &P, const Model &M,
                           const analysis::Options &Opts = {});

/// In order of position.
std::vector<Finding> findingsOf(const Check &C, const ir::Program &P,
                                const Examination &Done, Preferences &Wishes);

} // namespace torchtidy

#endif // LIBTORCH_TIDY_CHECKS_CHECKS_H
