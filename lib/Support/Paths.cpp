//===- Paths.cpp - Ways to name a file ------------------------------------===//

#include "libtorch-tidy/Support/Paths.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace torchtidy {

bool isBelow(StringRef Path, StringRef Dir) {
  return Path.consume_front(Dir.rtrim('/')) && Path.starts_with("/");
}

size_t closeness(StringRef A, StringRef B) {
  const auto Begin = sys::path::begin(A);
  return std::distance(Begin,
                       std::mismatch(Begin, sys::path::end(A),
                                     sys::path::begin(B), sys::path::end(B))
                           .first);
}

std::string absolutePath(StringRef Path, StringRef Base) {
  SmallString<256> Whole(sys::path::is_absolute(Path) ? "" : Base);
  sys::path::append(Whole, Path);
  if (sys::fs::make_absolute(Whole))
    return Whole.str().str();
  SmallString<256> Plain(Whole);
  sys::path::remove_dots(Plain, /*remove_dot_dot=*/true);
  // Dropping `..` after a symbolic link would name another file.
  const bool Differs = Whole.str().contains("..") && sys::fs::exists(Whole) &&
                       !sys::fs::equivalent(Whole, Plain);
  return (Differs ? Whole : Plain).str().str();
}

std::string realPath(StringRef Path) {
  SmallString<256> Real;
  return (sys::fs::real_path(Path, Real) ? Path : Real.str()).str();
}

std::string canonicalPath(StringRef Path) {
  SmallString<256> Result;
  if (sys::fs::real_path(Path, Result)) {
    Result = Path;
    sys::path::remove_dots(Result, /*remove_dot_dot=*/true);
  }
  return std::string(Result);
}

std::string resolvedPath(StringRef Path) {
  const StringRef Folder = sys::path::parent_path(Path);
  if (Folder.size() <= 1 || sys::fs::exists(Path))
    return realPath(Path);
  return resolvedPath(Folder) + Path.substr(Folder.size()).str();
}

std::string displayPath(StringRef Path) {
  // The shell's name for it may go through a link, where a trace's does not.
  SmallString<256> Here;
  if (!sys::fs::current_path(Here) && Here != "/" &&
      !Path.consume_front((Here + "/").str()))
    Path.consume_front(realPath(Here) + "/");
  return Path.str();
}

/// Empty if `Folder` is in no repository.
static StringRef repositoryOf(StringRef Folder) {
  for (; Folder.size() > 1; Folder = sys::path::parent_path(Folder))
    if (sys::fs::exists(Folder + "/.git"))
      return Folder;
  return {};
}

std::string repositoryPath(StringRef Path) {
  const StringRef Root = repositoryOf(sys::path::parent_path(Path));
  return Root.empty() ? displayPath(Path)
                      : Path.drop_front(Root.size() + 1).str();
}

std::string checkoutRoot(StringRef Folder) {
  SmallString<256> Here;
  if (sys::fs::current_path(Here))
    Here.clear();
  const StringRef Outer = repositoryOf(Here), Own = repositoryOf(Folder);
  if (!Outer.empty() && Own.starts_with(Outer.str() + "/"))
    return Outer.str();
  return (Own.empty() ? Here.str() : Own).str();
}

std::string checkoutPath(StringRef Path) {
  const std::string Root = checkoutRoot(sys::path::parent_path(Path));
  if (Root.size() > 1)
    Path.consume_front(Root + "/");
  return Path.str();
}

std::string percentEncoded(StringRef Path) {
  std::string Uri;
  for (const char C : Path)
    Uri += isAlnum(C) || StringRef("/-._~").contains(C)
               ? std::string(1, C)
               : "%" + toHex(StringRef(&C, 1));
  return Uri;
}

std::string installationPrefix() {
  static int Anchor;
  const std::string Program =
      sys::fs::getMainExecutable("libtorch-tidy", &Anchor);
  return sys::path::parent_path(sys::path::parent_path(Program)).str();
}

} // namespace torchtidy
