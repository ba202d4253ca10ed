//===- NoLint.h - Whether a comment silences a place ------------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_TIDY_NOLINT_H
#define LIBTORCH_TIDY_TIDY_NOLINT_H

#include "clang-tidy/NoLintDirectiveHandler.h"
#include "libtorch-tidy/Finding.h"
#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Tooling/Core/Diagnostic.h"
#include <set>

namespace torchtidy {

/// Asks clang-tidy's handler, which wants a live diagnostic, about a position.
class NoLint : clang::DiagnosticConsumer {
public:
  using Reader = llvm::function_ref<llvm::StringRef(llvm::StringRef File)>;

  /// At its own place, or at another that it stands for.
  bool suppresses(const Finding &F, Reader Contents) {
    Check = F.Check;
    return suppresses(F.Where, Contents) ||
           llvm::any_of(F.Also, [&](const OtherPlace &Other) {
             return suppresses(Other.Where, Contents);
           });
  }

  /// The `NOLINTBEGIN`s and `NOLINTEND`s that have no partner.
  std::set<std::string> Problems;

private:
  bool suppresses(const Position &Where, Reader Contents) {
    const llvm::StringRef Text = Contents(Where.File);
    if (!Text.contains("NOLINT"))
      return false;
    clang::SourceManagerForFile File(Where.File, Text);
    clang::SourceManager &SM = File.get();
    clang::DiagnosticsEngine &Engine = SM.getDiagnostics();
    Engine.setClient(this, /*ShouldOwnClient=*/false);
    Engine.Report(
        SM.translateLineCol(SM.getMainFileID(), Where.Line, Where.Column),
        Engine.getCustomDiagID(clang::DiagnosticsEngine::Warning, "finding"));
    for (const clang::tooling::Diagnostic &D : std::exchange(Unbalanced, {}))
      Problems.insert(Where.File + ":" +
                      std::to_string(SM.getLineNumber(SM.getMainFileID(),
                                                      D.Message.FileOffset)) +
                      ": " + D.Message.Message);
    return Suppressed;
  }

  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override {
    Suppressed =
        Handler.shouldSuppress(Level, Info, Check, Unbalanced, true, true);
  }

  clang::tidy::NoLintDirectiveHandler Handler;
  llvm::SmallVector<clang::tooling::Diagnostic, 0> Unbalanced;
  llvm::StringRef Check;
  bool Suppressed = false;
};

} // namespace torchtidy

#endif // LIBTORCH_TIDY_TIDY_NOLINT_H
