//===- RunSelection.h - Which of a run's own findings are shown -*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_DRIVER_RUNSELECTION_H
#define LIBTORCH_TIDY_LIB_DRIVER_RUNSELECTION_H

#include "Configuration.h"
#include "libtorch-tidy/Confirm/Confirm.h"
#include "libtorch-tidy/Report/Baseline.h"

namespace torchtidy::driver {

class RunSelection {
public:
  explicit RunSelection(const Options &Opts)
      : Opts(Opts), Config(Opts, Sources) {}

  /// Finds mistakes in the options before the program spends any time.
  llvm::Error prepare();
  /// Writes the baseline if that was asked for, then picks what to hide.
  llvm::Error apply(std::vector<Finding> Findings, confirm::Hidden &Into);

private:
  const Options &Opts;
  SourceFiles Sources;
  Configuration Config;
  std::optional<Baseline> Known;
};

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_DRIVER_RUNSELECTION_H
