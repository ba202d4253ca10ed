//===- BuildFiles.cpp - Flags that build files state ----------------------===//

#include "BuildFiles.h"
#include "Tree.h"
#include "libtorch-tidy/Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using sys::path::parent_path;

namespace torchtidy::driver {

/// From the one that holds `File` up to the project's root.
static SmallVector<StringRef> foldersAbove(StringRef File) {
  const size_t Top = std::max<size_t>(projectRoot(File).size(), 1);
  SmallVector<StringRef> Folders;
  for (StringRef Dir = parent_path(File); Dir.size() >= Top;
       Dir = parent_path(Dir))
    Folders.push_back(Dir);
  return Folders;
}

static void forEachMatch(StringRef Text, const Regex &Pattern,
                         function_ref<void(ArrayRef<StringRef>)> Visit) {
  for (SmallVector<StringRef> Parts; Pattern.match(Text, &Parts);
       Text = Text.substr(Parts[0].end() - Text.begin()))
    Visit(Parts);
}

unsigned declaredStandard(StringRef File) {
  static const Regex Pattern(
      "(CXX_STANDARD +|cxx_std_|std=[a-z]+\\+\\+)(1[147]|2[036])");
  unsigned Newest = 0;
  for (const StringRef Dir : foldersAbove(File)) {
    for (const char *Name : {"/CMakeLists.txt", "/setup.py", "/Makefile"})
      forEachMatch(readFile(Dir + Name), Pattern, [&](auto Parts) {
        Newest = std::max<unsigned>(Newest, std::stoi(Parts[2].str()));
      });
    if (Newest)
      break;
  }
  return Newest;
}

static std::string withoutComments(StringRef Script) {
  Script.consume_front("\xEF\xBB\xBF");
  std::string Code;
  for (bool Quoted = false; !Script.empty();) {
    if (!Quoted && Script.consume_front("#[[")) {
      Script = Script.split("]]").second;
    } else if (!Quoted && Script.front() == '#') {
      Script = Script.substr(Script.find('\n'));
    } else {
      Quoted ^= Script.front() == '"';
      const StringRef Next = Script.take_front(Script.front() == '\\' ? 2 : 1);
      Code += Next;
      Script = Script.substr(Next.size());
    }
  }
  return Code;
}

static void addMacros(StringRef Script, std::vector<std::string> &Flags) {
  static const Regex Command("^[ \t]*([a-z_]+)[ \t]*\\(([^)]*)",
                             Regex::IgnoreCase | Regex::Newline);
  // The macros that start with an underscore are the standard library's.
  static const Regex Macro(
      "^(-D)?([A-Za-z][A-Za-z0-9_]*(=-?[A-Za-z0-9_.]+)?)$");
  int Depth = 0;
  forEachMatch(Script, Command, [&](ArrayRef<StringRef> Parts) {
    const std::string Lower = Parts[1].lower();
    StringRef Name = Lower;
    const bool Ends = Name.consume_front("end");
    if (is_contained({"if", "foreach", "while", "function", "macro"}, Name))
      Depth += Ends ? -1 : 1;
    const bool TakesFlags = Name == "add_definitions";
    if (Depth || (!TakesFlags && Name != "add_compile_definitions"))
      return;
    SmallVector<StringRef> Words, Groups;
    SplitString(
        Script.substr(Parts[2].begin() - Script.begin()).split(')').first,
        Words);
    for (const StringRef Word : Words)
      if (Macro.match(Word.trim('"'), &Groups) &&
          !(TakesFlags && Groups[1].empty()))
        Flags.push_back("-D" + Groups[2].str());
  });
}

std::vector<std::string> declaredMacros(StringRef File) {
  std::vector<std::string> Flags;
  const SmallVector<StringRef> Folders = foldersAbove(File);
  for (const StringRef Dir : reverse(Folders))
    addMacros(withoutComments(readFile(Dir + "/CMakeLists.txt")), Flags);
  return Flags;
}

} // namespace torchtidy::driver
