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

class Configuration {
public:
  /// What becomes of a finding, from the most visible to the least.
  enum class Fate : uint8_t { Shown, NoLint, HeaderFilter, CheckOff };

  Configuration(const Options &Opts, SourceFiles &Sources);
  ~Configuration();

  ExtraFlags flagsFor(llvm::StringRef File);
  /// `flagsFor`, as a `Project` takes it.
  auto flagsByFile() {
    return [this](llvm::StringRef File) { return flagsFor(File); };
  }
  bool isEnabled(llvm::StringRef Check, llvm::StringRef File);
  bool isAnyEnabled(llvm::StringRef File);
  /// Adds the model file that the configuration for `Unit` names, if any.
  void addModel(Model &M, llvm::StringRef Unit);
  uint64_t option(const CheckOption &Which, llvm::StringRef Unit);
  /// Under the configuration for `Unit`, which may make the finding an error.
  Fate judge(Finding &F, llvm::StringRef Unit);

  /// By a NOLINT comment.
  bool isSilenced(const Finding &F);

  /// What was wrong with the configuration read so far.
  llvm::Error takeErrors();
  /// Prints what has been passed over in it, as clang-tidy would pass it over.
  void printWarnings(llvm::raw_ostream &OS);

private:
  struct Impl;
  std::unique_ptr<Impl> Self;
};

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_DRIVER_CONFIGURATION_H
