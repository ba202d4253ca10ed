//===- SourceFiles.h - The text that findings point into --------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_REPORT_SOURCEFILES_H
#define LIBTORCH_TIDY_REPORT_SOURCEFILES_H

#include "libtorch-tidy/Finding.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MemoryBuffer.h"
#include <functional>

namespace torchtidy {

class SourceFiles {
public:
  /// Says from where to read the file that a path names.
  using Locator = std::function<std::string(llvm::StringRef)>;

  SourceFiles() = default;
  explicit SourceFiles(Locator Locate) : Locate(std::move(Locate)) {}

  std::string locate(llvm::StringRef Path) const {
    return Locate ? Locate(Path) : Path.str();
  }
  /// Empty if the file cannot be read.
  llvm::StringRef contents(llvm::StringRef Path);
  /// Without its line break.
  llvm::StringRef line(llvm::StringRef Path, unsigned Number);
  unsigned offset(const Position &Where);
  Position position(llvm::StringRef Path, unsigned Offset);
  /// From 1, as editors and SARIF count.
  unsigned utf16Column(const Position &Where);

private:
  struct File {
    std::unique_ptr<llvm::MemoryBuffer> Buffer;
    std::vector<unsigned> LineStarts;
  };
  const File &load(llvm::StringRef Path);

  Locator Locate;
  llvm::StringMap<File> Files;
};

/// Whole lines as they are, and as a fix would leave them.
struct Rewrite {
  llvm::StringRef Before;
  std::string After;
};

/// Empty if the edits do not fit the files.
std::vector<Rewrite> preview(llvm::ArrayRef<Edit> Fix, SourceFiles &Sources);

} // namespace torchtidy

#endif // LIBTORCH_TIDY_REPORT_SOURCEFILES_H
