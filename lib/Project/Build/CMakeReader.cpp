//===- CMakeReader.cpp - From CMake files to their targets ----------------===//

#include "CMakeReader.h"
#include "libtorch-tidy/Project/Tree.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace torchtidy::driver {

/// Of blocks, calls and files together.
static constexpr unsigned MaxDepth = 64;

/// Code is always parsed as for this platform. An empty value is not set.
static const StringMap<StringRef> &platform() {
  static const StringMap<StringRef> Variables{
      {"UNIX", "1"},
      {"LINUX", "1"},
      {"WIN32", ""},
      {"MSVC", ""},
      {"MINGW", ""},
      {"CYGWIN", ""},
      {"APPLE", ""},
      {"IOS", ""},
      {"ANDROID", ""},
      {"EMSCRIPTEN", ""},
      {"CMAKE_SYSTEM_NAME", "Linux"},
      {"CMAKE_HOST_SYSTEM_NAME", "Linux"},
      {"CMAKE_CXX_COMPILER_ID", "GNU"},
      {"CMAKE_COMPILER_IS_GNUCXX", "1"},
      {"CMAKE_SIZEOF_VOID_P", "8"}};
  return Variables;
}

ArrayRef<CMakeCall> CMakeInputs::script(const std::string &Path) {
  const auto [It, New] = Scripts.try_emplace(Path);
  if (New)
    It->second.Calls = parseCMake(It->second.Text = readBuildFile(Path));
  return It->second.Calls;
}

CMakeReader::CMakeReader(CMakeInputs &In, CMakeModel &Model)
    : In(In), Model(Model), Cache(In.Cache) {
  for (const auto &[Name, Value] : platform())
    assign(Name, Value.empty() ? std::nullopt : std::optional(Value.str()));
  assign("CMAKE_SOURCE_DIR", In.Source);
  assign("CMAKE_BINARY_DIR", In.Binary);
  for (const char *Name :
       {"CMAKE_CXX_FLAGS_RELEASE", "CMAKE_CXX_FLAGS_RELWITHDEBINFO",
        "CMAKE_CUDA_FLAGS_RELEASE", "CMAKE_CUDA_FLAGS_RELWITHDEBINFO"})
    Cache.try_emplace(Name, "-DNDEBUG");
}

void CMakeReader::configure(CMakeChoices Assumed) {
  Choices = std::move(Assumed);
  enterFolder(In.Source, In.Binary);
  Model.index();
}

StringMap<CMakeChoices> CMakeReader::explore() {
  Exploring = true;
  enterFolder(In.Source, In.Binary);
  return std::move(Needs);
}

void CMakeReader::noteSources(Words Paths, bool InTarget) {
  if (!Exploring)
    return;
  for (const std::string &Path : Paths) {
    if (!isSourceFile(Path) || !isDecided(Path))
      continue;
    // A list may gain a source under one condition, and be used under another.
    const std::string &File = In.Files.resolve(inSource(Path));
    if (const auto [It, New] = Needs.try_emplace(File);
        InTarget ? Taken.insert(File).second : New) {
      It->second.insert(Choices.begin(), Choices.end());
      In.Steps -= Choices.size();
    }
  }
}

void CMakeReader::runFile(const std::string &Path) {
  const std::string &Real = In.Files.resolve(Path);
  if (!Open.insert(Real).second)
    return;
  const SaveAndRestore Reaching(Choices);
  const std::optional<std::string> Outer = lookup("CMAKE_CURRENT_LIST_DIR");
  assign("CMAKE_CURRENT_LIST_DIR", sys::path::parent_path(Path).str());
  run(In.script(Path));
  assign("CMAKE_CURRENT_LIST_DIR", Outer);
  Open.erase(Real);
}

