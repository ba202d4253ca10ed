//===- Conditions.h - Which macros make a conditional true ------*- C++ -*-===//
//
// This works on text, so it does not know the libraries' macros. A test of one
// has an unknown outcome, and the parse has the last word.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_DRIVER_ACCOUNT_CONDITIONS_H
#define LIBTORCH_TIDY_LIB_DRIVER_ACCOUNT_CONDITIONS_H

#include "Expression.h"
#include "ProjectText.h"
#include "libtorch-tidy/Project/Command.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"
#include <set>

namespace torchtidy::driver {

/// The text directly in an arm, or with none in no arm of the file.
struct Region {
  const FileText *File = nullptr;
  const Arm *In = nullptr;
};

/// A value for each macro, or none to leave it undefined.
using Settings = std::map<std::string, std::optional<std::string>>;

struct Choice {
  Settings Changed;
  /// The macros on which it rests, changed or not.
  std::set<std::string> Fixed;
};

/// Whether a platform, a compiler or a library decides this macro.
bool isForeignMacro(llvm::StringRef Name);

/// The conditionals of one command.
class Conditions {
public:
  /// `Files` are its source and then its headers. The user has set `Pinned`.
  Conditions(const Command &C, std::vector<const FileText *> Files,
             llvm::StringSet<> Pinned);

  /// Whether it is sure to be compiled with the command as it is.
  bool holds(Region R);
  /// What to add to `From` to have it compiled, without running into an
  /// `#error`. `Changed` also has those of `From` that it rests on.
  std::optional<Choice> satisfy(Region R, const Choice &From);
  /// Those of `Wanted` that the files name and that change the command.
  Settings effective(const Settings &Wanted);

  const std::vector<const FileText *> Files;

private:
  using Value = MaybeNumber;
  struct Macro {
    Value Defined, Number;
  };
  struct Line {
    const FileText *File;
    llvm::ArrayRef<TextToken> Tokens;
  };
  struct Search;

  Value isCompiled(Region R);
  Value isIncluded(const FileText &File);
  Value isTaken(Region R);
  Value test(const FileText &File, llvm::ArrayRef<TextToken> Directive);
  Value evaluate(const FileText &File, llvm::ArrayRef<TextToken> Tokens);
  Macro lookUp(const FileText &File, const TextToken &Name);
  Macro fromFlags(llvm::StringRef Name, bool MayChange);
  bool isReached(const Search &S);
  bool search(Search &S, unsigned Changes);
  bool isNamedInCode(llvm::StringRef Name);

  Settings Given;
  llvm::StringSet<> Pinned;
  /// `#define` and `#undef`, by their macro.
  llvm::StringMap<llvm::SmallVector<Line, 1>> Definitions;
  llvm::DenseMap<const FileText *, llvm::SmallVector<Region, 1>> Includers;
  std::vector<Region> Errors;
  llvm::StringMap<bool> NamedInCode;

  // Of one evaluation.
  Settings Trial;
  llvm::SetVector<llvm::StringRef> Consulted;
  llvm::SetVector<int64_t, std::vector<int64_t>, std::set<int64_t>> Numbers;
  llvm::DenseMap<const FileText *, Value> Included;
  llvm::StringSet<> Expanding;
  unsigned Lookups = 0;
};

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_DRIVER_ACCOUNT_CONDITIONS_H
