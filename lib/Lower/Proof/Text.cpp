//===- Text.cpp - What the source says beyond the AST ---------------------===//

#include "Text.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace torchtidy::lowering::proof {

static constexpr llvm::StringLiteral Bracket = "[";

class Text::Scanner {
public:
  Scanner(const Text &Owner, FileID ID, llvm::MemoryBufferRef Buffer, File &Out)
      : SM(Owner.SM), ID(ID), Tokens(ID, Buffer, SM, Owner.Language), F(Out) {}

  void run() {
    for (next(); T.isNot(tok::eof);) {
      EndsGuard = false;
      if (T.is(tok::hash) && T.isAtStartOfLine())
        directive();
      else
        code();
    }
    if (EndsGuard && ID != SM.getMainFileID())
      F.Conditionals.pop_back();
  }

private:
  void next() { Tokens.LexFromRawLexer(T); }
  unsigned offset() const { return SM.getFileOffset(T.getLocation()); }
  StringRef spelling() const {
    return T.is(tok::raw_identifier) ? T.getRawIdentifier() : "";
  }

  void code() {
    if (T.is(tok::raw_identifier) && BetweenStatements)
      Unended.push_back(F.Words.size());
    if (T.is(tok::raw_identifier))
      F.Words.push_back({offset(), spelling()});
    else if (AfterAuto && T.is(tok::l_square))
      F.Words.push_back({offset(), Bracket});
    AfterAuto = spelling() == "auto" ||
                (AfterAuto &&
                 (T.isOneOf(tok::amp, tok::ampamp) || spelling() == "const"));
    Parentheses += int{T.is(tok::l_paren)} - int{T.is(tok::r_paren)};
    BetweenStatements = Parentheses <= 0 && T.isOneOf(tok::semi, tok::l_brace,
                                                      tok::r_brace, tok::colon);
    if (T.isOneOf(tok::semi, tok::r_brace) && BetweenStatements)
      for (const size_t Index : std::exchange(Unended, {}))
        F.Words[Index].StatementEnd = offset();
    AtStart = false;
    next();
  }

  void directive() {
    const unsigned Start = offset();
    SmallVector<Word> Line;
    Definition D{{}, Start};
    for (next(); T.isNot(tok::eof) && !T.isAtStartOfLine(); next()) {
      D.Pastes |= T.is(tok::hashhash);
      D.IsLiteral &= Line.size() < 2 || T.isLiteral() ||
                     T.isOneOf(tok::l_paren, tok::r_paren, tok::minus);
      if (T.is(tok::raw_identifier))
        Line.push_back({offset(), spelling()});
    }
    const StringRef Name = Line.empty() ? "" : Line[0].Spelling;
    if (Name.starts_with("if") || Name.starts_with("el") || Name == "endif") {
      conditional(Name, Start);
    } else if (Name.starts_with("include")) {
      F.Includes.push_back(Start);
    } else if ((Name == "define" || Name == "undef") && Line.size() > 1) {
      D.Name = Line[1].Spelling;
      for (const Word &W : ArrayRef(Line).drop_front(2)) {
        D.Body.push_back(W.Spelling);
        F.Words.push_back(W);
      }
      F.Definitions.push_back(std::move(D));
    }
    AtStart &= Name == "pragma";
  }

  void conditional(StringRef Name, unsigned Start) {
    if (!BetweenStatements)
      F.Splits.push_back(Start);
    if (Name.starts_with("if")) {
      Open.push_back(Start);
      if (AtStart && Name == "ifndef")
        Guard = Start;
    } else if (Name == "endif" && !Open.empty()) {
      EndsGuard = Open.back() == Guard;
      F.Conditionals.emplace_back(Open.pop_back_val(), Start);
    } else if (Open.size() == 1) {
      Guard.reset();
    }
  }

  const SourceManager &SM;
  FileID ID;
  Lexer Tokens;
  File &F;
  Token T;
  SmallVector<unsigned> Open;
  /// The words that have begun a statement since the last one ended.
  SmallVector<size_t> Unended;
  int Parentheses = 0;
  /// An include guard is the first directive, and its `#endif` the last token.
  std::optional<unsigned> Guard;
  bool EndsGuard = false;
  bool AtStart = true;
  bool AfterAuto = false;
  bool BetweenStatements = true;
};

const Text::File &Text::scan(FileID ID) {
  const auto [It, New] = Scanned.try_emplace(ID);
  if (New)
    if (const auto Buffer = SM.getBufferOrNone(ID))
      Scanner(*this, ID, *Buffer, It->second).run();
  return It->second;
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
      M.IsConditional |= isConditional(Start.getLocWithOffset(D.Offset));
      M.IsLiteral &= D.IsLiteral;
      M.Pastes |= D.Pastes;
    }
    if (ID != SM.getMainFileID())
      for (const Word &W : F.Words)
        HeaderWords.insert(W.Spelling);
  }
}

bool Text::expand(StringRef Name, Stretch &S) const {
  bool Varies = false;
  llvm::SmallSetVector<StringRef, 4> Names;
  Names.insert(Name);
  for (size_t I = 0; I < Names.size(); ++I) {
    const auto Found = Macros.find(Names[I]);
    if (Found == Macros.end())
      continue;
    const Macro &M = Found->second;
    Varies |= M.IsConditional && !M.IsLiteral;
    S.Varies |= M.Pastes;
    Names.insert(M.Body.begin(), M.Body.end());
    S.Unread.insert(M.Body.begin(), M.Body.end());
  }
  return Varies;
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
  S.Varies = llvm::any_of(F.Includes, Within) || llvm::any_of(F.Splits, Within);
  // A macro such as a logger's makes a mystery only of the statement it begins.
  unsigned UnreadUntil = 0;
  for (auto It = llvm::partition_point(
           F.Words, [&](const Word &W) { return W.Offset < Begin; });
       It != F.Words.end() && It->Offset <= End; ++It) {
    if (It->Offset < UnreadUntil ||
        !Read.contains(SM.getComposedLoc(ID, It->Offset)))
      S.Unread.insert(It->Spelling);
    if (!expand(It->Spelling, S))
      continue;
    S.HasConditional = true;
    S.Varies |= It->Offset >= UnreadUntil && !It->StatementEnd;
    UnreadUntil = std::max(UnreadUntil, It->StatementEnd);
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

bool Text::mayIncludeAfter(SourceLocation Loc) {
  const FileID ID = SM.getMainFileID();
  return llvm::any_of(scan(ID).Includes, [&](unsigned Offset) {
    return Offset > SM.getDecomposedExpansionLoc(Loc).second &&
           isConditional(SM.getComposedLoc(ID, Offset));
  });
}

bool Text::occursInHeader(StringRef Name) {
  scanHeaders();
  return HeaderWords.contains(Name);
}

} // namespace torchtidy::lowering::proof
