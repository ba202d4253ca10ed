//===- TorchBuild.cpp - Identify the LibTorch that a program uses ---------===//

#include "TorchBuild.h"
#include "libtorch-tidy/Model/Version.h"
#include "libtorch-tidy/Support/Files.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/BuildID.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace torchtidy::confirm {
namespace {

constexpr VersionTuple OldestVersion(2, 1);
constexpr StringLiteral VersionHeader =
    "/include/torch/csrc/api/include/torch/version.h";

std::optional<unsigned> numberAfter(StringRef Pattern, StringRef Text) {
  SmallVector<StringRef, 2> Match;
  unsigned Number = 0;
  if (Regex((Pattern + " *([0-9]+)").str()).match(Text, &Match) &&
      to_integer(Match[1], Number))
    return Number;
  return std::nullopt;
}

Expected<object::OwningBinary<object::ObjectFile>> openLibrary(StringRef Path) {
  auto File = object::ObjectFile::createObjectFile(Path);
  if (!File)
    return createStringError("cannot read '" + Path +
                             "': " + toString(File.takeError()));
  if (!File->getBinary()->isELF())
    return createStringError("'" + Path + "' is not an ELF library");
  return File;
}

Expected<std::string> identityOf(StringRef Library) {
  auto File = openLibrary(Library);
  if (!File)
    return File.takeError();
  if (object::BuildIDRef Id = object::getBuildID(File->getBinary());
      !Id.empty())
    return toHex(Id, /*LowerCase=*/true);
  // The exported symbols' addresses and sizes differ between any two builds,
  // and are a hundredth of the file.
  uint64_t Digest = 0;
  for (object::ELFSectionRef Section : File->getBinary()->sections())
    if (Section.getType() == ELF::SHT_DYNSYM)
      Digest =
          xxh3_64bits(expectedToOptional(Section.getContents()).value_or(""));
  return utohexstr(Digest, /*LowerCase=*/true, /*Width=*/16);
}

Error readAbi(TorchBuild &Build) {
  auto File = openLibrary(Build.LibraryFolder + "/libc10.so");
  if (!File)
    return File.takeError();
  Build.UsesNewAbi = false;
  for (object::ELFSymbolRef Symbol :
       cast<object::ELFObjectFileBase>(File->getBinary())
           ->getDynamicSymbolIterators()) {
    StringRef Name = expectedToOptional(Symbol.getName()).value_or("");
    if (!Name.starts_with("_ZN3c10"))
      continue;
    Build.UsesNewAbi |= Name.contains("__cxx11");
    Build.UsesLibcxx |= Name.contains("St3__1");
  }
  return Error::success();
}

Expected<TorchBuild> inspect(StringRef Prefix, StringRef Library) {
  TorchBuild Build;
  Build.Prefix = Prefix.str();
  Build.LibraryFolder = sys::path::parent_path(Library).str();
  const VersionTuple Version = readTorchVersion(Prefix + "/include", readFile);
  if (Version.empty())
    return createStringError("'" + Prefix + "' is not a LibTorch: it has no " +
                             VersionHeader.drop_front() + " with a version");
  Build.Version = Version.getAsString();
  if (Version < OldestVersion)
    return createStringError("the LibTorch in '" + Prefix + "' is " +
                             Build.Version + ", and 'run' needs " +
                             OldestVersion.getAsString() + " or newer");

  Build.Standard =
      numberAfter("#error C\\+\\+", readFile(Prefix + "/include/ATen/ATen.h"))
          .value_or(Build.Standard);
  if (Error E = identityOf(Library).moveInto(Build.Identity))
    return E;
  if (Error E = readAbi(Build))
    return E;
  return Build;
}

} // namespace

Expected<TorchBuild> inspectTorch(StringRef Prefix) {
  std::string Folder = canonicalPath(Prefix);
  return inspect(Folder, canonicalPath(Folder + "/lib/libtorch_cpu.so"));
}

Expected<TorchBuild> torchBuildFor(StringRef Library, StringRef Prefix) {
  if (Prefix.empty()) {
    // Distributions add a folder for the architecture below `lib`.
    StringRef Folder = sys::path::parent_path(Library);
    for (int Up = 0; Up < 2; ++Up) {
      Folder = sys::path::parent_path(Folder);
      if (sys::fs::exists(Folder + VersionHeader))
        return inspect(Folder, Library);
    }
    return createStringError(
        "the program's LibTorch, '" + Library +
        "', has no headers beside it; name a full copy of the same build with "
        "--torch=PREFIX");
  }

  Expected<TorchBuild> Build = inspectTorch(Prefix);
  if (!Build)
    return Build;
  Expected<std::string> Loaded = identityOf(Library);
  if (!Loaded)
    return Loaded.takeError();
  if (*Loaded != Build->Identity)
    return createStringError(
        "--torch names LibTorch " + Build->Version + " in '" + Prefix +
        "', but the program loads a different build, '" + Library + "'");
  return Build;
}

} // namespace torchtidy::confirm
