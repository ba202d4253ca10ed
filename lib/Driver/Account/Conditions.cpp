//===- Conditions.cpp - Which macros make a conditional true --------------===//

#include "Conditions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace torchtidy::driver {

static constexpr unsigned MaxChanges = 8, MaxTrials = 3000, MaxLookups = 2000,
                          MaxNumbers = 32;

static bool hasPart(StringRef Name, std::initializer_list<StringRef> Parts) {
  return any_of(split(Name, '_'), [&](StringRef Part) {
    return any_of(Parts,
                  [&](StringRef P) { return Part.equals_insensitive(P); });
  });
}

/// Code is parsed for Linux, and for the host side of CUDA.
static bool isOtherPlatform(StringRef Name) {
  return Name == "__CUDA_ARCH__" ||
         hasPart(Name, {"WIN32", "WIN64", "WINDOWS", "MSC", "MSVC", "MINGW32",
                        "CYGWIN", "APPLE", "MACOS", "DARWIN", "IOS", "ANDROID",
                        "EMSCRIPTEN", "ROCM", "HIP", "HIPCC", "FBCODE"});
}

bool isForeignMacro(StringRef Name) {
  const bool IsReserved =
      Name.size() > 1 && Name[0] == '_' && (Name[1] == '_' || isUpper(Name[1]));
  return IsReserved || isOtherPlatform(Name) || Name == "NDEBUG" ||
         hasPart(Name, {"VERSION", "VER", "MAJOR", "MINOR", "LINUX", "UNIX"}) ||
         (Name.contains('_') &&
          is_contained({"C10", "AT", "CAFFE2", "CV", "EIGEN", "BOOST", "PY",
                        "Py", "PYBIND11", "Q"},
                       Name.split('_').first));
}

Conditions::Conditions(const Command &C, std::vector<const FileText *> All,
                       StringSet<> Pinned)
    : Files(std::move(All)), Pinned(std::move(Pinned)) {
  for (const StringRef Flag : C.Macros)
    if (Flag.starts_with("-U"))
      Given.erase(macroName(Flag).str());
    else
      Given[macroName(Flag).str()] =
          Flag.contains('=') ? Flag.split('=').second.str() : "1";
  // What the build writes into a header is as much an option as a flag is.
  for (const std::string &Text : make_second_range(C.Generated)) {
    const Outline Header(Text);
    for (const ArrayRef<TextToken> D : Header.Directives)
      if (D[0] == "define" && (D.size() == 2 || D.size() == 3))
        Given[D[1].Text.str()] = D.size() == 3 ? D[2].Text.str() : "1";
  }
  StringMap<SmallVector<const FileText *, 1>> ByName;
  for (const FileText *File : Files)
    ByName[sys::path::filename(File->Path)].push_back(File);
  for (const FileText *File : Files)
    for (const ArrayRef<TextToken> D : File->Code.Directives) {
      const Region Here{File, File->armOf(D[0])};
      if (Here.In && Here.In->isDead())
        continue;
      if (D[0] == "error")
        Errors.push_back(Here);
      else if ((D[0] == "define" || D[0] == "undef") && D.size() > 1)
        Definitions[D[1].Text].push_back({File, D});
      else if (D[0] == "include")
        for (const FileText *Header :
             ByName.lookup(sys::path::filename(includedBy(D))))
          if (Header->isIncludedBy(D))
            Includers[Header].push_back(Here);
    }
}

Conditions::Macro Conditions::fromFlags(StringRef Name, bool MayChange) {
  const bool IsForeign = isForeignMacro(Name), IsPinned = Pinned.contains(Name);
  if (MayChange && !IsForeign && !IsPinned)
    Consulted.insert(Name);
  const Settings &From = !IsPinned && Trial.count(Name.str()) ? Trial : Given;
  const auto Found = From.find(Name.str());
  if (Found == From.end() || !Found->second)
    return IsForeign && MayChange && !isOtherPlatform(Name) ? Macro{}
                                                            : Macro{0, 0};
  int64_t Number = 0;
  if (Found->second != Name &&
      StringRef(*Found->second).getAsInteger(0, Number))
    return {1, std::nullopt};
  return {1, Number};
}

