//===- CMakeVariables.cpp - The commands that set variables ---------------===//

#include "CMakeReader.h"
#include "libtorch-tidy/Project/Tree.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace torchtidy::driver {

/// Whether CMake or a package may have set a variable that we have not seen.
static bool isSetElsewhere(StringRef Name, const StringSet<> &Packages) {
  if (Name.consume_front("CMAKE_"))
    return Name.contains("COMPILER") || Name.contains("VERSION") ||
           Name.contains("SYSTEM") || Name.starts_with("INSTALL_") ||
           Name.starts_with("MATCH_");
  const auto [Package, Rest] = Name.split('_');
  return Name.ends_with("_FOUND") ||
         (Packages.contains(Package.upper()) &&
          any_of(std::initializer_list<StringRef>{"INCLUDE", "LIB", "VERSION",
                                                  "FLAGS", "DEFINITIONS"},
                 [&, Rest = Rest](StringRef Part) {
                   return Rest.contains(Part);
                 }));
}

std::optional<std::string> CMakeReader::lookup(StringRef Name) {
  std::optional<std::string> Value;
  for (const auto &Scope : reverse(Scopes))
    if (const auto It = Scope.find(Name); It != Scope.end()) {
      Value = It->second;
      break;
    }
  if (const auto It = Cache.find(Name); !Value && It != Cache.end())
    Value = It->second;
  if (!Value && isSetElsewhere(Name, Packages))
    Value = Undecided.str();
  In.Steps -= 1 + (Value ? Value->size() / 16 : 0);
  if (In.Steps < 0)
    return Undecided.str();
  if (const auto Chosen = Choices.find(Name.str());
      !Exploring && Chosen != Choices.end() &&
      truthOf(Value.value_or("")) != Chosen->second)
    return Chosen->second ? "ON" : "OFF";
  return Value;
}

void CMakeReader::assign(const Twine &Name, std::optional<std::string> Value) {
  Scopes.back()[Name.str()] = std::move(Value);
}

std::vector<std::string> CMakeReader::expand(const CMakeCall &Call) {
  std::vector<std::string> Args;
  for (const StringRef Argument : Call.Arguments) {
    std::string Value =
        expandArgument(Argument, [&](StringRef Name) { return lookup(Name); });
    In.Steps -= Value.size() / 16;
    if (isQuoted(Argument))
      Args.push_back(std::move(Value));
    else
      append_range(Args, splitList(Value));
  }
  In.Steps -= Args.size();
  return Args;
}

std::string CMakeReader::inSource(StringRef Path) const {
  return absolutePath(Path, Folder->Source);
}

void CMakeReader::set(StringRef Name, Words Values) {
  const Words Plain = Values.take_until(
      [](StringRef Word) { return Word == "CACHE" || Word == "PARENT_SCOPE"; });
  const Words Keywords = Values.drop_front(Plain.size());
  noteSources(Plain, /*InTarget=*/false);
  std::optional<std::string> Value;
  if (!Plain.empty())
    Value = join(Plain, ";");
  if (Name.starts_with("ENV{")) {
    Cache[Name] = Value.value_or("");
  } else if (Keywords.empty()) {
    assign(Name, std::move(Value));
  } else if (Keywords[0] == "PARENT_SCOPE") {
    assign(Name, lookup(Name));
    Scopes[Scopes.size() - 2][Name] = std::move(Value);
  } else if (!Cache.contains(Name) || is_contained(Keywords, "FORCE") ||
             is_contained(Keywords, "INTERNAL")) {
    Cache[Name] = Value.value_or("");
    // What was undecided is not so any longer.
    if (lookup(Name) == Undecided)
      assign(Name, std::nullopt);
  }
}

