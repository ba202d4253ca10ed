//===- Fixer.cpp - Applying fixes to files --------------------------------===//

#include "Fixer.h"
#include "Cache.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include <map>
#include <unistd.h>

using namespace llvm;

namespace torchtidy::driver {

/// Insertions at one offset compose, as in `.detach()` and `.clone()`.
static bool overlap(const Edit &A, const Edit &B) {
  return A.Offset < B.Offset + B.Length && B.Offset < A.Offset + A.Length;
}

static Error replaceFile(StringRef Path, StringRef Contents) {
  // Renaming onto a symbolic link would replace the link, not its file.
  SmallString<256> Real;
  sys::fs::file_status Old;
  std::error_code Failure;
  if ((Failure = sys::fs::real_path(Path, Real)) ||
      (Failure = sys::fs::status(Real, Old)) ||
      (Failure = sys::fs::access(Real, sys::fs::AccessMode::Write)))
    return errorCodeToError(Failure);
  Expected<sys::fs::TempFile> Temp =
      sys::fs::TempFile::create(Real + ".fix-%%%%%%");
  if (!Temp)
    return Temp.takeError();
  raw_fd_ostream OS(Temp->FD, /*shouldClose=*/false);
  (OS << Contents).flush();
  Failure = OS.error();
  OS.clear_error();
  if (!Failure && fsync(Temp->FD) != 0)
    Failure = errnoAsErrorCode();
  // Only root can keep another's ownership, and the fix is still wanted.
  (void)!sys::fs::changeFileOwnership(Temp->FD, Old.getUser(), Old.getGroup());
  if (Failure ||
      (Failure = sys::fs::setPermissions(Temp->FD, Old.permissions())))
    return joinErrors(errorCodeToError(Failure), Temp->discard());
  return Temp->keep(Real);
}

static Error rewrite(const std::string &Path, std::vector<Edit> &Edits,
                     uint64_t Hash) {
  const auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return errorCodeToError(Buffer.getError());
  const StringRef Old = (*Buffer)->getBuffer();
  if (hashContents(Old) != Hash)
    return createStringError("it has changed since it was analysed");
  stable_sort(Edits, [](const Edit &A, const Edit &B) {
    return std::tie(A.Offset, A.Length) < std::tie(B.Offset, B.Length);
  });
  std::string New;
  size_t Done = 0;
  for (const Edit &E : Edits) {
    New += Old.slice(Done, E.Offset).str() + E.Text;
    Done = E.Offset + E.Length;
  }
  return replaceFile(Path, New + Old.substr(Done).str());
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
