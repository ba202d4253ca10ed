//===- Boundary.h - Which files a fix may edit ------------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_PROJECT_BOUNDARY_H
#define LIBTORCH_TIDY_PROJECT_BOUNDARY_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>

namespace torchtidy::driver {

/// Why `File` is no source of the projects that hold `Paths`, as in "it is in a
/// build folder". Empty if it is one.
llvm::StringRef whyNotOwn(llvm::StringRef File,
                          llvm::ArrayRef<std::string> Paths);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_PROJECT_BOUNDARY_H
