//===- ConfiguredBuild.cpp - The commands in a build folder ---------------===//

#include "ConfiguredBuild.h"
#include "CMakeSyntax.h"
#include "Checkout.h"
#include "ResponseFiles.h"
#include "libtorch-tidy/Project/Tree.h"
#include "libtorch-tidy/Support/JsonFile.h"
#include "libtorch-tidy/Support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace torchtidy::driver {

using Variables = StringMap<std::string>;

static void addCommand(json::Array &To, StringRef Dir, bool IsCuda,
                       const Twine &Flags, StringRef Source) {
  std::vector<std::string> Words = splitWords(
      ((IsCuda ? "nvcc " : "c++ ") + Flags).str(), /*AsWindows=*/false);
  if (IsCuda)
    Words.insert(Words.end(), {"-x", "cu"});
  Words.push_back(Source.str());
  To.push_back(
      json::Object{{"directory", jsonText(Dir)},
                   {"file", jsonText(Source)},
                   {"arguments", json::Array(map_range(Words, jsonText))}});
}

/// Reads up to one of `Stops`. Ninja writes `$` before a space, a colon or
/// itself.
static std::string takeNinjaText(StringRef &Text, StringRef Stops) {
  std::string Plain;
  for (Text = Text.ltrim(); !Text.empty() && !Stops.contains(Text[0]);
       Text = Text.drop_front()) {
    if (Text.size() > 1)
      Text.consume_front("$");
    Plain += Text[0];
  }
  Text = Text.substr(1);
  return Plain;
}

static json::Array ninjaCommands(StringRef Dir, StringRef Text) {
  struct Statement {
    std::string Rule, Source;
    Variables Own = {};
  };
  std::vector<Statement> Statements;
  Variables Global;
  for (StringRef Line : split(Text, '\n'))
    if (Line = Line.rtrim(); Line.consume_front("build ")) {
      takeNinjaText(Line, ":");
      Statement &S = Statements.emplace_back();
      S.Rule = takeNinjaText(Line, " ");
      S.Source = takeNinjaText(Line, " ");
    } else if (auto [Name, Value] = Line.split('='); !Value.empty()) {
      (Line.starts_with(" ") && !Statements.empty() ? Statements.back().Own
                                                    : Global)[Name.trim()] =
          takeNinjaText(Value, "");
    }
  const bool IsExtension = Text.contains("\npost_cflags =");
  json::Array Commands;
  for (Statement &S : Statements) {
    const StringRef Rule = S.Rule;
    const bool IsCuda = Rule.starts_with_insensitive("cuda_");
    const std::string Prefix = IsCuda ? "cuda_" : "";
    if (Rule == Prefix + "compile" && IsExtension)
      addCommand(Commands, Dir, IsCuda,
                 Global[Prefix + "cflags"] + " " +
                     Global[Prefix + "post_cflags"],
                 S.Source);
    else if (Rule.starts_with(IsCuda ? "CUDA_COMPILER__" : "CXX_COMPILER__"))
      addCommand(Commands, Dir, IsCuda,
                 S.Own["DEFINES"] + " " + S.Own["INCLUDES"] + " " +
                     S.Own["FLAGS"],
                 S.Source);
  }
  return Commands;
}

/// `Target` is a folder such as `src/CMakeFiles/app.dir`.
static void addMakeCommands(json::Array &To, const std::string &Target) {
  Variables Flags;
  const std::string Settings = readBuildFile(Target + "/flags.make");
  for (const StringRef Line : split(Settings, '\n'))
    if (Line.starts_with("CXX_") || Line.starts_with("CUDA_"))
      Flags[("$(" + Line.split('=').first.trim() + ")").str()] =
          replaceAll(Line.split('=').second, "\\#", "#");
  // A recipe is `cd DIR && c++ $(CXX_DEFINES) ... -o OBJECT -c SOURCE`.
  const std::string Rules = readFile(Target + "/build.make");
  for (const StringRef Line : split(Rules, '\n')) {
    const bool IsCuda = Line.contains("$(CUDA_DEFINES)");
    std::string Recipe =
        Line.substr(Line.find(IsCuda ? "$(CUDA_DEFINES)" : "$(CXX_DEFINES)"))
            .str();
    for (const auto &[Variable, Value] : Flags)
      Recipe = replaceAll(Recipe, Variable, Value);
    Recipe = replaceAll(Recipe, "$$", "$");
    const std::vector<std::string> Words =
        splitWords(Recipe, /*AsWindows=*/false);
    const auto Compile = find_if(
        Words, [](StringRef Word) { return Word == "-c" || Word == "-dc"; });
    if (Words.end() - Compile > 1)
      addCommand(To, sys::path::parent_path(sys::path::parent_path(Target)),
                 IsCuda, Recipe, Compile[1]);
  }
}

static json::Array makeCommands(StringRef Dir) {
  json::Array Commands;
  const std::string Text = readBuildFile(Dir + "/CMakeFiles/Makefile.cmake");
  // The list is relative, so it holds in a build folder that was moved.
  for (const CMakeCall &Call : parseCMake(Text))
    if (Call.first() == "CMAKE_DEPEND_INFO_FILES")
      for (const StringRef File : drop_begin(Call.Arguments))
        addMakeCommands(
            Commands,
            (Dir + "/" + sys::path::parent_path(File.trim('"'))).str());
  return Commands;
}

std::optional<ConfiguredBuild> readConfiguredBuild(StringRef Dir) {
  std::string Path = (Dir + "/build.ninja").str();
  json::Array Commands = ninjaCommands(Dir, readFile(Path));
  if (Commands.empty()) {
    Path = (Dir + "/Makefile").str();
    Commands = makeCommands(Dir);
  }
  if (Commands.empty())
    return std::nullopt;
  return ConfiguredBuild{Path,
                         formatv("{0}", json::Value(std::move(Commands)))};
}

} // namespace torchtidy::driver
