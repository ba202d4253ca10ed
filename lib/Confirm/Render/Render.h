//===- Render.h - Writing a run's report out --------------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_CONFIRM_RENDER_RENDER_H
#define LIBTORCH_TIDY_LIB_CONFIRM_RENDER_RENDER_H

#include "Judge/RunReport.h"

namespace torchtidy::confirm {

void printMoment(const Moment &M, bool NameProcess, llvm::raw_ostream &OS);
void printReport(const RunReport &Run, llvm::raw_ostream &OS);

/// The page of `--format=html` is made from this too.
llvm::json::Object toJSON(const RunReport &Run);

} // namespace torchtidy::confirm

#endif // LIBTORCH_TIDY_LIB_CONFIRM_RENDER_RENDER_H
