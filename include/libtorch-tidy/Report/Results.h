//===- Results.h - What one run of the checks has to say --------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_REPORT_RESULTS_H
#define LIBTORCH_TIDY_REPORT_RESULTS_H

#include "libtorch-tidy/Finding.h"
#include "llvm/ADT/STLExtras.h"

namespace torchtidy {

enum class Coverage : uint8_t {
  Whole,
  Partial,
  Failed,
  /// The configuration turns every check off for the file.
  Unchecked,
};

/// A function with tensor code that was not analysed.
struct SkippedCode {
  std::string Function;
  LineRange Lines;
  /// A fingerprint of its file, name and tokens.
  std::string Id;
};

struct FileReport {
  std::string File;
  Coverage Covered = Coverage::Whole;
  std::vector<std::string> Reasons;
  /// A baseline knows that the file is only partly analysed, and what of it.
  bool Accepted = false;
  /// In the file or in its headers. Only a run with a baseline fills this in.
  std::vector<SkippedCode> Skipped;

  /// Whether some of what the user wants checked was not.
  bool hasGap() const {
    return Covered == Coverage::Partial || Covered == Coverage::Failed;
  }
  bool failsTheRun() const { return hasGap() && !Accepted; }
  /// What follows the file's name in a sentence about a gap.
  const char *gap() const {
    return Covered == Coverage::Failed ? "was not analysed"
                                       : "was only partly analysed";
  }
};

struct Results {
  std::vector<Finding> Findings;
  std::vector<FileReport> Files;
  /// What stopped a part of the job, other than a file's own errors.
  std::vector<std::string> Errors;
  /// How many findings the header filters hide, and how many NOLINT comments.
  size_t Filtered = 0;
  size_t Silenced = 0;

  bool isComplete() const {
    return Errors.empty() && llvm::none_of(Files, [](const FileReport &R) {
             return R.failsTheRun();
           });
  }
};

} // namespace torchtidy

#endif // LIBTORCH_TIDY_REPORT_RESULTS_H
