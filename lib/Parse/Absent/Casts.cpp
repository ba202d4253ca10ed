//===- Casts.cpp - Giving an unknown argument a type ----------------------===//
//
// A cast's key is its argument and the text before that on its line, so that it
// outlasts edits of other lines.
//
//===----------------------------------------------------------------------===//

#include "Casts.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Initialization.h"
#include "clang/Sema/Sema.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace torchtidy::driver {
namespace {

/// The functions of unknown.h, the likeliest type first.
constexpr llvm::StringLiteral Converters[] = {
    "as_scalar", "as_integer", "as_int",     "as_real",    "as_float",
    "as_count",  "as_tensor",  "as_options", "as_device",  "as_dtype",
    "as_sizes",  "as_list",    "as_string",  "as_pointer", "as_object"};

/// The most names that unknown.h can bind a value to.
constexpr size_t MaxParts = 6;

bool isUnknown(const Expr *E) {
  const CXXRecordDecl *Class =
      E->getType().isNull() ? nullptr : E->getType()->getAsCXXRecordDecl();
  return hasGuessedBase(Class, "Unknown");
}

/// The type of the elements when a `T` is made from a braced list.
QualType elementOf(QualType T) {
  const CXXRecordDecl *Class = T.getNonReferenceType()->getAsCXXRecordDecl();
  const auto *Instance =
      dyn_cast_or_null<ClassTemplateSpecializationDecl>(Class);
  if (!Instance)
    return Class ? T : QualType();
  for (const TemplateArgument &A : Instance->getTemplateArgs().asArray())
    if (A.getKind() == TemplateArgument::Type)
      return Instance->getName() == "optional" ? elementOf(A.getAsType())
                                               : A.getAsType();
  return {};
}

class Finder {
public:
  explicit Finder(Sema &S) : S(S), SM(S.getSourceManager()) {
    const auto Member = [&](const DeclContext *In, StringRef Name) {
      const auto Found = In->lookup(&S.Context.Idents.get(Name));
      return Found.empty() ? nullptr : Found.front();
    };
    if (const auto *Ours = dyn_cast_or_null<NamespaceDecl>(
            Member(S.Context.getTranslationUnitDecl(), GuessedNamespace)))
      for (const StringRef Name : Converters)
        if (const auto *F = dyn_cast_or_null<FunctionDecl>(Member(Ours, Name));
            F && S.isCompleteType(F->getLocation(), F->getReturnType()))
          Functions.push_back(F);
  }

  void visit(Decl *D) {
    if (SM.isInSystemHeader(SM.getExpansionLoc(D->getLocation())))
      return;
    if (const auto *Template = dyn_cast<TemplateDecl>(D))
      D = Template->getTemplatedDecl();
    if (const auto *Constructor = dyn_cast_or_null<CXXConstructorDecl>(D))
      for (const CXXCtorInitializer *I : Constructor->inits())
        visit(I->getInit());
    if (const auto *F = dyn_cast_or_null<FunctionDecl>(D))
      visit(F->doesThisDeclarationHaveABody() ? F->getBody() : nullptr);
    else if (auto *Variable = dyn_cast_or_null<VarDecl>(D))
      visit(Variable->getInit());
    else if (const auto *Field = dyn_cast_or_null<FieldDecl>(D))
      visit(Field->getInClassInitializer());
    else if (const auto *Scope = dyn_cast_or_null<DeclContext>(D))
      for (Decl *Inner : SmallVector<Decl *>(Scope->noload_decls()))
        visit(Inner);
  }

  void note(SourceRange Argument, StringRef Converter) {
    const SourceLocation First = SM.getFileLoc(Argument.getBegin()),
                         Last = SM.getFileLoc(Argument.getEnd());
    if (First != SM.getSpellingLoc(Argument.getBegin()) ||
        Last != SM.getSpellingLoc(Argument.getEnd()) ||
        !SM.isWrittenInSameFile(First, Last) || Last < First)
      return;
    const auto [File, Begin] = SM.getDecomposedLoc(First);
    const StringRef Text = SM.getBufferData(File);
    const StringRef Before = Text.take_front(Begin).rtrim();
    if (Before.empty() || !StringRef("(,[{=:").contains(Before.back()))
      return;
    const size_t End = SM.getFileOffset(Last);
    const size_t Line = Before.rfind('\n') + 1;
    // Where the token before the argument, its first and its last one are.
    Found[llvm::toHex(Text.slice(
        Line, End + Lexer::MeasureTokenLength(Last, SM, S.getLangOpts())))] =
        (Converter + " " + Twine(Before.size() - 1 - Line) + " " +
         Twine(Begin - Line) + " " + Twine(End - Line))
            .str();
  }

