//===- Selection.h - Leaving out what is old --------------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_DRIVER_SELECTION_H
#define LIBTORCH_TIDY_LIB_DRIVER_SELECTION_H

#include "Configuration.h"
#include "Diff/Diff.h"
#include "libtorch-tidy/Report/Baseline.h"
#include "llvm/Support/JSON.h"

namespace torchtidy::driver {

/// Reads the file that `--baseline` or `--write-baseline` names, if either
/// does.
llvm::Error openBaseline(const Options &Opts, std::optional<Baseline> &Known);

class Selection {
public:
  Selection(const Options &Opts, Configuration &Config)
      : Opts(Opts), Config(Config) {}

  /// Reads the baseline and asks git, so that a mistake costs no parsing.
  /// `Paths` are the files and folders that the run is about.
  llvm::Error prepare(llvm::ArrayRef<std::string> Paths,
                      Diff::BaseReader ReadBase);

  llvm::ArrayRef<std::string> scope() const { return Scope; }

  /// Writes the baseline if that was asked for, then narrows `All`.
  void apply(Results &All, const ir::Program &Linked, SourceFiles &Sources);

  /// Adds what was left out to the JSON output.
  void describe(llvm::json::Object &Report) const;
  void printWarnings(llvm::raw_ostream &OS) const;
  /// Continues the summary's count of findings.
  void summarise(llvm::raw_ostream &OS) const;

  /// With `--diff`.
  std::optional<Diff> Change;

private:
  void applyBaseline(Results &All, SourceFiles &Sources);

  const Options &Opts;
  Configuration &Config;
  std::vector<std::string> Scope;
  std::optional<Baseline> Known;
  std::vector<Baseline::Entry> Stale;
  size_t InBaseline = 0;
  /// Whether git says what is newer than a baseline that does not.
  bool IsDated = false;
};

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_DRIVER_SELECTION_H
