//===- Unsaved.h - Texts that an editor has not saved -----------*- C++ -*-===//
//
// Whatever reads a source in this process gets such a text in place of the
// file's. They are set before any thread or worker starts.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_SUPPORT_UNSAVED_H
#define LIBTORCH_TIDY_SUPPORT_UNSAVED_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace torchtidy {

/// Does nothing if the file has that text. A byte-order mark, which editors do
/// not send, is kept.
void setUnsaved(llvm::StringRef Path, std::string Text);

/// Null if the file is to be read from the disk.
const std::string *unsavedText(llvm::StringRef Path);

} // namespace torchtidy

#endif // LIBTORCH_TIDY_SUPPORT_UNSAVED_H
