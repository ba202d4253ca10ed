//===- Parse.cpp - From one file to its IR --------------------------------===//

#include "Parse.h"
#include "Cuda.h"
#include "Frontend.h"
#include "Includes.h"
#include "Preamble.h"
#include "SpareHeaders.h"
#include "libtorch-tidy/IR/Text.h"
#include "libtorch-tidy/Lower/Lower.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"

using namespace clang;

namespace torchtidy::driver {
namespace {

/// One run of Clang over a file.
struct Attempt : DiagnosticConsumer {
  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    if (Level < DiagnosticsEngine::Error)
      return;
    SmallString<128> Message;
    Info.FormatDiagnostic(Message);
    // With a preamble, LibTorch's names are there before the file asks for
    // them.
    for (const StringRef Sign :
         {"redefinition", "redeclar", "ambiguous", "conflict"})
      Clashes |= Message.str().contains(Sign);
    Stopped |= Level == DiagnosticsEngine::Fatal;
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
    Errors.push_back(Where + "error: " + Message.str().str());
    Record.Remarks.push_back({ErrorLabel, Errors.back(), Info.getLocation()});
  }

  std::vector<std::string> Errors;
  ParseRecord Record;
  bool Clashes = false;
  bool Stopped = false;
  bool LacksHeader = false;

  bool ReachedTorch = false;
  /// Code before the include asked about one of LibTorch's macros.
  bool Peeked = false;
  std::vector<EarlyMacro> Early;

  Entry Result;
};

class Watcher : public PPCallbacks {
public:
  Watcher(Preprocessor &PP, Attempt &A)
      : PP(PP), SM(PP.getSourceManager()), A(A) {}

  /// A missing header is otherwise fatal, and ends all template instantiation.
  bool FileNotFound(StringRef Name) override {
    A.LacksHeader = true;
    auto *Lexer = static_cast<clang::Lexer *>(PP.getCurrentLexer());
    const SourceLocation Loc =
        Lexer ? Lexer->getSourceLocation().getLocWithOffset(-1)
              : SourceLocation();
    A.Record.Incomplete = true;
    A.Record.Remarks.push_back({AbsentLabel, Name.str(), Loc});
    return true;
  }

  void InclusionDirective(SourceLocation Hash, const Token &, StringRef Name,
                          bool, CharSourceRange, OptionalFileEntryRef File,
                          StringRef, StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind Kind) override {
    if (File && File->getName().starts_with(SpareHeaders) &&
        !SM.isInSystemHeader(Hash) && !SM.isWrittenInBuiltinFile(Hash))
      A.Record.Remarks.push_back({StandInLabel, Name.str(), Hash});
    if (A.ReachedTorch || !isTorchInclude(Name) || !SrcMgr::isSystem(Kind))
      return;
    for (; Hash.isValid(); Hash = SM.getIncludeLoc(SM.getFileID(Hash)))
      if (SM.getFilename(Hash) == OperatorsSource)
        return;
    A.ReachedTorch = true;
  }

  void MacroDefined(const Token &Name, const MacroDirective *D) override {
    const MacroInfo &Info = *D->getMacroInfo();
    if (isEarly(Name))
      A.Early.push_back(
          {PP.getSpelling(Name),
           "#define " + Lexer::getSourceText(CharSourceRange::getTokenRange(
                                                 Info.getDefinitionLoc(),
                                                 Info.getDefinitionEndLoc()),
                                             SM, PP.getLangOpts())
                            .str()});
  }

  void MacroUndefined(const Token &Name, const MacroDefinition &,
                      const MacroDirective *) override {
    if (isEarly(Name))
      A.Early.push_back(
          {PP.getSpelling(Name), "#undef " + PP.getSpelling(Name)});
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
};

class Consumer : public LibraryPruner {
public:
  Consumer(Attempt &A, bool Prunes) : A(A), Prunes(Prunes) {}

  void HandleCXXImplicitFunctionInstantiation(FunctionDecl *F) override {
    if (Prunes)
      LibraryPruner::HandleCXXImplicitFunctionInstantiation(F);
  }

