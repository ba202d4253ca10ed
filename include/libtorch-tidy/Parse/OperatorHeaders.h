//===- OperatorHeaders.h - Only the operators that a file names -*- C++ -*-===//
//
// Four in five of LibTorch's headers are generated, three for each operator,
// and a file names few of them. A preamble leaves them out, and each file then
// includes those that it names.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_PARSE_OPERATORHEADERS_H
#define LIBTORCH_TIDY_PARSE_OPERATORHEADERS_H

#include "libtorch-tidy/Project/Command.h"
#include "llvm/ADT/StringSet.h"
#include <optional>

namespace torchtidy::driver {

/// Headers as an `#include` spells them, in the library's order.
using HeaderList = std::vector<std::string>;

class OperatorHeaders {
public:
  /// Wants what a preamble cannot do without, and what nearly all files name.
  static OperatorHeaders essential();

  /// Wants those that the file of `C` or its own headers name.
  void wantNamedBy(const Command &C);
  /// Wants what the compiler's `Message` may have missed. That covers names
  /// from library code and from pasted tokens.
  void wantNamedIn(llvm::StringRef Message);
  void want(llvm::StringRef Identifier);

  /// The `#include` lines for those of `Headers` that are wanted.
  std::string includes(const HeaderList &Headers) const;
  /// The operator that a header declares.
  static llvm::StringRef nameOf(llvm::StringRef Header);

  /// If the file at `Path` gathers operators' headers, its `Text` with the
  /// unwanted ones blanked out and added to `Omitted`. No offset changes, so
  /// the real file can stand in for it later.
  std::optional<std::string> thin(llvm::StringRef Path, llvm::StringRef Text,
                                  HeaderList &Omitted) const;

private:
  bool wants(llvm::StringRef Header) const;

  llvm::StringSet<> Names;
};

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_PARSE_OPERATORHEADERS_H
