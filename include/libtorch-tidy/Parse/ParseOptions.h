//===- ParseOptions.h - How files are parsed and cached ---------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_PARSE_PARSEOPTIONS_H
#define LIBTORCH_TIDY_PARSE_PARSEOPTIONS_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <functional>
#include <string>

namespace torchtidy::driver {

struct ParseOptions {
  unsigned Jobs = 1;
  /// No progress is shown.
  bool Quiet = false;
  /// Hears of each parse as it starts, and how many of how many came before.
  std::function<void(llvm::StringRef File, size_t Done, size_t Total)>
      OnProgress;
  /// No preamble is used, and no library code is skipped.
  bool FullParse = false;
  /// Empty for the usual place.
  std::string CacheDir;
  uint64_t CacheBytes = uint64_t{2048} << 20;
  bool NoCache = false;
};

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_PARSE_PARSEOPTIONS_H
