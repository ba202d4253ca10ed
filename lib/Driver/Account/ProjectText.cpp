//===- ProjectText.cpp - The project's files, with no parse ---------------===//

#include "ProjectText.h"
#include "libtorch-tidy/Lex/RawTokens.h"
#include "libtorch-tidy/Project/Tree.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace torchtidy::driver {

using Directive = std::vector<TextToken>;

/// The outcome of a test that is only a literal.
static std::optional<bool> literalOutcome(ArrayRef<TextToken> Line) {
  SmallVector<StringRef> Words;
  for (const TextToken &T : Line.drop_front())
    if (T.Text != "(" && T.Text != ")")
      Words.push_back(T.Text);
  if (Words.size() == 1 && is_contained({"0", "1", "false", "true"}, Words[0]))
    return Words[0] == "1" || Words[0] == "true";
  // `#if 0 && OLD_TEST` is the other way to switch code off.
  if (Words.size() > 2 && Words[0] == "0" && Words[1] == "&&" &&
      !is_contained(Words, "||"))
    return false;
  return std::nullopt;
}

bool Arm::isDead() const {
  for (const Arm *Outer = this; Outer; Outer = Outer->Parent)
    for (const Arm *A = Outer; A; A = A->Previous)
      if (literalOutcome(A->Directive) == (A != Outer))
        return true;
  return false;
}

std::string Arm::spelling() const {
  std::string Text = "#";
  const char *Last = Directive[0].Text.begin();
  for (const TextToken &T : Directive)
    Text += (std::exchange(Last, T.Text.end()) == T.Text.begin() ? "" : " ") +
            T.Text.str();
  return Directive[0] == "else" && Previous && Previous->Directive.size() > 1
             ? "#else of " + Previous->spelling()
             : Text;
}

/// Whether `Rest` begins with `#ifndef X` and `#define X`, and that is no
/// default for a value.
static bool startsWithGuard(ArrayRef<Directive> Rest, const FileText &File) {
  if (Rest.size() < 3 || Rest[1][0].Text != "define" || Rest[1].size() < 2 ||
      !is_contained(Rest[0], Rest[1][1].Text) ||
      !(Rest[0][0] == "ifndef" ||
        (Rest[0].size() <= 6 && is_contained(Rest[0], "!") &&
         is_contained(Rest[0], "defined"))))
    return false;
  if (Rest[2][0].Text.starts_with("el"))
    return false;
  if (Rest[2][0].Text != "endif")
    return Rest[1].size() == 2 || &Rest[0] == &File.Code.Directives.front();
  return any_of(File.Code.Declarations, [&](const TextDeclaration &D) {
    return File.offsetOf(Rest[1][0]) < File.beginOf(D) &&
           File.beginOf(D) < File.offsetOf(Rest[2][0]);
  });
}

FileText::FileText(std::string Path, StringRef Text)
    : Path(std::move(Path)), Text(Text), Code(Text) {
  // Null for a guard.
  SmallVector<Arm *> Open;
  for (ArrayRef<Directive> Rest = Code.Directives; !Rest.empty();
       Rest = Rest.drop_front()) {
    const StringRef Kind = Rest[0][0].Text;
    if (Kind != "include")
      for (const TextToken &T : Rest[0])
        if (T.IsWord)
          InDirectives.insert(T.Text);
    const bool Opens = is_contained({"if", "ifdef", "ifndef"}, Kind);
    if (!Opens &&
        (Open.empty() ||
         !is_contained({"elif", "elifdef", "elifndef", "else", "endif"}, Kind)))
      continue;
    const unsigned At = offsetOf(Rest[0][0]);
    Arm *Previous = Opens ? nullptr : Open.pop_back_val();
    if (Previous)
      Previous->End = At;
    if (Kind == "endif")
      continue;
    const auto Parent = find_if(reverse(Open), [](Arm *A) { return A; });
    Open.push_back(
        Opens && startsWithGuard(Rest, *this)
            ? nullptr
            : &Arms.emplace_back(
                  Arm{Rest[0], At, static_cast<unsigned>(Text.size()),
                      Parent == Open.rend() ? nullptr : *Parent, Previous}));
  }
}

const Arm *FileText::armAt(unsigned Offset) const {
  const auto After =
      partition_point(Arms, [&](const Arm &A) { return A.Begin <= Offset; });
  const Arm *Found = After == Arms.begin() ? nullptr : &After[-1];
  while (Found && !Found->contains(Offset))
    Found = Found->Parent;
  return Found;
}

const TextDeclaration *FileText::declarationAt(unsigned Offset) const {
  const auto Found =
      partition_point(Code.Declarations, [&](const TextDeclaration &D) {
        return endOf(D) <= Offset;
      });
  return Found != Code.Declarations.end() && beginOf(*Found) <= Offset
             ? &*Found
             : nullptr;
}

bool FileText::isIncludedBy(ArrayRef<TextToken> Line) const {
  return mayName(includedBy(Line), Path);
}

const FileText &ProjectText::file(StringRef Path) {
  const FileText *&Known = ByName[Path];
  if (Known)
    return *Known;
  std::unique_ptr<FileText> &Real = ByRealPath[realPath(Sources.locate(Path))];
  if (!Real)
    Real = std::make_unique<FileText>(Path.str(), Sources.contents(Path));
  return *(Known = Real.get());
}

LineRange ProjectText::lines(const FileText &File, unsigned Begin,
                             unsigned End) {
  return {File.Path, Sources.position(File.Path, Begin).Line,
          Sources.position(File.Path, End).Line};
}

OwnFiles::OwnFiles(StringRef Source)
    : Source(Source), Project(projectRoot(Source)),
      Checkout(checkoutRoot(sys::path::parent_path(Source))) {}

bool OwnFiles::isInProject(StringRef Path) const {
  // With no repository and no build file, `include` may lie beside `src`.
  return isBelow(Path, Project) ||
         (isBelow(Path, Checkout) && isBelow(Source, Checkout)) ||
         (!isProjectTop(Project) &&
          isBelow(Path, sys::path::parent_path(Project)));
}

bool OwnFiles::operator()(StringRef Path) const {
  for (StringRef Dir = sys::path::parent_path(Path);
       Dir.size() > 1 && !isBelow(Source, Dir);
       Dir = sys::path::parent_path(Dir))
    if (isVendorFolder(sys::path::filename(Dir)))
      return false;
  return isInProject(Path);
}

} // namespace torchtidy::driver
