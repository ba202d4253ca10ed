//===- Units.h - The parsed files of a run ----------------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_PARSE_UNITS_H
#define LIBTORCH_TIDY_PARSE_UNITS_H

#include "libtorch-tidy/Finding.h"
#include "libtorch-tidy/IR/Program.h"
#include "libtorch-tidy/Parse/Cache.h"
#include "libtorch-tidy/Parse/Variants.h"

namespace torchtidy::driver {

struct Input {
  /// The IR is the entry's payload.
  static llvm::Expected<Input> from(const Entry &Parsed);
  /// Records that `C`, and no other command, gave it.
  void describe(const Command &C);

  llvm::StringRef file() const { return Unit->Root->Name; }
  bool failed() const;
  /// Whether only assumed macros give it.
  bool isAssumed() const { return Commands.empty() && !Assumptions.empty(); }
  /// Its attributes that have this label.
  std::vector<const ir::Node *> remarks(llvm::StringRef Label) const;
  /// No header is absent, or stood in for.
  bool hasAllHeaders() const;

  std::shared_ptr<const ir::Unit> Unit;
  /// It is here only for the functions that other files call.
  bool Supporting = false;
  /// Of each command that gave this IR with nothing assumed.
  std::vector<FlagSet> Commands;
  std::vector<Assumption> Assumptions;
  /// Of each command of either kind.
  std::vector<std::string> Keys;
  /// The commands themselves, if this run has parsed them.
  std::vector<Command> Sources;
  /// Of the IR's text.
  uint64_t Hash = 0;
  /// The files that the parse read, and those that it looked for in vain.
  std::vector<std::string> Reads;
  // As in `Command`.
  bool IsContext = false;
  std::vector<std::string> AnswersFor;
  std::vector<std::string> Headers;
  std::vector<std::pair<std::string, unsigned>> Untried;
};

/// One that repeats an earlier input only adds to what is known of that.
void addInput(std::vector<Input> &Inputs, Input In);

/// Says whether a run on `Inputs` reports on a file: it does unless only the
/// context of the named files has it.
std::function<bool(llvm::StringRef)>
reportedFiles(llvm::ArrayRef<Input> Inputs);

/// A digest of a file's name and flags, the same wherever the checkout is.
std::string keyOf(const Command &C);

/// From a function's name to its last brace. Nothing for other declarations.
std::optional<LineRange> linesOf(const ir::Node &Decl);

/// With every variant of each file.
ir::Program link(llvm::ArrayRef<Input> Inputs);

/// Changes the folder `From` to `To` in the entry's paths and in its IR.
void moveFolder(Entry &Parsed, llvm::StringRef From, llvm::StringRef To);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_PARSE_UNITS_H
