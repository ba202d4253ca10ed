//===- Linkage.cpp - Which sources call which, by their text --------------===//

#include "Linkage.h"
#include "libtorch-tidy/Lex/Outline.h"
#include "libtorch-tidy/Lex/RawTokens.h"
#include "libtorch-tidy/Support/Files.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using sys::path::filename;

namespace torchtidy::driver {

Linkage::Linkage(const Tree &Project) {
  for (const std::string &Path : concat<const std::string>(
           Project.Sources, Project.Headers, Project.Fragments))
    ByName[filename(Path)].push_back(&All.emplace_back(File{Path}));
}

Linkage::File &Linkage::file(StringRef Path) {
  SmallVector<File *, 1> &Namesakes = ByName[filename(Path)];
  for (File *F : Namesakes)
    if (F->Path == Path || realPath(F->Path) == realPath(Path))
      return *F;
  return *Namesakes.emplace_back(&All.emplace_back(File{Path.str()}));
}

bool Linkage::mayHave(File &F, StringRef Word) {
  const auto Bit = [&](StringRef W) { return xxh3_64bits(W) % F.Words.size(); };
  if (F.Words.empty()) {
    const std::string Text = readFile(F.Path);
    F.Words.resize(std::min<size_t>(4 * Text.size() + 1, 1 << 20));
    for (StringRef Rest = Text; !(Rest = Rest.drop_until(isInWord)).empty();) {
      const StringRef Found = Rest.take_while(isInWord);
      F.Words.set(Bit(Found));
      Rest = Rest.drop_front(Found.size());
    }
  }
  return Word.empty() || F.Words.test(Bit(Word));
}

/// Keeps those of `Some` that are nearest to `Path`.
template <class Set> static void keepNearest(Set &Some, StringRef Path) {
  size_t Best = 0;
  for (const auto *F : Some)
    Best = std::max(Best, closeness(F->Path, Path));
  Some.remove_if(
      [&](const auto *F) { return closeness(F->Path, Path) < Best; });
}

Linkage::Files Linkage::resolve(StringRef Spelling, const File &Includer) {
  const std::string Beside =
      absolutePath(Spelling, sys::path::parent_path(Includer.Path));
  Files Found;
  for (File *F : ByName.lookup(filename(Spelling))) {
    if (F->Path == Beside)
      return {&F, &F + 1};
    if (mayName(Spelling, F->Path))
      Found.insert(F);
  }
  keepNearest(Found, Includer.Path);
  return Found;
}

static std::string keyInNamespace(const TextDeclaration &D, StringRef Name) {
  SmallVector<StringRef> Scopes;
  StringRef(D.Scope).split(Scopes, "::", -1, /*KeepEmpty=*/false);
  const StringRef Owner = Scopes.size() > D.Owners.size()
                              ? Scopes[Scopes.size() - D.Owners.size() - 1]
                              : "";
  return (Owner + "::" + Name).str();
}

static std::string keyOf(const TextDeclaration &D, StringRef Name) {
  const StringRef Class = is_contained(D.head(), "friend") ? "" : classOf(D);
  return Class.empty() ? keyInNamespace(D, Name) : (Class + "::" + Name).str();
}

/// Whether it says that a function or a variable is defined somewhere else.
static bool onlyDeclares(const TextDeclaration &D) {
  const auto Has = [&](StringRef Word) {
    return any_of(D.Tokens, [&](const TextToken &T) {
      return T == Word && T.Depth == D.Tokens[0].Depth;
    });
  };
  // A qualified name cannot be declared again.
  return (!D.Class.empty() || classOf(D).empty()) && !Has("{") &&
         (!Has("=") || Has("operator")) &&
         (Has("(") || Has("extern") || (Has("static") && !D.Class.empty()));
}

/// The name in `typedef R Name(A);`, `typedef R (Name)(A);` or
/// `using Name = R(A);`. A `decltype` may be a function's type too.
static StringRef signatureIn(const TextDeclaration &D) {
  const ArrayRef<TextToken> Head = D.head();
  const auto *Open = find(Head, "(");
  if (Head.end() - Open < 3 || Open[1] == "*" || Open[1] == "&")
    return "";
  if (const auto *Using = find(Head, "using"); Using < Open)
    return Head.end()[-2] == ">" ? "" : Using[1].Text;
  if (Head[0].Text != "typedef")
    return "";
  if (Open[-1] == "decltype")
    return Head.end()[-2].Text;
  const bool IsWrapped =
      Head.end() - Open > 3 && Open[2] == ")" && Open[3] == "(";
  return Open[IsWrapped ? 1 : -1].Text;
}

/// The word before the first name, in a declaration that has only names.
static StringRef bareTypeOf(const TextDeclaration &D, StringRef FirstName) {
  if (any_of(D.Tokens, [](const TextToken &T) {
        return is_contained({"(", "{", "=", "typedef", "using"}, T.Text);
      }))
    return "";
  StringRef Type;
  int Angles = 0;
  for (const TextToken &T : D.Tokens) {
    if (T.Text.data() == FirstName.data())
      break;
    Angles += int{T == "<"} - int{T == ">"} - 2 * int{T == ">>"};
    if (!Angles && T.Text != ">" && T.Text != ">>")
      Type = T.Text;
  }
  return Type;
}

/// The words that may name what `MACRO(name) {` or `Type (name)(Type) {`
/// defines.
static ArrayRef<TextToken> wrappedNames(const TextDeclaration &D) {
  const ArrayRef<TextToken> Head = D.head();
  if (!D.Class.empty() || !D.hasBody())
    return {};
  const ArrayRef<TextToken> Rest =
      Head.drop_until([](const TextToken &T) { return T == "("; });
  const ArrayRef<TextToken> Inner =
      Rest.take_until([](const TextToken &T) { return T == ")"; });
  const bool IsWrapped =
      Rest.size() > Inner.size() + 1 && Rest[Inner.size() + 1] == "(";
  return IsWrapped || Rest.size() + 1 == Head.size() ? Inner
                                                     : ArrayRef<TextToken>();
}

/// The header in `#define NAME "header"`, which an `#include NAME` may use.
static StringRef headerNamedBy(ArrayRef<TextToken> Line) {
  if (Line[0].Text != "define" || Line.size() < 3 || Line[2].IsWord)
    return "";
  const char *Begin = Line[2].Text.begin();
  const StringRef Name =
      StringRef(Begin, Line.back().Text.end() - Begin).trim("\"<>");
  return isHeaderFile(Name) || isFragment(Name) ? Name : "";
}

static bool isUnderCondition(const TextDeclaration &D, const Outline &Code) {
  int Depth = 0;
  for (const ArrayRef<TextToken> Line : Code.Directives)
    if (Line[0].Text.data() < D.Tokens[0].Text.data())
      Depth += int{Line[0].Text.starts_with("if")} - int{Line[0] == "endif"};
  return Depth > 0;
}

const Linkage::Summary &Linkage::summary(File &F) {
  if (F.Read)
    return *F.Read;
  Summary &S = F.Read.emplace();
  const std::string Text = readFile(F.Path);
  const Outline Code(Text);
  const auto Use = [](ArrayRef<TextToken> Tokens, StringSet<> &Into) {
    for (const TextToken &T : Tokens)
      if (T.IsWord)
        Into.insert(T.Text);
  };
  const auto UseBases = [&](ArrayRef<TextToken> Head) {
    Use(Head.drop_until([](const TextToken &T) { return T == ":"; })
            .take_until([](const TextToken &T) { return T == "{"; }),
        S.Bases);
  };
  for (const ArrayRef<TextToken> Line : Code.Directives) {
    for (const StringRef Header : {includedBy(Line), headerNamedBy(Line)})
      if (!Header.empty())
        S.Includes.set_union(resolve(Header, F));
    if (includedBy(Line).empty())
      Use(Line, S.Used);
    UseBases(Line.drop_until(
        [](const TextToken &T) { return T == "class" || T == "struct"; }));
  }
  for (const auto [Index, D] : enumerate(Code.Declarations)) {
    const ArrayRef<TextToken> Head = D.head();
    if (Index + 1 < Code.Declarations.size() &&
        is_contained(Code.Declarations[Index + 1].Owners, Index)) {
      UseBases(Head);
      continue;
    }
    if (!D.Class.empty() &&
        (is_contained(Head, "virtual") || is_contained(Head, "override")))
      S.Polymorphic.insert(D.Class);
    const bool Declares = onlyDeclares(D);
    // A macro's call looks like a declaration, and its arguments are uses.
    const std::vector<StringRef> Names = D.names();
    if (!Declares || Names.empty() || Head[0].Text == Names[0])
      Use(D.Tokens, S.Used);
    if (const StringRef Alias = signatureIn(D); !Alias.empty())
      S.Signatures.insert(Alias);
    for (const TextToken &T : wrappedNames(D))
      if (T.IsWord)
        S.Exported.insert(keyInNamespace(D, T.Text));
    for (const StringRef Name : Names) {
      const std::string Key = keyOf(D, Name);
      if (const StringRef Type = bareTypeOf(D, Names[0]); !Type.empty())
        S.Bare[Key] = Type.str();
      if (D.hasBody())
        S.Bodies.insert(Name == "operator" ? classOf(D) : Name);
      if (Declares) {
        S.Declared.insert(Key);
        // A class's methods are judged together.
        if (!D.Class.empty() || Name == "operator")
          S.Implied.insert(Key);
      } else if (Key == "::main") {
        S.HasMain |= !isUnderCondition(D, Code);
      } else if (D.Class.empty()) {
        S.Defined.insert(Key);
        if (!is_contained(Head, "static"))
          S.Exported.insert(Key);
      }
    }
  }
  return S;
}

template <class Keys>
Linkage::Files Linkage::having(StringRef Key, Keys Summary::*Set) {
  const auto [Owner, Name] = Key.split("::");
  Files Found;
  for (File &F : All)
    if (mayHave(F, Name) && mayHave(F, Owner) &&
        (summary(F).*Set).contains(Key))
      Found.insert(&F);
  return Found;
}

const Linkage::Files &Linkage::closure(File &F) {
  if (!F.Closure) {
    Files &Reached = F.Closure.emplace();
    Reached.insert(&F);
    for (size_t I = 0; I < Reached.size(); ++I)
      Reached.set_union(summary(*Reached[I]).Includes);
  }
  return *F.Closure;
}

bool Linkage::declaresByAlias(File &F, StringRef Key) {
  const std::string Type = summary(F).Bare.lookup(Key);
  return !Type.empty() && any_of(closure(F), [&](File *Seen) {
    return summary(*Seen).Signatures.contains(Type);
  });
}

const Linkage::Files &Linkage::includers(File &F) {
  if (!F.Includers) {
    Files &Reached = F.Includers.emplace();
    Reached.insert(&F);
    DenseSet<const File *> Included{&F};
    for (size_t I = 0; I < Reached.size(); ++I) {
      const StringRef Name = filename(Reached[I]->Path);
      for (File &Other : All)
        if (mayHave(Other, Name.take_while(isInWord)) &&
            mayHave(Other, Name.rsplit('.').second.take_while(isInWord)) &&
            summary(Other).Includes.contains(Reached[I])) {
          Included.insert(Reached[I]);
          Reached.insert(&Other);
        }
    }
    Reached.remove_if([&](const File *One) {
      return !isSourceFile(One->Path) &&
             (Included.contains(One) || isFragment(One->Path));
    });
  }
  return *F.Includers;
}

Linkage::Files Linkage::definers(StringRef Key, File &Declarer, File &User) {
  const auto IsApart = [&](File *F) {
    return F == &User || (summary(User).HasMain && summary(*F).HasMain);
  };
  Files Definitions = having(Key, &Summary::Exported);
  Definitions.remove_if([&](File *F) {
    return declaresByAlias(*F, Key) &&
           !summary(*F).Bodies.contains(Key.split("::").second);
  });
  Files Found, Sharing;
  for (File *Definition : Definitions)
    Found.set_union(includers(*Definition));
  // Programs side by side often define the same names.
  for (File *F : Found)
    if (closure(*F).contains(&Declarer))
      Sharing.insert(F);
  // A macro, an alias or a specialisation may spell it in another way.
  if (Definitions.empty())
    for (File *F : includers(Declarer))
      if (const Summary &S = summary(*F);
          !S.HasMain && S.Used.contains(Key.split("::").second))
        Sharing.insert(F);
  Sharing.remove_if(IsApart);
  // A class that a source defines is its own, whatever others have its name.
  if (!Sharing.empty() || Found.contains(&User) ||
      (isSourceFile(Declarer.Path) && summary(Declarer).Implied.contains(Key) &&
       !Key.ends_with("::operator")))
    return Sharing;
  Found.remove_if(IsApart);
  keepNearest(Found, User.Path);
  return Found;
}

const Linkage::Files &Linkage::callees(File &Source) {
  if (Source.Callees)
    return *Source.Callees;
  const Files &Seen = closure(Source);
  const auto AnyHas = [&](StringRef Key, StringSet<> Summary::*Set) {
    return any_of(Seen,
                  [&](File *F) { return (summary(*F).*Set).contains(Key); });
  };
  Files Found;
  for (File *F : Seen) {
    const Summary &S = summary(*F);
    for (const StringRef Key : S.Bare.keys())
      if (declaresByAlias(*F, Key))
        Found.set_union(definers(Key, *F, Source));
    for (const StringRef Key : S.Declared.keys())
      if ((F != &Source || !S.Defined.contains(Key)) &&
          (S.Implied.contains(Key) ||
           AnyHas(Key.split("::").second, &Summary::Used)))
        Found.set_union(definers(Key, *F, Source));
    for (const StringRef Class : S.Polymorphic.keys())
      if (F != &Source)
        for (File *Derived : having(Class, &Summary::Bases))
          for (File *Other : includers(*Derived))
            if (!summary(*Other).HasMain && closure(*Other).contains(F))
              Found.insert(Other);
  }
  return Source.Callees.emplace(std::move(Found));
}

const Linkage::Files &Linkage::callers(File &Source) {
  if (Source.Callers)
    return *Source.Callers;
  Files Declarers;
  for (File *F : closure(Source)) {
    if (F == &Source || isFragment(F->Path))
      for (const StringRef Key : summary(*F).Exported.keys()) {
        Declarers.set_union(having(Key, &Summary::Declared));
        Declarers.set_union(having(Key, &Summary::Bare));
      }
    if (!summary(*F).Polymorphic.empty() || !summary(*F).Declared.empty())
      Declarers.insert(F);
  }
  Files Found = includers(Source);
  for (File *F : Declarers)
    for (File *User : includers(*F))
      if (callees(*User).contains(&Source))
        Found.insert(User);
  return Source.Callers.emplace(std::move(Found));
}

Linkage::Files Linkage::withCallers(Files Sources) {
  for (size_t I = 0; I < Sources.size(); ++I)
    if (!summary(*Sources[I]).HasMain)
      Sources.set_union(callers(*Sources[I]));
  return Sources;
}

bool Linkage::hasMain(const Files &Sources) {
  return any_of(Sources, [&](File *F) { return summary(*F).HasMain; });
}

Linkage::Files Linkage::otherUsers(File &Header, File &Source) {
  const StringSet<> &Names = summary(Header).Bodies;
  Files Found;
  if (Names.empty() || &Header == &Source)
    return Found;
  // A call in a header that both have begins in a function of that header.
  const auto Calls = [&](File *F) {
    return !closure(Source).contains(F) &&
           any_of(Names.keys(), [&](StringRef Name) {
             return Name.empty() || summary(*F).Used.contains(Name);
           });
  };
  for (File *Other : includers(Header))
    if (any_of(closure(*Other), Calls))
      Found.insert(Other);
  return Found;
}

template <class Set> static std::vector<std::string> pathsOf(const Set &Some) {
  std::vector<std::string> Paths;
  for (const auto *F : Some)
    Paths.push_back(F->Path);
  sort(Paths);
  return Paths;
}

std::vector<std::string> Linkage::includers(StringRef Header) {
  return pathsOf(includers(file(Header)));
}

std::vector<std::string>
Linkage::fellows(StringRef Source,
                 function_ref<bool(const std::string &)> Matters) {
  File *Own = &file(Source);
  const Files Callers = withCallers({&Own, &Own + 1});
  const bool HasMain = hasMain(Callers);
  Files Found;
  for (File *Header : closure(*Own)) {
    Files Users = otherUsers(*Header, *Own);
    // What a `main` leads to is either read anyway, or another program.
    Users.remove_if([&](File *F) {
      return Callers.contains(F) || Found.contains(F) ||
             (HasMain && hasMain(withCallers({&F, &F + 1})));
    });
    if (!Users.empty() && Matters(Header->Path))
      Found.set_union(Users);
  }
  return pathsOf(Found);
}

std::vector<std::string> Linkage::around(ArrayRef<std::string> Sources) {
  Files Reached;
  for (const std::string &Path : Sources)
    Reached.insert(&file(Path));
  Reached = withCallers(std::move(Reached));
  const bool HasMain = hasMain(Reached);
  for (size_t I = 0; I < Reached.size(); ++I)
    for (File *Callee : callees(*Reached[I]))
      if (!HasMain || !summary(*Callee).HasMain)
        Reached.insert(Callee);
  return pathsOf(Reached);
}

} // namespace torchtidy::driver
