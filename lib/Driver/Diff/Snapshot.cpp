//===- Snapshot.cpp - The files as they were before a change --------------===//

#include "Snapshot.h"
#include "libtorch-tidy/Report/SourceFiles.h"
#include "libtorch-tidy/Support/Files.h"
#include "libtorch-tidy/Support/Paths.h"
#include "libtorch-tidy/Support/Text.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using sys::path::filename;
using sys::path::parent_path;

namespace torchtidy::driver {

/// Has every folder above `Path` made anew.
void Snapshot::open(StringRef Path) {
  for (; Path.size() > 1; Path = parent_path(Path))
    if (!Opened[parent_path(Path).rtrim('/').str()]
             .insert(filename(Path).str())
             .second)
      break;
}

/// Only ever writes into a folder that it has just made, never through a link.
/// `IsNew` says that the base has none of what is in `Dir` now.
Error Snapshot::fill(const std::string &Dir, bool IsNew) {
  std::set<std::string> Names = Opened.at(Dir);
  std::error_code Unlisted;
  for (sys::fs::directory_iterator It(Dir + "/", Unlisted), End;
       It != End && !Unlisted; It.increment(Unlisted))
    Names.insert(filename(It->path()).str());

  for (const std::string &Name : Names) {
    const std::string Real = (Twine(Dir) + "/" + Name).str(),
                      Copy = Folder + Real;
    const auto Replaced = Changed.Replaced.find(Real);
    const Changes::Earlier *Old =
        Replaced == Changed.Replaced.end() ? nullptr : &Replaced->second;
    const bool Gone = IsNew || Altered.contains(Real);
    const auto Link = [&](const std::string &Target) {
      return errorCodeToError(sys::fs::create_link(Target, Copy));
    };
    const auto Make = [&]() -> Error {
      if (Old && Old->Was == Changes::Earlier::File)
        return replaceFile(Copy, Old->Contents);
      if (Old && Old->Was == Changes::Earlier::Link)
        return Link(sys::path::is_absolute(Old->Contents)
                        ? Folder + Old->Contents
                        : Old->Contents);
      if (Opened.count(Real)) {
        if (const std::error_code Failed =
                sys::fs::create_directory(Copy, /*IgnoreExisting=*/false))
          return errorCodeToError(Failed);
        return fill(Real, Gone);
      }
      if (Gone)
        return Error::success();
      // A link of the user's must lead to its target as that was.
      const bool Leads =
          sys::fs::is_symlink_file(Real) && realPath(Real) != Real;
      return Link(Leads ? Folder + realPath(Real) : Real);
    };
    Created.push_back(Copy);
    if (Error E = Make())
      return E;
  }
  return Error::success();
}

Expected<std::unique_ptr<Snapshot>>
Snapshot::take(const Changes &Changed, ArrayRef<std::string> Scope) {
  std::unique_ptr<Snapshot> S(new Snapshot(Changed));
  S->Files.scan(Changed.Root);
  for (const StringRef Path : Changed.Replaced.keys())
    S->Altered.insert(Path);
  // A build folder or a LibTorch is no part of a change, ignored or not.
  for (const StringRef Path : Changed.Untracked.keys())
    if (none_of(
            concat<const std::string>(S->Files.BuildDirs, S->Files.TorchCopies),
            [&](StringRef Dir) { return Path == Dir || isBelow(Path, Dir); }))
      S->Altered.insert(Path);
  for (const StringRef Path : S->Altered.keys())
    S->open(Path);
  // A search for files must not leave the snapshot through one of its links.
  for (const std::string &File :
       concat<const std::string>(S->Files.Sources, S->Files.Headers,
                                 S->Files.Fragments, S->Files.Links))
    if (none_of(S->Files.Links,
                [&](StringRef Link) { return isBelow(File, Link); }))
      S->open(File);
  S->open(Changed.Root + "/.git");
  for (const std::string &Path : Scope)
    for (StringRef Part = Path; Part.size() > 1; Part = parent_path(Part))
      S->open(absolutePath(filename(Part), resolvedPath(parent_path(Part))));

  SmallString<128> Made;
  if (const std::error_code Failed =
          sys::fs::createUniqueDirectory("libtorch-tidy-base", Made))
    return createStringError("cannot make a temporary folder: " +
                             Failed.message());
  S->Created.push_back(S->Folder = realPath(Made));
  if (Error E = S->fill("", /*IsNew=*/false))
    return createStringError("cannot write into '" + S->Folder +
                             "': " + toString(std::move(E)));
  return S;
}

Snapshot::~Snapshot() {
  // One by one, so that nothing could ever follow a link out of the folder.
  for (const std::string &Path : reverse(Created))
    (void)!sys::fs::remove(Path);
}

std::string Snapshot::locate(StringRef Path) const {
  if (isBelow(Path, Folder))
    return Path.str();
  const std::string Whole = absolutePath(Path);
  StringRef Entrance;
  for (StringRef Part = Whole; !Part.empty(); Part = parent_path(Part))
    if (Changed.covers(Part))
      Entrance = Part;
  if (Entrance.empty())
    return Path.str();
  // It may reach the repository through a link that the snapshot does not have.
  return Folder + (isBelow(realPath(Folder + Entrance.str()), Folder)
                       ? Whole
                       : resolvedPath(Whole));
}

std::string Snapshot::restore(StringRef Text) const {
  return replaceAll(Text, Folder, "");
}

std::string Snapshot::before(StringRef Path) const {
  return locate(Changed.nameBefore(Path));
}

std::string Snapshot::now(StringRef Path) const {
  return Changed.nameNow(restore(Path));
}

static void forEachPath(Command &C, function_ref<void(std::string &)> Visit) {
  Visit(C.File);
  for (IncludeDir &Dir : C.Includes)
    Visit(Dir.Path);
  for (std::string &Header : concat<std::string>(C.Forced, C.Carried))
    if (sys::path::is_absolute(Header))
      Visit(Header);
}

/// If the base has no `Dir`, the folder from which most of its files came.
std::string Snapshot::folderBefore(StringRef Dir) const {
  const std::string Real = resolvedPath(Dir);
  if (!Opened.count(Real) || any_of(Changed.InBase.keys(), [&](StringRef File) {
        return isBelow(File, Real);
      }))
    return Dir.str();
  std::map<std::string, unsigned> Origins;
  for (const StringRef File : Changed.Replaced.keys()) {
    const std::string Before = Changed.nameBefore(File);
    if (StringRef Origin = Before;
        isBelow(File, Real) && Before != File &&
        Origin.consume_back(File.substr(Real.size())))
      ++Origins[Origin.str()];
  }
  return Origins.empty() ? Dir.str()
                         : llvm::max_element(Origins, less_second())->first;
}

Options Snapshot::withConfigFile(Options Opts) const {
  if (Opts.ConfigFile && differs(absolutePath(*Opts.ConfigFile))) {
    Opts.ConfigFile = Changed.nameBefore(absolutePath(*Opts.ConfigFile));
    if (!sys::fs::exists(locate(*Opts.ConfigFile)))
      Opts.ConfigFile.reset();
  }
  return Opts;
}

void Snapshot::locate(Command &C) const {
  for (IncludeDir &Dir : C.Includes)
    Dir.Path = folderBefore(Dir.Path);
  for (std::string &Header : C.Forced)
    if (sys::path::is_absolute(Header))
      Header = Changed.nameBefore(Header);
  forEachPath(C, [&](std::string &Path) { Path = locate(Path); });
}

void Snapshot::restore(Command &C) const {
  forEachPath(C, [&](std::string &Path) { Path = restore(Path); });
  for (const auto &[Path, Text] : std::exchange(C.Generated, {}))
    C.Generated[restore(Path)] = Text;
}

bool Snapshot::differs(StringRef Path) const {
  if (Path.size() <= 1)
    return false;
  if (const auto Known = Differing.find(Path); Known != Differing.end())
    return Known->second;
  // The change may be to a link, or to what it leads to.
  const StringRef Dir = parent_path(Path);
  const std::string Real = resolvedPath(Path);
  const bool Differs =
      differs(Dir) ||
      Altered.contains(resolvedPath(Dir) + "/" + filename(Path).str()) ||
      (Real != Path && differs(Real));
  return Differing[Path] = Differs;
}

bool Snapshot::differsBelow(StringRef Dir) const {
  const std::string Real = resolvedPath(Dir);
  return differs(Dir) || any_of(Altered.keys(), [&](StringRef Path) {
           return isBelow(Path, Real);
         });
}

} // namespace torchtidy::driver
