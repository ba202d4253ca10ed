//===- Attempt.cpp - One run of Clang over a file -------------------------===//

#include "Attempt.h"
#include "Absent/Casts.h"
#include "AsBuilt.h"
#include "Errors.h"
#include "Frontend.h"
#include "SpareHeaders.h"
#include "libtorch-tidy/IR/Text.h"
#include "libtorch-tidy/Parse/Parse.h"
#include "libtorch-tidy/Project/Cuda.h"
#include "libtorch-tidy/Project/Includes.h"
#include "libtorch-tidy/Support/Paths.h"
#include "libtorch-tidy/Support/Text.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"

using namespace clang;

namespace torchtidy::driver {
namespace {

/// Whether it is spelled in a header that was loaded, other than a stand-in.
bool isPrecompiled(SourceLocation Loc, const SourceManager &SM) {
  Loc = SM.getSpellingLoc(Loc);
  return SM.isLoadedSourceLocation(Loc) && !isInMemory(SM.getFilename(Loc));
}

struct Run : DiagnosticConsumer {
  Run(const Command &C, const Approach &How, Guesses &Guessed, Attempt &A)
      : C(C), How(How), Guessed(Guessed), A(A) {}

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    if (Level < DiagnosticsEngine::Error || isDialect(Info.getID()))
      return;
    SmallString<128> Message;
    Info.FormatDiagnostic(Message);
    // With a preamble, LibTorch's names are there before the file asks for
    // them.
    A.Clashes |= isClash(Info.getID());
    A.NamesClash |= isClashOfNames(Info.getID());
    A.MacroFailed |= Info.getLocation().isMacroID() &&
                     isPrecompiled(Info.getLocation(), Info.getSourceManager());
    A.Stopped |= Level == DiagnosticsEngine::Fatal;
    std::string Where;
    if (const PresumedLoc P =
            Info.hasSourceManager() && Info.getLocation().isValid()
                ? Info.getSourceManager().getPresumedLoc(
                      Info.getSourceManager().getFileLoc(Info.getLocation()),
                      false)
                : PresumedLoc();
        P.isValid()) {
      Where = (P.getFilename() + (":" + Twine(P.getLine())) + ":" +
               Twine(P.getColumn()) + ": ")
                  .str();
      Record.Errors.push_back(Info.getLocation());
    }
    Clues.emplace_back(Info);
    A.Errors.push_back(Where + "error: " + Message.str().str());
    if (!isAboutMethod(Info.getID()))
      A.AboutFreeNames.push_back(Message.str().str());
    Kinds[A.Errors.back()] = kindOf(Info);
    Record.Remarks.push_back({ErrorLabel, A.Errors.back(), Info.getLocation()});
  }

  const Command &C;
  const Approach &How;
  Guesses &Guessed;
  Attempt &A;
  ParseRecord Record;
  std::vector<Clue> Clues;
  /// Of each of the errors.
  llvm::StringMap<StringRef> Kinds;
};

class Watcher : public PPCallbacks {
public:
  Watcher(Preprocessor &PP, Run &R)
      : PP(PP), SM(PP.getSourceManager()), A(R.A), Record(R.Record) {}

  /// A missing header is otherwise fatal, and ends all template instantiation.
  bool FileNotFound(StringRef Name) override {
    A.LacksHeader = true;
    auto *Lexer = static_cast<clang::Lexer *>(PP.getCurrentLexer());
    const SourceLocation Loc =
        Lexer ? Lexer->getSourceLocation().getLocWithOffset(-1)
              : SourceLocation();
    Record.Incomplete = true;
    Record.Remarks.push_back({AbsentLabel, Name.str(), Loc});
    return true;
  }

  void InclusionDirective(SourceLocation Hash, const Token &, StringRef Name,
                          bool, CharSourceRange, OptionalFileEntryRef File,
                          StringRef, StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind Kind) override {
    const bool StandsIn = isStandIn(File, SM.getFilename(Hash));
    A.LacksHeader |= StandsIn;
    if (StandsIn && !SM.isInSystemHeader(Hash) &&
        !SM.isWrittenInBuiltinFile(Hash))
      Record.Remarks.push_back({StandInLabel, Name.str(), Hash});
    if (A.ReachedTorch || !isTorchInclude(Name) || !SrcMgr::isSystem(Kind))
      return;
    for (; Hash.isValid(); Hash = SM.getIncludeLoc(SM.getFileID(Hash)))
      if (SM.getFilename(Hash) == OperatorsSource)
        return;
    A.ReachedTorch = true;
    A.EarlySteps = A.Libraries.Steps.size();
  }

  void Ifdef(SourceLocation, const Token &Name,
             const MacroDefinition &D) override {
    ask(Name, D);
  }
  void Ifndef(SourceLocation, const Token &Name,
              const MacroDefinition &D) override {
    ask(Name, D);
  }
  void Defined(const Token &Name, const MacroDefinition &D,
               SourceRange) override {
    ask(Name, D);
  }

private:
  bool isEarly(const Token &Name) const {
    const SourceLocation Loc = Name.getLocation();
    return !A.ReachedTorch && !SM.isInSystemHeader(Loc) &&
           SM.getFileEntryRefForID(SM.getFileID(Loc));
  }

  void ask(const Token &Name, const MacroDefinition &D) {
    if (!D || !isEarly(Name))
      return;
    const StringRef File = SM.getFilename(D.getMacroInfo()->getDefinitionLoc());
    A.Peeked |=
        SM.isLoadedSourceLocation(D.getMacroInfo()->getDefinitionLoc()) &&
        (File.contains("/torch/") || File.contains("/c10/") ||
         File.contains("/ATen/"));
  }