  /// The operand of `Cast` first gets the type that it is cast to.
  void retype(SourceLocation Cast) {
    std::optional<Token> T = after(Cast);
    while (T && !T->isOneOf(tok::l_paren, tok::eof))
      T = after(T->getLocation());
    if (const SourceRange Operand =
            T ? enclosed(T->getLocation()) : SourceRange();
        Operand.isValid())
      note(Operand, SameType);
  }

  /// Gives the right number of parts to what the names at `Open` are bound to.
  void unpack(SourceLocation Open) {
    const SourceRange Names = enclosed(Open);
    const std::optional<Token> Close = after(Names.getEnd()),
                               Sign = after(Close ? Close->getLocation()
                                                  : SourceLocation());
    if (!Sign || !Sign->isOneOf(tok::equal, tok::colon))
      return;
    const size_t Count =
        1 + Lexer::getSourceText(CharSourceRange::getTokenRange(Names), SM,
                                 S.getLangOpts())
                .count(',');
    if (const SourceRange Whole = enclosed(Sign->getLocation());
        Whole.isValid() && Count <= MaxParts)
      note(Whole, (Sign->is(tok::colon) ? "as_rows" : "as_parts") +
                      std::to_string(Count));
  }

  Guesses::CastMap Found;

private:
  /// The index in `Functions` for each unknown argument.
  using Choice = SmallVector<std::pair<const Expr *, size_t>, 2>;

  std::optional<Token> after(SourceLocation Loc) const {
    return Loc.isValid() && Loc.isFileID()
               ? Lexer::findNextToken(Loc, SM, S.getLangOpts())
               : std::nullopt;
  }

  /// The tokens after `Start`, up to a closing bracket or a semicolon.
  SourceRange enclosed(SourceLocation Start) const {
    SourceRange Range;
    int Depth = 0;
    for (auto T = after(Start); T && T->isNot(tok::eof);
         T = after(T->getLocation())) {
      Depth += int{T->isOneOf(tok::l_paren, tok::l_square, tok::l_brace)} -
               int{T->isOneOf(tok::r_paren, tok::r_square, tok::r_brace)};
      if (Depth < 0 || (!Depth && T->is(tok::semi)))
        break;
      // Nothing can be put after a macro's closing bracket.
      if (!Depth && T->is(tok::raw_identifier) &&
          S.getPreprocessor().isMacroDefined(T->getRawIdentifier()))
        return {};
      Range = {Range.isValid() ? Range.getBegin() : T->getLocation(),
               T->getLocation()};
    }
    return Range;
  }

  void visit(Stmt *Code) {
    for (SmallVector<Stmt *> Pending{Code}; !Pending.empty();)
      if (Stmt *Next = Pending.pop_back_val()) {
        llvm::append_range(Pending, Next->children());
        if (auto *Failed = dyn_cast<RecoveryExpr>(Next))
          resolve(Failed, Failed->getType());
        if (auto *Declaration = dyn_cast<DeclStmt>(Next))
          for (Decl *D : Declaration->decls())
            if (auto *Variable = dyn_cast<VarDecl>(D))
              if (auto *Failed =
                      dyn_cast_or_null<RecoveryExpr>(Variable->getInit()))
                initialise(*Variable, Failed);
      }
  }

  void initialise(const VarDecl &Variable, RecoveryExpr *Failed) {
    const ArrayRef<Expr *> Parts = Failed->subExpressions();
    if (Parts.size() == 1 && isUnknown(Parts[0]) &&
        Parts[0]->getSourceRange() == Failed->getSourceRange() &&
        Variable.getType()->isRecordType())
      note(Parts[0]->getSourceRange(), "as_object");
    else
      resolve(Failed, Variable.getType());
  }

  bool converts(Expr *E, QualType To) {
    return S.CanPerformCopyInitialization(
        InitializedEntity::InitializeParameter(S.Context, To, false), E);
  }

  bool fits(Expr *Argument, QualType To, Choice &Chosen) {
    if (isUnknown(Argument)) {
      for (const auto [I, F] : llvm::enumerate(Functions))
        if (S.Context.hasSameUnqualifiedType(F->getReturnType(),
                                             To.getNonReferenceType()) &&
            To.getNonReferenceType()->isArithmeticType())
          return Chosen.emplace_back(Argument, I), true;
      for (const auto [I, F] : llvm::enumerate(Functions))
        if (I + 1 < Functions.size() &&
            converts(new (S.Context)
                         OpaqueValueExpr(Argument->getExprLoc(),
                                         F->getReturnType(), VK_PRValue),
                     To))
          return Chosen.emplace_back(Argument, I), true;
      // `as_object` gives any class, but no variable to write to.
      if (!Functions.empty() && To.getNonReferenceType()->isRecordType() &&
          (!To->isLValueReferenceType() ||
           To.getNonReferenceType().isConstQualified()) &&
          !converts(Argument, To))
        return Chosen.emplace_back(Argument, Functions.size() - 1), true;
    } else if (const auto *List = dyn_cast<InitListExpr>(Argument);
               List && !converts(Argument, To)) {
      const QualType Element = elementOf(To);
      return !Element.isNull() && llvm::all_of(List->inits(), [&](Expr *One) {
        return fits(One, Element, Chosen);
      });
    }
    return Argument->isTypeDependent() || converts(Argument, To);
  }

