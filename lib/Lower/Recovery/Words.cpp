//===- Words.cpp - The tokens behind a part of the AST --------------------===//

#include "Words.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace torchtidy::lowering {

/// Macros that name each other many times over can grow without bound.
static constexpr size_t MaxExpansion = 20'000;

int Word::nesting() const {
  if (llvm::is_contained({tok::l_paren, tok::l_brace, tok::l_square}, Kind))
    return 1;
  return llvm::is_contained({tok::r_paren, tok::r_brace, tok::r_square}, Kind)
             ? -1
             : 0;
}

bool isUnqualified(ArrayRef<Word> Text, size_t I) {
  return Text[I].isName() &&
         (!I ||
          !llvm::is_contained({tok::period, tok::arrow}, Text[I - 1].Kind) ||
          (I > 1 && Text[I - 2].is(tok::kw_this)));
}

ArrayRef<Word> firstStatement(ArrayRef<Word> Text) {
  int Depth = 0;
  for (const auto [I, W] : llvm::enumerate(Text)) {
    Depth += W.nesting();
    if (Depth < 0)
      return Text.take_front(std::max<size_t>(I, 1));
    const ArrayRef<Word> Rest = Text.drop_front(I + 1);
    // A brace may close an initialiser or a lambda rather than a block.
    const bool Ends =
        W.is(tok::semi) ||
        (W.is(tok::r_brace) &&
         (Rest.empty() || !tok::getPunctuatorSpelling(Rest[0].Kind)));
    if (!Depth && Ends && (Rest.empty() || !Rest[0].is(tok::kw_else)))
      return Text.take_front(I + 1);
  }
  return Text;
}

Stretch Words::written(SourceRange Range) const {
  if (Range.getBegin().isInvalid())
    return {};
  if (Range.getEnd().isInvalid())
    Range.setEnd(Range.getBegin());
  const SourceLocation First = SM.getFileLoc(Range.getBegin());
  const SourceLocation Last = SM.getFileLoc(Range.getEnd());
  const auto IsWritten = [&](SourceLocation Loc) {
    return SM.getSpellingLoc(Loc) == SM.getFileLoc(Loc);
  };
  if (IsWritten(Range.getBegin()) && IsWritten(Range.getEnd()) &&
      SM.isWrittenInSameFile(First, Last) && First <= Last)
    return {First, Last};
  // The use of a macro may itself be in another's argument.
  const auto Use = [&](SourceLocation Loc, bool AtEnd) {
    while (!IsWritten(Loc)) {
      const CharSourceRange Whole = SM.getImmediateExpansionRange(Loc);
      Loc = SM.isMacroArgExpansion(Loc) ? SM.getImmediateSpellingLoc(Loc)
            : AtEnd                     ? Whole.getEnd()
                                        : Whole.getBegin();
    }
    return SM.getFileLoc(Loc);
  };
  const Stretch Text{Use(Range.getBegin(), false), Use(Range.getEnd(), true)};
  return SM.isWrittenInSameFile(Text.First, Text.Last) &&
                 Text.First <= Text.Last
             ? Text
             : Stretch{Text.First, Text.First};
}

Stretch Words::inside(const CompoundStmt *Block) const {
  const SourceLocation Open = Block->getLBracLoc(),
                       Close = Block->getRBracLoc();
  if (Open.isInvalid() || Close.isInvalid())
    return {};
  const Stretch Text{SM.getSpellingLoc(Open), SM.getSpellingLoc(Close)};
  return Text.First == SM.getFileLoc(Open) &&
                 Text.Last == SM.getFileLoc(Close) &&
                 SM.isWrittenInSameFile(Text.First, Text.Last) &&
                 Text.First < Text.Last
             ? Text
             : Stretch();
}

Stretch Words::within(Stretch Outer, SourceRange Range) const {
  Stretch Found;
  SmallVector<SourceLocation> Pending{Range.getBegin(), Range.getEnd()};
  llvm::SmallDenseSet<SourceLocation, 16> Seen;
  while (!Pending.empty()) {
    const SourceLocation Loc = Pending.pop_back_val();
    if (Loc.isInvalid() || !Seen.insert(Loc).second)
      continue;
    if (Loc.isMacroID()) {
      const CharSourceRange Use = SM.getImmediateExpansionRange(Loc);
      Pending.append({Use.getBegin(), Use.getEnd()});
      if (SM.isMacroArgExpansion(Loc))
        Pending.push_back(SM.getImmediateSpellingLoc(Loc));
    } else if (Outer.contains(Loc)) {
      Found = {Found ? std::min(Found.First, Loc) : Loc,
               std::max(Found.Last, Loc)};
    }
  }
  return Found;
}

