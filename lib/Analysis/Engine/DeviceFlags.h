//===- DeviceFlags.h - Flags that choose a device ---------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_ANALYSIS_ENGINE_DEVICEFLAGS_H
#define LIBTORCH_TIDY_LIB_ANALYSIS_ENGINE_DEVICEFLAGS_H

#include "Analysis/Domain/Value.h"
#include "libtorch-tidy/Model/Model.h"

namespace torchtidy::analysis {

/// Whether each statement of `Code` names a device that may be other than the
/// CPU.
bool mayLeaveHost(const ir::Node &Code, const Model &M);

/// `New`, where what has gone to an accelerator since `Old` is on a device that
/// is chosen at run time.
Value chosenByFlag(const Value &New, const Value &Old);

/// `New`, where a device that has changed since `Old` is unknown. An exception
/// that comes in between is no choice of the program's.
Value interrupted(const Value &New, const Value &Old);

} // namespace torchtidy::analysis

#endif // LIBTORCH_TIDY_LIB_ANALYSIS_ENGINE_DEVICEFLAGS_H
