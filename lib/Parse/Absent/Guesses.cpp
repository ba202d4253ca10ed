//===- Guesses.cpp - What absent headers would have declared --------------===//

#include "Frontend.h"
#include "Uses.h"
#include "libtorch-tidy/Lex/RawTokens.h"
#include "libtorch-tidy/Model/Names.h"
#include "libtorch-tidy/Parse/Parse.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Tooling/Inclusions/StandardLibrary.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using clang::FileID;
using clang::SourceLocation;

namespace torchtidy::driver {
using namespace absent;
namespace {

/// LibTorch's own names are never guessed: code that uses one that is missing
/// has not been read.
bool isLibTorchs(StringRef Name) {
  return names::isTorchNamespace(Name.split("::").first) || Name == "Tensor" ||
         Name.starts_with("TORCH_") || Name.starts_with("AT_") ||
         Name.starts_with("C10_");
}

bool isFreeCall(const Text &T, ptrdiff_t At) {
  return T[At].isName() && T[At].In == Region::Code &&
         T[At + 1].is(tok::l_paren) &&
         (T.startsStatement(At) ||
          T[At - 1].is(tok::l_paren, tok::comma, tok::equal, tok::exclaim,
                       tok::kw_return));
}

/// Leaves out what the precompiled headers declare.
void findDeclared(const clang::DeclContext &In,
                  DenseSet<const clang::IdentifierInfo *> &Into) {
  for (const clang::Decl *D : In.noload_decls()) {
    if (const auto *Named = dyn_cast<clang::NamedDecl>(D))
      Into.insert(Named->getIdentifier());
    if (const auto *Template = dyn_cast<clang::TemplateDecl>(D))
      D = Template->getTemplatedDecl();
    if (const auto *Inner = dyn_cast_or_null<clang::DeclContext>(D))
      findDeclared(*Inner, Into);
  }
}

class Reviser {
public:
  Reviser(const Guesses &Used, const ParseRecord &Parsed,
          const clang::DeclContext &Unit)
      : Next(Used), Parsed(Parsed), Unit(Unit), PP(*Parsed.PP),
        SM(PP.getSourceManager()) {
    read(SM.getMainFileID());
    for (unsigned I = 0; I < SM.local_sloc_entry_size(); ++I)
      if (const auto &Entry = SM.getLocalSLocEntry(I);
          Entry.isFile() && Entry.getOffset() &&
          Entry.getFile().getContentCache().OrigEntry &&
          !clang::SrcMgr::isSystem(Entry.getFile().getFileCharacteristic()))
        read(SM.getFileID(
            SourceLocation::getFromRawEncoding(Entry.getOffset())));
    Users.resize(All.Files.size());
    Users[0] = true;
  }

  /// The libraries' headers that are found, what is absent from those, and the
  /// guessed names that the code may now declare itself.
  std::set<std::string> circumstances(const Guesses &Of) const {
    StringSet<> Absent, StoodIn;
    std::string AbsentBelow = "absent:";
    for (const Remark &R : Parsed.Remarks)
      if (R.Label == StandInLabel)
        StoodIn.insert(R.Text);
      else if (R.Label == AbsentLabel &&
               is_contained(All.IDs, SM.getFileID(R.Where.getBegin())))
        Absent.insert(R.Text);
      else if (R.Label == AbsentLabel)
        AbsentBelow += ' ' + R.Text;
    std::set<std::string> Found{AbsentBelow};
    for (const absent::Text &File : All.Files) {
      for (const std::string &Header : File.Includes)
        if (!Absent.contains(Header) && none_of(All.IDs, [&](FileID Own) {
              return mayName(Header, SM.getFileEntryRefForID(Own)->getName());
            }))
          Found.insert((StoodIn.contains(Header) ? "stand-in: " : "header: ") +
                       Header);
      for (const StringRef Name : Of.Names)
        if (File.Globals.contains(Name.substr(Name.rfind(':') + 1)))
          Found.emplace(Name);
      for (const StringRef Name : make_first_range(Of.Macros))
        if (File.Globals.contains(Name))
          Found.emplace(Name);
    }
    return Found;
  }

