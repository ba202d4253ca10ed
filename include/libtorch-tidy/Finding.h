//===- Finding.h - What a check reports -------------------------*- C++ -*-===//
//
// A finding is a plain value with no pointers into an AST, so that it can be
// cached, merged across translation units and joined with a runtime trace.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_FINDING_H
#define LIBTORCH_TIDY_FINDING_H

#include <string>
#include <vector>

namespace torchtidy {

struct Position {
  std::string File; ///< Absolute.
  unsigned Line = 0;
  unsigned Column = 0; ///< In bytes, from 1.
};

/// Replaces `Length` bytes at `Offset` of `File` with `Text`.
struct Edit {
  std::string File;
  unsigned Offset = 0;
  unsigned Length = 0;
  std::string Text;

  bool operator==(const Edit &Other) const {
    return File == Other.File && Offset == Other.Offset &&
           Length == Other.Length && Text == Other.Text;
  }
};

struct Note {
  Position Where;
  std::string Message;
  /// A fix that might change the program's results (`--fix-notes`).
  std::vector<Edit> Fix;
};

/// The lines of one statement, inclusive.
struct LineRange {
  std::string File;
  unsigned First = 0;
  unsigned Last = 0;
};

/// Another place that a finding stands for: the store at the end of a helper,
/// or a further site of the same cause.
struct OtherPlace {
  Position Where;
  std::string Function;
  /// The fingerprint that a finding there would have.
  std::string Id;
};

struct Finding {
  std::string Check; ///< Such as "torch-retained-graph".
  Position Where;
  std::string Message;
  /// Qualified name of the function that contains `Where`.
  std::string Function;
  /// The variable that the finding is about, or empty.
  std::string Variable;
  /// A fingerprint without line numbers.
  std::string Id;
  std::vector<Note> Notes;
  /// A fix that provably keeps the program's results (`--fix`).
  std::vector<Edit> Fix;
  /// The statement at `Where`, then the statements that produced the value.
  /// The runtime matches a tensor's creation stack against these.
  std::vector<LineRange> Origins;
  /// A `NOLINT` or a baseline's entry for one of these hides it too.
  std::vector<OtherPlace> Also;
  /// The `-D` and `-U` flags that its message names. Empty if the build's own
  /// flags give it.
  std::vector<std::string> Macros;
  /// Promoted by `WarningsAsErrors`.
  bool IsError = false;
};

} // namespace torchtidy

#endif // LIBTORCH_TIDY_FINDING_H