void CMakeReader::include(StringRef Name) {
  if (Name.ends_with(".cmake") || Name.contains('/') || Name.contains('.'))
    return runFile(inSource(Name));
  for (const std::string &Dir : splitList(value("CMAKE_MODULE_PATH")))
    if (const std::string Path = inSource(Dir + "/" + Name.str() + ".cmake");
        sys::fs::exists(Path))
      return runFile(Path);
  if (Name == "CTest")
    Cache.try_emplace("BUILD_TESTING", "ON");
}

void CMakeReader::enterFolder(const std::string &Source,
                              const std::string &Binary) {
  constexpr size_t MaxFolders = 10'000;
  if (Folder && (In.script(Source + "/CMakeLists.txt").empty() ||
                 Model.Folders.size() > MaxFolders || isInstalled(Source)))
    return;
  Model.Folders.push_back(
      {Source, Binary, Folder ? Folder->Properties : CMakeProperties()});
  for (const auto &Inherited : Model.Folders.back().Properties)
    In.Steps -= Inherited.second.size() / 16;
  const SaveAndRestore Inner(Folder, &Model.Folders.back());
  Scopes.emplace_back();
  assign("CMAKE_CURRENT_SOURCE_DIR", Source);
  assign("CMAKE_CURRENT_BINARY_DIR", Binary);
  runFile(Source + "/CMakeLists.txt");

  const std::string Type = StringRef(value("CMAKE_BUILD_TYPE")).upper();
  Folder->Properties["BUILD_TYPE"] = Type;
  for (const std::string Language : {"CXX", "CUDA"})
    Folder->Properties[Language + "_FLAGS"] =
        value("CMAKE_" + Language + "_FLAGS") + " " +
        (Type.empty()
             ? ""
             : value(("CMAKE_" + Twine(Language) + "_FLAGS_" + Type).str()));
  Folder->Properties["CUDA_FLAGS"] += ";" + value("CUDA_NVCC_FLAGS");
  if (truthOf(value("CMAKE_INCLUDE_CURRENT_DIR")) == true)
    addProperty(Folder->Properties, "INCLUDE_DIRECTORIES", {Binary, Source},
                /*AtFront=*/true);
  Scopes.pop_back();
}

/// From the command that opens a block up to, but without, that which ends it.
static ArrayRef<CMakeCall> blockAt(ArrayRef<CMakeCall> Calls) {
  const std::string End = "end" + Calls[0].Name;
  size_t Size = 1;
  for (int Nested = 0; Size < Calls.size(); ++Size)
    if (Calls[Size].Name == Calls[0].Name)
      ++Nested;
    else if (Calls[Size].Name == End && Nested-- == 0)
      break;
  return Calls.take_front(Size);
}

CMakeReader::Flow CMakeReader::run(Block Calls) {
  const SaveAndRestore Deeper(Depth, Depth + 1);
  for (size_t I = 0; I < Calls.size() && Depth < MaxDepth && --In.Steps > 0;
       ++I) {
    const StringRef Name = Calls[I].Name;
    Block Whole;
    if (is_contained({"if", "foreach", "while", "function", "macro"}, Name))
      Whole = blockAt(Calls.drop_front(I));
    const std::vector<std::string> Args = expand(Calls[I]);
    I += Whole.size();
    In.Steps -= Whole.size();

    Flow Outcome = Flow::Next;
    if (Name == "return" || Name == "break" || Name == "continue")
      return Name == "return"  ? Flow::Return
             : Name == "break" ? Flow::Break
                               : Flow::Continue;
    if (Name == "if")
      Outcome = runIf(Whole);
    else if (Name == "while")
      doubt(Whole);
    else if (const auto F = Functions.find(Name); F != Functions.end())
      Outcome = call(Function(F->second), Args);
    else if (Args.empty())
      continue;
    else if (Name == "foreach")
      Outcome = runLoop(Args, Whole.drop_front());
    else if (!Whole.empty())
      define(Args, Whole.drop_front(), Name == "macro");
    else if (Name == "include")
      include(Args[0]);
    else if (Name == "add_subdirectory")
      addSubdirectory(Args);
    else if (!describeBuild(Name, Args) && !setVariables(Name, Args))
      forgetOutputs(Name, Args);
    if (Outcome != Flow::Next)
      return Outcome;
  }
  return Flow::Next;
}

