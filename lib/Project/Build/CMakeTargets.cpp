//===- CMakeTargets.cpp - The commands that describe the build ------------===//

#include "CMakeReader.h"
#include "CMakeTemplates.h"
#include "libtorch-tidy/Project/Tree.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace torchtidy::driver {

void CMakeReader::addProperty(CMakeProperties &To, const Twine &Property,
                              Words Items, bool AtFront) {
  const std::string Name = Property.str();
  const bool HasPaths = any_of(
      std::initializer_list<StringRef>{"SOURCES", "DIRECTORIES", "HEADERS"},
      [&](StringRef End) { return StringRef(Name).ends_with(End); });
  std::string Added;
  // A generator expression may span several items.
  int64_t Unclosed = 0;
  for (const std::string &Item : splitList(join(Items, ";"))) {
    const bool IsPath = HasPaths && Unclosed <= 0 && isDecided(Item) &&
                        !StringRef("$<\"").contains(Item[0]);
    Added += (IsPath ? inSource(Item) : Item) + ";";
    Unclosed += count(Item, '<') - count(Item, '>');
  }
  std::string &List = To[Name];
  In.Steps -= (Added.size() + (AtFront ? List.size() : 0)) / 16;
  List.insert(AtFront ? 0 : List.size(), Added);
  if (Exploring && StringRef(Name).ends_with("SOURCES"))
    noteSources(splitList(Added), /*InTarget=*/true);
}

void CMakeReader::addTarget(Words Args) {
  if (Args.size() > 2 && Args[1] == "ALIAS") {
    if (CMakeTarget *Original = Model.ByName.lookup(Args[2]))
      Model.ByName[Args[0]] = Original;
    return;
  }
  CMakeTarget &T = Model.Targets.emplace_back();
  Model.ByName[Args[0]] = &T;
  T.Folder = Folder;
  T.IsInterface =
      is_contained(Args, "INTERFACE") || is_contained(Args, "IMPORTED");
  // Unlike a folder's macros, these reach only the targets that come later.
  for (const std::string Name : {"COMPILE_OPTIONS", "LINK_LIBRARIES"})
    addProperty(T.Properties, Name, Folder->Properties.lookup("NEXT_" + Name));
  addProperty(T.Properties, "SOURCES", Args.drop_front());
}

/// For the `target_*` commands.
void CMakeReader::addToTarget(StringRef Property, Words Args) {
  CMakeTarget *T = Model.ByName.lookup(Args[0]);
  if (!T)
    return;
  const auto IsKeyword = [](StringRef Word) {
    return is_contained({"PUBLIC", "PRIVATE", "INTERFACE", "LINK_PUBLIC",
                         "LINK_PRIVATE", "SYSTEM", "BEFORE", "AFTER"},
                        Word);
  };
  if (Args.size() > 2 && Args[1] == "REUSE_FROM") {
    if (const CMakeTarget *Other = Model.ByName.lookup(Args[2]))
      T->Properties[Property] = Other->Properties.lookup(Property);
    return;
  }
  StringRef Scope = "PUBLIC";
  bool IsSystem = false, AtFront = false;
  for (Args = Args.drop_front(); !Args.empty();) {
    const Words Items = Args.take_until(IsKeyword);
    if (Items.empty()) {
      Scope = Args[0];
      IsSystem |= Scope == "SYSTEM";
      AtFront |= Scope == "BEFORE";
      Args = Args.drop_front();
      continue;
    }
    for (const StringRef Prefix : {"", "INTERFACE_"}) {
      if (Scope.ends_with(Prefix.empty() ? "INTERFACE" : "PRIVATE"))
        continue;
      addProperty(T->Properties, Prefix + Property, Items, AtFront);
      if (IsSystem)
        addProperty(T->Properties, Prefix + "SYSTEM_" + Property, Items);
      // The headers of a file set are included from its base folders.
      if (const auto *Base = find(Items, "BASE_DIRS"); Base != Items.end())
        addProperty(T->Properties, Prefix + "INCLUDE_DIRECTORIES",
                    Words(Base + 1, std::find(Base, Items.end(), "FILES")));
    }
    Args = Args.drop_front(Items.size());
  }
}

