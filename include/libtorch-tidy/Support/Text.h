//===- Text.h - Encodings, and work on whole texts --------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_SUPPORT_TEXT_H
#define LIBTORCH_TIDY_SUPPORT_TEXT_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>

namespace torchtidy {

/// The text that a file's bytes stand for: UTF-16 becomes UTF-8, and there is
/// no byte-order mark.
llvm::Expected<std::string> decodeText(std::string Bytes);

/// For a source, whose offsets are Clang's and so count the mark.
llvm::StringRef withoutByteOrderMark(llvm::StringRef Bytes);

/// Replaces the bytes that are not UTF-8, which YAML forbids even in a comment.
std::string validUtf8(llvm::StringRef Text);

/// `Text` with `To` in the place of each `From`.
std::string replaceAll(llvm::StringRef Text, llvm::StringRef From,
                       llvm::StringRef To);

/// Never zero.
uint64_t hashContents(llvm::StringRef Bytes);

} // namespace torchtidy

#endif // LIBTORCH_TIDY_SUPPORT_TEXT_H
