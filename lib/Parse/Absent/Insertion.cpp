//===- Insertion.cpp - Putting a cast among the parser's tokens -----------===//

#include "Casts.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace torchtidy::driver {
namespace {

class Inserter : public PPCallbacks {
public:
  Inserter(const Guesses::CastMap &Casts, Preprocessor &PP)
      : Casts(Casts), PP(PP), SM(PP.getSourceManager()) {
    PP.setTokenWatcher([this](const Token &T) { follow(T); });
  }

  void LexedFileChanged(FileID File, LexedFileChangeReason Why,
                        SrcMgr::CharacteristicKind Kind, FileID,
                        SourceLocation) override {
    if (Why != LexedFileChangeReason::EnterFile || SrcMgr::isSystem(Kind))
      return;
    const StringRef Text = SM.getBufferData(File);
    for (const auto &[Key, Cast] : Casts) {
      const std::string Sought = llvm::fromHex(Key);
      for (size_t At = Text.find(Sought); At != StringRef::npos;
           At = Text.find(Sought, At + 1))
        if (const StringRef Rest = Text.substr(At + Sought.size()).ltrim();
            (!At || Text[At - 1] == '\n') && !Rest.empty() &&
            StringRef("),]};").contains(Rest.front()))
          plan(SM.getComposedLoc(File, At), Cast);
    }
  }

private:
  void follow(const Token &T) {
    if (T.isAnnotation() || After.empty())
      return;
    if (T.isOneOf(tok::kw_const_cast, tok::kw_reinterpret_cast)) {
      Head = {T};
      Head[0].setIdentifierInfo(PP.getIdentifierInfo("static_cast"));
    } else if (!Head.empty() && Head.back().isNot(tok::l_paren)) {
      Head.push_back(T);
    }
    const auto It = After.find(SM.getSpellingLoc(T.getLocation()));
    if (It == After.end())
      return;
    if (It->second.empty())
      It->second = Head;
    PP.EnterTokenStream(It->second, /*DisableMacroExpansion=*/true,
                        /*IsReinject=*/true);
  }

  void plan(SourceLocation Line, StringRef Cast) {
    SmallVector<StringRef, 4> Fields;
    Cast.split(Fields, ' ');
    const auto Place = [&](size_t I) {
      int Offset = 0;
      Fields[I].getAsInteger(10, Offset);
      return Line.getLocWithOffset(Offset);
    };
    const auto Make = [&](tok::TokenKind Kind, size_t At, StringRef Name = {}) {
      Token T;
      T.startToken();
      T.setKind(Kind);
      T.setLocation(Place(At));
      T.setLength(1);
      if (!Name.empty())
        T.setIdentifierInfo(PP.getIdentifierInfo(Name));
      return T;
    };
    // Looking ahead, Clang tells the two ends of a qualifier by their places.
    After[Place(1)] = {
        Make(tok::identifier, 2, GuessedNamespace), Make(tok::coloncolon, 1),
        Make(tok::identifier, 2, Fields[0]), Make(tok::l_paren, 2)};
    if (Fields[0] == SameType)
      After[Place(1)].clear();
    After[Place(3)] = {Make(tok::r_paren, 3)};
  }

  const Guesses::CastMap &Casts;
  Preprocessor &PP;
  const SourceManager &SM;
  /// The tokens to follow the one that is spelled at each place. An empty list
  /// stands for `Head`.
  std::map<SourceLocation, std::vector<Token>> After;
  /// The last cast up to its operand, as a `static_cast`.
  std::vector<Token> Head;
};

} // namespace

void insertCasts(const Guesses::CastMap &Casts, Preprocessor &PP) {
  if (!Casts.empty())
    PP.addPPCallbacks(std::make_unique<Inserter>(Casts, PP));
}

} // namespace torchtidy::driver
