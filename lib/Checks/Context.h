//===- Context.h - What a rule works with -----------------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_CHECKS_CONTEXT_H
#define LIBTORCH_TIDY_LIB_CHECKS_CONTEXT_H

#include "libtorch-tidy/Checks/Checks.h"
#include "libtorch-tidy/Model/Names.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace torchtidy::checks {

using analysis::Site;

/// A finding under construction.
class Draft {
public:
  /// Points at `Focus` if that is on the first line of `At`.
  Draft(const Site &At, const ir::Node *Focus, const llvm::Twine &Message);

  Draft &about(llvm::StringRef Variable);
  /// Does nothing without a site.
  Draft &note(const Site &At, const llvm::Twine &Message);
  /// Says that `Subject` gets its dtype at `At`.
  Draft &noteDType(const Site &At, const llvm::Twine &Subject, DType Type);
  /// Names a statement that produced the value, for the runtime.
  Draft &origin(const Site &At);
  /// A fix that is not `Safe` hangs on a note that says `Advice`.
  Draft &fix(std::vector<Edit> Edits, bool Safe, const llvm::Twine &Advice);

private:
  friend class Context;
  Finding Result;
  llvm::StringRef Unit;
};

class Context {
public:
  Context(const Check &Running, const ir::Program &P,
          const analysis::Observations &Seen, Preferences &Wishes)
      : Seen(Seen), Running(Running), P(P), Wishes(Wishes) {}

  uint64_t option(llvm::StringRef Name, const Site &At) const;
  /// Whether `Functions` are all the instantiations of their template. One
  /// text serves them all, so a fix must suit each.
  bool coversTemplate(
      const llvm::SmallPtrSetImpl<const ir::Symbol *> &Functions) const;
  /// `Fix`, or none unless `F` holds in every instantiation.
  std::vector<Edit> ifShared(const analysis::Fact &F,
                             std::vector<Edit> Fix) const;
  /// Appends `Call` to the argument that `F` is about, if that is written in
  /// the call and `F` holds in every instantiation.
  std::vector<Edit> appendToArgument(const analysis::Fact &F,
                                     const llvm::Twine &Call) const;
  /// Whether lowering has proved that the rewrite keeps the program's results.
  /// No fix is safe without that, whatever the analysis saw.
  bool permits(ir::Rewrite What, const ir::Node *Expression,
               const Site &At) const {
    return permit(What, Expression, At).has_value();
  }
  /// Whether an argument is proved always to have dtype `Type`, in a call whose
  /// error nothing could catch.
  bool alwaysHas(DType Type, const ir::Node *Argument, const Site &At) const {
    return permit(ir::Rewrite::Convert, Argument, At) == Type;
  }
  /// A name for a new variable in the function of `At`. Unless `PerLine`, each
  /// finding in the function gets the same one.
  std::string freshName(llvm::StringRef Stem, const Site &At,
                        bool PerLine = true);
  /// Declares a guard that turns grad mode off, without the semicolon.
  std::string declareNoGrad(const Site &At);
  void report(Draft D);

  const analysis::Observations &Seen;
  std::vector<Finding> Findings;

private:
  std::optional<DType> permit(ir::Rewrite What, const ir::Node *Expression,
                              const Site &At) const;

  const Check &Running;
  const ir::Program &P;
  Preferences &Wishes;
  llvm::SmallPtrSet<const ir::Node *, 4> Named;
};

/// `'name'`, or `Otherwise` if there is none.
std::string quoted(llvm::StringRef Name, llvm::StringRef Otherwise);
/// `Name` in whichever of LibTorch's namespaces the code at `At` knows.
std::string qualified(llvm::StringRef Name, const Site &At);
/// Such as `torch::kFloat`.
std::string constantFor(DType Type, const Site &At, bool Sized = false);
/// The variable that an expression is, or the empty string.
llvm::StringRef nameOf(const ir::Node *Expression);

#define CHECK(Function, Kind, Level, Summary) void Function(Context &C);
#include "libtorch-tidy/Checks/Checks.def"

} // namespace torchtidy::checks

#endif // LIBTORCH_TIDY_LIB_CHECKS_CONTEXT_H