bool CMakeReader::editList(Words Args) {
  if (Args.size() < 2)
    return false;
  const StringRef Action = Args[0];
  const Words Rest = Args.drop_front(2);
  if (Action == "APPEND" || Action == "PREPEND") {
    noteSources(Rest, /*InTarget=*/false);
    std::string Front = value(Args[1]), Back = join(Rest, ";");
    if (Action == "PREPEND")
      std::swap(Front, Back);
    assign(Args[1], Front + (Front.empty() || Back.empty() ? "" : ";") + Back);
    return true;
  }
  std::vector<std::string> List = splitList(value(Args[1]));
  if (Action == "REMOVE_ITEM") {
    const StringSet<> Unwanted = [&] {
      StringSet<> All;
      for (const std::string &Item : splitList(join(Rest, ";")))
        All.insert(Item);
      return All;
    }();
    erase_if(List, [&](StringRef Item) { return Unwanted.contains(Item); });
  } else if (Action == "FILTER" && Rest.size() == 3) {
    In.Steps -= List.size() * Rest[2].size();
    erase_if(List, [&](StringRef Item) {
      return In.Steps > 0 &&
             matchesRegex(Item, Rest[2]) == (Rest[0] == "EXCLUDE");
    });
  } else if (Action == "TRANSFORM" && Rest.size() == 2 &&
             Rest[0] == "PREPEND") {
    for (std::string &Item : List)
      if ((In.Steps -= Rest[1].size() / 16) > 0)
        Item.insert(0, Rest[1]);
  } else if (Action == "GET" || Action == "LENGTH" || Action == "FIND" ||
             Action == "JOIN" || Action == "SUBLIST") {
    assign(Args.back(), Undecided.str());
    return true;
  } else {
    return Action == "REMOVE_DUPLICATES" || Action == "SORT";
  }
  assign(Args[1], join(List, ";"));
  return true;
}

bool CMakeReader::editString(Words Args) {
  const StringRef Action = Args[0];
  if (Args.size() < 3)
    return false;
  if (Action == "APPEND" || Action == "CONCAT")
    assign(Args[1], (Action == "APPEND" ? value(Args[1]) : "") +
                        join(Args.drop_front(2), ""));
  else if (Action == "TOUPPER")
    assign(Args[2], StringRef(Args[1]).upper());
  else if (Action == "TOLOWER")
    assign(Args[2], StringRef(Args[1]).lower());
  else if (Action == "REPLACE" && Args.size() > 4 && !Args[1].empty() &&
           Args[2].size() < 256)
    assign(Args[3],
           join(split(join(Args.drop_front(4), ""), Args[1]), Args[2]));
  else
    return false;
  return true;
}

bool CMakeReader::findFiles(StringRef Command, Words Args) {
  std::vector<std::string> Found;
  if (Args.size() < 2)
    return false;
  if (Command == "aux_source_directory") {
    Found = splitList(value(Args[1]));
    copy_if(In.Files.glob(inSource(Args[0] + "/*")), std::back_inserter(Found),
            isSourceFile);
  } else if (Args[0] == "GLOB" || Args[0] == "GLOB_RECURSE") {
    std::string Base;
    for (size_t I = 2; I < Args.size(); ++I) {
      if (Args[I] == "RELATIVE" && I + 1 < Args.size()) {
        Base = inSource(Args[++I]) + "/";
        continue;
      }
      for (std::string Pattern : splitList(Args[I])) {
        Pattern = inSource(Pattern);
        if (Args[0] == "GLOB_RECURSE")
          Pattern.insert(Pattern.rfind('/'), "/**");
        const std::vector<std::string> &Matches = In.Files.glob(Pattern);
        if ((In.Steps -= Matches.size()) > 0)
          append_range(Found, Matches);
      }
    }
    noteSources(Found, /*InTarget=*/false);
    for (std::string &Path : Found)
      if (StringRef(Path).starts_with(Base))
        Path.erase(0, Base.size());
  } else {
    return false;
  }
  assign(Args[1], join(Found, ";"));
  return true;
}

void CMakeReader::declareProject(Words Args) {
  const bool IsTop = Folder->Source == In.Source;
  assign("PROJECT_NAME", Args[0]);
  assign("PROJECT_IS_TOP_LEVEL", IsTop ? "ON" : "OFF");
  if (IsTop)
    assign("CMAKE_PROJECT_NAME", Args[0]);
  const auto Publish = [&](const std::string &Suffix, StringRef Value) {
    assign("PROJECT_" + Suffix, Value.str());
    Cache[Args[0] + "_" + Suffix] = Value.str();
  };
  Publish("SOURCE_DIR", Folder->Source);
  Publish("BINARY_DIR", Folder->Binary);
  if (const auto *Keyword = find(Args, "VERSION"); Args.end() - Keyword > 1) {
    StringRef Version = Keyword[1];
    Publish("VERSION", Version);
    for (const std::string Part : {"MAJOR", "MINOR", "PATCH", "TWEAK"}) {
      Publish("VERSION_" + Part,
              isDecided(Keyword[1]) ? Version.split('.').first : Undecided);
      Version = Version.split('.').second;
    }
  }
}

