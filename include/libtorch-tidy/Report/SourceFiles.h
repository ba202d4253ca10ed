//===- SourceFiles.h - The text that findings point into --------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_REPORT_SOURCEFILES_H
#define LIBTORCH_TIDY_REPORT_SOURCEFILES_H

#include "libtorch-tidy/Finding.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MemoryBuffer.h"

namespace torchtidy {

class SourceFiles {
public:
  /// Empty if the file cannot be read.
  llvm::StringRef contents(llvm::StringRef Path);
  /// Without its line break.
  llvm::StringRef line(llvm::StringRef Path, unsigned Number);
  unsigned offset(const Position &Where);
  Position position(llvm::StringRef Path, unsigned Offset);

private:
  struct File {
    std::unique_ptr<llvm::MemoryBuffer> Buffer;
    std::vector<unsigned> LineStarts;
  };
  const File &load(llvm::StringRef Path);

  llvm::StringMap<File> Files;
};

/// Relative to the working directory if it is below that.
std::string displayPath(llvm::StringRef Path);

/// Relative to the root of the repository that holds it, else as `displayPath`.
std::string repositoryPath(llvm::StringRef Path);

} // namespace torchtidy

#endif // LIBTORCH_TIDY_REPORT_SOURCEFILES_H