  void follow(const Clue &C) {
    for (const SourceLocation Loc :
         {SM.getFileLoc(C.Where), SM.getSpellingLoc(C.Where)})
      if (const auto File = find(All.IDs, SM.getFileID(Loc));
          File != All.IDs.end()) {
        Users[File - All.IDs.begin()] = true;
        const Text &T = All.Files[File - All.IDs.begin()];
        const ptrdiff_t At = T.find(Loc);
        scanLine(T, At);
        // A base's member may have the name of a function of C's.
        if (C.Kind == Clue::Shadowed && T[At - 1].isName() &&
            !T[At - 2].is(tok::period, tok::arrow) &&
            !All.declaresValue(T[At - 1].Text))
          Next.Inherited.emplace(T[At - 1].Text);
      }
    if (C.Needed)
      define(*C.Needed);
    SmallString<32> Buffer;
    const std::string Name =
        C.Name.empty()
            ? PP.getSpelling(SM.getSpellingLoc(C.Where), Buffer).str()
            : C.Name;
    if (!clang::isValidAsciiIdentifier(Name) ||
        PP.getIdentifierInfo(Name)->getTokenID() != tok::identifier)
      return;
    if (C.Kind == Clue::Unknown)
      Unknown.insert(C.Scope + Name);
    else if (C.Kind == Clue::Inherited)
      Next.Inherited.insert(Name);
    else if (C.Kind == Clue::UnknownMember)
      Asked.insert(Name);
    else if (C.Kind == Clue::Clash)
      for (const StringRef Guessed :
           concat<const std::string>(Next.Names, Next.Undefined))
        if (Guessed.substr(Guessed.rfind(':') + 1) == Name)
          Next.Clashing.insert(Guessed.str());
  }

  bool lacksAnyOf(const std::set<std::string> &Names) const {
    return any_of(Names, [&](const std::string &Name) {
      return Unknown.count(Name) || Next.Undefined.count(Name);
    });
  }

  /// Adds the real headers that would declare the unknown names.
  void findHeaders(ArrayRef<std::string> Messages) {
    for (const auto &[Name, Header] : Standard)
      if (Unknown.count(("std::" + Name).str()) || Unknown.count("std") ||
          any_of(Messages, [&, &Name = Name](StringRef Incomplete) {
            return Incomplete.contains(Name);
          }))
        Next.Headers.insert(Header.str());
    for (const StringRef Name : Unknown) {
      // It may be another library's.
      if (!isLibTorchs(Name) || Name == "Tensor")
        continue;
      Next.Headers.insert("<torch/torch.h>");
      if (Name.starts_with("torch::jit"))
        Next.Headers.insert("<torch/script.h>");
      if (Name.contains_insensitive("cuda"))
        Next.Headers.insert(
            {"<ATen/cuda/CUDAContext.h>", "<c10/cuda/CUDAGuard.h>"});
    }
  }

  Guesses finish(const Guesses &Used) {
    // A header that is added may declare any of them.
    if (Next.Headers == Used.Headers)
      addNames(Used);
    else
      Next.Macros = Used.Macros;
    for (const std::string &Name : Next.Clashing) {
      Next.Names.erase(Name);
      Next.Undefined.erase(Name);
    }
    for (const std::string &Name : make_first_range(Next.Macros))
      Next.Names.erase(Name);
    const Entity Global = findUses(All, Next.Names, Users);
    Next.Members.clear();
    for (const auto [File, Uses] : zip(All.Files, Users))
      if (Uses)
        findMembers(File, Next.Members);
    Next.Declarations = declare(Global, Next);
    Next.Circumstances = circumstances(Next);
    Next.Remembered = false;
    return std::move(Next);
  }

