//===- BuildScript.cpp - What in a build file can affect flags ------------===//

#include "libtorch-tidy/Project/BuildScript.h"
#include "Build/CMakeSyntax.h"
#include "libtorch-tidy/Project/Tree.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using sys::path::filename;

namespace torchtidy::driver {
namespace {

bool isCMake(StringRef Path) {
  return filename(Path) == "CMakeLists.txt" || Path.ends_with(".cmake");
}

/// Words, parentheses and commas of any other language, without comments. What
/// is quoted stays in one word.
std::vector<StringRef> tokensOf(StringRef Text) {
  std::vector<StringRef> Tokens;
  const StringRef Alone = "(),";
  while (!(Text = Text.ltrim()).empty()) {
    if (Text.starts_with("#")) {
      Text = Text.substr(Text.find('\n'));
      continue;
    }
    size_t End = Alone.contains(Text[0]);
    if (!End)
      for (char Quote = 0; End < Text.size(); ++End) {
        const char C = Text[End];
        if (!Quote && (isSpace(C) || C == '#' || Alone.contains(C)))
          break;
        if (C == '\\')
          ++End;
        else if (C == Quote)
          Quote = 0;
        else if (!Quote && (C == '"' || C == '\''))
          Quote = C;
      }
    Tokens.push_back(Text.take_front(End));
    Text = Text.substr(End);
  }
  return Tokens;
}

bool isInert(const CMakeCall &C) {
  if (C.Name == "include")
    return is_contained({"CTest", "CPack", "GNUInstallDirs", "GoogleTest",
                         "CMakePackageConfigHelpers"},
                        C.first());
  if (C.Name == "set")
    return C.first().starts_with("CPACK_") || C.first().starts_with("CTEST_") ||
           C.first().ends_with("_OUTPUT_DIRECTORY") ||
           C.first().ends_with("_RPATH") ||
           C.first() == "CMAKE_EXPORT_COMPILE_COMMANDS";
  return is_contained(
      {"add_dependencies", "add_link_options", "add_test",
       "catch_discover_tests", "configure_package_config_file",
       "enable_testing", "export", "gtest_add_tests", "gtest_discover_tests",
       "install", "link_directories", "mark_as_advanced", "message",
       "set_tests_properties", "source_group", "target_link_directories",
       "target_link_options", "write_basic_package_version_file"},
      StringRef(C.Name));
}

bool declaresTarget(const CMakeCall &C) {
  return C.Name == "add_executable" || C.Name == "add_library";
}

/// The target that it declares or sets up, if that is all that it does.
StringRef targetOf(const CMakeCall &C) {
  if (C.Name == "set_target_properties")
    return C.Arguments.size() > 1 && C.Arguments[1] == "PROPERTIES" ? C.first()
                                                                    : "";
  if (C.Name == "set_property")
    return C.first() == "TARGET" && C.Arguments.size() > 2 &&
                   C.Arguments[2] == "PROPERTY"
               ? C.Arguments[1]
               : "";
  return declaresTarget(C) || StringRef(C.Name).starts_with("target_")
             ? C.first()
             : "";
}

/// The targets whose name `Other` lacks, and whose sources are all spelled out.
/// Their flags reach no other source.
StringSet<> ownTargets(ArrayRef<CMakeCall> Calls, StringRef Other) {
  StringSet<> Targets;
  for (const CMakeCall &C : Calls)
    if (declaresTarget(C))
      Targets.insert(C.first());
  for (const CMakeCall &C : Calls)
    if ((declaresTarget(C) || C.Name == "target_sources") &&
        !C.Arguments.empty() &&
        any_of(drop_begin(C.Arguments), [](StringRef Word) {
          return Word.contains('$') && !isSourceFile(Word.trim('"'));
        }))
      Targets.erase(C.first());
  for (const CMakeCall &C : parseCMake(Other))
    if (!targetOf(C).empty())
      for (const StringRef Word : C.Arguments)
        Targets.erase(Word);
  return Targets;
}

/// The name of the source or header that the whole word stands for, if any.
StringRef sourceIn(StringRef Word) {
  Word = Word.trim("\"'[]");
  return (isSourceFile(Word) || isHeaderFile(Word)) && !Word.starts_with("-") &&
                 Word.find_first_of(" =*") == StringRef::npos
             ? filename(Word)
             : "";
}

/// As `target_sources(app PRIVATE a.cpp)` and `list(APPEND SOURCES a.cpp)` do.
bool onlyAddsSources(const CMakeCall &C) {
  return (C.Name == "target_sources" ||
          (C.Name == "list" && C.first() == "APPEND")) &&
         C.Arguments.size() > 2 &&
         none_of(drop_begin(C.Arguments, 2),
                 [](StringRef Word) { return sourceIn(Word).empty(); });
}

} // namespace

bool isBuildFile(StringRef Path) {
  return isCMake(Path) ||
         is_contained({"CMakePresets.json", "Makefile", "makefile",
                       "GNUmakefile", "setup.py", "setup.cfg", "pyproject.toml",
                       "meson.build", "meson.options", "meson_options.txt",
                       "BUILD", ".bazelrc", "xmake.lua", "SConstruct",
                       "SConscript", "conanfile.py", "compile_commands.json"},
                      filename(Path)) ||
         is_contained({".mk", ".am", ".ac", ".bazel", ".bzl", ".gn", ".gni",
                       ".pro", ".pri"},
                      sys::path::extension(Path));
}

BuildScript::BuildScript(StringRef Path, StringRef Text, StringRef Other,
                         function_ref<bool(StringRef)> IsInBoth) {
  const auto AddPlace = [&](StringRef Source, StringRef Target) {
    Places[Source].push_back((Twine(Settings.size()) + " " + Target).str());
  };
  if (!isCMake(Path)) {
    StringRef Last;
    for (const StringRef Word : tokensOf(Text)) {
      if (!sourceIn(Word).empty() && Last != "-include")
        AddPlace(sourceIn(Word), "");
      else if (Word != "," && !Word.trim("[]\\ \r\n").empty())
        Settings.push_back(Word.str());
      Last = Word;
    }
    return;
  }

  const std::vector<CMakeCall> Calls = parseCMake(Text);
  const StringSet<> Own = ownTargets(Calls, Other);
  // For each open `if`, where its words start and whether it has any effect.
  SmallVector<std::pair<size_t, bool>> Blocks;
  for (const CMakeCall &C : Calls) {
    // A folder that is new has its own build file, which is judged by itself.
    if (isInert(C) ||
        (C.Name == "add_subdirectory" && !C.first().contains('$') &&
         !IsInBoth(absolutePath(C.first().trim('"').str() + "/CMakeLists.txt",
                                sys::path::parent_path(Path)))))
      continue;
    if (C.Name == "endif" && !Blocks.empty()) {
      if (const auto [Start, Acts] = Blocks.pop_back_val(); !Acts) {
        Settings.resize(Start);
        continue;
      }
    }
    const bool Counts = !Own.contains(targetOf(C));
    if (C.Name == "if")
      Blocks.emplace_back(Settings.size(), false);
    else if (Counts && !is_contained({"else", "elseif", "endif"}, C.Name))
      for (auto &[Start, Acts] : Blocks)
        Acts = true;
    if (onlyAddsSources(C)) {
      for (const StringRef Word : drop_begin(C.Arguments, 2))
        AddPlace(sourceIn(Word), C.Arguments[C.Name == "list" ? 1 : 0]);
      continue;
    }
    if (Counts)
      Settings.push_back(C.Name + "(");

    const bool Generates =
        C.Name == "configure_file" || C.Name == "add_custom_command";
    const bool Reads = C.Name == "file" || C.Name == "execute_process";
    const bool ListsHeaders = declaresTarget(C) || C.Name == "target_sources" ||
                              C.Name == "set" || C.Name == "list";
    StringRef Last;
    for (const StringRef Word : C.Arguments) {
      const StringRef Source = sourceIn(Word);
      if (isSourceFile(Source) ||
          (!Source.empty() && ListsHeaders && Last != "-include"))
        AddPlace(Source, C.first());
      else if (Counts)
        Settings.push_back(Word.str());
      if (Generates || (Reads && Source.empty()))
        (Generates ? Templates : Inputs).insert(filename(Word.trim('"')));
      Last = Word;
    }
  }
}

} // namespace torchtidy::driver