void CMakeReader::addSubdirectory(Words Args) {
  const std::string Source = inSource(Args[0]);
  StringRef Binary = isBelow(Source, Folder->Source)
                         ? StringRef(Source).substr(Folder->Source.size() + 1)
                         : sys::path::filename(Source);
  if (Args.size() > 1 && Args[1] != "EXCLUDE_FROM_ALL" && Args[1] != "SYSTEM")
    Binary = Args[1];
  enterFolder(Source, absolutePath(Binary, Folder->Binary));
}

void CMakeReader::define(Words Args, Block Body, bool IsMacro) {
  // A vendored copy of these, or a wrapper of CMake's own, says nothing more.
  if (const std::string Name = StringRef(Args[0]).lower();
      !is_contained({"pybind11_add_module", "nanobind_add_module",
                     "add_library", "add_executable", "find_package"},
                    Name))
    Functions[Name] = {Args.drop_front().vec(), Body, IsMacro};
}

CMakeReader::Flow CMakeReader::call(const Function &F, Words Args) {
  const SaveAndRestore Inside(CallDepth, CallDepth + 1);
  if (!F.IsMacro)
    Scopes.emplace_back();
  std::vector<std::pair<std::string, std::optional<std::string>>> Hidden;
  const auto Bind = [&](const std::string &Name, std::string Value) {
    Hidden.emplace_back(Name, lookup(Name));
    assign(Name, std::move(Value));
  };
  const size_t Named = std::min(F.Parameters.size(), Args.size());
  for (size_t I = 0; I < Named; ++I)
    Bind(F.Parameters[I], Args[I]);
  for (size_t I = 0; I < std::min<size_t>(Args.size(), 10); ++I)
    Bind("ARGV" + std::to_string(I), Args[I]);
  Bind("ARGC", std::to_string(Args.size()));
  Bind("ARGV", join(Args, ";"));
  Bind("ARGN", join(Args.drop_front(Named), ";"));
  const Flow Outcome = run(F.Body);
  if (!F.IsMacro) {
    Scopes.pop_back();
    return Flow::Next;
  }
  for (auto &[Name, Value] : reverse(Hidden))
    assign(Name, std::move(Value));
  return Outcome;
}

CMakeReader::Flow CMakeReader::runLoop(Words Args, Block Body) {
  std::vector<std::string> Items;
  const bool HasKeywords = Args.size() > 1 && Args[1] == "IN";
  bool InLists = false;
  for (const std::string &Word : Args.drop_front(HasKeywords ? 2 : 1))
    if (Word == "RANGE" || Word == "ZIP_LISTS") {
      doubt(Body);
      return Flow::Next;
    } else if (HasKeywords && (Word == "LISTS" || Word == "ITEMS")) {
      InLists = Word == "LISTS";
    } else {
      append_range(Items, splitList(InLists ? value(Word) : Word));
    }
  for (const std::string &Item : Items) {
    assign(Args[0], Item);
    const Flow Outcome = run(Body);
    if (Outcome == Flow::Return)
      return Outcome;
    if (Outcome == Flow::Break || --In.Steps < 0)
      break;
  }
  return Flow::Next;
}

static std::string conditionText(const CMakeCall &Head) {
  return join(Head.Arguments, " ");
}

