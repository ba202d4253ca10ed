//===- Readings.h - What one unit made of the project's text ----*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_DRIVER_ACCOUNT_READINGS_H
#define LIBTORCH_TIDY_LIB_DRIVER_ACCOUNT_READINGS_H

#include "ProjectText.h"
#include "libtorch-tidy/Analysis/Analysis.h"
#include "libtorch-tidy/Parse/Units.h"
#include "llvm/ADT/MapVector.h"

namespace torchtidy::driver {

/// What a unit has in one declaration of the text.
struct Marks {
  /// Functions and globals.
  llvm::SmallVector<const ir::Node *, 1> Lowered;
  llvm::SmallVector<const ir::Node *, 1> Errors;
  /// Why a function in it was skipped.
  llvm::StringRef Skipped;
  /// That function is known to use LibTorch.
  bool SkippedUsesTorch = false;
  /// Why the analysis gave up on a function in it.
  llvm::StringRef GivenUp;
};

/// One file, as one unit saw it.
struct Reading {
  /// Whether the parser got the text directly in `A`, or with null in no arm.
  bool isActive(const Arm *A) const;

  bool Entered = false;
  /// Only what was skipped in it counts.
  bool IsLibrary = false;
  std::vector<ir::Span> Inactive;
  llvm::DenseMap<const TextDeclaration *, Marks> Declarations;
};

/// The unit's own file comes first, and then the project's headers.
using Readings = llvm::MapVector<const FileText *, Reading>;

Readings readingsOf(const Input &In, llvm::ArrayRef<analysis::Skipped> Skipped,
                    ProjectText &Text);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_DRIVER_ACCOUNT_READINGS_H
