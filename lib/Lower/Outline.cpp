//===- Outline.cpp - The launches in a function with errors ---------------===//
//
// A launcher often names a type from a header that is missing, and Clang then
// drops whole statements. Its launches and calls can still be read as tokens.
//
//===----------------------------------------------------------------------===//

#include "UnitLowering.h"

using namespace clang;

namespace torchtidy::lowering {

using ir::Node;
using ir::Op;

static std::vector<Token> tokensOf(SourceRange Range,
                                   const ASTContext &Context) {
  const SourceManager &SM = Context.getSourceManager();
  std::vector<Token> Tokens;
  if (!Range.getBegin().isFileID() || !Range.getEnd().isFileID())
    return Tokens;
  const auto [File, Begin] = SM.getDecomposedLoc(Range.getBegin());
  const StringRef Buffer = SM.getBufferData(File);
  Lexer Raw(SM.getLocForStartOfFile(File), Context.getLangOpts(),
            Buffer.begin(), Buffer.begin() + Begin, Buffer.end());
  for (Token T; !Raw.LexFromRawLexer(T) && T.getLocation() < Range.getEnd();) {
    // Which side of a conditional is compiled cannot be told from here.
    if (T.is(tok::hash))
      return {};
    Tokens.push_back(T);
  }
  return Tokens;
}

/// The function that the qualified name at the end of `Tokens` stands for.
static const FunctionDecl *lookUp(ArrayRef<Token> Tokens,
                                  const FunctionDecl *From) {
  SmallVector<StringRef> Names{Tokens.back().getRawIdentifier()};
  for (; Tokens.size() > 2 && Tokens.end()[-2].is(tok::coloncolon) &&
         Tokens.end()[-3].is(tok::raw_identifier);
       Tokens = Tokens.drop_back(2))
    Names.push_back(Tokens.end()[-3].getRawIdentifier());
  for (const DeclContext *Scope = From->getDeclContext(); Scope;
       Scope = Scope->getParent()) {
    const Decl *Found = Decl::castFromDeclContext(Scope->getRedeclContext());
    for (const StringRef Name : llvm::reverse(Names)) {
      const auto *In = dyn_cast_or_null<DeclContext>(Found);
      const auto Results =
          In ? In->lookup(&From->getASTContext().Idents.get(Name))
             : DeclContext::lookup_result();
      Found = Results.isSingleResult() ? Results.front() : nullptr;
    }
    if (Found)
      return dyn_cast<FunctionDecl>(Found);
  }
  return nullptr;
}

/// `Tokens` end with `<<<` and go on in `Rest`.
Node *UnitLowering::outlineLaunch(ArrayRef<Token> Tokens,
                                  ArrayRef<Token> Rest) {
  int Depth = 0, Commas = 0;
  for (const Token &T : Rest.take_until(
           [](const Token &T) { return T.is(tok::greatergreatergreater); })) {
    Depth += T.isOneOf(tok::l_paren, tok::l_brace) -
             T.isOneOf(tok::r_paren, tok::r_brace);
    Commas += !Depth && T.is(tok::comma);
  }
  Tokens = Tokens.drop_back();
  if (Tokens.back().is(tok::greater))
    for (bool Opened = false; Tokens.size() > 1 && !Opened;
         Tokens = Tokens.drop_back())
      Opened = Tokens.back().is(tok::less);
  Node *Unknown = IR.make(Op::Unknown);
  Node *N = IR.make(Op::Launch, {Unknown, Unknown, Unknown,
                                 Commas < 3 ? IR.make(Op::Empty) : Unknown});
  N->Where = Files.span(Tokens.back().getLocation());
  N->Text = IR.save(Files.text(Tokens.back().getLocation()));
  return N;
}

void UnitLowering::outline(const FunctionDecl *F) {
  const std::vector<Token> All =
      tokensOf(F->getBody()->getSourceRange(), Context);
  const auto Assume = [&](StringRef Name) {
    Node *N = IR.make(Op::Library);
    N->On = Kind::Void;
    N->Name = Name;
    return N;
  };
  SmallVector<Node *> Steps;
  for (size_t I = 2; I < All.size(); ++I) {
    const ArrayRef<Token> Before = ArrayRef(All).take_front(I);
    if (All[I].is(tok::lesslessless)) {
      Steps.push_back(outlineLaunch(ArrayRef(All).take_front(I + 1),
                                    ArrayRef(All).drop_front(I + 1)));
      // A macro that is not expanded here may check it.
      Steps.push_back(Assume("cudaGetLastError"));
    } else if (All[I].is(tok::l_paren) &&
               Before.back().is(tok::raw_identifier) &&
               !All[I - 2].isOneOf(tok::period, tok::arrow)) {
      const FunctionDecl *Callee = lookUp(Before, F);
      if (Callee && Files.isLibrary(Callee) &&
          M.action(Kind::Void, Callee->getName()) == Action::SetDevice) {
        Steps.push_back(Assume(IR.save(Callee->getName())));
      } else if (Callee && !Files.isLibrary(Callee)) {
        Node *Call = Steps.emplace_back(IR.make(Op::Call));
        Call->Name = require(Callee);
        Call->Text = IR.save(Callee->getName());
        Call->Where = Files.span(Before.back().getLocation());
      }
    }
  }
  if (Steps.empty())
    return;
  Steps.push_back(IR.make(Op::Return, {IR.make(Op::Unknown)}));
  Node *N = Declarations.emplace_back(
      IR.make(Op::Function, {IR.make(Op::Block, Steps)}));
  N->Name = keyOf(F);
  N->Text = IR.save(qualifiedName(F));
  N->Label = IR.save(F->getNameAsString());
  N->Flags = flagsOf(F);
  N->Where = Files.span(F->getLocation());
}

} // namespace torchtidy::lowering
