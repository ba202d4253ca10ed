//===- ProjectText.h - The project's files, with no parse -------*- C++ -*-===//

#ifndef LIBTORCH_TIDY_LIB_DRIVER_ACCOUNT_PROJECTTEXT_H
#define LIBTORCH_TIDY_LIB_DRIVER_ACCOUNT_PROJECTTEXT_H

#include "libtorch-tidy/Lex/Outline.h"
#include "libtorch-tidy/Report/SourceFiles.h"
#include "llvm/ADT/StringSet.h"
#include <deque>

namespace torchtidy::driver {

/// What one `#if`, `#elif` or `#else` governs.
struct Arm {
  bool contains(unsigned Offset) const {
    return Begin <= Offset && Offset < End;
  }
  /// Whether it is under `#if 0`, or in the `#else` of `#if 1`.
  bool isDead() const;
  /// The directive, and for an `#else` that of the arm before it.
  std::string spelling() const;

  /// Without its `#`.
  llvm::ArrayRef<TextToken> Directive;
  /// The offsets of the names of its directive and of the one that ends it.
  unsigned Begin = 0, End = 0;
  const Arm *Parent = nullptr;
  /// In the same conditional.
  const Arm *Previous = nullptr;
};

struct FileText {
  FileText(std::string Path, llvm::StringRef Text);

  unsigned offsetOf(const TextToken &T) const {
    return T.Text.begin() - Text.begin();
  }
  unsigned beginOf(const TextDeclaration &D) const {
    return offsetOf(D.Tokens.front());
  }
  unsigned endOf(const TextDeclaration &D) const {
    return D.Tokens.back().Text.end() - Text.begin();
  }
  /// The innermost, or null.
  const Arm *armAt(unsigned Offset) const;
  const Arm *armOf(const TextToken &T) const { return armAt(offsetOf(T)); }
  const TextDeclaration *declarationAt(unsigned Offset) const;
  /// Whether `Directive` is an `#include` that can mean this file.
  bool isIncludedBy(llvm::ArrayRef<TextToken> Directive) const;

  std::string Path;
  llvm::StringRef Text;
  Outline Code;
  /// In the text's order. An include guard is not one.
  std::deque<Arm> Arms;
  /// The names that its conditionals and its macros use.
  llvm::StringSet<> InDirectives;
};

class ProjectText {
public:
  explicit ProjectText(SourceFiles &Sources) : Sources(Sources) {}

  /// The same object for all names of one file.
  const FileText &file(llvm::StringRef Path);
  LineRange lines(const FileText &File, unsigned Begin, unsigned End);

  SourceFiles &Sources;

private:
  llvm::StringMap<std::unique_ptr<FileText>> ByRealPath;
  llvm::StringMap<const FileText *> ByName;
};

/// Tells the headers of a source's project from those of libraries, which lie
/// outside it or in a folder such as `third_party`.
class OwnFiles {
public:
  explicit OwnFiles(llvm::StringRef Source);
  bool operator()(llvm::StringRef Path) const;
  bool isInProject(llvm::StringRef Path) const;

private:
  std::string Source, Project, Checkout;
};

} // namespace torchtidy::driver

#endif // LIBTORCH_TIDY_LIB_DRIVER_ACCOUNT_PROJECTTEXT_H
