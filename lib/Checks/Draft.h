//===- Draft.h - A finding under construction -------------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_CHECKS_DRAFT_H
#define LIBTORCH_TIDY_LIB_CHECKS_DRAFT_H

#include "Analysis/Domain/Basics.h"
#include "Checks/Edits.h"
#include "Checks/Lead.h"

namespace torchtidy::checks {

using analysis::Site;

/// A call of one of the program's own functions.
struct Step {
  Site At;
  const ir::Symbol *Callee = nullptr;
};

/// How a message names the function.
std::string calleeName(const ir::Symbol &Callee);

class Draft {
public:
  /// Points at `Focus` if that is on the first line of `At`.
  Draft(const Site &At, const ir::Node *Focus, const llvm::Twine &Message);

  Draft &about(llvm::StringRef Variable);
  /// Does nothing without a site.
  Draft &note(const Site &At, const llvm::Twine &Message);
  /// Adds notes for those of `Calls`, outermost first, that lead to the finding
  /// from a function that has a note.
  Draft &through(llvm::ArrayRef<Step> Calls);
  /// Says that `Subject` gets its dtype at `At`.
  Draft &noteDType(const Site &At, const llvm::Twine &Subject, DType Type);
  /// Names a statement that produced the value, for the runtime.
  Draft &origin(const Site &At);
  /// Makes one finding of those in `Function`, with `AsNote` at the later ones.
  Draft &oneFor(const ir::Symbol &Function, const llvm::Twine &AsNote);
  /// A `NOLINT` or a baseline's entry for this other place hides it too.
  Draft &alsoAt(const Site &At, const ir::Node *Focus);

  /// The edits hang on a note that says `Advice`, unless they are proved safe.
  /// In a template they are offered only if every instantiation has the fault.
  Draft &fix(std::vector<Edit> Edits, const llvm::Twine &Advice);
  Draft &advise(const llvm::Twine &Advice) { return fix({}, Advice); }
  /// The fix is safe if lowering has proved this and any other rewrite named.
  /// `Type` is the dtype that a converted argument must always have.
  Draft &safeIf(ir::Rewrite What, const ir::Node &Expression, const Site &At,
                DType Type = DType::Unknown);

  /// For the rarer settings.
  Lead *operator->() { return &Result; }
  Lead take() { return std::move(Result); }

private:
  Lead Result;
  /// The function of the finding, and those of the notes.
  const ir::Symbol *In;
  llvm::SmallVector<const ir::Symbol *, 2> Noted;
};

Spot spotOf(const ir::Span &Where);
inline Spot spotOf(const Site &At) { return spotOf(At.span()); }

/// There, a needless graph does no harm.
inline bool isTestCode(const Site &At) {
  return !At.In->Decl->attribute("test").empty();
}

/// `'name'`, or `Otherwise` if there is none.
std::string quoted(llvm::StringRef Name, llvm::StringRef Otherwise);
/// `Name` in whichever of LibTorch's namespaces the code at `At` knows.
std::string qualified(llvm::StringRef Name, const Site &At);
/// Such as `torch::kFloat`.
std::string constantFor(DType Type, const Site &At, bool Sized = false);
/// The variable that an expression is, or the empty string.
llvm::StringRef nameOf(const ir::Node *Expression);
/// A name that the function of `At` does not use.
std::string freshName(llvm::StringRef Stem, const Site &At);
/// Appends `Call` to an argument, if that is written in the call at `At`.
std::vector<Edit> appendToArgument(const Site &At, const ir::Node *Argument,
                                   const llvm::Twine &Call);

} // namespace torchtidy::checks

#endif // LIBTORCH_TIDY_LIB_CHECKS_DRAFT_H