Conditions::Macro Conditions::lookUp(const FileText &File,
                                     const TextToken &Name) {
  if (++Lookups > MaxLookups)
    return {};
  SmallVector<Line, 1> Earlier = Definitions.lookup(Name.Text);
  erase_if(Earlier, [&](const Line &L) {
    return L.File == &File && L.Tokens[0].Text.begin() > Name.Text.begin();
  });
  // The flags decide a macro that the source sets only if it is not yet set.
  if (Earlier.empty() || !Expanding.insert(Name.Text).second)
    return fromFlags(Name.Text, /*MayChange=*/true);
  Macro Now = fromFlags(Name.Text, /*MayChange=*/false);
  for (const auto &[In, D] : Earlier) {
    const Value Runs = isTaken({In, In->armOf(D[0])});
    if (!Runs)
      Now = {};
    else if (*Runs)
      Now = D[0] == "undef" ? Macro{0, 0}
                            : Macro{1, evaluate(*In, D.drop_front(2))};
  }
  Expanding.erase(Name.Text);
  return Now;
}

Conditions::Value Conditions::evaluate(const FileText &File,
                                       ArrayRef<TextToken> Tokens) {
  const auto IsDefined = [&](const TextToken &T) {
    return lookUp(File, T).Defined;
  };
  const auto ValueOf = [&](const TextToken &T) {
    return lookUp(File, T).Number;
  };
  const auto Saw = [&](int64_t Number) {
    if (Numbers.size() < MaxNumbers && std::abs(Number) < INT32_MAX)
      for (const int64_t Near : {Number, Number + 1, Number - 1})
        Numbers.insert(Near);
  };
  return evaluateCondition(Tokens, {IsDefined, ValueOf, Saw});
}

Conditions::Value Conditions::test(const FileText &File,
                                   ArrayRef<TextToken> D) {
  const StringRef Kind = D[0].Text;
  if (Kind == "else")
    return 1;
  if (!Kind.ends_with("def"))
    return evaluate(File, D.drop_front());
  const Value Defined = D.size() > 1 ? lookUp(File, D[1]).Defined : Value();
  return Kind.ends_with("ndef") ? negation(Defined) : Defined;
}

Conditions::Value Conditions::isTaken(Region R) {
  // Each with whether its own test must hold, the outermost last.
  SmallVector<std::pair<const Arm *, bool>> Path;
  for (const Arm *Outer = R.In; Outer; Outer = Outer->Parent)
    for (const Arm *A = Outer; A; A = A->Previous)
      Path.emplace_back(A, A == Outer);
  Value All = 1;
  for (const auto &[A, Holds] : reverse(Path)) {
    const Value One = test(*R.File, A->Directive);
    if ((All = both(All, Holds ? One : negation(One))) == 0)
      break;
  }
  return All;
}

Conditions::Value Conditions::isIncluded(const FileText &File) {
  const auto Sites = Includers.find(&File);
  // With no `#include` for it, a flag has forced it in.
  if (&File == Files.front() || Sites == Includers.end())
    return 1;
  if (const auto [Known, New] = Included.try_emplace(&File, 0); !New)
    return Known->second;
  Value Any = 0;
  for (const Region Site : Sites->second)
    if ((Any = either(Any, isCompiled(Site))) == 1)
      break;
  return Included[&File] = Any;
}

Conditions::Value Conditions::isCompiled(Region R) {
  const Value Entered = isIncluded(*R.File);
  return Entered == 0 ? Entered : both(Entered, isTaken(R));
}

struct Conditions::Search {
  Region Goal;
  const Choice &From;
  /// An unknown outcome will do.
  bool Hopes = false;
  std::vector<Region> Avoided;
  unsigned Trials = 0;
};

