//===- Linkage.h - Which sources call which, by their text ------*- C++ -*-===//
//
// A source needs what it declares and does not define, and the overriders of
// its virtual functions. Two sources that have a `main` are two programs. This
// errs towards more files, and lexes only those that have the right words.
//
//===----------------------------------------------------------------------===//

#ifndef LIBTORCH_TIDY_LIB_PROJECT_LINKAGE_H
#define LIBTORCH_TIDY_LIB_PROJECT_LINKAGE_H

#include "libtorch-tidy/Project/Tree.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include <deque>
#include <optional>

namespace torchtidy::driver {

class Linkage {
public:
  explicit Linkage(const Tree &Project);

  /// The sources that seem to include `Header`, directly or not.
  std::vector<std::string> includers(llvm::StringRef Header);
  /// The sources through which calls lead to `Sources`, and all that any of
  /// those call. Sorted, and with `Sources`.
  std::vector<std::string> around(llvm::ArrayRef<std::string> Sources);
  /// The sources of no other program that may call a function whose body is in
  /// a header of `Source`, if that header matters.
  std::vector<std::string>
  fellows(llvm::StringRef Source,
          llvm::function_ref<bool(const std::string &Header)> Matters);

private:
  struct File;
  using Files = llvm::SetVector<File *>;

  /// A function or a global goes by a key such as `Class::name`, `ns::name` or
  /// `::name`.
  struct Summary {
    bool HasMain = false;
    Files Includes;
    llvm::StringSet<> Declared, Defined, Exported;
    /// Those of `Declared` that are needed though no code names them.
    llvm::StringSet<> Implied;
    /// The classes that have a virtual function, and those that are a base.
    llvm::StringSet<> Polymorphic, Bases;
    /// The aliases of function types.
    llvm::StringSet<> Signatures;
    /// The type's name in each `Type key;`, which may declare a function.
    llvm::StringMap<std::string> Bare;
    /// The words by which code may call the functions whose bodies are here.
    llvm::StringSet<> Bodies;
    /// The words outside the declarations in `Declared`.
    llvm::StringSet<> Used;
  };
  struct File {
    std::string Path;
    /// A Bloom filter, which is empty until it is needed.
    llvm::BitVector Words;
    std::optional<Summary> Read;
    std::optional<Files> Closure, Includers, Callees, Callers;
  };

  File &file(llvm::StringRef Path);
  const Summary &summary(File &F);
  Files resolve(llvm::StringRef Spelling, const File &Includer);
  /// The files that may have the word or key, and whose `Set` then does.
  template <class Keys> Files having(llvm::StringRef Key, Keys Summary::*Set);
  /// Whether `F` declares a function by an alias of its type.
  bool declaresByAlias(File &F, llvm::StringRef Key);
  static bool mayHave(File &F, llvm::StringRef Word);
  /// With `F`.
  const Files &closure(File &F);
  /// The sources whose closure has `F`, and such headers that nothing includes.
  const Files &includers(File &F);
  Files definers(llvm::StringRef Key, File &Declarer, File &User);
  const Files &callees(File &Source);
  const Files &callers(File &Source);
  /// `Sources`, and those through which calls lead to them.
  Files withCallers(Files Sources);
  bool hasMain(const Files &Sources);
  Files otherUsers(File &Header, File &Source);

  std::deque<File> All;
  llvm::StringMap<llvm::SmallVector<File *, 1>> ByName;
};

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_PROJECT_LINKAGE_H