Truth CMakeReader::decide(const CMakeCall &Head) {
  if (Head.Name == "else")
    return true;
  if (Exploring)
    return evaluateCondition(
        Head.Arguments,
        [](StringRef Name) {
          const auto Known = platform().find(Name);
          return (Known == platform().end() ? Undecided : Known->second).str();
        },
        [](StringRef, StringRef) { return Truth(); });
  if (const auto It = Choices.find(conditionText(Head)); It != Choices.end())
    return It->second;
  return evaluateCondition(
      Head.Arguments, [&](StringRef Name) { return lookup(Name); },
      [&](StringRef Test, StringRef Operand) -> Truth {
        if (Test == "DEFINED") {
          const std::optional<std::string> Value = lookup(Operand);
          return Value == Undecided ? Truth() : Value.has_value();
        }
        if (Test == "TARGET" &&
            (Model.ByName.contains(Operand) || !Operand.contains("::")))
          return Model.ByName.contains(Operand);
        if (Test == "COMMAND" && Functions.contains(Operand.lower()))
          return true;
        if (Test == "IS_ABSOLUTE")
          return sys::path::is_absolute(Operand);
        if (Test == "EXISTS" || Test == "IS_DIRECTORY")
          return Test == "EXISTS" ? sys::fs::exists(inSource(Operand))
                                  : sys::fs::is_directory(inSource(Operand));
        return std::nullopt;
      });
}

CMakeReader::Flow CMakeReader::runIf(Block Calls) {
  // Each arm starts with its `if`, `elseif` or `else`.
  SmallVector<Block> Arms;
  size_t Start = 0;
  for (size_t I = 1; I < Calls.size(); ++I)
    if (Calls[I].Name == "if")
      I += blockAt(Calls.drop_front(I)).size();
    else if (Calls[I].Name == "elseif" || Calls[I].Name == "else") {
      Arms.push_back(Calls.slice(Start, I - Start));
      Start = I;
    }
  Arms.push_back(Calls.drop_front(Start));
  if (Exploring)
    return exploreIf(Arms);
  for (const Block Arm : Arms)
    if (const Truth Taken = decide(Arm[0]); !Taken) {
      doubt(Block(Arm.begin(), Calls.end()));
      break;
    } else if (*Taken) {
      return run(Arm.drop_front());
    }
  return Flow::Next;
}

/// Also assumes what follows for each option, as in `A AND NOT B`, so that the
/// project's other tests of it agree.
static void assume(const CMakeCall &Head, bool Outcome, CMakeChoices &Choices) {
  const std::string Text = conditionText(Head);
  Choices[Text] = Outcome;
  if (is_contained(Head.Arguments, Outcome ? "OR" : "AND") ||
      is_contained(Head.Arguments, "("))
    return;
  for (StringRef Term : split(Text, Outcome ? " AND " : " OR ")) {
    const bool Negated = Term.consume_front("NOT ");
    if (Term.consume_front("${"))
      Term.consume_back("}");
    if (all_of(Term, [](char C) { return isAlnum(C) || C == '_'; }))
      Choices[Term.str()] = Outcome != Negated;
  }
}

CMakeReader::Flow CMakeReader::exploreIf(ArrayRef<Block> Arms) {
  CMakeChoices After = Choices, Rest = Choices;
  bool IsFirst = true;
  for (const Block Arm : Arms) {
    const Truth Taken = decide(Arm[0]);
    if (Taken == false)
      continue;
    if (Taken == true && IsFirst)
      return run(Arm.drop_front());
    IsFirst = false;
    Choices = Rest;
    In.Steps -= Rest.size();
    // In a function, the same text may test something else at each call.
    const bool IsChoice =
        !Taken &&
        !(CallDepth && StringRef(conditionText(Arm[0])).contains('$'));
    if (IsChoice) {
      assume(Arm[0], true, Choices);
      assume(Arm[0], false, Rest);
    }
    if (run(Arm.drop_front()) == Flow::Return && IsChoice && !CallDepth)
      assume(Arm[0], false, After);
    if (Taken)
      break;
  }
  Choices = std::move(After);
  return Flow::Next;
}

void CMakeReader::doubt(Block Calls) {
  for (const CMakeCall &Call : Calls)
    if ((Call.Name == "set" || Call.Name == "option") && !lookup(Call.first()))
      assign(Call.first(), Undecided.str());
}

} // namespace torchtidy::driver