/// `Args` are the prefix, the options, the keywords of one value and of many,
/// and then what is to be parsed.
void CMakeReader::parseArguments(Words Args) {
  StringMap<std::string> Values;
  const std::vector<std::string> Options = splitList(Args[1]);
  StringSet<> Single;
  for (const std::string &Keyword : splitList(Args[2]))
    Single.insert(Keyword);
  for (const std::string &Keyword : splitList(Args[2] + ";" + Args[3]))
    Values[Keyword];
  for (const std::string &Option : Options)
    Values[Option] = "FALSE";
  std::string Unparsed;
  std::string *Into = &Unparsed;
  bool TakesOne = false;
  for (const std::string &Word : splitList(join(Args.drop_front(4), ";")))
    if (const auto It = Values.find(Word); It == Values.end()) {
      *Into += (Into->empty() ? "" : ";") + Word;
      Into = TakesOne ? &Unparsed : Into;
    } else if (is_contained(Options, Word)) {
      It->second = "TRUE";
      Into = &Unparsed;
    } else {
      Into = &It->second;
      TakesOne = Single.contains(Word);
    }
  Values["UNPARSED_ARGUMENTS"] = Unparsed;
  for (const auto &[Keyword, Value] : Values)
    assign(Args[0] + "_" + Keyword,
           Value.empty() ? std::nullopt : std::optional(Value));
}

bool CMakeReader::setVariables(StringRef Command, Words Args) {
  if (Command == "list")
    return editList(Args);
  if (Command == "string")
    return editString(Args);
  if (Command == "file" || Command == "aux_source_directory")
    return findFiles(Command, Args);
  if (Command == "set") {
    set(Args[0], Args.drop_front());
  } else if (Command == "unset") {
    assign(Args[0], std::nullopt);
  } else if (Command == "option") {
    Cache.try_emplace(Args[0], Args.size() > 2 ? Args[2] : "OFF");
  } else if (Command == "project") {
    declareProject(Args);
  } else if (Command == "find_package") {
    const std::string Upper = StringRef(Args[0]).upper();
    Packages.insert(Upper);
    if (is_contained(Args, "REQUIRED") || Upper == "TORCH")
      for (const std::string &Name : {Args[0], Upper})
        assign(Name + "_FOUND", "TRUE");
  } else if (Command == "cmake_parse_arguments" && Args.size() > 3) {
    std::vector<std::string> Plain = Args.vec();
    if (size_t Skipped = 0; Args[0] == "PARSE_ARGV" && Args.size() == 6 &&
                            to_integer(Args[1], Skipped)) {
      Plain = Args.drop_front(2).vec();
      const std::vector<std::string> All = splitList(value("ARGV"));
      append_range(Plain, drop_begin(All, std::min(Skipped, All.size())));
    }
    parseArguments(Plain);
  } else if (Command == "get_filename_component" && Args.size() > 2) {
    const StringRef Path = Args[1], Part = Args[2];
    if (Part == "DIRECTORY" || Part == "PATH")
      assign(Args[0], sys::path::parent_path(Path).str());
    else if (Part == "NAME")
      assign(Args[0], sys::path::filename(Path).str());
    else if (Part == "NAME_WE")
      assign(Args[0], sys::path::filename(Path).split('.').first.str());
    else if ((Part == "ABSOLUTE" || Part == "REALPATH") && Args.size() == 3)
      assign(Args[0], inSource(Path));
    else
      return false;
  } else {
    return false;
  }
  return true;
}

/// Any word of a command that is not understood may name its result.
void CMakeReader::forgetOutputs(StringRef Command, Words Args) {
  const bool Overwrites =
      is_contained({"string", "list", "math", "file", "execute_process",
                    "cmake_path", "get_filename_component"},
                   Command);
  if (!Overwrites && !Command.starts_with("find_") &&
      !Command.starts_with("get_") && !Command.starts_with("try_") &&
      !Command.contains("check_") && Command != "cmake_dependent_option")
    return;
  for (const std::string &Word : Args)
    if (!Word.empty() && !isDigit(Word[0]) &&
        all_of(Word, [](char C) { return isAlnum(C) || C == '_'; }) &&
        (Overwrites || !lookup(Word)))
      assign(Word, Undecided.str());
}

} // namespace torchtidy::driver
