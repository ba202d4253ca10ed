//===- Pages.h - The manual's page for each check ---------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_REPORT_PAGES_H
#define LIBTORCH_TIDY_REPORT_PAGES_H

#include "llvm/ADT/StringRef.h"

namespace torchtidy {

/// The Markdown of the check's page in docs/checks, or empty if it has none.
llvm::StringRef checkPage(llvm::StringRef Check);

} // namespace torchtidy

#endif // LIBTORCH_TIDY_REPORT_PAGES_H
