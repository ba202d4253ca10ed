//===- Html.h - A report as one self-contained page -------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_REPORT_HTML_H
#define LIBTORCH_TIDY_REPORT_HTML_H

#include "libtorch-tidy/Report/SourceFiles.h"
#include "llvm/Support/JSON.h"

namespace torchtidy {

/// `Report` is what `--format=json` prints, for the checks or for a run.
void writeHtml(const llvm::json::Object &Report, SourceFiles &Sources,
               llvm::raw_ostream &OS);

} // namespace torchtidy

#endif // LIBTORCH_TIDY_REPORT_HTML_H
