//===- BuildChange.cpp - What a change to the build may have done ---------===//

#include "BuildChange.h"
#include "BuildMacros.h"
#include "libtorch-tidy/Project/BuildScript.h"
#include "libtorch-tidy/Support/Files.h"
#include "libtorch-tidy/Support/Paths.h"
#include "libtorch-tidy/Support/Text.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using sys::path::filename;
using sys::path::parent_path;

namespace torchtidy::driver {

static StringRef stemOf(StringRef Path) {
  return filename(Path).split('.').first;
}

BuildChange::BuildChange(const Snapshot &At, std::vector<std::string> Databases)
    : At(At), Databases(std::move(Databases)),
      Sources([&At](StringRef Path) { return At.locate(Path); }) {
  for (const auto &[Path, Old] : At.Changed.Replaced) {
    if (isBuildFile(Path))
      compare(Path, Old.Contents);
    else if (Path.ends_with(".in"))
      Template = Path.str();
    if (!isSourceFile(Path))
      ByStem[stemOf(Path)] = Path.str();
  }
  for (const StringRef Path : At.Changed.Untracked.keys())
    if (filename(Path) == "CMakeLists.txt" && At.differs(Path))
      compare(Path, "");
  findInputs();
}

static std::string textOf(StringRef Bytes) {
  return expectedToOptional(decodeText(Bytes.str())).value_or(Bytes.str());
}

void BuildChange::compare(StringRef Path, StringRef OldBytes) {
  const auto IsInBoth = [&](StringRef File) {
    return sys::fs::exists(At.locate(File)) == sys::fs::exists(File);
  };
  const std::string Before = textOf(OldBytes), After = textOf(readFile(Path));
  const BuildScript Then(Path, Before, After, IsInBoth),
      Now(Path, After, Before, IsInBoth);
  if (Then.Settings != Now.Settings)
    Settings = Path.str();
  for (const BuildScript *Version : {&Then, &Now})
    for (const StringRef Name : Version->Places.keys()) {
      if (Then.Places.lookup(Name) != Now.Places.lookup(Name))
        Moved[Name] = Path.str();
      if (Then.Places.contains(Name) != Now.Places.contains(Name))
        ListedAnew.insert(Name);
    }
}

/// Looks for changed files among those that the build reads or runs.
void BuildChange::findInputs() {
  for (const StringRef Path : At.Changed.InBase.keys()) {
    if (!isBuildFile(Path))
      continue;
    const std::string Text = textOf(Sources.contents(Path));
    const BuildScript Script(Path, Text, Text, [](StringRef) { return true; });
    for (const StringRef Changed : At.Changed.Replaced.keys()) {
      if (Script.Templates.contains(filename(Changed)))
        Template = Changed.str();
      if (Script.Inputs.contains(filename(Changed)) && !isBuildFile(Changed))
        Settings = Changed.str();
    }
  }
}

bool BuildChange::listsAnew(StringRef File) const {
  return At.now(File) == File && ListedAnew.contains(filename(File));
}

bool BuildChange::isGenerated(StringRef File) const {
  const auto Holds = [&](StringRef Dir) { return isBelow(File, Dir); };
  // The base looked in vain for a file that the change added.
  if (At.Changed.InBase.contains(File) || At.differs(File) ||
      any_of(At.Files.TorchCopies, Holds) || !sys::fs::is_regular_file(File))
    return false;
  return At.Changed.covers(File) || any_of(Databases, [&](StringRef Database) {
           return Holds(realPath(parent_path(Database)));
         });
}

/// Whether a file of the repository is a copy of someone else's.
static bool isLibrary(StringRef File, const Command &C, const Snapshot &At) {
  // The part of its path that it shares with the source does not count.
  const std::string Source = resolvedPath(At.restore(C.File));
  StringRef Shared = parent_path(File);
  while (isBelow(Shared, At.Changed.Root) && !isBelow(Source, Shared))
    Shared = parent_path(Shared);
  return any_of(C.Includes,
                [&](const IncludeDir &Dir) {
                  const std::string Real = resolvedPath(At.restore(Dir.Path));
                  return Dir.Flag == "-isystem" && isBelow(File, Real) &&
                         !isBelow(At.restore(C.File), Real);
                }) ||
         isVendored(File, Shared);
}

std::string BuildChange::macroIn(const Command &C, const Input &Parsed) {
  std::vector<const Outline *> Own, Others;
  for (const std::string &Read : Parsed.Reads) {
    const std::string File = resolvedPath(Read);
    const bool Tracked = At.Changed.InBase.contains(File);
    if (Tracked || isGenerated(File))
      (Tracked && !isLibrary(File, C, At) ? Own : Others)
          .push_back(&Outlines.try_emplace(File, Sources.contents(File))
                          .first->second);
  }
  return macroOfTheBuild(C, Own, Others);
}

std::string BuildChange::causeOfOtherFlags(const Command &C) const {
  for (const std::string &File : C.FlagFiles)
    if (At.differs(File))
      return File;
  if (Databases.empty())
    return "";
  return Settings.empty() ? Moved.lookup(filename(C.File)) : Settings;
}

std::string BuildChange::doubt(const Command &C, const Input &Parsed) {
  const auto Since = [&](StringRef Cause, const Twine &What) {
    return formatv("'{0}' has changed, and {1}", displayPath(Cause), What.str())
        .str();
  };
  const std::string Flags = causeOfOtherFlags(C);
  for (const std::string &Read : Parsed.Reads) {
    const std::string File = resolvedPath(Read);
    if (isGenerated(File))
      for (const std::string &Cause :
           {ByStem.lookup(stemOf(File)), Template, Settings})
        if (!Cause.empty())
          return Since(Cause,
                       "'" + displayPath(File) + "' may be generated from it");
    if (!Flags.empty() && At.Changed.InBase.contains(File) &&
        parent_path(Read) != parent_path(Parsed.file()) &&
        count_if(At.Files.Headers, [&](StringRef Header) {
          return filename(Header) == filename(File);
        }) > 1)
      return Since(Flags, "the flags may have led to another '" +
                              filename(File) + "'");
  }
  if (const std::string Macro = Flags.empty() ? "" : macroIn(C, Parsed);
      !Macro.empty())
    return Since(Flags, "the flags may have given another '" + Macro + "'");
  return "";
}

} // namespace torchtidy::driver
