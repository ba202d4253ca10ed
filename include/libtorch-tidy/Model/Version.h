//===- Version.h - Which release of LibTorch some headers are ---*- C++ -*-===//

#ifndef LIBTORCH_TIDY_MODEL_VERSION_H
#define LIBTORCH_TIDY_MODEL_VERSION_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/VersionTuple.h"

namespace torchtidy {

/// The three numbers of the release in the folder `Include`, or none. `Read`
/// gives a file's text, which is empty if there is no such file.
llvm::VersionTuple
readTorchVersion(const llvm::Twine &Include,
                 llvm::function_ref<std::string(const llvm::Twine &)> Read);

/// The first two numbers, or none.
llvm::VersionTuple withoutPatch(llvm::VersionTuple Version);

} // namespace torchtidy

#endif // LIBTORCH_TIDY_MODEL_VERSION_H
