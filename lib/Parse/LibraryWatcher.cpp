//===- LibraryWatcher.cpp - What a file takes from libraries --------------===//

#include "LibraryWatcher.h"
#include "Frontend.h"
#include "libtorch-tidy/Lex/RawTokens.h"
#include "clang/AST/ASTContext.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace torchtidy::driver {
namespace {

using CarriedHeaders = llvm::DenseMap<const FileEntry *, StringRef>;

class LibraryWatcher : public PPCallbacks {
public:
  LibraryWatcher(CompilerInstance &CI, const Preamble &Shared,
                 CarriedHeaders Carried, LibraryUse &Use)
      : PP(CI.getPreprocessor()), Context(CI.getASTContext()),
        SM(PP.getSourceManager()), Carried(std::move(Carried)), Use(Use),
        IsLayered(!Shared.Layered.empty()) {
    Awaited.insert(Shared.Layered.begin(), Shared.Layered.end());
  }

  void InclusionDirective(SourceLocation Hash, const Token &, StringRef Name,
                          bool, CharSourceRange, OptionalFileEntryRef File,
                          StringRef, StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind Kind) override {
    if (!isUsers(Hash))
      return;
    Open.clear();
    // A layer has none of the project's folders, so it needs the whole path.
    const StringRef Path = File ? Carried.lookup(*File) : "";
    if (!File || (!SrcMgr::isSystem(Kind) && Path.empty()) ||
        isInMemory(File->getName()) || isInBraces(Hash))
      return;
    Use.Steps.push_back(Directive::include(Path.empty() ? Name : Path));
    Open = Use.Steps.back().Line;
    Awaited.erase(Open);
    Reached.insert(&File->getFileEntry());
    Start = spent();
  }

  void FileChanged(SourceLocation Loc, FileChangeReason Why,
                   SrcMgr::CharacteristicKind, FileID) override {
    if (Why != ExitFile || Open.empty() || !isUsers(Loc))
      return;
    Use.Weights[Open] += spent() - Start;
    Open.clear();
  }

  void MacroDefined(const Token &Name, const MacroDirective *D) override {
    const MacroInfo &Info = *D->getMacroInfo();
    if (isUsers(Name.getLocation()))
      Use.Steps.push_back(
          {PP.getSpelling(Name),
           "#define " + Lexer::getSourceText(CharSourceRange::getTokenRange(
                                                 Info.getDefinitionLoc(),
                                                 Info.getDefinitionEndLoc()),
                                             SM, PP.getLangOpts())
                            .str()});
    // A header without a guard is read again, and may repeat itself.
    else if (IsLayered && !Awaited.empty() && !D->getPrevious() &&
             isInFile(Name.getLocation()))
      Use.Steps.push_back({PP.getSpelling(Name), "", Open});
  }

  void MacroUndefined(const Token &Name, const MacroDefinition &Old,
                      const MacroDirective *) override {
    if (Old && isUsers(Name.getLocation()))
      Use.Steps.push_back(
          {PP.getSpelling(Name), "#undef " + PP.getSpelling(Name)});
  }

  void MacroExpands(const Token &Name, const MacroDefinition &D, SourceRange,
                    const MacroArgs *) override {
    meet(Name, D);
  }
  void Ifdef(SourceLocation, const Token &Name,
             const MacroDefinition &D) override {
    meet(Name, D);
  }
  void Ifndef(SourceLocation, const Token &Name,
              const MacroDefinition &D) override {
    meet(Name, D);
  }
  void Defined(const Token &Name, const MacroDefinition &D,
               SourceRange) override {
    meet(Name, D);
  }

private:
  /// Text alone says little of the time that templates take, so the AST counts
  /// too.
  size_t spent() const {
    constexpr size_t AstBytesPerByte = 8;
    return SM.getNextLocalOffset() +
           Context.getAllocator().getBytesAllocated() / AstBytesPerByte;
  }
  bool isInFile(SourceLocation Loc) const {
    return SM.getFileEntryRefForID(SM.getFileID(Loc)).has_value();
  }
  bool isUsers(SourceLocation Loc) const {
    if (!isInFile(Loc) || SM.getFilename(Loc) == OperatorsSource)
      return false;
    // The header that CMake precompiles is forced in, and calls itself a
    // system's.
    return !SM.isInSystemHeader(Loc) ||
           (!isInMemory(SM.getFilename(Loc)) &&
            SM.getFileID(SM.getIncludeLoc(SM.getFileID(Loc))) ==
                PP.getPredefinesFileID());
  }

