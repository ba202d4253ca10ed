//===- Preamble.h - LibTorch's headers, parsed once -------------*- C++ -*-===//
//
// A precompiled header that every file with the same language flags shares. It
// is loaded ahead of the file, so it is right only if the file defines no macro
// before its include that LibTorch's headers look at. The preamble therefore
// lists every identifier in those headers.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_PARSE_PREAMBLE_H
#define LIBTORCH_TIDY_PARSE_PREAMBLE_H

#include "libtorch-tidy/Parse/Cache.h"
#include "libtorch-tidy/Parse/OperatorHeaders.h"
#include "libtorch-tidy/Project/Command.h"
#include "llvm/Support/MemoryBuffer.h"

namespace torchtidy::driver {

/// What a file does to macros before it includes LibTorch.
struct EarlyMacro {
  std::string Name;
  /// A `#define` or `#undef` line.
  std::string Directive;

  bool operator==(const EarlyMacro &O) const {
    return Directive == O.Directive;
  }
};

struct Preamble {
  /// Builds the preamble for `C` unless the cache has it. Nothing if `C` cannot
  /// have one.
  static std::optional<Preamble>
  obtain(const Command &C, llvm::ArrayRef<EarlyMacro> Early, Cache &Store);
  /// Files with the same name here are likely to share a preamble.
  static std::string family(const Command &C);

  bool mentions(llvm::StringRef Identifier) const;

  std::string Path;
  std::string Text;
  /// The operators' headers that it leaves to each file.
  HeaderList Omitted;
  /// What a result that used this depends on.
  Dependency Manifest;
  /// Sorted hashes.
  std::unique_ptr<llvm::MemoryBuffer> Identifiers;
};

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_PARSE_PREAMBLE_H
