//===- Fingerprint.cpp - Identities that survive moved lines --------------===//

#include "libtorch-tidy/Report/Formats.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MD5.h"
#include <map>

using namespace llvm;

namespace torchtidy {

void fingerprint(std::vector<Finding> &Findings, SourceFiles &Sources) {
  const auto Order = [](const Finding &F) {
    return std::tie(F.Where.File, F.Where.Line, F.Where.Column, F.Check);
  };
  stable_sort(Findings, [&](const Finding &A, const Finding &B) {
    return Order(A) < Order(B);
  });

  struct Place {
    StringRef Check;
    StringRef Function;
    SmallVector<std::string *, 1> Ids;
  };
  std::map<std::tuple<StringRef, unsigned, unsigned, StringRef>, Place> Places;
  const auto Add = [&](const Finding &F, auto &At) {
    Place &P = Places[{At.Where.File, At.Where.Line, At.Where.Column, F.Check}];
    P.Check = F.Check;
    P.Function = At.Function;
    P.Ids.push_back(&At.Id);
  };
  for (Finding &F : Findings) {
    Add(F, F);
    for (OtherPlace &Other : F.Also)
      Add(F, Other);
  }

  // Baselines store these, so what goes into them must not change.
  StringMap<unsigned> Occurrences;
  for (const auto &[Where, P] : Places) {
    const StringRef File = std::get<0>(Where);
    std::string Code =
        Sources.line(File, std::get<1>(Where)).split("//").first.str();
    erase_if(Code, isSpace);
    const std::string Key =
        join_items('\n', P.Check, repositoryPath(File), P.Function, Code);
    const std::string Numbered =
        Key + '\n' + std::to_string(Occurrences[Key]++);
    for (std::string *Id : P.Ids)
      *Id = MD5::hash(arrayRefFromStringRef(Numbered))
                .digest()
                .substr(0, 16)
                .str();
  }
}

} // namespace torchtidy