  /// Whether the parse would have gone otherwise with the members of `Revised`.
  bool needsMembers(const Guesses &Used, const Guesses &Revised) const {
    return any_of(Revised.Members, [&](const auto &Member) {
      const auto Old = Used.Members.find(Member.first);
      return Old == Used.Members.end() ? Asked.count(Member.first) > 0
                                       : Old->second != Member.second;
    });
  }

private:
  void read(FileID File) {
    const auto Entry = SM.getFileEntryRefForID(File);
    // The header of guesses is forced in, so Clang takes it for the user's.
    if (!Entry || isInMemory(Entry->getName()) ||
        !Read.insert(&Entry->getFileEntry()).second)
      return;
    All.IDs.push_back(File);
    All.Files.emplace_back(File, Parsed);
  }

  void define(const clang::CXXRecordDecl &Class) {
    if (Class.hasDefinition() || Class.isUnion() ||
        SM.isInSystemHeader(Class.getFirstDecl()->getLocation()) ||
        isa<clang::ClassTemplateSpecializationDecl>(Class) ||
        !Class.getDeclContext()->getRedeclContext()->isFileContext() ||
        Class.isInAnonymousNamespace() || Class.isInStdNamespace())
      return;
    if (std::string Name = Class.getQualifiedNameAsString(); !isLibTorchs(Name))
      Next.Undefined.insert(std::move(Name));
  }

  /// An error's line shows the macros and the headers that are missing, though
  /// the message seldom names them.
  void scanLine(const Text &T, ptrdiff_t At) {
    ptrdiff_t I = At;
    // A macro with no semicolon breaks the line after it.
    for (int Lines = 0; I > 0 && (Lines += T[I].StartsLine) < 2;)
      --I;
    for (; I < T.size() && (I <= At || !T[I].StartsLine); ++I) {
      if (!T[I].isName() || !Scanned.insert(&T[I]).second)
        continue;
      if (T[I].Text == "std" && T[I + 1].is(tok::coloncolon))
        if (const auto Symbol =
                clang::tooling::stdlib::Symbol::named("std::", T[I + 2].Text);
            Symbol && Symbol->header())
          Standard[T[I + 2].Text] = Symbol->header()->name();
      if (!isLibTorchs(T[I].Text) &&
          !PP.getIdentifierInfo(T[I].Text)->hadMacroDefinition() &&
          !All.declaresType(T[I].Text))
        if (const std::optional<std::string> Macro = macroAt(T, I))
          Next.Macros.try_emplace(T[I].Text.str(), *Macro);
    }
  }

  void addNames(const Guesses &Used) {
    // An error costs the declaration that it is in, so the code's own names
    // wait until no other is unknown.
    SmallVector<std::string> Own;
    for (const std::string &Name : Unknown)
      if (isLibTorchs(Name) || StringRef(Name).starts_with("std::") ||
          StringRef(Name).starts_with(GuessedNamespace) || Name == "std")
        continue;
      else if (All.declaresValue(Name) || All.declaresType(Name))
        Own.push_back(Name);
      else if (!Next.Clashing.count(Name))
        Next.Names.insert(Name);
    if (Next.Names == Used.Names && Next.Macros == Used.Macros)
      Next.Names.insert(Own.begin(), Own.end());
    else
      addHiddenCalls();
  }

  /// Clang says nothing of a call whose argument has an error, so each link of
  /// a chain of unknown functions would cost a parse.
  void addHiddenCalls() {
    DenseSet<const clang::IdentifierInfo *> Declared;
    findDeclared(Unit, Declared);
    for (const auto [I, T] : enumerate(All.Files))
      for (ptrdiff_t At = 0; At < T.size(); ++At) {
        if (!isFreeCall(T, At))
          continue;
        const StringRef Name = T[At].Text;
        const clang::IdentifierInfo *Known = PP.getIdentifierInfo(Name);
        if (Known->isFromAST() || Known->hadMacroDefinition() ||
            Declared.contains(Known) || Name.starts_with("_") ||
            isLibTorchs(Name) || All.declaresValue(Name) ||
            All.declaresType(Name) || Next.Clashing.count(Name.str()))
          continue;
        Users[I] = true;
        Next.Names.emplace(Name);
        if (const std::optional<std::string> Macro = macroAt(T, At))
          Next.Macros.try_emplace(Name.str(), *Macro);
      }
  }

