//===- Session.h - From parsed units to the exit status ---------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_DRIVER_SESSION_H
#define LIBTORCH_TIDY_LIB_DRIVER_SESSION_H

#include "Cache.h"
#include "Configuration.h"
#include "Selection.h"
#include "Variants.h"
#include "libtorch-tidy/Analysis/Observations.h"
#include "llvm/Support/JSON.h"

namespace torchtidy::driver {

class Session {
public:
  struct Input {
    std::unique_ptr<ir::Unit> Unit;
    /// It is here only for the functions that other files call.
    bool Supporting = false;
    /// Of the commands that gave this IR.
    std::vector<FlagSet> Commands;
    uint64_t Hash = 0;
  };

  explicit Session(const Options &Opts)
      : Config(Opts, Sources), Wanted(Opts, Config), Opts(Opts) {}

  /// `Commands` are those that gave the entry. One that repeats an input only
  /// adds them to it.
  llvm::Expected<const Input &> add(const Entry &Parsed, bool Supporting,
                                    llvm::ArrayRef<FlagSet> Commands);
  /// Links the inputs, with every variant of each file.
  ir::Program program() const;
  /// Analyses, reports and fixes. `Extra` is added to JSON output.
  int finish(llvm::json::Object Extra = {});

  SourceFiles Sources;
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
  Results examine();
  std::vector<FileReport> coverage(llvm::ArrayRef<analysis::Skipped> Skipped);
  void write(const Results &All, llvm::json::Object Extra);
  void summarise(const Results &All, unsigned Fixed) const;

  const Options &Opts;
};

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_DRIVER_SESSION_H