  std::optional<Choice> fit(const FunctionDecl *F, ArrayRef<Expr *> Arguments) {
    if (!F || F->isDeleted() || Arguments.size() > F->getNumParams() ||
        Arguments.size() < F->getMinRequiredArguments())
      return std::nullopt;
    Choice Chosen;
    for (const auto [Argument, P] : llvm::zip(Arguments, F->parameters())) {
      QualType To = P->getType();
      // As in `std::max`, where another argument says what the type is.
      for (const auto [Other, Q] : llvm::zip(Arguments, F->parameters()))
        if (To->isDependentType() && !isUnknown(Other) &&
            S.Context.hasSameType(P->getType(), Q->getType()))
          To = Other->getType();
      if (To->isDependentType() ? isUnknown(Argument)
                                : !fits(Argument, To, Chosen))
        return std::nullopt;
    }
    return Chosen;
  }

  /// `Made` is the type that it would construct, if it is no call.
  void resolve(RecoveryExpr *Failed, QualType Made) {
    ArrayRef<Expr *> Parts = Failed->subExpressions();
    if (Parts.empty())
      return;
    SmallVector<const NamedDecl *> Candidates;
    const Expr *First = Parts.front();
    if (const auto *Overloads = dyn_cast<OverloadExpr>(First))
      llvm::append_range(Candidates, Overloads->decls());
    else if (const auto *F = dyn_cast_or_null<FunctionDecl>(
                 First->getReferencedDeclOfCallee()))
      Candidates.push_back(F);
    if (!Candidates.empty())
      Parts = Parts.drop_front();
    else if (CXXRecordDecl *Class = Made->getAsCXXRecordDecl();
             Class && Class->hasDefinition())
      llvm::append_range(Candidates, Class->ctors());
    if (auto *List = dyn_cast<InitListExpr>(Parts.empty() ? First : Parts[0]);
        List && List == First && Parts.size() == 1 &&
        List->getEndLoc() == Failed->getEndLoc())
      Parts = List->inits();

    std::optional<Choice> Best;
    const auto Cost = [](const Choice &C) {
      size_t Sum = 0;
      for (const size_t Rank : llvm::make_second_range(C))
        Sum += Rank;
      return Sum;
    };
    SmallVector<std::pair<const Expr *, size_t>> Possible;
    for (const NamedDecl *D : Candidates) {
      const auto One = fit(D->getUnderlyingDecl()->getAsFunction(), Parts);
      if (!One || One->empty())
        continue;
      llvm::append_range(Possible, *One);
      if (!Best || Cost(*One) < Cost(*Best))
        Best = One;
    }
    for (const auto &Chosen : Best.value_or(Choice())) {
      const bool Doubtful = llvm::any_of(Possible, [&](const auto &Other) {
        return Other.first == Chosen.first && Other.second != Chosen.second &&
               llvm::is_contained({"as_options", "as_device", "as_dtype"},
                                  Functions[Other.second]->getName());
      });
      note(Chosen.first->getSourceRange(),
           (Functions[Chosen.second]->getName() +
            (Doubtful ? StringRef(DoubtfulCast) : ""))
               .str());
    }
  }

  Sema &S;
  const SourceManager &SM;
  SmallVector<const FunctionDecl *> Functions;
};

} // namespace

Guesses::CastMap findCasts(Sema &S, ArrayRef<Clue> Clues) {
  DiagnosticsEngine &Diagnostics = S.getDiagnostics();
  Diagnostics.setSuppressAllDiagnostics(true);
  Finder Search(S);
  for (Decl *D :
       SmallVector<Decl *>(S.Context.getTranslationUnitDecl()->noload_decls()))
    Search.visit(D);
  // A subscript that fails leaves nothing in the AST.
  for (const Clue &C : Clues)
    if (C.Index.isValid())
      Search.note(C.Index, "as_integer");
    else if (C.Kind == Clue::Retyped)
      Search.retype(C.Where);
    else if (C.Kind == Clue::Unpacked)
      Search.unpack(C.Where);
  Diagnostics.setSuppressAllDiagnostics(false);
  return std::move(Search.Found);
}

} // namespace torchtidy::driver
