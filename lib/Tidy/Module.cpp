//===- Module.cpp - The clang-tidy module ---------------------------------===//

#include "clang-tidy/ClangTidyCheck.h"
#include "clang-tidy/ClangTidyModule.h"

#include "libtorch-tidy/Checks/Checks.h"
#include "libtorch-tidy/IR/SkipReasons.h"
#include "libtorch-tidy/Lower/Lower.h"
#include "libtorch-tidy/Tidy/NoLint.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include <mutex>
#if LLVM_VERSION_MAJOR < 22
#include "clang-tidy/ClangTidyModuleRegistry.h"
#endif

using namespace clang;
using namespace clang::tidy;

namespace torchtidy {
namespace {

constexpr llvm::StringLiteral ModuleName = "torch-module";

class TorchCheck;

/// One translation unit's analysis, which its checks share.
struct SharedAnalysis {
  ParseRecord Parsed;
  Lowered Unit;
  std::optional<ir::Program> Program;
  Model Extended;
  Examination Seen;
  /// Those that are on, in the table's order. As in the driver, that decides
  /// which of two findings with one fix is shown.
  std::map<const Check *, TorchCheck *> Checks;
  std::vector<Finding> Reported;
};

/// clangd makes checks for several units at once from one set of factories.
class AnalysisPool {
public:
  std::shared_ptr<SharedAnalysis> forContext(const ClangTidyContext *Context) {
    const std::lock_guard<std::mutex> Lock(Mutex);
    llvm::erase_if(Live,
                   [](const auto &Entry) { return Entry.second.expired(); });
    for (const auto &[Owner, Weak] : Live)
      if (auto Shared = Weak.lock();
          Shared && Owner == Context && !Shared->Program)
        return Shared;
    auto Shared = std::make_shared<SharedAnalysis>();
    Live.emplace_back(Context, Shared);
    return Shared;
  }

private:
  std::mutex Mutex;
  llvm::SmallVector<
      std::pair<const ClangTidyContext *, std::weak_ptr<SharedAnalysis>>>
      Live;
};

bool enablesOtherChecks(const ClangTidyContext &Context) {
  ClangTidyCheckFactories All;
  for (const auto &Module : ClangTidyModuleRegistry::entries())
    if (Module.getName() != ModuleName)
      Module.instantiate()->addCheckFactories(All);
  return llvm::any_of(All, [&](const auto &Factory) {
    return Context.isCheckEnabled(Factory.getKey());
  });
}

class TorchCheck : public ClangTidyCheck, Preferences {
public:
  TorchCheck(const Check &Rule, ClangTidyContext *Context,
             std::shared_ptr<SharedAnalysis> Shared)
      : ClangTidyCheck(Rule.Name, Context), Rule(Rule), Tidy(*Context),
        Shared(std::move(Shared)),
        ModelFile(
            Context->getOptions().CheckOptions.lookup(ModelOption).Value) {
    for (const CheckOption &O : allCheckOptions())
      if (O.Check == Rule.Name)
        Values[O.Name] = Options.get(O.Name, O.Default);
  }

  bool isLanguageVersionSupported(const LangOptions &Language) const override {
    return Language.CPlusPlus;
  }

  void storeOptions(ClangTidyOptions::OptionMap &Stored) override {
    for (const auto &[Name, Value] : Values)
      Options.store(Stored, Name, Value);
  }

  void registerPPCallbacks(const SourceManager &, Preprocessor *PP,
                           Preprocessor *) override {
    if (Shared->Parsed.PP)
      return;
    Shared->Parsed.watch(*PP);
    // clangd reports the errors of a file's headers in another parse.
    Shared->Parsed.Incomplete =
        PP->getPreprocessorOpts().AllowPCHWithCompilerErrors;
    // After a fatal error, Clang instantiates no more templates.
    DiagnosticsEngine &Diagnostics = PP->getDiagnostics();
    Diagnostics.setSeverity(diag::err_pp_file_not_found, diag::Severity::Error,
                            SourceLocation());
    Diagnostics.setErrorLimit(0);
  }

  void registerMatchers(ast_matchers::MatchFinder *Finder) override {
    Shared->Checks[&Rule] = this;
    Finder->addMatcher(ast_matchers::translationUnitDecl(), this);
  }

  void check(const ast_matchers::MatchFinder::MatchResult &Result) override {
    SM = Result.SourceManager;
    if (!Shared->Program) {
      Shared->Unit = lower(*Result.Context, Model::builtin(), Shared->Parsed);
      Shared->Program.emplace(Shared->Unit.Unit.get());
      Shared->Seen = examineProgram(*Shared->Program, model());
      reportSkipped(*Result.Context);
      skipTraversal(*Result.Context);
      for (TorchCheck *One : llvm::make_second_range(Shared->Checks))
        One->report(*SM);
    }
  }

