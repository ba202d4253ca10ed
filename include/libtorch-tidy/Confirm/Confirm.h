//===- Confirm.h - Confirming findings at run time --------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_CONFIRM_CONFIRM_H
#define LIBTORCH_TIDY_CONFIRM_CONFIRM_H

#include "libtorch-tidy/Finding.h"
#include "libtorch-tidy/Report/Format.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"
#include <functional>
#include <string>

namespace torchtidy::confirm {

/// The ids of those of a run's own findings that are not shown.
struct Hidden {
  llvm::StringSet<> ByComment;
  llvm::StringSet<> CheckOff;
  llvm::StringSet<> InBaseline;
};

/// A path that is empty is not given.
struct Settings {
  /// Of what is printed.
  Format Output = Format::Text;
  /// The findings to give verdicts on.
  std::string FindingsFile;
  /// Gets the report as JSON.
  std::string ReportFile;
  /// The parent of the folder for a run's traces.
  std::string TraceFolder;
  /// The program's LibTorch, if its headers are not beside it.
  std::string Torch;
  /// A folder with binaries that have moved.
  std::string Binaries;
  bool FindNan = false;
  /// Picks those of the run's own findings that the user does not want.
  std::function<llvm::Error(std::vector<Finding>, Hidden &)> Select;
};

struct Conclusion {
  bool HasFaults = false;
  /// If not, the reason has been printed.
  bool IsComplete = false;
  /// As a shell gives it.
  int ProgramStatus = 0;
};

/// Runs `Command` under the runtime, and prints the report.
llvm::Expected<Conclusion> runProgram(llvm::ArrayRef<std::string> Command,
                                      const Settings &O);

/// Each path is a trace, a folder of traces, a findings file or an earlier
/// report.
llvm::Expected<Conclusion> reportOnFiles(llvm::ArrayRef<std::string> Paths,
                                         const Settings &O);

} // namespace torchtidy::confirm

#endif // LIBTORCH_TIDY_CONFIRM_CONFIRM_H
