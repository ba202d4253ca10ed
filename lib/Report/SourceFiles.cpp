//===- SourceFiles.cpp - The text that findings point into ----------------===//

#include "libtorch-tidy/Report/SourceFiles.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace torchtidy {

const SourceFiles::File &SourceFiles::load(StringRef Path) {
  const auto [It, New] = Files.try_emplace(Path);
  File &F = It->second;
  if (!New)
    return F;
  // Volatile, so that it is copied: a fix may replace the file.
  auto Read = MemoryBuffer::getFile(Path, false, true, /*IsVolatile=*/true);
  F.Buffer = Read ? std::move(*Read) : MemoryBuffer::getMemBuffer("");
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
  return F.LineStarts[Where.Line - 1] + std::max(Where.Column, 1U) - 1;
}

Position SourceFiles::position(StringRef Path, unsigned Offset) {
  const File &F = load(Path);
  const unsigned Line =
      upper_bound(F.LineStarts, Offset) - F.LineStarts.begin();
  return {Path.str(), Line, Offset - F.LineStarts[Line - 1] + 1};
}

std::string displayPath(StringRef Path) {
  SmallString<256> Here;
  if (!sys::fs::current_path(Here) && Here != "/")
    Path.consume_front((Here + "/").str());
  return Path.str();
}

std::string repositoryPath(StringRef Path) {
  for (StringRef Dir = sys::path::parent_path(Path); Dir.size() > 1;
       Dir = sys::path::parent_path(Dir))
    if (sys::fs::exists(Dir + "/.git"))
      return Path.drop_front(Dir.size() + 1).str();
  return displayPath(Path);
}

} // namespace torchtidy
