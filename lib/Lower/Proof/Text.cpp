//===- Text.cpp - What the source says beyond the AST ---------------------===//

#include "Text.h"

using namespace clang;

namespace torchtidy::lowering::proof {

static constexpr llvm::StringLiteral Bracket = "[";

const Text::File &Text::scan(FileID ID) {
  const auto [It, New] = Scanned.try_emplace(ID);
  File &F = It->second;
  const std::optional<llvm::MemoryBufferRef> Buffer = SM.getBufferOrNone(ID);
  if (!New || !Buffer)
    return F;
  Lexer Tokens(ID, *Buffer, SM, Language);
  SmallVector<unsigned> Open;
  Token T;
  const auto Offset = [&] { return SM.getFileOffset(T.getLocation()); };
  const auto Spelling = [&] {
    return T.is(tok::raw_identifier) ? T.getRawIdentifier() : "";
  };
  // An include guard is the first directive, and its `#endif` the last token.
  std::optional<unsigned> Guard;
  bool EndsGuard = false, AfterAuto = false, AtStart = true;
  Tokens.LexFromRawLexer(T);
  while (T.isNot(tok::eof)) {
    EndsGuard = false;
    if (T.isNot(tok::hash) || !T.isAtStartOfLine()) {
      if (T.is(tok::raw_identifier) || (AfterAuto && T.is(tok::l_square)))
        F.Words.push_back(
            {Offset(), T.is(tok::l_square) ? StringRef(Bracket) : Spelling()});
      AfterAuto = Spelling() == "auto" ||
                  (AfterAuto &&
                   (T.isOneOf(tok::amp, tok::ampamp) || Spelling() == "const"));
      AtStart = false;
      Tokens.LexFromRawLexer(T);
      continue;
    }
    const unsigned Start = Offset();
    SmallVector<Word> Line;
    bool Pastes = false;
    for (Tokens.LexFromRawLexer(T); T.isNot(tok::eof) && !T.isAtStartOfLine();
         Tokens.LexFromRawLexer(T)) {
      Pastes |= T.is(tok::hashhash);
      if (T.is(tok::raw_identifier))
        Line.push_back({Offset(), Spelling()});
    }
    const StringRef Directive = Line.empty() ? "" : Line[0].Spelling;
    if (Directive.starts_with("if")) {
      Open.push_back(Start);
      if (AtStart && Directive == "ifndef")
        Guard = Start;
    } else if (Directive.starts_with("el") && Open.size() == 1) {
      Guard.reset();
    } else if (Directive == "endif" && !Open.empty()) {
      EndsGuard = Open.back() == Guard;
      F.Conditionals.emplace_back(Open.pop_back_val(), Start);
    } else if (Directive.starts_with("include")) {
      F.Includes.push_back(Start);
    } else if ((Directive == "define" || Directive == "undef") &&
               Line.size() > 1) {
      Definition &D = F.Definitions.emplace_back(
          Definition{Line[1].Spelling, Start, {}, Pastes});
      for (const Word &W : ArrayRef(Line).drop_front(2))
        D.Body.push_back(W.Spelling);
      llvm::append_range(F.Words, ArrayRef(Line).drop_front(2));
    }
    AtStart &= Directive == "pragma";
  }
  if (EndsGuard && ID != SM.getMainFileID())
    F.Conditionals.pop_back();
  return F;
}

bool Text::isConditional(SourceLocation Loc) {
  for (Loc = SM.getExpansionLoc(Loc); Loc.isValid();) {
    const auto [ID, Offset] = SM.getDecomposedLoc(Loc);
    for (const auto &[Begin, End] : scan(ID).Conditionals)
      if (Begin < Offset && Offset < End)
        return true;
    Loc = SM.getIncludeLoc(ID);
  }
  return false;
}

void Text::scanHeaders() {
  if (std::exchange(HeadersScanned, true))
    return;
  // A precompiled header's files are not among these, and hold the libraries.
  for (unsigned I = 1; I < SM.local_sloc_entry_size(); ++I) {
    const SrcMgr::SLocEntry &Entry = SM.getLocalSLocEntry(I);
    if (!Entry.isFile())
      continue;
    const SourceLocation Start =
        SourceLocation::getFromRawEncoding(Entry.getOffset());
    if (Files.isLibrary(Start))
      continue;
    const FileID ID = SM.getFileID(Start);
    const File &F = scan(ID);
    for (const Definition &D : F.Definitions) {
      Macro &M = Macros[D.Name];
      llvm::append_range(M.Body, D.Body);
      M.Varies |= D.Pastes || isConditional(Start.getLocWithOffset(D.Offset));
    }
    if (ID != SM.getMainFileID())
      for (const Word &W : F.Words)
        HeaderWords.insert(W.Spelling);
  }
}

Text::Stretch Text::stretch(FileID ID, unsigned Begin, unsigned End) {
  scanHeaders();
  const File &F = scan(ID);
  const auto Within = [&](unsigned Offset) {
    return Begin <= Offset && Offset <= End;
  };
  Stretch S;
  S.HasConditional = llvm::any_of(F.Conditionals, [&](const auto &Range) {
    return Within(Range.first) || Within(Range.second);
  });
  S.Varies = llvm::any_of(F.Includes, Within);
  SmallVector<StringRef> Expanding;
  llvm::StringSet<> Expanded;
  for (auto It = llvm::partition_point(
           F.Words, [&](const Word &W) { return W.Offset < Begin; });
       It != F.Words.end() && It->Offset <= End; ++It) {
    if (!Read.contains(SM.getComposedLoc(ID, It->Offset)))
      S.Unread.insert(It->Spelling);
    Expanding.push_back(It->Spelling);
  }
  while (!Expanding.empty()) {
    const auto Found = Macros.find(Expanding.pop_back_val());
    if (Found == Macros.end() || !Expanded.insert(Found->first()).second)
      continue;
    S.Varies |= Found->second.Varies;
    for (const StringRef Name : Found->second.Body) {
      S.Unread.insert(Name);
      Expanding.push_back(Name);
    }
  }
  S.HasUnreadBinding = S.Unread.contains(Bracket);
  return S;
}

const Text::Stretch &Text::around(const FunctionDecl *Function) {
  while (const DeclContext *Outer = Function->getParentFunctionOrMethod()) {
    if (!isa<FunctionDecl>(Outer))
      break;
    Function = cast<FunctionDecl>(Outer);
  }
  if (const FunctionDecl *Pattern = Function->getTemplateInstantiationPattern())
    Function = Pattern;
  const auto [It, New] = Functions.try_emplace(Function);
  if (!New)
    return It->second;
  const auto [First, Begin] =
      SM.getDecomposedExpansionLoc(Function->getBeginLoc());
  const auto [Last, End] =
      SM.getDecomposedLoc(SM.getExpansionRange(Function->getEndLoc()).getEnd());
  if (First.isValid() && First == Last)
    It->second = stretch(First, Begin, End);
  else
    It->second.Varies = true;
  return It->second;
}

const Text::Stretch &Text::mainFile() {
  if (!Main)
    Main = stretch(SM.getMainFileID(), 0, ~0U);
  return *Main;
}

bool Text::occursUnderConditional(StringRef Name) {
  const FileID ID = SM.getMainFileID();
  const File &F = scan(ID);
  return !F.Conditionals.empty() && llvm::any_of(F.Words, [&](const Word &W) {
    return W.Spelling == Name && isConditional(SM.getComposedLoc(ID, W.Offset));
  });
}

bool Text::occursInHeader(StringRef Name) {
  scanHeaders();
  return HeaderWords.contains(Name);
}

} // namespace torchtidy::lowering::proof
