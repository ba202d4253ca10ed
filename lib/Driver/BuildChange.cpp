//===- BuildChange.cpp - What a change to the build may have done ---------===//

#include "BuildChange.h"
#include "Words.h"
#include "libtorch-tidy/Report/SourceFiles.h"
#include "libtorch-tidy/Support/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using sys::path::filename;
using sys::path::parent_path;

namespace torchtidy::driver {
namespace {

bool isBuildFile(StringRef Path) {
  return is_contained({"CMakeLists.txt", "CMakePresets.json", "Makefile",
                       "makefile", "GNUmakefile", "setup.py", "setup.cfg",
                       "pyproject.toml", "meson.build", "meson.options",
                       "meson_options.txt", "BUILD", ".bazelrc", "xmake.lua",
                       "SConstruct", "SConscript", "conanfile.py",
                       "compile_commands.json"},
                      filename(Path)) ||
         is_contained({".cmake", ".mk", ".am", ".ac", ".bazel", ".bzl", ".gn",
                       ".gni", ".pro", ".pri"},
                      sys::path::extension(Path));
}

StringRef stemOf(StringRef Path) { return filename(Path).split('.').first; }

struct BuildFile {
  explicit BuildFile(StringRef Text) {
    for (const StringRef Line : split(Text, '\n'))
      for (const StringRef Word : wordsOf(Line.split('#').first, "./+-"))
        if (isSourceFile(Word) || isHeaderFile(Word))
          Places[filename(Word)].push_back(Settings.size());
        else
          Settings.push_back(Word.str());
  }

  /// The words that name no source.
  std::vector<std::string> Settings;
  /// For each source's name, how many settings precede each mention.
  StringMap<std::vector<size_t>> Places;
};

} // namespace

BuildChange::BuildChange(const Snapshot &At, std::vector<std::string> Databases)
    : At(At), Databases(std::move(Databases)) {
  for (const auto &[Path, Old] : At.Changed.Replaced) {
    ByStem[stemOf(Path)] = Path.str();
    if (!isBuildFile(Path))
      continue;
    const BuildFile Then(Old.Contents), Now(readFile(Path));
    if (Then.Settings != Now.Settings)
      Settings = Path.str();
    for (const BuildFile *Version : {&Then, &Now})
      for (const StringRef Name : Version->Places.keys()) {
        if (Then.Places.lookup(Name) != Now.Places.lookup(Name))
          Moved[Name] = Path.str();
        if (Then.Places.contains(Name) != Now.Places.contains(Name))
          ListedAnew.insert(Name);
      }
  }
  if (!any())
    return;
  for (const StringRef Path : At.Changed.InBase.keys()) {
    const std::string Text = isBuildFile(Path) ? readFile(At.locate(Path)) : "";
    for (const StringRef Word : wordsOf(Text)) {
      BuildWords.insert(Word);
      // As in -DNAME.
      BuildWords.insert(Word.drop_front(Word.starts_with("D")));
    }
  }
}

bool BuildChange::listsAnew(StringRef File) const {
  return At.now(File) == File && ListedAnew.contains(filename(File));
}

bool BuildChange::isGenerated(StringRef File) const {
  const auto Holds = [&](StringRef Dir) { return isBelow(File, Dir); };
  if (At.Changed.InBase.contains(File) || any_of(At.Files.TorchCopies, Holds))
    return false;
  return At.Changed.covers(File) || any_of(Databases, [&](StringRef Database) {
           return Holds(realPath(parent_path(Database)));
         });
}

/// One that the file uses and the flags define, or that it tests and a build
/// file could have defined.
std::string BuildChange::macroOfTheBuild(const Command &C,
                                         StringRef File) const {
  StringSet<> Defined;
  for (const StringRef Flag : C.Macros)
    Defined.insert(macroName(Flag));
  // It only names the module.
  Defined.erase("TORCH_EXTENSION_NAME");
  const std::string Text = readFile(At.locate(File));
  bool Tests = false;
  for (const StringRef Line : split(Text, '\n')) {
    SmallVector<StringRef> Words = wordsOf(Line.split("//").first);
    if (Line.ltrim().starts_with("#") && !Words.empty()) {
      Tests = Words[0].starts_with("if") || Words[0].starts_with("elif");
      Words.erase(Words.begin());
    }
    for (const StringRef Word : Words)
      if (Defined.contains(Word) ||
          (Tests && !isDigit(Word[0]) && Word != "defined" &&
           BuildWords.contains(Word)))
        return Word.str();
    Tests &= Line.rtrim().ends_with("\\");
  }
  return "";
}

std::string BuildChange::doubt(const Command &C, const Input &Parsed) const {
  const std::string Flags = Databases.empty()  ? ""
                            : Settings.empty() ? Moved.lookup(filename(C.File))
                                               : Settings;
  for (const std::string &Read : Parsed.Reads) {
    const std::string File = resolvedPath(Read);
    const auto Since = [&](StringRef Cause, const Twine &What) {
      return formatv("'{0}' has changed, and {1}", displayPath(Cause),
                     What.str())
          .str();
    };
    if (isGenerated(File) && sys::fs::is_regular_file(File)) {
      const std::string Template = ByStem.lookup(stemOf(File));
      if (const StringRef Cause = Template.empty() ? Settings : Template;
          !Cause.empty())
        return Since(Cause,
                     "'" + displayPath(File) + "' may be generated from it");
    }
    if (Flags.empty() || !At.Changed.InBase.contains(File))
      continue;
    if (const std::string Macro = macroOfTheBuild(C, File); !Macro.empty())
      return Since(Flags,
                   "the compile database may have had another '" + Macro + "'");
    if (parent_path(Read) != parent_path(Parsed.file()) &&
        count_if(At.Files.Headers, [&](StringRef Header) {
          return filename(Header) == filename(File);
        }) > 1)
      return Since(Flags, "the compile database may have led to another '" +
                              filename(File) + "'");
  }
  return "";
}

} // namespace torchtidy::driver
