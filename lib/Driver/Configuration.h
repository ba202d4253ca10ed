//===- Configuration.h - .clang-tidy, filters and NOLINT --------*- C++ -*-===//
//
// Built on clang-tidy's own readers, so that both programs agree.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_DRIVER_CONFIGURATION_H
#define LIBTORCH_TIDY_LIB_DRIVER_CONFIGURATION_H

#include "Options.h"
#include "libtorch-tidy/Checks/Checks.h"
#include "libtorch-tidy/Report/SourceFiles.h"
#include <memory>

namespace torchtidy::driver {

class Configuration : public Preferences {
public:
  struct Flags {
    std::vector<std::string> Before;
    std::vector<std::string> After;
  };

  Configuration(const Options &Opts, SourceFiles &Sources);
  ~Configuration() override;

  Flags flagsFor(llvm::StringRef File);
  bool isEnabled(llvm::StringRef Check, llvm::StringRef File);
  /// Adds the model file that the configuration for `Unit` names, if any.
  void addModel(Model &M, llvm::StringRef Unit);
  uint64_t option(const CheckOption &Which, llvm::StringRef Unit) override;
  bool accept(Finding &F, llvm::StringRef Unit) override;

  /// What was wrong with the configuration read so far.
  llvm::Error takeErrors();

private:
  struct Impl;
  std::unique_ptr<Impl> Self;
};

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_DRIVER_CONFIGURATION_H