/// `Args` are the objects, and then `PROPERTIES` with pairs or `PROPERTY` with
/// one name and its values.
void CMakeReader::setProperties(StringRef Kind, Words Args) {
  const Words Objects = Args.take_until(
      [](StringRef Word) { return Word.starts_with("PROPERT"); });
  const Words Settings = Args.drop_front(Objects.size());
  if (Settings.size() < 2)
    return;
  const bool Appends =
      is_contained(Objects, "APPEND") || is_contained(Objects, "APPEND_STRING");
  const auto Apply = [&](CMakeProperties &To) {
    const size_t Count = Settings[0] == "PROPERTY" ? Settings.size() - 2 : 1;
    for (size_t I = 1; I + Count < Settings.size() && In.Steps > 0;
         I += Count + 1) {
      if (!Appends)
        To.erase(Settings[I]);
      addProperty(To, Settings[I], Settings.slice(I + 1, Count));
      --In.Steps;
    }
  };
  if (Kind == "DIRECTORY")
    return Apply(Folder->Properties);
  for (const std::string &Name : Objects)
    if (Kind == "SOURCE" && isSourceFile(Name))
      Apply(Model.SourceProperties[In.Files.resolve(inSource(Name))]);
    else if (CMakeTarget *T = Model.ByName.lookup(Name); T && Kind == "TARGET")
      Apply(T->Properties);
}

void CMakeReader::generateHeader(StringRef Command, Words Args) {
  const auto After = [&](StringRef Keyword, const std::string &Default) {
    const auto *Found = find(Args, Keyword);
    return Args.end() - Found > 1 ? Found[1] : Default;
  };
  if (Exploring)
    return;
  if (Command == "generate_export_header") {
    const std::string Base = After("BASE_NAME", Args[0]);
    Model.Generated[absolutePath(
        After("EXPORT_FILE_NAME", StringRef(Base).lower() + "_export.h"),
        Folder->Binary)] = exportHeader(Base, After("EXPORT_MACRO_NAME", ""));
    return;
  }
  if (Args.size() < 2 || !isDecided(Args[1]))
    return;
  const std::string Template = inSource(Args[0]);
  std::string Output = absolutePath(Args[1], Folder->Binary);
  if (!sys::path::has_extension(Output))
    Output += "/" + sys::path::filename(Template).str();
  if (!(isHeaderFile(Output) || isFragment(Output)) ||
      !sys::fs::exists(Template))
    return;
  const std::string Text = readBuildFile(Template);
  In.Steps -= Text.size() / 4;
  Model.Generated[Output] =
      is_contained(Args, "COPYONLY")
          ? Text
          : configureText(Text, is_contained(Args, "@ONLY"),
                          [&](StringRef Name) { return lookup(Name); });
}

bool CMakeReader::describeFolder(StringRef Command, Words Args) {
  CMakeProperties &Own = Folder->Properties;
  if (Command == "include_directories" ||
      Command == "cuda_include_directories") {
    const Words Dirs = Args.drop_while([](StringRef Word) {
      return Word == "SYSTEM" || Word == "BEFORE" || Word == "AFTER";
    });
    addProperty(Own, "INCLUDE_DIRECTORIES", Dirs, is_contained(Args, "BEFORE"));
    if (is_contained(Args, "SYSTEM"))
      addProperty(Own, "SYSTEM_INCLUDE_DIRECTORIES", Dirs);
  } else if (Command == "add_compile_definitions") {
    addProperty(Own, "COMPILE_DEFINITIONS", Args);
  } else if (Command == "add_definitions") {
    // One macro is taken as it is, and anything else is left to the shell.
    std::string Line;
    for (const StringRef Word : splitList(join(Args, ";")))
      if (Word.starts_with("-D") && Word.size() > 2 && Word[2] != ' ' &&
          !Word.contains(" -") && !Word.contains("\\\""))
        addProperty(Own, "COMPILE_DEFINITIONS", Word.str());
      else
        Line += Word.str() + " ";
    addProperty(Own, "COMPILE_FLAGS", Line);
  } else if (Command == "remove_definitions") {
    std::vector<std::string> Kept = splitList(Own["COMPILE_DEFINITIONS"]);
    In.Steps -= Kept.size() * Args.size();
    erase_if(Kept, [&](StringRef Flag) {
      return In.Steps > 0 && is_contained(Args, Flag);
    });
    Own["COMPILE_DEFINITIONS"] = join(Kept, ";") + ";";
  } else if (Command == "add_compile_options") {
    addProperty(Own, "NEXT_COMPILE_OPTIONS", Args);
  } else if (Command == "link_libraries") {
    addProperty(Own, "NEXT_LINK_LIBRARIES", Args);
  } else {
    return false;
  }
  return true;
}

bool CMakeReader::describeBuild(StringRef Command, Words Args) {
  if (Command.ends_with("add_library") || Command.ends_with("add_executable") ||
      Command.ends_with("_add_module"))
    addTarget(Args);
  else if (Command.starts_with("target_"))
    addToTarget(Command.substr(strlen("target_")).upper(), Args);
  else if (Command == "set_target_properties")
    setProperties("TARGET", Args);
  else if (Command == "set_source_files_properties")
    setProperties("SOURCE", Args);
  else if (Command == "set_property")
    setProperties(Args[0], Args.drop_front());
  else if (Command == "configure_file" || Command == "generate_export_header")
    generateHeader(Command, Args);
  else
    return describeFolder(Command, Args);
  return true;
}

} // namespace torchtidy::driver
