//===- SpareHeaders.h - Our stand-ins for absent headers --------*- C++ -*-===//
//
// The files of StandIns/include are part of the program. Clang searches them
// last, so a real header always wins.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_PARSE_SPAREHEADERS_H
#define LIBTORCH_TIDY_LIB_PARSE_SPAREHEADERS_H

#include "llvm/Support/VirtualFileSystem.h"

namespace torchtidy::driver {

/// A folder that exists only in memory, and is searched last.
constexpr llvm::StringLiteral SpareHeaders = "/.libtorch-tidy/include";
/// The `min` and `max` that nvcc gives to host code, and Clang only to kernels.
constexpr llvm::StringLiteral NvccOverloads =
    "/.libtorch-tidy/include/libtorch-tidy/host_overloads.h";
/// Holds only our pybind11, to be searched first where the real one has no
/// Python to compile against.
constexpr llvm::StringLiteral WithoutPython =
    "/.libtorch-tidy/include/without-python";
/// Holds only our toolkit, to be searched ahead of stray headers of a real one,
/// which mean nothing to Clang without the rest.
constexpr llvm::StringLiteral WithoutToolkit =
    "/.libtorch-tidy/include/without-toolkit";
/// The stand-ins that may be inside a preamble define this.
constexpr llvm::StringLiteral StandInMacro = "LIBTORCH_TIDY_STAND_IN";

/// Whether the file of ours at `Path` has all that the real header would, so
/// that no library is lacking on its account.
bool isWholeStandIn(llvm::StringRef Path);

/// A file system that holds only `SpareHeaders`.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> spareHeaders();

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_PARSE_SPAREHEADERS_H