  Preprocessor &PP;
  const SourceManager &SM;
  Attempt &A;
  ParseRecord &Record;
};

class Consumer : public LibraryPruner {
public:
  explicit Consumer(Run &R) : R(R) {}

  void InitializeSema(Sema &S) override {
    LibraryPruner::InitializeSema(S);
    Analyser = &S;
  }

  bool shouldSkipFunctionBody(Decl *D) override {
    noteIfCarried(D->getAsFunction());
    return LibraryPruner::shouldSkipFunctionBody(D);
  }

  void HandleCXXImplicitFunctionInstantiation(FunctionDecl *F) override {
    noteIfCarried(F);
    if (R.How.Prunes && !R.C.Unsaved)
      LibraryPruner::HandleCXXImplicitFunctionInstantiation(F);
  }

  void HandleTranslationUnit(ASTContext &Context) override {
    Attempt &A = R.A;
    const bool Lacks =
        A.LacksHeader || Context.Idents.get(StandInMacro).hasMacroDefinition();
    if (R.How.MayRevise && Lacks)
      A.Revised = revise(R.Guessed, R.Clues,
                         R.Clues.empty() ? Guesses::CastMap()
                                         : findCasts(*Analyser, R.Clues),
                         R.Record, *Context.getTranslationUnitDecl());
    else if (R.How.MayRevise && !R.Guessed.empty())
      A.Revised.emplace();
    if (A.Revised)
      return;
    R.Record.Incomplete |= !R.Guessed.empty();
    for (const SourceRange Range : R.Record.Inactive)
      R.Record.Remarks.push_back({InactiveLabel, "", Range});
    const Lowered L = lower(Context, Model::builtin(), R.Record);
    for (ir::Node *N : L.Unit->Root->Children)
      if (N->Code == ir::Op::Attribute && N->Label == ErrorLabel)
        N->Text = R.Kinds.lookup(N->Name);
    llvm::raw_string_ostream OS(A.Result.Payload);
    ir::print(*L.Unit->Root, OS);
    forEachFileRead(
        Context.getSourceManager(), [&](StringRef Path, StringRef Bytes) {
          A.Result.Dependencies.push_back({Path.str(), hashContents(Bytes), 0});
        });
  }

private:
  /// Its text need not name tensors: a template may be given them.
  void noteIfCarried(const FunctionDecl *F) {
    if (R.C.Carried.empty() || !F)
      return;
    const SourceManager &SM = Analyser->getSourceManager();
    const StringRef File = SM.getFilename(SM.getExpansionLoc(F->getLocation()));
    if (!llvm::is_contained(R.C.Carried, absolutePath(File)))
      return;
    const std::string Type = F->getType().getCanonicalType().getAsString();
    R.A.CarriesTensors |= StringRef(Type).contains("at::Tensor") ||
                          StringRef(Type).contains("torch::");
  }

  Run &R;
  Sema *Analyser = nullptr;
};

class ParseAction : public ASTFrontendAction {
public:
  explicit ParseAction(Run &R) : R(R) {}

private:
  bool BeginInvocation(CompilerInstance &CI) override {
    CI.getFrontendOpts().SkipFunctionBodies = R.How.Prunes;
    CI.getFrontendOpts().DisableFree = true;
    if (R.C.Unsaved)
      for (const auto &[Path, Text] : *R.C.Unsaved)
        CI.getPreprocessorOpts().addRemappedFile(
            Path, llvm::MemoryBuffer::getMemBufferCopy(
                      R.C.isCuda() ? closeUpLaunches(Text).value_or(Text)
                                   : withoutModules(Text),
                      Path)
                      .release());
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &CI,
                                                 StringRef) override {
    Preprocessor &PP = CI.getPreprocessor();
    PP.addPPCallbacks(std::make_unique<Watcher>(PP, R));
    watchLibraries(CI, R.C, R.How.Shared, R.How.WantsTokens, R.A.Libraries);
    R.Record.watch(PP);
    insertCasts(R.Guessed.Casts, PP);
    recordTestedFiles(PP, R.A.Result.Dependencies);
    return std::make_unique<Consumer>(R);
  }

  Run &R;
};

} // namespace

Attempt::Attempt(const Command &C, const Approach &How, Guesses &Guessed) {
  Invocation Clang{C.arguments(), C.Directory, How.Shared.Sources};
  Clang.MemoryFiles[OperatorsSource.str()] = How.Operators;
  if (!Guessed.empty()) {
    Clang.MemoryFiles[GuessesSource.str()] = Guessed.Declarations;
    Clang.MemoryFiles[MembersSource.str()] = Guessed.memberText();
    Clang.Arguments.insert(Clang.Arguments.begin() + 1,
                           {"-include", GuessesSource.str()});
  }
  if (!How.Operators.empty())
    Clang.Arguments.insert(Clang.Arguments.begin() + 1,
                           {"-include", OperatorsSource.str()});
  llvm::append_range(Clang.Arguments, How.Shared.arguments());
  Clang.Arguments.push_back(C.File);
  showAsBuilt(C, Clang);
  LacksHeader = How.Shared.LacksHeader;
  Run R(C, How, Guessed, *this);
  Clang.run(std::make_unique<ParseAction>(R), R);
  for (Dependency &D : Result.Dependencies)
    if (const auto It = Clang.Originals.find(D.Hash);
        It != Clang.Originals.end())
      D.Hash = It->second;
  llvm::append_range(Result.Dependencies, Clang.searches());
  if (!How.Shared.Path.empty())
    Result.Dependencies.push_back(How.Shared.Manifest);
}

} // namespace torchtidy::driver
