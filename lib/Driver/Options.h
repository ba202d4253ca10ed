//===- Options.h - The command line -----------------------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_DRIVER_OPTIONS_H
#define LIBTORCH_TIDY_LIB_DRIVER_OPTIONS_H

#include "libtorch-tidy/Driver/OpenFiles.h"
#include "libtorch-tidy/Parse/ParseOptions.h"
#include "libtorch-tidy/Project/Request.h"
#include "libtorch-tidy/Report/Format.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>
#include <vector>

namespace torchtidy::driver {

enum Status : int { Clean = 0, HasFindings = 1, Incomplete = 2 };

/// `doctor` has the grammar of a check.
enum class Grammar { Check, Run, Report };

struct Options : Request, ParseOptions {
  std::vector<std::string> ExtraArgs;
  std::vector<std::string> ExtraArgsBefore;

  std::optional<std::string> Checks;
  std::optional<std::string> WarningsAsErrors;
  std::optional<std::string> HeaderFilter;
  std::optional<std::string> ExcludeHeaderFilter;
  std::optional<std::string> Config;
  std::optional<std::string> ConfigFile;
  /// By path. They take the place of the configuration's.
  std::map<std::string, FileSettings> Settings;

  Format Output = Format::Text;
  std::string Baseline;
  std::string WriteBaseline;
  std::string Diff;
  std::string ExportFixes;
  bool Fix = false;
  bool FixNotes = false;
  bool ListChecks = false;

  /// From 1; zero when the work is not split.
  unsigned Shard = 0;
  unsigned ShardCount = 0;

  bool DumpIR = false;
  std::string Probe;

  // For `run` and `report`.
  std::vector<std::string> Program;
  std::string Findings;
  std::string Report;
  std::string TraceDir;
  std::string Binaries;
  bool FindNan = false;
  bool Help = false;
  /// `report` has two jobs, each of which refuses the other's options. These
  /// name one that was given.
  std::string OnlyForShards, OnlyForTraces;
};

/// `--version` prints and exits, as does a check's `--help`. The options are
/// LLVM's globals, so a process may call this once.
llvm::Expected<Options> parseOptions(llvm::ArrayRef<const char *> Args,
                                     Grammar Of = Grammar::Check);

llvm::Error unknownOption(llvm::StringRef Option);

/// Prints an error and returns the status for it.
int fail(llvm::Error E);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_DRIVER_OPTIONS_H
