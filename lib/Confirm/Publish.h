//===- Publish.h - Hide, print and store a run's report ---------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_CONFIRM_PUBLISH_H
#define LIBTORCH_TIDY_LIB_CONFIRM_PUBLISH_H

#include "libtorch-tidy/Confirm/Confirm.h"
#include "llvm/Support/JSON.h"

namespace torchtidy::confirm {

/// Where a report keeps the findings that it does not show.
constexpr llvm::StringLiteral HiddenFindingsKey = "hidden_findings";

/// `Report` is new, or was read from a file and has valid findings.
llvm::Expected<Conclusion> publish(llvm::json::Object Report,
                                   const Settings &O);

} // namespace torchtidy::confirm

#endif // LIBTORCH_TIDY_LIB_CONFIRM_PUBLISH_H
