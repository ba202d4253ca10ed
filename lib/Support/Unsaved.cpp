//===- Unsaved.cpp - Texts that an editor has not saved -------------------===//

#include "libtorch-tidy/Support/Unsaved.h"
#include "libtorch-tidy/Support/Files.h"
#include "libtorch-tidy/Support/Paths.h"
#include "libtorch-tidy/Support/Text.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace torchtidy {

/// By file name, which spares resolving the path of every header, and then by
/// resolved path.
static StringMap<StringMap<std::string>> &texts() {
  static StringMap<StringMap<std::string>> All;
  return All;
}

void setUnsaved(StringRef Path, std::string Text) {
  const std::string Saved = readFile(Path), Real = resolvedPath(Path);
  const StringRef Body = withoutByteOrderMark(Saved);
  if (withoutByteOrderMark(Text) == Body && sys::fs::exists(Path))
    return;
  Text = StringRef(Saved).drop_back(Body.size()).str() +
         withoutByteOrderMark(Text).str();
  for (const StringRef Name : {Path, StringRef(Real)})
    texts()[sys::path::filename(Name)][Real] = Text;
}

const std::string *unsavedText(StringRef Path) {
  const auto Named = texts().find(sys::path::filename(Path));
  if (Named == texts().end())
    return nullptr;
  const auto Found = Named->second.find(resolvedPath(Path));
  return Found == Named->second.end() ? nullptr : &Found->second;
}

} // namespace torchtidy
