//===- Uses.h - What an unknown name is, by how it is used ------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_PARSE_ABSENT_USES_H
#define LIBTORCH_TIDY_LIB_PARSE_ABSENT_USES_H

#include "Guesses.h"
#include "Tokens.h"

namespace torchtidy::driver::absent {

/// The user's files in one parse, the main one first.
struct Code {
  bool declaresValue(llvm::StringRef Name) const;
  bool declaresType(llvm::StringRef Name) const;

  std::vector<Text> Files;
  std::vector<clang::FileID> IDs;
};

/// A name, and those that follow it and `::`.
struct Entity {
  enum Role : uint8_t {
    Namespace = 1,
    Type = 2,
    BaseClass = 4,
    Function = 8,
    Value = 16,
    Label = 32,
    /// A parameter whose template is given a pack, as `format_string<T...>` is.
    PackParameter = 64,
  };
  bool is(unsigned AnyOf) const { return (Roles & AnyOf) != 0; }

  unsigned Roles = 0;
  /// For a template, whether each argument is a value rather than a type.
  std::optional<std::vector<bool>> Arguments;
  /// It is a real namespace, or leads to one.
  bool Exists = false;
  std::map<std::string, Entity> Inner;
};

/// The global namespace, with each of `Names` and what the code finds in them.
/// `Users` is set for each file that has one.
Entity findUses(const Code &All, const std::set<std::string> &Names,
                std::vector<bool> &Users);

/// Adds the form of each name that follows `.` or `->`.
void findMembers(const Text &File, std::map<std::string, std::string> &Members);

/// The text after the name, if the unknown name at `At` can only be a macro.
std::optional<std::string> macroAt(const Text &File, ptrdiff_t At);

/// The text of `GuessesSource`.
std::string declare(const Entity &Global, const Guesses &Rest);

} // namespace torchtidy::driver::absent

#endif // LIBTORCH_TIDY_LIB_PARSE_ABSENT_USES_H
