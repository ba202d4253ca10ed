//===- Checkout.cpp - The files that a build file may look at -------------===//

#include "Checkout.h"
#include "Declared.h"
#include "libtorch-tidy/Project/Tree.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace torchtidy::driver {

std::string readBuildFile(const Twine &Path) {
  constexpr uint64_t MaxBytes = 4 << 20;
  uint64_t Size = 0;
  if (!sys::fs::is_regular_file(Path) || sys::fs::file_size(Path, Size) ||
      Size > MaxBytes)
    return "";
  std::string Text = expectedToOptional(readInput(Path)).value_or("");
  erase_if(Text, [](char C) { return C == '\r' || C == '\0'; });
  return Text;
}

void Checkout::match(const std::string &Dir, ArrayRef<StringRef> Parts,
                     std::vector<std::string> &Found) {
  if (--Allowance < 0 || !sys::fs::exists(Dir))
    return;
  if (Parts.empty())
    return Found.push_back(Dir);
  if (Parts[0].find_first_of("*?[") == StringRef::npos)
    return match(Dir + "/" + Parts[0].str(), Parts.drop_front(), Found);
  const std::optional<GlobPattern> Pattern =
      expectedToOptional(GlobPattern::create(Parts[0]));
  const bool AnyDepth = Parts[0] == "**";
  if (AnyDepth)
    match(Dir, Parts.drop_front(), Found);
  std::error_code Failed;
  for (sys::fs::directory_iterator It(Dir, Failed, /*follow_symlinks=*/false),
       End;
       Pattern && It != End && !Failed && --Allowance > 0;
       It.increment(Failed)) {
    const StringRef Name = sys::path::filename(It->path());
    if (Name.starts_with("."))
      continue;
    if (!AnyDepth && Pattern->match(Name))
      match(It->path(), Parts.drop_front(), Found);
    else if (AnyDepth && It->type() == sys::fs::file_type::directory_file &&
             !isInstalled(It->path()) && !isConfigured(It->path()))
      match(It->path(), Parts, Found);
  }
}

const std::vector<std::string> &Checkout::glob(StringRef Pattern) {
  const auto [It, New] = Matches.try_emplace(Pattern);
  if (New && isBelow(Pattern, Root) && isDecided(Pattern)) {
    SmallVector<StringRef> Parts;
    SplitString(Pattern.substr(Root.size()), Parts, "/");
    if (Parts.size() < 64)
      match(Root, Parts, It->second);
    sort(It->second);
  }
  return It->second;
}

const std::string &Checkout::resolve(StringRef Path) {
  const auto [It, New] = RealPaths.try_emplace(Path);
  if (New)
    It->second = realPath(Path);
  return It->second;
}

} // namespace torchtidy::driver
