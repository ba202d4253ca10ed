//===- Formats.h - Writing findings out -------------------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_REPORT_FORMATS_H
#define LIBTORCH_TIDY_REPORT_FORMATS_H

#include "libtorch-tidy/Report/Results.h"
#include "libtorch-tidy/Report/SourceFiles.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"

namespace torchtidy {

/// Clang's form, with the source line and what a fix makes of it.
void printText(llvm::ArrayRef<Finding> Findings, SourceFiles &Sources,
               llvm::raw_ostream &OS);

/// A run gives a verdict for each finding.
void writeSarif(const Results &All, SourceFiles &Sources, llvm::raw_ostream &OS,
                llvm::ArrayRef<llvm::StringRef> Verdicts = {});
void writeGitHub(const Results &All, SourceFiles &Sources,
                 llvm::raw_ostream &OS);
void writeGitLab(const Results &All, llvm::raw_ostream &OS);

/// Says that a file was not analysed in full, with a line for each reason.
std::string describeGap(const FileReport &R);

/// Names the first few files that were not analysed in full, with their first
/// reasons.
void printGaps(llvm::ArrayRef<FileReport> Files, llvm::raw_ostream &OS);
/// The first few, and that `Elsewhere` has the rest.
void printWarnings(llvm::ArrayRef<std::string> Warnings,
                   llvm::StringRef Elsewhere, llvm::raw_ostream &OS);
/// A few lines, however large the project.
void printAccount(const Account &Tensors, llvm::raw_ostream &OS);

/// The YAML that clang-apply-replacements reads.
void exportFixes(llvm::ArrayRef<Finding> Findings, llvm::StringRef MainFile,
                 SourceFiles &Sources, llvm::raw_ostream &OS);

/// Sorts findings by position and gives each its `Id`.
void fingerprint(std::vector<Finding> &Findings, SourceFiles &Sources);

} // namespace torchtidy

#endif // LIBTORCH_TIDY_REPORT_FORMATS_H
