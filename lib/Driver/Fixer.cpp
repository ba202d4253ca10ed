//===- Fixer.cpp - Applying fixes to files --------------------------------===//

#include "Fixer.h"
#include "Cache.h"
#include "libtorch-tidy/Support/Files.h"
#include <map>

using namespace llvm;

namespace torchtidy::driver {

/// Insertions at one offset compose, as in `.detach()` and `.clone()`.
static bool overlap(const Edit &A, const Edit &B) {
  return A.Offset < B.Offset + B.Length && B.Offset < A.Offset + A.Length;
}

static Error rewrite(const std::string &Path, std::vector<Edit> &Edits,
                     uint64_t Hash) {
  Expected<std::string> Bytes = readSource(Path);
  if (!Bytes)
    return Bytes.takeError();
  const StringRef Old = *Bytes;
  if (hashContents(Old) != Hash)
    return createStringError("it has changed since it was analysed");
  stable_sort(Edits, [](const Edit &A, const Edit &B) {
    return std::tie(A.Offset, A.Length) < std::tie(B.Offset, B.Length);
  });
  std::string New;
  size_t Done = 0;
  for (const Edit &E : Edits) {
    if (E.Offset < Done || size_t{E.Offset} + E.Length > Old.size())
      return createStringError("a fix has edits that do not fit together");
    New += Old.slice(Done, E.Offset).str() + E.Text;
    Done = E.Offset + E.Length;
  }
  return writeFile(Path, New + Old.substr(Done).str());
}

Error applyFixes(ArrayRef<Finding> Findings, bool WithNotes,
                 const StringMap<uint64_t> &HashWhenRead, unsigned &Applied) {
  struct Plan {
    std::vector<Edit> Edits;
    unsigned Fixes = 0;
  };
  std::map<std::string, Plan> ByFile;
  for (const Finding &F : Findings) {
    ArrayRef<Edit> Fix = F.Fix;
    for (const Note &N : F.Notes)
      if (WithNotes && Fix.empty())
        Fix = N.Fix;
    const auto Meets = [&](const Edit &E, auto Relation) {
      return any_of(ByFile[E.File].Edits,
                    [&](const Edit &Other) { return Relation(E, Other); });
    };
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

  Error All = Error::success();
  for (auto &[Path, Wanted] : ByFile) {
    if (Wanted.Edits.empty())
      continue;
    if (Error E = rewrite(Path, Wanted.Edits, HashWhenRead.lookup(Path)))
      All = joinErrors(std::move(All),
                       createStringError("'" + Path + "' was not fixed: " +
                                         toString(std::move(E))));
    else
      Applied += Wanted.Fixes;
  }
  return All;
}

} // namespace torchtidy::driver
