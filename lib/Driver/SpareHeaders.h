//===- SpareHeaders.h - What other compilers bring with them ----*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_DRIVER_SPAREHEADERS_H
#define LIBTORCH_TIDY_LIB_DRIVER_SPAREHEADERS_H

#include "llvm/Support/VirtualFileSystem.h"

namespace torchtidy::driver {

/// A folder that exists only in memory, and is searched last.
constexpr llvm::StringLiteral SpareHeaders = "/.libtorch-tidy/include";
/// The `min` and `max` that nvcc gives to host code, and Clang only to kernels.
constexpr llvm::StringLiteral NvccOverloads =
    "/.libtorch-tidy/include/host_overloads.h";

void addSpareHeaders(llvm::vfs::InMemoryFileSystem &Files);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_DRIVER_SPAREHEADERS_H
