//===- Symbols.h - From return addresses to the user's lines ----*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_CONFIRM_TRACE_SYMBOLS_H
#define LIBTORCH_TIDY_LIB_CONFIRM_TRACE_SYMBOLS_H

#include "SourceText.h"
#include "Trace.h"
#include "llvm/DebugInfo/DIContext.h"

#include <memory>
#include <set>

namespace llvm::symbolize {
class LLVMSymbolizer;
} // namespace llvm::symbolize

namespace torchtidy::confirm {

class DebugInfo;

struct SourceFrame {
  /// Without debug information the file is the binary and the line is 0.
  Position Where;
  std::string Function;
  /// For further questions about the frame.
  DebugInfo *Binary = nullptr;
  uint64_t Address = 0;

  llvm::StringRef shortName() const {
    return llvm::StringRef(Function).substr(Function.rfind(':') + 1);
  }
};

class Symbols {
public:
  /// A binary that is not where its trace says is looked for beside the trace
  /// and then in `SearchFolders`.
  explicit Symbols(std::vector<std::string> SearchFolders = {});
  ~Symbols();
  Symbols(const Symbols &) = delete;
  Symbols &operator=(const Symbols &) = delete;

  /// The frames of `Site` that are in the user's code, innermost first.
  std::vector<SourceFrame> userFrames(const Trace &T, const TraceSite &Site);

  /// The lines of libraries' headers that lead from the user's line to the
  /// operator, innermost first. Nothing if some lines are unknown.
  std::optional<std::vector<Position>> headerLines(const Trace &T,
                                                   const TraceSite &Site);

  /// The variable that receives what the innermost of `Frames` creates.
  std::string variableFor(llvm::ArrayRef<SourceFrame> Frames);

  /// Whether that variable is a container that the statement inserts into.
  bool inserts(llvm::ArrayRef<SourceFrame> Frames);

  SourceText &sources() { return Sources; }
  /// Why some frames have no lines, with advice.
  std::vector<std::string> warnings() const;

private:
  struct Binary {
    std::string Path;
    std::unique_ptr<DebugInfo> Info; ///< Null if the file was not found.
    std::map<uint64_t, std::vector<SourceFrame>> Frames;
    /// Those of libraries too.
    std::map<uint64_t, llvm::DIInliningInfo> Functions;
    std::string Problem;
    bool HasLines = false;
    bool IsInnermost = false;
  };

  /// The frame whose statement receives the result, or null.
  const SourceFrame *receiver(llvm::ArrayRef<SourceFrame> Frames);
  Binary &binaryFor(const Trace &T, const TraceModule &Module);
  /// The functions at `Address`, a library's too, innermost first.
  const llvm::DIInliningInfo &functionsAt(Binary &In, uint64_t Address);
  std::vector<SourceFrame> symbolise(Binary &In, uint64_t Address);
  void repairPosition(Binary &In, SourceFrame &Frame);
  const std::vector<SourceFrame> &framesAt(Binary &In, uint64_t Address);

  std::vector<std::string> SearchFolders;
  std::unique_ptr<llvm::symbolize::LLVMSymbolizer> Symbolizer;
  std::map<std::string, Binary> Binaries;
  SourceText Sources;
};

} // namespace torchtidy::confirm

#endif // LIBTORCH_TIDY_LIB_CONFIRM_TRACE_SYMBOLS_H
