//===- Display.h - Text and numbers for people to read ----------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_REPORT_DISPLAY_H
#define LIBTORCH_TIDY_REPORT_DISPLAY_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace torchtidy {

/// One line of UTF-8, with no character that could act on a terminal.
std::string printable(llvm::StringRef Text);

/// Such as "512 B" or "3.8 MiB".
std::string formatBytes(int64_t Bytes);

/// Such as "1 node", "9 nodes" or "2 fixes".
std::string countOf(int64_t Count, llvm::StringRef Noun);

} // namespace torchtidy

#endif // LIBTORCH_TIDY_REPORT_DISPLAY_H
