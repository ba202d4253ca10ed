//===- SourceFiles.cpp - The text that findings point into ----------------===//

#include "libtorch-tidy/Report/SourceFiles.h"
#include "libtorch-tidy/Support/Files.h"
#include "libtorch-tidy/Support/Text.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/ConvertUTF.h"

using namespace llvm;

namespace torchtidy {

const SourceFiles::File &SourceFiles::load(StringRef Path) {
  const auto [It, New] = Files.try_emplace(Path);
  File &F = It->second;
  if (!New)
    return F;
  F.Buffer = MemoryBuffer::getMemBufferCopy(
      expectedToOptional(readSource(locate(Path))).value_or(""));
  const StringRef Text = F.Buffer->getBuffer();
  F.LineStarts.push_back(0);
  for (unsigned I = 0; I < Text.size(); ++I)
    if (Text[I] == '\n' ||
        (Text[I] == '\r' && !Text.drop_front(I + 1).starts_with("\n")))
      F.LineStarts.push_back(I + 1);
  return F;
}

StringRef SourceFiles::contents(StringRef Path) {
  return load(Path).Buffer->getBuffer();
}

StringRef SourceFiles::line(StringRef Path, unsigned Number) {
  const File &F = load(Path);
  if (Number == 0 || Number > F.LineStarts.size())
    return {};
  return F.Buffer->getBuffer()
      .drop_front(F.LineStarts[Number - 1])
      .take_until([](char C) { return C == '\n' || C == '\r'; });
}

unsigned SourceFiles::offset(const Position &Where) {
  const File &F = load(Where.File);
  if (Where.Line == 0 || Where.Line > F.LineStarts.size())
    return 0;
  // The file may have changed since the position was recorded.
  return std::min<uint64_t>(uint64_t{F.LineStarts[Where.Line - 1]} +
                                std::max(Where.Column, 1U) - 1,
                            F.Buffer->getBufferSize());
}

Position SourceFiles::position(StringRef Path, unsigned Offset) {
  const File &F = load(Path);
  const unsigned Line =
      upper_bound(F.LineStarts, Offset) - F.LineStarts.begin();
  return {Path.str(), Line, Offset - F.LineStarts[Line - 1] + 1};
}

unsigned SourceFiles::utf16Column(const Position &Where) {
  StringRef Before =
      line(Where.File, Where.Line).take_front(std::max(Where.Column, 1U) - 1);
  if (Where.Line == 1)
    Before = withoutByteOrderMark(Before);
  SmallVector<UTF16> Units;
  // In another encoding, a byte is the best guess at a character.
  return 1 + (convertUTF8ToUTF16String(Before, Units) ? Units.size()
                                                      : Before.size());
}

std::vector<Rewrite> preview(ArrayRef<Edit> Fix, SourceFiles &Sources) {
  std::vector<Edit> Edits = Fix.vec();
  stable_sort(Edits, [](const Edit &A, const Edit &B) {
    return std::tie(A.File, A.Offset) < std::tie(B.File, B.Offset);
  });
  std::vector<Rewrite> Rewrites;
  for (ArrayRef<Edit> Rest = Edits; !Rest.empty();) {
    const StringRef File = Rest[0].File, Text = Sources.contents(File);
    const size_t Start =
        Rest[0].Offset + 1 - Sources.position(File, Rest[0].Offset).Column;
    size_t Done = Start, End = Rest[0].Offset;
    std::string After;
    for (; !Rest.empty() && Rest[0].File == File && Rest[0].Offset <= End;
         Rest = Rest.drop_front()) {
      After += Text.slice(Done, Rest[0].Offset).str() + Rest[0].Text;
      Done = size_t{Rest[0].Offset} + Rest[0].Length;
      if (Done > Text.size())
        return {};
      End = std::min(Text.find_first_of("\r\n", Done), Text.size());
    }
    Rewrites.push_back(
        {Text.slice(Start, End), After + Text.slice(Done, End).str()});
  }
  return Rewrites;
}

} // namespace torchtidy
