//===- Json.h - Findings as JSON --------------------------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_REPORT_JSON_H
#define LIBTORCH_TIDY_REPORT_JSON_H

#include "libtorch-tidy/Report/Results.h"
#include "libtorch-tidy/Support/JsonFile.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"

namespace torchtidy {

constexpr int FindingsFormatVersion = 1;

llvm::json::Value toJSON(const Finding &F);

/// Only `check`, `file`, `line` and `message` are required.
bool fromJSON(const llvm::json::Value &V, Finding &F, llvm::json::Path P);

/// The output of `--format=json`.
llvm::json::Object toJSON(const Results &All);

/// Requires an object whose `version` is at most `Newest`. Their errors do not
/// name the file.
llvm::Error checkVersion(const JsonFile &Document, int64_t Newest);
llvm::Expected<JsonFile> readVersioned(llvm::StringRef Path, int64_t Newest);

/// Reads the output of `--format=json`.
llvm::Expected<std::vector<Finding>> readFindingsFile(llvm::StringRef Path);

} // namespace torchtidy

#endif // LIBTORCH_TIDY_REPORT_JSON_H
