//===- Workspace.h - Keeping the open files' findings current ---*- C++ -*-===//
//
// One worker runs at a time, on the open files of one project. What changes
// meanwhile makes its results stale, and has it run again.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_EDITOR_WORKSPACE_H
#define LIBTORCH_TIDY_LIB_EDITOR_WORKSPACE_H

#include "Channel.h"
#include "Document.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Chrono.h"
#include <set>

namespace torchtidy::editor {

class Workspace {
public:
  struct Listener {
    virtual ~Listener() = default;
    /// `Message` is a worker's about a parse, or null at the end of them.
    virtual void progressed(const llvm::json::Value &Message) = 0;
    virtual void gotFindings(const Document &D) = 0;
    virtual void gotTensors() = 0;
  };
  explicit Workspace(Listener &Told) : Told(Told) {}
  ~Workspace() { stop(); }

  /// Null unless it is open.
  Document *find(llvm::StringRef Path);
  Document &open(const std::string &Path);
  void close(const std::string &Path);
  /// Has the project at `Root` reviewed again.
  void invalidate(const std::string &Root);
  void invalidateAll();
  /// Looks for files that have changed on the disk.
  void checkDisk();

  /// Starts a worker if there is work and none is running. The worker closes
  /// `Inherited`.
  void schedule(llvm::ArrayRef<int> Inherited);
  /// To be called when `Results` is ready.
  void readResults();

  Inlet Results;
  /// Where the user is.
  std::string Folder;
  Encoding Counts = Encoding::Utf16;

private:
  void handle(const llvm::json::Value &Message);
  void stop();
  /// Those that the running worker's results still hold for.
  std::vector<std::pair<llvm::StringRef, Document *>> served();

  Listener &Told;
  std::map<std::string, Document, std::less<>> Documents;
  /// The roots of projects, the next one last.
  std::vector<std::string> Stale;
  /// By root, the times of what its last run read.
  std::map<std::string, std::map<std::string, llvm::sys::TimePoint<>>> Watched;

  pid_t Worker = -1;
  std::string Running;
  enum : uint8_t { Finding, Describing, Done } Stage = Done;
};

} // namespace torchtidy::editor

#endif // LIBTORCH_TIDY_LIB_EDITOR_WORKSPACE_H
