//===- Session.h - From parsed units to the exit status ---------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_DRIVER_SESSION_H
#define LIBTORCH_TIDY_LIB_DRIVER_SESSION_H

#include "Account/ProjectText.h"
#include "Configuration.h"
#include "Selection.h"
#include "libtorch-tidy/Parse/Units.h"
#include "llvm/Support/JSON.h"

namespace torchtidy::driver {

class Configurations;
class Project;

class Session {
public:
  explicit Session(const Options &Opts)
      : Config(Opts, Sources), Wanted(Opts, Config), Opts(Opts) {}

  /// Adds the files that are planned to the inputs.
  void parse(Project &Files, Configurations &Plan, Cache &Store);
  /// Analyses the inputs, and says what of them was read.
  Results review(Cache *Store);
  /// Analyses, reports and fixes. `Extra` is added to JSON output. Without a
  /// `Store` to parse with, fixes are not tried.
  int finish(llvm::json::Object Extra = {}, Cache *Store = nullptr);

  SourceFiles Sources;
  ProjectText Text{Sources};
  Configuration Config;
  Selection Wanted;
  std::vector<Input> Inputs;
  /// Why something that was asked for is not among the inputs.
  std::vector<std::string> Problems;
  /// The named files that have nothing to do with LibTorch.
  std::vector<std::string> PassedOver;
  /// Of each file that was parsed; zero if it changed meanwhile.
  llvm::StringMap<uint64_t> HashWhenRead;

private:
  llvm::Error add(const Entry &Parsed, const Command &C);
  void write(const Results &All, llvm::json::Object Extra);
  void summarise(const Results &All, unsigned Fixed) const;

  const Options &Opts;
  /// The version of the bundled LibTorch, if any file was parsed against it.
  std::string AssumedTorch;
};

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_DRIVER_SESSION_H
