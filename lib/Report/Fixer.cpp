//===- Fixer.cpp - Applying fixes to files --------------------------------===//

#include "libtorch-tidy/Report/Fixer.h"
#include "libtorch-tidy/Support/Files.h"
#include "libtorch-tidy/Support/Text.h"
#include "clang/Tooling/Core/Replacement.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace torchtidy {

ArrayRef<Edit> fixOf(const Finding &F, bool WithNotes) {
  ArrayRef<Edit> Fix = F.Fix;
  for (const Note &N : F.Notes)
    if (WithNotes && Fix.empty())
      Fix = N.Fix;
  return Fix;
}

/// Insertions at one offset compose, as in `.detach()` and `.clone()`.
static bool overlap(const Edit &A, const Edit &B) {
  return A.Offset < B.Offset + B.Length && B.Offset < A.Offset + A.Length;
}

Expected<std::string> FilePlan::applyTo(const std::string &Old) const {
  // Clang refuses two insertions at one offset, so they are joined first.
  std::map<unsigned, std::string> Insertions;
  clang::tooling::Replacements All;
  bool Fit = true;
  for (const Edit &E : Edits) {
    Fit &= size_t{E.Offset} + E.Length <= Old.size();
    if (E.Length)
      Fit &= !errorToBool(All.add({"", E.Offset, E.Length, E.Text}));
    else
      Insertions[E.Offset] += E.Text;
  }
  for (const auto &[Offset, Text] : Insertions)
    Fit &= !errorToBool(All.add({"", Offset, 0, Text}));
  if (!Fit)
    return createStringError("a fix has edits that do not fit together");
  return applyAllReplacements(Old, All);
}

std::map<std::string, FilePlan> planFixes(ArrayRef<ArrayRef<Edit>> Fixes) {
  std::map<std::string, FilePlan> ByFile;
  const auto Meets = [&](const Edit &E, auto Relation) {
    const auto Planned = ByFile.find(E.File);
    return Planned != ByFile.end() &&
           any_of(Planned->second.Edits,
                  [&](const Edit &Other) { return Relation(E, Other); });
  };
  for (const ArrayRef<Edit> Fix : Fixes) {
    if (Fix.empty() ||
        any_of(Fix, [&](const Edit &E) { return Meets(E, overlap); }))
      continue;
    // Two findings can have one fix, or need one header.
    if (!all_of(Fix,
                [&](const Edit &E) { return Meets(E, std::equal_to<>()); }))
      for (const Edit &E : Fix)
        if (!StringRef(E.Text).contains("#include") ||
            !Meets(E, std::equal_to<>()))
          ByFile[E.File].Edits.push_back(E);
    ++ByFile[Fix.front().File].Fixes;
  }
  return ByFile;
}

/// A new file could take its name all the same, and root may write to any.
static bool isReadOnly(const std::string &Path) {
  const ErrorOr<sys::fs::perms> Mode = sys::fs::getPermissions(Path);
  return !Mode || !(*Mode & sys::fs::all_write) || !sys::fs::can_write(Path);
}

static Error rewrite(const std::string &Path, const FilePlan &Wanted,
                     uint64_t Hash) {
  Expected<std::string> Text = readSource(Path);
  if (!Text)
    return Text.takeError();
  if (hashContents(*Text) != Hash)
    return createStringError("it has changed since it was analysed");
  if (isReadOnly(Path))
    return createStringError("it is read-only");
  Text = Wanted.applyTo(*Text);
  return Text ? writeFile(Path, *Text) : Text.takeError();
}

Error applyFixes(ArrayRef<Finding> Findings, bool WithNotes,
                 const StringMap<uint64_t> &HashWhenRead, unsigned &Applied) {
  std::vector<ArrayRef<Edit>> Fixes;
  for (const Finding &F : Findings)
    Fixes.push_back(fixOf(F, WithNotes));
  Error All = Error::success();
  for (const auto &[Path, Wanted] : planFixes(Fixes)) {
    if (Error E = rewrite(Path, Wanted, HashWhenRead.lookup(Path)))
      All = joinErrors(std::move(All),
                       createStringError("'" + Path + "' was not fixed: " +
                                         toString(std::move(E))));
    else
      Applied += Wanted.Fixes;
  }
  return All;
}

} // namespace torchtidy