const Phrase &Words::lex(FileID File) {
  const auto [It, New] = Lexed.try_emplace(File);
  Phrase &All = It->second;
  if (!New)
    return All;
  bool InDirective = false;
  Parsed.lex(File, [&](const Token &T) {
    if (T.isAtStartOfLine())
      InDirective = T.is(tok::hash);
    if (InDirective)
      return;
    Word &W = All.emplace_back(Word{{}, T.getKind(), T.getLocation()});
    if (T.is(tok::raw_identifier)) {
      W.Text = T.getRawIdentifier();
      W.Kind = Context.Idents.get(W.Text).getTokenID();
    }
  });
  return All;
}

ArrayRef<Word> Words::in(Stretch Text) {
  if (!Text)
    return {};
  const Phrase &All = lex(SM.getFileID(Text.First));
  const auto Before = [&](SourceLocation Loc) {
    return llvm::partition_point(All,
                                 [&](const Word &W) { return W.Loc < Loc; }) -
           All.begin();
  };
  const size_t Begin = Before(Text.First);
  return ArrayRef(All).slice(
      Begin,
      std::max<size_t>(Begin, Before(Text.Last.getLocWithOffset(1))) - Begin);
}

ArrayRef<Word> Words::statementAt(SourceLocation First) {
  return firstStatement(
      in({First, SM.getLocForEndOfFile(SM.getFileID(First))}));
}

Phrase Words::in(Stretch Text, ArrayRef<Stretch> Except) {
  Phrase Rest;
  llvm::copy_if(in(Text), std::back_inserter(Rest), [&](const Word &W) {
    return llvm::none_of(
        Except, [&](Stretch Other) { return Other && Other.contains(W.Loc); });
  });
  return Rest;
}

/// Its body says nothing of what the real one does.
static bool isGuess(const MacroInfo &Macro) {
  return llvm::any_of(Macro.tokens(), [](const Token &T) {
    return T.is(tok::identifier) &&
           T.getIdentifierInfo()->getName() == GuessedNamespace;
  });
}

void Words::expand(ArrayRef<Word> Text, Phrase &Out,
                   llvm::DenseSet<const MacroInfo *> &Open) const {
  for (; !Text.empty(); Text = Text.drop_front()) {
    const Word &W = Text.front();
    const MacroInfo *Macro =
        W.isName() && Parsed.PP && Out.size() < MaxExpansion
            ? Parsed.PP->getMacroInfo(&Context.Idents.get(W.Text))
            : nullptr;
    const bool Called = Text.size() > 1 && Text[1].is(tok::l_paren);
    if (!Macro || (Macro->isFunctionLike() && !Called) || isGuess(*Macro) ||
        !Open.insert(Macro).second) {
      Out.push_back(W);
      continue;
    }
    const bool InLibrary = Files.isLibrary(Macro->getDefinitionLoc());
    Phrase Body;
    bool UsesArguments = false;
    for (const Token &T : Macro->tokens()) {
      const IdentifierInfo *Name = T.getIdentifierInfo();
      const bool IsParameter = Name && Macro->getParameterNum(Name) >= 0;
      UsesArguments |= IsParameter;
      Body.push_back({Name && !IsParameter ? Name->getName() : "",
                      IsParameter ? tok::unknown : T.getKind(), W.Loc,
                      InLibrary});
    }
    expand(Body, Out, Open);
    Open.erase(Macro);
    // The arguments simply follow the body, if it has any use for them.
    if (Macro->isFunctionLike() && !UsesArguments)
      for (int Depth = 0; Text.size() > 1;)
        if (Text = Text.drop_front(); !(Depth += Text.front().nesting()))
          break;
  }
}

Phrase Words::expand(ArrayRef<Word> Text) const {
  Phrase Out;
  llvm::DenseSet<const MacroInfo *> Open;
  expand(Text, Out, Open);
  return Out;
}

} // namespace torchtidy::lowering