  void report(const SourceManager &Sources) {
    SM = &Sources;
    for (const Finding &F :
         findingsOf(Rule, *Shared->Program, Shared->Seen, *this)) {
      if (llvm::any_of(Shared->Reported,
                       [&](const Finding &Old) { return repeats(F, Old); }))
        continue;
      Shared->Reported.push_back(F);
      emit(F.Where, F.Message, F.Fix, DiagnosticIDs::Warning);
      for (const Note &N : F.Notes)
        emit(N.Where, N.Message, N.Fix, DiagnosticIDs::Note);
    }
  }

  void onEndOfTranslationUnit() override {
    if (Narrowed)
      Narrowed->setTraversalScope({Narrowed->getTranslationUnitDecl()});
    Narrowed = nullptr;
  }

private:
  /// Spares clang-tidy a walk through all of LibTorch in which nothing would be
  /// matched. clangd has narrowed the scope already.
  void skipTraversal(ASTContext &Context) {
    const auto Scope = Context.getTraversalScope();
    if (Scope.size() != 1 || !isa<TranslationUnitDecl>(Scope[0]) ||
        enablesOtherChecks(Tidy))
      return;
    Narrowed = &Context;
    Context.setTraversalScope({});
  }

  uint64_t option(const CheckOption &Which, StringRef) override {
    return Values.lookup(Which.Name);
  }

  /// clang-tidy itself looks for a `NOLINT` only at a finding's own place, and
  /// only after a cause's places have become one finding.
  bool accept(Finding &F, StringRef) override {
    return !NoLint().suppresses(F, [&](StringRef File) {
      const FileID Read = Shared->Unit.Files.lookup(File);
      return Read.isValid() ? SM->getBufferData(Read) : "";
    });
  }

  const Model &model() {
    if (ModelFile.empty())
      return Model::builtin();
    Shared->Extended = Model::builtin();
    if (llvm::Error E = Shared->Extended.addFunctions(
            ModelFile, Shared->Unit.Unit->Root->Name))
      diag(SM->getLocForStartOfFile(SM->getMainFileID()), "%0",
           DiagnosticIDs::Error)
          << llvm::toString(std::move(E));
    return Shared->Extended;
  }

  /// A compile error already shows that the code around it went unchecked.
  void reportSkipped(const ASTContext &Context) {
    if (Context.getDiagnostics().hasErrorOccurred())
      return;
    for (const analysis::Skipped &S : Shared->Seen.Runs.SkippedFunctions)
      if (S.Why != ir::ErrorHidesCall)
        emit({S.Where.File.str(), S.Where.Line, S.Where.Column},
             ("libtorch-tidy skipped '" + S.Function + "' because " + S.Why)
                 .str(),
             {}, DiagnosticIDs::Warning);
  }

  void emit(const Position &Where, StringRef Message, ArrayRef<Edit> Fix,
            DiagnosticIDs::Level Level) {
    const auto FileOf = [&](StringRef Path) {
      return Shared->Unit.Files.lookup(Path);
    };
    const DiagnosticBuilder Diagnostic =
        diag(SM->translateLineCol(FileOf(Where.File), Where.Line, Where.Column),
             "%0", Level);
    Diagnostic << Message;
    for (const Edit &E : Fix) {
      const SourceLocation Begin = SM->getComposedLoc(FileOf(E.File), E.Offset);
      Diagnostic << FixItHint::CreateReplacement(
          CharSourceRange::getCharRange(Begin,
                                        Begin.getLocWithOffset(E.Length)),
          E.Text);
    }
  }

  const Check &Rule;
  const ClangTidyContext &Tidy;
  /// Set while its traversal scope is empty.
  ASTContext *Narrowed = nullptr;
  std::shared_ptr<SharedAnalysis> Shared;
  std::string ModelFile;
  llvm::StringMap<uint64_t> Values;
  const SourceManager *SM = nullptr;
};

class TorchModule : public ClangTidyModule {
public:
  void addCheckFactories(ClangTidyCheckFactories &Factories) override {
    const auto Pool = std::make_shared<AnalysisPool>();
    for (const Check &Rule : allChecks())
      Factories.registerCheckFactory(
          Rule.Name, [&Rule, Pool](StringRef, ClangTidyContext *Context) {
            return std::make_unique<TorchCheck>(Rule, Context,
                                                Pool->forContext(Context));
          });
  }
};

const ClangTidyModuleRegistry::Add<TorchModule>
    Registration(ModuleName, "Checks for LibTorch tensor code.");

} // namespace
} // namespace torchtidy
