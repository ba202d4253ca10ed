//===- ParseOptions.h - How files are parsed and cached ---------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_PARSE_PARSEOPTIONS_H
#define LIBTORCH_TIDY_PARSE_PARSEOPTIONS_H

#include <cstdint>
#include <string>

namespace torchtidy::driver {

struct ParseOptions {
  unsigned Jobs = 1;
  /// No progress is shown.
  bool Quiet = false;
  /// No preamble is used, and no library code is skipped.
  bool FullParse = false;
  /// Empty for the usual place.
  std::string CacheDir;
  uint64_t CacheBytes = 0;
  bool NoCache = false;
};

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_PARSE_PARSEOPTIONS_H
