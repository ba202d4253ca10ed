//===- OpenFiles.h - A run for an editor ------------------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_DRIVER_OPENFILES_H
#define LIBTORCH_TIDY_DRIVER_OPENFILES_H

#include "libtorch-tidy/Analysis/Descriptions.h"
#include "libtorch-tidy/Report/Results.h"
#include "libtorch-tidy/Report/SourceFiles.h"
#include <map>

namespace torchtidy::driver {

/// What an editor's own configuration says of one file.
struct FileSettings {
  std::string Checks;
  std::map<std::string, std::string> CheckOptions;
};

struct OpenFiles {
  /// They are in one project.
  std::vector<std::string> Paths;
  std::map<std::string, FileSettings> Settings;
  std::vector<std::string> ExtraArgs;
  /// For a project in which no compile database is found.
  std::string BuildPath;
  unsigned Jobs = 1;
};

/// Its functions are called in their order here.
class EditorListener {
public:
  virtual ~EditorListener() = default;
  virtual void parsing(llvm::StringRef File, size_t Done, size_t Total) = 0;
  /// `Read` are the project's files that the results rest on.
  virtual void found(const Results &All, SourceFiles &Sources,
                     llvm::ArrayRef<std::string> Read) = 0;
  virtual void described(llvm::ArrayRef<analysis::Description> Tensors,
                         SourceFiles &Sources) = 0;
};

/// Does what the driver does when it is given these files, with its cache.
void reviewOpenFiles(const OpenFiles &Asked, EditorListener &Editor);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_DRIVER_OPENFILES_H
