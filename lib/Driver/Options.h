//===- Options.h - The command line -----------------------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_DRIVER_OPTIONS_H
#define LIBTORCH_TIDY_LIB_DRIVER_OPTIONS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>
#include <vector>

namespace torchtidy::driver {

enum Status : int { Clean = 0, HasFindings = 1, Incomplete = 2 };

enum class Format { Text, Json, Sarif, GitHub, GitLab, Html };

struct Options {
  std::vector<std::string> Paths;
  /// What follows `--`, if it is there.
  std::optional<std::vector<std::string>> Flags;
  std::string BuildPath;
  std::string Torch;
  std::vector<std::string> ExtraArgs;
  std::vector<std::string> ExtraArgsBefore;

  std::optional<std::string> Checks;
  std::optional<std::string> WarningsAsErrors;
  std::optional<std::string> HeaderFilter;
  std::optional<std::string> ExcludeHeaderFilter;
  std::optional<std::string> Config;
  std::optional<std::string> ConfigFile;

  Format Output = Format::Text;
  std::string Baseline;
  std::string WriteBaseline;
  std::string Diff;
  std::string ExportFixes;
  bool Fix = false;
  bool FixNotes = false;
  bool ListChecks = false;
  bool Quiet = false;

  unsigned Jobs = 1;
  std::string CacheDir;
  uint64_t CacheBytes = 0;
  bool NoCache = false;
  bool FullParse = false;
  /// From 1; zero when the work is not split.
  unsigned Shard = 0;
  unsigned ShardCount = 0;

  bool DumpIR = false;
  std::string Probe;

  /// Whether the files to check are those that the compile database lists.
  bool namesOnlyADatabase() const {
    return Paths.empty() && !BuildPath.empty() && !Flags;
  }
};

/// `--help` and `--version` print and exit.
llvm::Expected<Options> parseOptions(llvm::ArrayRef<const char *> Args);

/// Prints an error and returns the status for it.
int fail(llvm::Error E);

/// Absolute and without `.` or `..`. `Base` defaults to the working directory.
std::string absolutePath(llvm::StringRef Path, llvm::StringRef Base = {});

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_DRIVER_OPTIONS_H
