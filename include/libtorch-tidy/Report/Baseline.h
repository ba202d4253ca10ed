//===- Baseline.h - Findings that a project has accepted --------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_REPORT_BASELINE_H
#define LIBTORCH_TIDY_REPORT_BASELINE_H

#include "libtorch-tidy/Report/Changes.h"
#include "libtorch-tidy/Report/Results.h"
#include "libtorch-tidy/Report/SourceFiles.h"
#include "llvm/Support/Error.h"

namespace torchtidy {

class Baseline {
public:
  struct Entry {
    enum Kind : uint8_t {
      OfFinding,
      /// The file is only partly analysed.
      OfFile,
      /// A function in the file is skipped.
      OfSkippedCode,
    };

    Kind Is = OfFinding;
    /// As `checkoutPath` gives it.
    std::string File;
    std::string Check;
    std::string Function;
    std::string Code;
    /// Only this is matched. The others are for whoever reviews the file.
    std::string Id;

    /// It stands for whatever was skipped in a file when version 1, which did
    /// not say, recorded that file.
    bool isWildcard() const { return Is == OfSkippedCode && Id == "*"; }
  };
  /// Whether a run would have come across what an entry describes.
  using Scope = llvm::function_ref<bool(const Entry &)>;

  static llvm::Expected<Baseline> read(llvm::StringRef Path);
  /// Replaces the file atomically.
  llvm::Error write(llvm::StringRef Path) const;

  /// Replaces the entries that are in scope with those that `All` needs.
  void update(const Results &All, Scope InScope, SourceFiles &Sources);

  /// Removes the known findings from `All` and accepts the known gaps. Returns
  /// the entries in scope that matched nothing. A wildcard covers no code that
  /// `Since` wrote.
  std::vector<Entry> apply(Results &All, Scope InScope,
                           const Changes *Since = nullptr) const;

  bool hasWildcards() const;

private:
  std::vector<Entry> Entries;
};

} // namespace torchtidy

#endif // LIBTORCH_TIDY_REPORT_BASELINE_H
