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

/// A line that a precompiled header may have to repeat.
struct Directive {
  static Directive include(llvm::StringRef Header) {
    return {"", ("#include <" + Header + ">").str()};
  }
  /// The `-D` flags of `C` that a precompiled header is not built with.
  static std::vector<Directive> flagsOf(const Command &C);

  bool isInclude() const { return Macro.empty(); }
  bool operator==(const Directive &O) const {
    return Macro == O.Macro && Line == O.Line;
  }

  std::string Macro;
  /// An `#include`, `#define` or `#undef`. Empty for a library's `#define`.
  std::string Line;
  /// For the last, the user's `#include` that led to it, if that can be
  /// repeated.
  std::string Through = {};
};

/// One that is default-constructed has nothing, and can be extended.
struct Preamble {
  /// Builds the preamble for `C` unless the cache has it. `Early` is what the
  /// file does to macros before it includes LibTorch. Nothing if that fails.
  static std::optional<Preamble>
  obtain(const Command &C, llvm::ArrayRef<Directive> Early, Cache &Store);
  /// Files with the same name here are likely to share a preamble.
  static std::string family(const Command &C);

  /// This with a layer of `Steps` and then `Code`, whose own errors are of no
  /// account.
  std::optional<Preamble> extend(const Command &C,
                                 llvm::ArrayRef<Directive> Steps,
                                 llvm::StringRef Code, Cache &Store,
                                 bool MayBuild = true) const;

  /// This with a layer of those of the standard `Headers` that there are.
  std::optional<Preamble> withStandard(const Command &C,
                                       llvm::ArrayRef<llvm::StringRef> Headers,
                                       Cache &Store) const;

  /// Whether the headers of the top layer have the identifier.
  bool mentions(llvm::StringRef Identifier) const;
  /// The flags that have Clang load it.
  std::vector<std::string> arguments() const;

  std::string Path;
  /// The text of each layer, by its path in memory.
  std::map<std::string, std::string> Sources;
  /// The `#include` lines of the layers above LibTorch's.
  std::vector<std::string> Layered;
  /// One of those has led to a stand-in.
  bool LacksHeader = false;
  /// The operators' headers that it leaves to each file.
  HeaderList Omitted;
  /// What a result that used this depends on, and what another layer also does.
  Dependency Manifest, Bytes;
  /// Sorted hashes.
  std::shared_ptr<llvm::MemoryBuffer> Identifiers;
};

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_PARSE_PREAMBLE_H
