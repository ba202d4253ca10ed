//===- Selection.h - Leaving out what is old: baselines and --diff *- C++
//-*-===//

#ifndef LIBTORCH_TIDY_LIB_DRIVER_SELECTION_H
#define LIBTORCH_TIDY_LIB_DRIVER_SELECTION_H

#include "Configuration.h"
#include "libtorch-tidy/IR/Program.h"
#include "libtorch-tidy/Report/Baseline.h"
#include "libtorch-tidy/Report/Changes.h"
#include "llvm/Support/JSON.h"

namespace torchtidy::driver {

class Selection {
public:
  Selection(const Options &Opts, Configuration &Config)
      : Opts(Opts), Config(Config) {}

  /// Reads the baseline and asks git, so that a mistake costs no parsing.
  /// `Paths` are the files and folders that the run is about.
  llvm::Error prepare(llvm::ArrayRef<std::string> Paths);

  /// Writes the baseline if that was asked for, then narrows `All`.
  void apply(Results &All, const ir::Program &Linked, SourceFiles &Sources);

  /// Adds what was left out to the JSON output.
  void describe(llvm::json::Object &Report) const;
  void warnOfStaleEntries(llvm::raw_ostream &OS) const;
  /// Continues the summary's count of findings.
  void summarise(llvm::raw_ostream &OS) const;

private:
  void applyBaseline(Results &All, SourceFiles &Sources);
  void applyDiff(Results &All, const ir::Program &Linked);

  const Options &Opts;
  Configuration &Config;
  std::vector<std::string> Scope;
  std::optional<Baseline> Known;
  std::optional<Changes> Changed;
  std::vector<Baseline::Entry> Stale;
  size_t InBaseline = 0;
  size_t Untouched = 0;
};

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_DRIVER_SELECTION_H
