//===- Sources.cpp - Files, spans and who owns them -----------------------===//

#include "Sources.h"
#include "libtorch-tidy/Lex/RawTokens.h"
#include "libtorch-tidy/Model/Names.h"
#include "libtorch-tidy/Model/Version.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace clang;
using llvm::sys::path::filename;
using llvm::sys::path::parent_path;

namespace torchtidy::lowering {

/// Whether the code names one of LibTorch's namespaces, or its tensor.
static bool namesTorch(StringRef Code) {
  bool Found = false;
  StringRef Last;
  forEachToken(Code, [&](const RawToken &T) {
    Found |= T == "Tensor" || (T == "::" && names::isTorchNamespace(Last));
    Last = T.Text;
  });
  return Found;
}

bool Sources::isModelled(FileID File) {
  // Whether it is below one of `Folders`, and `Header` shows that to be the
  // library's own.
  const auto IsIn = [&](StringRef Folders, StringRef Header) {
    for (StringRef Dir = parent_path(path(File)); Dir.size() > 1;
         Dir = parent_path(Dir))
      if (llvm::is_contained(llvm::split(Folders, ' '), filename(Dir)) &&
          SM.getFileManager().getVirtualFileSystem().exists(parent_path(Dir) +
                                                            Header))
        return true;
    return false;
  };
  // OpenCV and Eigen know nothing of LibTorch, so a header among theirs that
  // does is the user's.
  return IsIn("ATen c10 torch caffe2", "/ATen/core/TensorBody.h") ||
         ((IsIn("opencv2", "/opencv2/core/mat.hpp") ||
           IsIn("Eigen", "/Eigen/src/Core/Matrix.h")) &&
          !namesTorch(SM.getBufferData(File)));
}

bool Sources::isLibrary(const Decl *D) { return isLibrary(D->getLocation()); }

bool Sources::isLibrary(SourceLocation Loc) {
  Loc = SM.getExpansionLoc(Loc);
  if (Loc.isInvalid())
    return true;
  const FileID File = SM.getFileID(Loc);
  if (const auto It = Libraries.find(File); It != Libraries.end())
    return It->second;
  const bool Library =
      File != SM.getMainFileID() &&
      (SM.isInSystemHeader(Loc) || path(File).empty() || isModelled(File));
  return Libraries[File] = Library;
}

bool Sources::inMainFile(const Decl *D) const {
  return SM.getFileID(SM.getExpansionLoc(D->getLocation())) ==
         SM.getMainFileID();
}

StringRef Sources::path(FileID File) {
  const auto [It, New] = Paths.try_emplace(File);
  const OptionalFileEntryRef Entry = SM.getFileEntryRefForID(File);
  if (!New || !Entry)
    return It->second;
  SmallString<256> Path(Entry->getName());
  SM.getFileManager().makeAbsolutePath(Path);
  SmallString<256> Plain(Path);
  llvm::sys::path::remove_dots(Plain, /*remove_dot_dot=*/true);
  // Dropping `..` after a symbolic link would name another file.
  if (Plain == Path || SM.getFileManager().getOptionalFileRef(Plain) == Entry)
    Path = Plain;
  Out.Files.try_emplace(Path, File);
  return It->second = Out.Unit->save(Path);
}

ir::Span Sources::span(SourceRange Range) {
  if (Range.getBegin().isInvalid())
    return {};
  const auto [File, Begin] =
      SM.getDecomposedLoc(SM.getFileLoc(Range.getBegin()));
  SourceLocation Last = Range.getEnd();
  Last = SM.isMacroArgExpansion(Last) ? SM.getFileLoc(Last)
                                      : SM.getExpansionRange(Last).getEnd();
  unsigned End = Begin;
  if (Last.isValid() && SM.getFileID(Last) == File)
    End = std::max(Begin, SM.getFileOffset(Last) +
                              Lexer::MeasureTokenLength(Last, SM, Language));
  return {path(File),
          SM.getLineNumber(File, Begin),
          SM.getColumnNumber(File, Begin),
          SM.getLineNumber(File, End),
          Begin,
          End};
}

StringRef Sources::text(SourceRange Range) const {
  return Lexer::getSourceText(CharSourceRange::getTokenRange(Range), SM,
                              Language);
}

std::string Sources::torchVersion(const Decl *Tensor) {
  // The version macros are not defined by every entry header, so read them.
  const auto Read = [&](const llvm::Twine &Path) {
    const auto Buffer =
        SM.getFileManager().getVirtualFileSystem().getBufferForFile(Path);
    return Buffer ? (*Buffer)->getBuffer().str() : "";
  };
  const StringRef File =
      path(SM.getFileID(SM.getExpansionLoc(Tensor->getLocation())));
  for (StringRef Dir = parent_path(File); Dir.size() > 1;
       Dir = parent_path(Dir))
    if (const llvm::VersionTuple Found = readTorchVersion(Dir, Read);
        !Found.empty())
      return withoutPatch(Found).getAsString();
  return {};
}

} // namespace torchtidy::lowering