  Guesses Next;
  const ParseRecord &Parsed;
  const clang::DeclContext &Unit;
  const clang::Preprocessor &PP;
  const clang::SourceManager &SM;
  Code All;
  DenseSet<const clang::FileEntry *> Read;
  /// Whether each file may use an unknown value.
  std::vector<bool> Users;
  DenseSet<const Token *> Scanned;
  std::set<std::string> Unknown, Asked;
  /// The header of each standard name on a line with an error.
  std::map<StringRef, StringRef> Standard;
};

} // namespace

bool Guesses::has(StringRef Name) const {
  return Macros.count(Name.str()) || Inherited.count(Name.str()) ||
         any_of(Names, [&](StringRef Guessed) {
           return is_contained(split(Guessed, "::"), Name);
         });
}

std::optional<Guesses> revise(Guesses &Used, ArrayRef<Clue> Clues,
                              const Guesses::CastMap &Casts,
                              const ParseRecord &Parsed,
                              const clang::DeclContext &Unit) {
  if (Used.empty() && Clues.empty())
    return std::nullopt;
  Reviser Revision(Used, Parsed, Unit);
  if (Used.Remembered &&
      !set_is_subset(Revision.circumstances(Used), Used.Circumstances))
    return Guesses();
  SmallVector<std::string> Incomplete;
  for (const Clue &C : Clues) {
    if (C.Where.isValid())
      Revision.follow(C);
    if (C.Kind == Clue::Incomplete)
      Incomplete.push_back(C.Name);
  }
  // What a guess clashed with may be gone.
  if (Used.Remembered && Revision.lacksAnyOf(Used.Clashing))
    return Guesses();
  Revision.findHeaders(Incomplete);
  Guesses Next = Revision.finish(Used);
  Next.Casts.insert(Casts.begin(), Casts.end());
  const std::string Nothing = declare({}, {});
  if (Used.Remembered && Next.Declarations == Nothing &&
      Used.Declarations != Nothing)
    return Guesses();
  if (Next.Declarations != (Used.empty() ? Nothing : Used.Declarations) ||
      Next.Casts != Used.Casts || Revision.needsMembers(Used, Next))
    return Next;
  Used.Circumstances = Next.Circumstances;
  return std::nullopt;
}

// The text has a line for each field but the last, which takes the rest.

std::string Guesses::serialise() const {
  const auto Pairs = [](const std::map<std::string, std::string> &Map) {
    std::string Line;
    for (const auto &[Key, Value] : Map)
      Line += join_items('\t', Key, Value, "");
    return Line;
  };
  return join_items('\n', join(Names, "\t"), join(Clashing, "\t"),
                    join(Undefined, "\t"), join(Headers, "\t"),
                    join(Inherited, "\t"), join(Circumstances, "\t"),
                    Pairs(Macros), Pairs(Members), Pairs(Casts), Declarations);
}

Guesses Guesses::parse(StringRef Text) {
  const auto Take = [](StringRef &From, char Separator) {
    const StringRef First = From.split(Separator).first;
    From = From.substr(First.size() + 1);
    return First;
  };
  Guesses G;
  for (auto *Set : {&G.Names, &G.Clashing, &G.Undefined, &G.Headers,
                    &G.Inherited, &G.Circumstances})
    for (StringRef Line = Take(Text, '\n'); !Line.empty();)
      Set->emplace(Take(Line, '\t'));
  for (auto *Map : {&G.Macros, &G.Members, &G.Casts})
    for (StringRef Line = Take(Text, '\n'); !Line.empty();) {
      const StringRef Key = Take(Line, '\t');
      Map->emplace(Key, Take(Line, '\t'));
    }
  G.Declarations = Text;
  G.Remembered = !G.empty();
  return G;
}

} // namespace torchtidy::driver
