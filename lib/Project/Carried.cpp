//===- Carried.cpp - Others' libraries among a project's files ------------===//

#include "Carried.h"
#include "libtorch-tidy/Lex/RawTokens.h"
#include "libtorch-tidy/Project/Tree.h"
#include "libtorch-tidy/Support/Paths.h"

using namespace llvm;

namespace torchtidy::driver {

/// A smaller one, such as a thread pool, costs little and is worth following.
static constexpr size_t MinBytes = 250'000;

static bool isOthers(StringRef Dir, StringRef Top) {
  return isBelow(Dir, Top) ? isVendored(Dir, Top) ||
                                 Dir.substr(Top.size()).contains("/_deps/")
                           : Dir != Top && !isBelow(Top, Dir);
}

static bool hasCodeToCheck(const IncludeScanner::File &Header) {
  return Header.Names.Torch || Header.Launches ||
         (Header.Names.BareTensor && !Header.Names.DeclaresTensor) ||
         any_of(Header.Directives,
                [](const auto &D) { return isTorchInclude(D.Spelling); });
}

/// Whatever a library includes is a library too.
static bool includesAny(const IncludeScanner::File &Header,
                        ArrayRef<StringRef> Paths) {
  return any_of(Header.Directives, [&](const IncludeScanner::Directive &D) {
    return any_of(Paths,
                  [&](StringRef Path) { return mayName(D.Spelling, Path); });
  });
}

void markCarriedLibraries(Command &C, const IncludeScanner::Closure &Reached,
                          IncludeScanner &Scanner) {
  const std::string Top = projectRoot(C.File);
  SmallVector<StringRef> Own(Reached.Headers.keys());
  for (IncludeDir &Dir : C.Includes) {
    if (Dir.Flag != "-I" || !isOthers(Dir.Path, Top) ||
        isBelow(C.File, Dir.Path))
      continue;
    SmallVector<StringRef> Inside, Outside;
    size_t Bytes = 0;
    for (const StringRef Header : Own)
      (isBelow(Header, Dir.Path) ? Inside : Outside).push_back(Header);
    for (const StringRef Header : Inside)
      Bytes += Scanner.read(Header).Bytes;
    const auto MustStay = [&](StringRef Header) {
      // The folder would be searched later, and a namesake found first.
      const auto HasNamesake = [&](const IncludeDir &Other) {
        return &Other != &Dir &&
               Scanner.exists(Other.Path + Header.substr(Dir.Path.size()));
      };
      return hasCodeToCheck(Scanner.read(Header)) ||
             includesAny(Scanner.read(Header), Outside) ||
             any_of(C.Includes, HasNamesake);
    };
    if (Bytes >= MinBytes && none_of(Inside, MustStay)) {
      Dir.Flag = "-isystem";
      Own = std::move(Outside);
    }
  }
  for (const StringRef Header : Own)
    if (const IncludeScanner::File &Text = Scanner.read(Header);
        Text.Bytes >= MinBytes && !hasCodeToCheck(Text) &&
        Text.IncludedMacros.empty() && !includesAny(Text, Own))
      C.Carried.push_back(Header.str());
  sort(C.Carried);
}

} // namespace torchtidy::driver
