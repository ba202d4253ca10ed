//===- JsonFile.h - JSON input, with errors that name a line ----*- C++ -*-===//

#ifndef LIBTORCH_TIDY_SUPPORT_JSONFILE_H
#define LIBTORCH_TIDY_SUPPORT_JSONFILE_H

#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"

namespace torchtidy {

/// JSON strings must be UTF-8; paths and source text need not be.
llvm::json::Value jsonText(llvm::StringRef Text);

/// Bytes that are not UTF-8 become replacement characters, and nesting that
/// could exhaust the stack is refused.
llvm::Expected<llvm::json::Value> parseJson(llvm::StringRef Text);

/// Errors do not name the file.
struct JsonFile {
  static llvm::Expected<JsonFile> read(llvm::StringRef Path);
  static llvm::Expected<JsonFile> parse(std::string Text);

  /// The error of a failed `fromJSON` on `Value`, with its line.
  llvm::Error explain(const llvm::json::Path::Root &Failed) const;

  std::string Text;
  llvm::json::Value Value;
};

} // namespace torchtidy

#endif // LIBTORCH_TIDY_SUPPORT_JSONFILE_H