  /// As in `extern "C" {`.
  bool isInBraces(SourceLocation Loc) const {
    int Depth = 0;
    for (; Loc.isValid() && isInFile(Loc);
         Loc = SM.getIncludeLoc(SM.getFileID(Loc))) {
      const auto [File, Offset] = SM.getDecomposedLoc(Loc);
      forEachToken(SM.getBufferData(File).take_front(Offset).str(),
                   [&](const RawToken &T) {
                     Depth += T.InDirective ? 0 : int{T == "{"} - int{T == "}"};
                   });
    }
    return Depth != 0;
  }

  void meet(const Token &Name, const MacroDefinition &D) {
    if (Awaited.empty() || !D || !isUsers(Name.getLocation()))
      return;
    // A later header may have defined it again in the same way, as with `NULL`.
    const MacroInfo &Last = *D.getMacroInfo();
    MacroDirective *History =
        PP.getLocalMacroDirectiveHistory(Name.getIdentifierInfo());
    if (!isAwaited(Last.getDefinitionLoc()))
      return;
    for (auto Old = History->getDefinition(); Old;
         Old = Old.getPreviousDefinition())
      if (!isAwaited(Old.getLocation())) {
        Use.Peeked |= !Last.isIdenticalTo(*Old.getMacroInfo(), PP,
                                          /*Syntactically=*/false);
        return;
      }
    Use.Peeked = true;
  }

  /// Whether it is in a header that a layer has, and the file has not come to.
  bool isAwaited(SourceLocation Loc) const {
    for (; Loc.isValid() && SM.isLoadedSourceLocation(Loc);
         Loc = SM.getIncludeLoc(SM.getFileID(Loc))) {
      if (Reached.contains(SM.getFileEntryForID(SM.getFileID(Loc))))
        return false;
      if (SM.getFilename(Loc).starts_with(LayerSources))
        return true;
    }
    return false;
  }

  Preprocessor &PP;
  const ASTContext &Context;
  const SourceManager &SM;
  const CarriedHeaders Carried;
  LibraryUse &Use;
  const bool IsLayered;
  /// The layers' includes that the file has yet to come to.
  std::set<std::string> Awaited;
  llvm::DenseSet<const FileEntry *> Reached;
  /// The include that is being read, and what was spent before it.
  std::string Open;
  size_t Start = 0;
};

} // namespace

void watchLibraries(CompilerInstance &CI, const Command &C,
                    const Preamble &Shared, bool WantsTokens,
                    LibraryUse &Into) {
  Preprocessor &PP = CI.getPreprocessor();
  CarriedHeaders Carried;
  for (const std::string &Path : C.Carried)
    if (const OptionalFileEntryRef File =
            PP.getFileManager().getOptionalFileRef(Path))
      Carried[*File] = Path;
  takeForLibraries(
      PP, [Carried](FileEntryRef File) { return Carried.contains(File); });
  PP.addPPCallbacks(
      std::make_unique<LibraryWatcher>(CI, Shared, Carried, Into));
  if (!WantsTokens)
    return;
  PP.setTokenWatcher([&PP, &Text = Into.Tokens](const Token &T) {
    const SourceManager &SM = PP.getSourceManager();
    if (T.isAnnotation() || T.is(tok::eof) ||
        SM.isInSystemHeader(SM.getExpansionLoc(T.getLocation())))
      return;
    // A name with C linkage would be the same in any namespace.
    const bool IsLinkage =
        T.is(tok::string_literal) && StringRef(Text).ends_with("extern ");
    Text += IsLinkage ? "\"C++\"" : PP.getSpelling(T);
    Text += T.isOneOf(tok::semi, tok::l_brace) ? '\n' : ' ';
  });
}

} // namespace torchtidy::driver
