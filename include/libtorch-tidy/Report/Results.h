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
  std::string Reason;
};

/// Tensor code that a conditional leaves out of every parse, and that does not
/// fail the run.
struct InactiveCode {
  /// The function that it is, or is in. Empty for other code.
  std::string Function;
  LineRange Lines;
  /// The directive that it follows.
  std::string Condition;
  std::string Reason;
};

struct AbsentLibrary {
  std::string Name;
  /// As the includes spell them.
  std::vector<std::string> Headers;
  /// The analysed files that include one, directly or not.
  std::vector<std::string> Files;
  /// We have a header of our own for each.
  bool HasStandIns = true;
};

/// What became of the functions that use tensors, each counted once.
struct Account {
  size_t Read = 0;
  std::vector<SkippedCode> Unread;
  std::vector<InactiveCode> Inactive;
  /// Those that touch most files come first.
  std::vector<AbsentLibrary> Absent;
  /// The flags of each configuration that was analysed beside the build's own.
  std::vector<std::string> Configurations;
  /// The step that would help most, if there is one.
  std::string Advice;
};

struct FileReport {
  std::string File;
  Coverage Covered = Coverage::Whole;
  std::vector<std::string> Reasons;
  /// A baseline knows that the file is only partly analysed, and what of it.
  bool Accepted = false;
  /// In the file or in its headers.
  std::vector<SkippedCode> Skipped;
  /// The absent headers, and the errors that are not among the reasons.
  std::vector<std::string> Notes;
  /// How many of those are about headers. They come first.
  size_t HeaderNotes = 0;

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
  Account Tensors;

  bool isComplete() const {
    return Errors.empty() && llvm::none_of(Files, [](const FileReport &R) {
             return R.failsTheRun();
           });
  }
};

} // namespace torchtidy

#endif // LIBTORCH_TIDY_REPORT_RESULTS_H
