//===- Document.h - An open file, and what is known of it ------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_EDITOR_DOCUMENT_H
#define LIBTORCH_TIDY_LIB_EDITOR_DOCUMENT_H

#include "Protocol.h"
#include "libtorch-tidy/Driver/OpenFiles.h"

namespace torchtidy::editor {

struct Document {
  /// Applies the `contentChanges` of a notification. The findings on the lines
  /// that stay are kept, so that they do not flicker until the next run ends.
  void change(const llvm::json::Array &Changes, Encoding Counts);
  void setVersion(llvm::json::Value New);

  /// Takes the diagnostics that clangd has published for a version.
  void setClangds(const llvm::json::Value &Params);
  bool hasCurrentClangds() const { return ClangdsText == Hash; }
  /// The parameters of `publishDiagnostics`: clangd's and ours.
  llvm::json::Object diagnostics(bool TakesNotes) const;

  /// Those that a request for code actions is about.
  std::vector<const llvm::json::Value *>
  findingsFor(const llvm::json::Value &Params) const;

  // Each of these adds to clangd's answer to a request.
  void addFixes(const llvm::json::Value &Params, bool TakesActions,
                llvm::json::Value &Result) const;
  void addHover(const llvm::json::Value &Params,
                llvm::json::Value &Result) const;
  void addHints(const llvm::json::Value &Params,
                llvm::json::Value &Result) const;

  std::string Uri;
  std::string Text;
  /// Of its project. Empty if it is no file for us to check.
  std::string Root;

  // What clangd's configuration and compile command say.
  std::optional<driver::FileSettings> Settings;
  std::vector<std::string> AddedFlags;
  std::string BuildPath;

  /// As a worker writes them.
  llvm::json::Array Findings, Tensors;
  /// Whether nothing has changed since.
  bool HasFindings = false, HasTensors = false;

private:
  llvm::json::Value Version = nullptr;
  uint64_t Hash = 0;
  /// The hashes of the versions that clangd may yet publish for.
  std::map<int64_t, uint64_t> Hashes;
  llvm::json::Object Clangds;
  uint64_t ClangdsText = 0;
};

} // namespace torchtidy::editor

#endif // LIBTORCH_TIDY_LIB_EDITOR_DOCUMENT_H
