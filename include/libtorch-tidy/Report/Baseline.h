//===- Baseline.h - Findings that a project has accepted --------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_REPORT_BASELINE_H
#define LIBTORCH_TIDY_REPORT_BASELINE_H

#include "libtorch-tidy/Report/Results.h"
#include "libtorch-tidy/Report/SourceFiles.h"
#include "llvm/Support/Error.h"

namespace torchtidy {

class Baseline {
public:
  struct Entry {
    /// As `checkoutPath` gives it.
    std::string File;
    /// Empty, like the rest, if the entry is for a partly analysed file.
    std::string Check;
    std::string Function;
    std::string Code;
    /// Only this is matched. The others are for whoever reviews the file.
    std::string Id;

    bool isFinding() const { return !Check.empty(); }
  };
  /// Whether a run would have come across what an entry describes.
  using Scope = llvm::function_ref<bool(const Entry &)>;

  static llvm::Expected<Baseline> read(llvm::StringRef Path);
  /// Replaces the file atomically.
  llvm::Error write(llvm::StringRef Path) const;

  /// Replaces the entries that are in scope with those that `All` needs.
  void update(const Results &All, Scope InScope, SourceFiles &Sources);

  /// Removes the known findings from `All` and accepts the known gaps. Returns
  /// the entries in scope that matched nothing.
  std::vector<Entry> apply(Results &All, Scope InScope) const;

private:
  std::vector<Entry> Entries;
};

} // namespace torchtidy

#endif // LIBTORCH_TIDY_REPORT_BASELINE_H