bool Conditions::isReached(const Search &S) {
  Consulted.clear();
  Numbers.clear();
  Included.clear();
  Lookups = 0;
  if (isCompiled(S.Goal).value_or(S.Hopes) == 0)
    return false;
  const size_t Needed = Consulted.size();
  for (const Region Error : S.Avoided) {
    if (isCompiled(Error) == 1)
      return false;
    while (Consulted.size() > Needed)
      Consulted.pop_back();
  }
  return true;
}

bool Conditions::holds(Region R) {
  Trial.clear();
  return isReached({R, {}, false, {}});
}

bool Conditions::isNamedInCode(StringRef Name) {
  const auto [Known, New] = NamedInCode.try_emplace(Name);
  if (New)
    Known->second = any_of(Files, [&](const FileText *File) {
      return File->Text.contains(Name) &&
             any_of(File->Code.Declarations, [&](const TextDeclaration &D) {
               return is_contained(D.Tokens, Name);
             });
    });
  return Known->second;
}

bool Conditions::search(Search &S, unsigned Changes) {
  if (++S.Trials > MaxTrials)
    return false;
  if (isReached(S))
    return true;
  const std::vector<int64_t> Near = Numbers.takeVector();
  // The last one that was asked for made the test fail.
  for (const StringRef Name : to_vector(reverse(Consulted))) {
    if (!Changes || S.From.Fixed.count(Name.str()) || Trial.count(Name.str()))
      continue;
    std::vector<std::optional<std::string>> Values;
    if (Given.count(Name.str()))
      Values.emplace_back();
    // A made-up value could give findings. Its own name stands for none.
    if (isNamedInCode(Name))
      Values.emplace_back(Name.str());
    Values.emplace_back("1");
    for (const int64_t Number : Near)
      if (Number != 1 && Number >= 0)
        Values.emplace_back(itostr(Number));
    if (!is_contained(Near, 0))
      Values.emplace_back("0");
    for (const std::optional<std::string> &One : Values) {
      Trial[Name.str()] = One;
      if (search(S, Changes - 1))
        return true;
    }
    Trial.erase(Name.str());
  }
  return false;
}

std::optional<Choice> Conditions::satisfy(Region R, const Choice &From) {
  std::vector<Region> NewErrors;
  for (const Region Error : Errors)
    if (!holds(Error))
      NewErrors.push_back(Error);
  Trial.clear();
  const bool MayHold = isReached({R, From, /*Hopes=*/true, {}});
  for (const bool Hopes : {false, true})
    for (const std::vector<Region> *Avoided : {&Errors, &NewErrors}) {
      if ((Hopes && MayHold) ||
          (Avoided == &NewErrors && NewErrors.size() == Errors.size()))
        continue;
      Search S{R, From, Hopes, *Avoided};
      for (unsigned Changes = 0; Changes <= MaxChanges; ++Changes) {
        Trial = From.Changed;
        if (!search(S, Changes))
          continue;
        Choice Found;
        for (const StringRef Name : Consulted)
          Found.Fixed.insert(Name.str());
        for (const auto &[Name, Set] : Trial)
          if (!From.Changed.count(Name) || Found.Fixed.count(Name)) {
            Found.Changed[Name] = Set;
            Found.Fixed.insert(Name);
          }
        return Found;
      }
    }
  return std::nullopt;
}

Settings Conditions::effective(const Settings &Wanted) {
  Settings Result;
  for (const auto &Setting : Wanted) {
    const std::string &Name = Setting.first;
    const auto Known = Given.find(Name);
    if (!Pinned.contains(Name) &&
        (Known == Given.end() ? std::nullopt : Known->second) !=
            Setting.second &&
        any_of(Files, [&](const FileText *File) {
          return File->InDirectives.contains(Name);
        }))
      Result.insert(Setting);
  }
  return Result;
}

} // namespace torchtidy::driver
