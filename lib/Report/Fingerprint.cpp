//===- Fingerprint.cpp - Identities that survive moved lines --------------===//

#include "libtorch-tidy/Report/Formats.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MD5.h"

using namespace llvm;

namespace torchtidy {

void fingerprint(std::vector<Finding> &Findings, SourceFiles &Sources) {
  const auto Order = [](const Finding &F) {
    return std::tie(F.Where.File, F.Where.Line, F.Where.Column, F.Check);
  };
  stable_sort(Findings, [&](const Finding &A, const Finding &B) {
    return Order(A) < Order(B);
  });

  // Baselines store these, so what goes into them must not change.
  StringMap<unsigned> Occurrences;
  for (Finding &F : Findings) {
    std::string Code =
        Sources.line(F.Where.File, F.Where.Line).split("//").first.str();
    erase_if(Code, isSpace);
    const std::string Key = join_items(
        '\n', F.Check, repositoryPath(F.Where.File), F.Function, Code);
    const std::string Numbered =
        Key + '\n' + std::to_string(Occurrences[Key]++);
    F.Id =
        MD5::hash(arrayRefFromStringRef(Numbered)).digest().substr(0, 16).str();
  }
}

} // namespace torchtidy
