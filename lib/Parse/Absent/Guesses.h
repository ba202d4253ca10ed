//===- Guesses.h - What absent headers would have declared ------*- C++ -*-===//
//
// A parse shows which names are unknown, and the tokens around them show what
// they are. The next parse gets a header that declares them. Its types derive
// from one class that accepts anything and is not a template, so the calls to
// LibTorch around them still resolve.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_PARSE_ABSENT_GUESSES_H
#define LIBTORCH_TIDY_LIB_PARSE_ABSENT_GUESSES_H

#include "libtorch-tidy/Lower/Lower.h"
#include <map>
#include <optional>
#include <set>

namespace clang {
class CXXRecordDecl;
class DeclContext;
class Diagnostic;
} // namespace clang

namespace torchtidy::driver {

/// In-memory files. The first includes the second.
constexpr llvm::StringLiteral GuessesSource = "/libtorch-tidy/guesses.h";
constexpr llvm::StringLiteral MembersSource = "/libtorch-tidy/members.h";

struct Guesses {
  /// Casts.cpp has the form of its keys and values.
  using CastMap = std::map<std::string, std::string>;

  bool empty() const { return Declarations.empty(); }
  /// Whether the unqualified name is guessed at.
  bool has(llvm::StringRef Name) const;
  /// The text of `MembersSource`.
  std::string memberText() const;

  std::string serialise() const;
  static Guesses parse(llvm::StringRef Text);

  /// The unknown names, each as far qualified as its namespace is known.
  std::set<std::string> Names;
  /// Those whose guesses clashed with real declarations.
  std::set<std::string> Clashing;
  /// Classes that the code declares and an absent header must define.
  std::set<std::string> Undefined;
  /// Headers that an absent one must have included.
  std::set<std::string> Headers;
  /// Members that an unknown base class must have.
  std::set<std::string> Inherited;
  /// The text of each after its name.
  std::map<std::string, std::string> Macros;
  /// The members that an unknown value may be asked for, and their forms.
  std::map<std::string, std::string> Members;
  CastMap Casts;
  /// The text of `GuessesSource`.
  std::string Declarations;
  /// What in the code could make one of these names known after all. Guesses
  /// from an earlier run hold only while nothing is added to it.
  std::set<std::string> Circumstances;
  /// They come from an earlier run, or from a parse with other flags.
  bool Remembered = false;
};

/// What an error says of a name.
struct Clue {
  explicit Clue(const clang::Diagnostic &Error);

  enum Kinds : uint8_t {
    Other,
    Unknown,
    UnknownMember,
    Inherited,
    Shadowed,
    Incomplete,
    Clash,
    /// A `const_cast` or `reinterpret_cast` of an unknown value.
    Retyped,
    /// An unknown value is bound to several names.
    Unpacked
  };
  Kinds Kind = Other;
  clang::SourceLocation Where;
  /// If the message has it; else the token at `Where` does.
  std::string Name;
  /// The namespace in which it was sought, with a final `::`.
  std::string Scope;
  /// An unknown value that makes a subscript ambiguous.
  clang::SourceRange Index;
  /// A class in the message that had no definition.
  const clang::CXXRecordDecl *Needed = nullptr;
};

/// Whether `Class` is, or derives from, the class of ours with this name.
bool hasGuessedBase(const clang::CXXRecordDecl *Class, llvm::StringRef Name);

/// The guesses for the next parse, if one that had `Used` shows them to fall
/// short. `Used` keeps its circumstances up to date.
std::optional<Guesses> revise(Guesses &Used, llvm::ArrayRef<Clue> Clues,
                              const Guesses::CastMap &Casts,
                              const ParseRecord &Parsed,
                              const clang::DeclContext &Unit);

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_PARSE_ABSENT_GUESSES_H
