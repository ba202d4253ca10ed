//===- Render.h - Writing a run's report out --------------------*- C++ -*-===//
//
// Every format is made from the JSON, so that a stored report needs nothing
// else.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_CONFIRM_RENDER_RENDER_H
#define LIBTORCH_TIDY_LIB_CONFIRM_RENDER_RENDER_H

#include "Judge/RunReport.h"
#include "libtorch-tidy/Report/Record.h"

namespace torchtidy::confirm {

constexpr int ReportFormatVersion = 1;

llvm::json::Object toJSON(const RunReport &Run);
llvm::json::Object toJSON(const Moment &M);

/// `Name` says which process it is of, and may be empty.
void printMoment(const Record &Moment, llvm::StringRef Name,
                 llvm::raw_ostream &OS);
void printReport(const Record &Report, llvm::raw_ostream &OS);

/// The finding that an entry of `findings` describes.
Finding findingOf(const llvm::json::Value &Entry);
/// Nothing if the entry has none that is known.
std::optional<Verdict> verdictOf(const Record &Entry);
/// Whether such an entry is confirmed or suspected.
bool stands(const Record &Entry);

} // namespace torchtidy::confirm

#endif // LIBTORCH_TIDY_LIB_CONFIRM_RENDER_RENDER_H