  void HandleTranslationUnit(ASTContext &Context) override {
    for (const SourceRange Range : A.Record.Inactive)
      A.Record.Remarks.push_back({InactiveLabel, "", Range});
    const Lowered L = lower(Context, Model::builtin(), A.Record);
    llvm::raw_string_ostream OS(A.Result.Payload);
    ir::print(*L.Unit->Root, OS);
    forEachFileRead(
        Context.getSourceManager(), [&](StringRef Path, StringRef Bytes) {
          A.Result.Dependencies.push_back({Path.str(), hashContents(Bytes), 0});
        });
  }

private:
  Attempt &A;
  bool Prunes;
};

class ParseAction : public ASTFrontendAction {
public:
  ParseAction(const Command &C, Attempt &A, bool Prunes)
      : C(C), A(A), Prunes(Prunes) {}

private:
  bool BeginInvocation(CompilerInstance &CI) override {
    CI.getFrontendOpts().SkipFunctionBodies = Prunes;
    CI.getFrontendOpts().DisableFree = true;
    if (C.Unsaved)
      for (const auto &[Path, Text] : *C.Unsaved)
        CI.getPreprocessorOpts().addRemappedFile(
            Path,
            llvm::MemoryBuffer::getMemBufferCopy(
                C.isCuda() ? closeUpLaunches(Text).value_or(Text) : Text, Path)
                .release());
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &CI,
                                                 StringRef) override {
    CI.getPreprocessor().addPPCallbacks(
        std::make_unique<Watcher>(CI.getPreprocessor(), A));
    A.Record.watch(CI.getPreprocessor());
    recordTestedFiles(CI.getPreprocessor(), A.Result.Dependencies);
    return std::make_unique<Consumer>(A, Prunes && !C.Unsaved);
  }

  const Command &C;
  Attempt &A;
  bool Prunes;
};

void attempt(const Command &C, const Preamble *Shared, StringRef Operators,
             bool Prunes, Attempt &A) {
  Invocation Run{C.arguments(),
                 C.Directory,
                 {{PreambleSource.str(), Shared ? Shared->Text : ""},
                  {OperatorsSource.str(), Operators.str()}}};
  // The cache has checked the preamble, and by contents rather than by times.
  if (Shared)
    Run.Arguments.insert(Run.Arguments.begin() + 1,
                         {"-Xclang", "-include-pch", "-Xclang", Shared->Path,
                          "-Xclang", "-fno-validate-pch", "-include",
                          OperatorsSource.str()});
  Run.Arguments.push_back(C.File);
  Run.run(std::make_unique<ParseAction>(C, A, Prunes), A);
  for (Dependency &D : A.Result.Dependencies)
    if (const auto It = Run.Originals.find(D.Hash); It != Run.Originals.end())
      D.Hash = It->second;
  llvm::append_range(A.Result.Dependencies, Run.searches());
  if (Shared)
    A.Result.Dependencies.push_back(Shared->Manifest);
}

/// The macros that `Shared` should have been built with.
std::vector<EarlyMacro> relevantMacros(const Command &C, const Attempt &A,
                                       const Preamble &Shared) {
  std::vector<EarlyMacro> All;
  for (const StringRef Flag : C.Macros) {
    const auto [Head, Body] = Flag.drop_front(2).split('=');
    if (!isLibraryMacro(macroName(Flag)) && Flag.starts_with("-D"))
      All.push_back({macroName(Flag).str(), ("#define " + Head + " " +
                                             (Flag.contains('=') ? Body : "1"))
                                                .str()});
  }
  llvm::append_range(All, A.Early);
  llvm::erase_if(All, [&](const EarlyMacro &Macro) {
    return !Shared.mentions(Macro.Name);
  });
  return All;
}

std::optional<Entry> withPreamble(const Command &C, Cache &Store) {
  // The first parse shows which macros matter and which operators are named
  // unseen; another uses what it has learnt.
  std::vector<EarlyMacro> Early;
  OperatorHeaders Wanted;
  Wanted.wantNamedBy(C);
  for (int Round = 0; Round < 3; ++Round) {
    const std::optional<Preamble> Shared = Preamble::obtain(C, Early, Store);
    if (!Shared)
      break;
    Attempt A;
    const std::string Operators = Wanted.includes(Shared->Omitted);
    attempt(C, &*Shared, Operators, /*Prunes=*/true, A);
    if (!A.ReachedTorch || A.Peeked || A.Stopped ||
        (A.Clashes && !A.LacksHeader))
      break;
    std::vector<EarlyMacro> Needed = relevantMacros(C, A, *Shared);
    for (const StringRef Error : A.Errors)
      Wanted.wantNamedIn(Error);
    if (Needed == Early && Wanted.includes(Shared->Omitted) == Operators)
      return std::move(A.Result);
    Early = std::move(Needed);
  }
  return std::nullopt;
}

} // namespace

std::string failedUnit(StringRef File, StringRef Why) {
  ir::Unit U;
  ir::Node *Reason = U.make(ir::Op::Attribute);
  Reason->Label = FailureLabel;
  Reason->Name = Why;
  ir::Node *Root = U.make(ir::Op::Unit, {Reason});
  Root->Name = File;
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  ir::print(*Root, OS);
  return Text;
}

Entry parseFile(const Command &C, bool FullParse, Cache &Store) {
  if (!FullParse)
    if (std::optional<Entry> Quick = withPreamble(C, Store))
      return std::move(*Quick);
  Attempt A;
  attempt(C, nullptr, "", /*Prunes=*/!FullParse, A);
  if (A.Result.Payload.empty())
    return {{},
            failedUnit(C.File, A.Errors.empty() ? "Clang did not run"
                                                : A.Errors.front())};
  return std::move(A.Result);
}

} // namespace torchtidy::driver
