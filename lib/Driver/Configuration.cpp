//===- Configuration.cpp - .clang-tidy, filters and NOLINT ----------------===//

#include "Configuration.h"
#include "clang-tidy/ClangTidyOptions.h"
#include "clang-tidy/GlobList.h"
#include "libtorch-tidy/Report/Rules.h"
#include "libtorch-tidy/Support/Paths.h"

#include "libtorch-tidy/Report/Display.h"
#include "libtorch-tidy/Support/Files.h"
#include "libtorch-tidy/Support/Text.h"
#include "libtorch-tidy/Tidy/NoLint.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/WithColor.h"
#include <set>

using namespace llvm;
using clang::tidy::ClangTidyOptions;
using clang::tidy::GlobList;

namespace torchtidy::driver {
namespace {

/// clang-tidy's own provider prints a malformed file's error and carries on.
struct FileProvider : clang::tidy::FileOptionsProvider {
  FileProvider(const ClangTidyOptions &Defaults,
               const ClangTidyOptions &Overrides,
               ConfigFileHandler::second_type Parse)
      : FileOptionsProvider({}, Defaults, Overrides) {
    ConfigHandlers = {{".clang-tidy", std::move(Parse)}};
  }
};

/// Comments out what only older or newer releases of clang-tidy take. None of
/// it bears on these checks.
std::string withoutForeignKeys(std::string Yaml) {
  SmallVector<StringRef> Groups;
  if (Regex("(^|\n)(CheckOptions:)([ \t\r]*(#[^\n]*)?(\n|$))+([A-Za-z.]|$)")
          .match(Yaml, &Groups))
    Yaml[Groups[2].data() - Yaml.data()] = '#';
  bool Foreign = false;
  for (const StringRef Line : split(Yaml, '\n')) {
    if (Line.trim().empty() || Line.starts_with("#"))
      continue;
    // A key's value goes on over indented lines and the items of a list.
    if (!isSpace(Line.front()) && !Line.starts_with("- "))
      Foreign =
          is_contained({"AnalyzeTemporaryDtors", "CustomChecks", "RemovedArgs"},
                       Line.split(':').first.rtrim());
    if (Foreign)
      Yaml[Line.data() - Yaml.data()] = '#';
  }
  return Yaml;
}

bool isSameFile(StringRef A, StringRef B) {
  return sys::path::filename(A) == sys::path::filename(B) &&
         (A == B || realPath(A) == realPath(B));
}

/// Such as ":12", for the first line that has `Word` outside a comment.
std::string lineSuffix(StringRef Yaml, StringRef Word) {
  unsigned Number = 0;
  for (const StringRef Line : split(Yaml, '\n')) {
    ++Number;
    if (Line.split('#').first.contains(Word))
      return ":" + utostr(Number);
  }
  return "";
}

} // namespace

struct Configuration::Impl {
  Impl(const Options &Opts, SourceFiles &Sources)
      : Opts(Opts), Sources(Sources) {
    ClangTidyOptions Defaults, Overrides;
    Defaults.Checks = defaultChecks().str();
    Overrides.Checks = Opts.Checks;
    Overrides.WarningsAsErrors = Opts.WarningsAsErrors;
    Overrides.HeaderFilterRegex = Opts.HeaderFilter;
    Overrides.ExcludeHeaderFilterRegex = Opts.ExcludeHeaderFilter;
    validate(Overrides, "the command line", Problems);
    if (!Opts.Config && !Opts.ConfigFile) {
      Provider = std::make_unique<FileProvider>(
          Defaults, Overrides,
          [this](MemoryBufferRef Text) { return parse(Text); });
      return;
    }
    Provider = std::make_unique<clang::tidy::ConfigOptionsProvider>(
        clang::tidy::ClangTidyGlobalOptions(), Defaults,
        Opts.ConfigFile ? load(*Opts.ConfigFile)
                        : parse(MemoryBufferRef(*Opts.Config, "--config")),
        Overrides);
  }

  ClangTidyOptions load(StringRef Path) {
    Expected<std::string> Text = readInput(Sources.locate(Path));
    if (Text)
      return parse(MemoryBufferRef(*Text, Path));
    Problems.insert("cannot read '" + Path.str() +
                    "': " + toString(Text.takeError()));
    return {};
  }

  ClangTidyOptions parse(MemoryBufferRef Text) {
    const std::string Yaml = withoutForeignKeys(validUtf8(Text.getBuffer()));
    auto Parsed = clang::tidy::parseConfigurationWithDiags(
        {Yaml, Text.getBufferIdentifier()}, [&](const SMDiagnostic &D) {
          if (D.getKind() == SourceMgr::DK_Error)
            Problems.insert((D.getFilename() + ":" + Twine(D.getLineNo()) +
                             ": " + D.getMessage())
                                .str());
        });
    if (!Parsed)
      return {};
    validate(*Parsed, Text.getBufferIdentifier(), Warnings, Yaml);
    // `clang-tidy --dump-config` writes this where there is no filter.
    if (Parsed->HeaderFilterRegex == "")
      Parsed->HeaderFilterRegex.reset();
    return *Parsed;
  }

  /// Drops the filters that cannot be used, so that they hide nothing. A shared
  /// .clang-tidy names other programs' checks too; `--checks` does not.
  void validate(ClangTidyOptions &O, StringRef Source,
                std::set<std::string> &Complaints, StringRef Yaml = {}) const {
    const auto Complain = [&](StringRef About, const Twine &What) {
      Complaints.insert((Source + lineSuffix(Yaml, About) + ": " + What).str());
    };
    const bool IsCommandLine = Yaml.empty();
    SmallVector<StringRef> Globs;
    const std::string Checks = O.Checks.value_or("");
    SplitString(Checks, Globs, ", \t\r\n");
    for (StringRef Glob : Globs) {
      const bool Removes = Glob.consume_front("-");
      const bool LacksPrefix = any_of(allRules(), [&](const CheckInfo &C) {
        return C.Name == ("torch-" + Glob).str();
      });
      const bool Ours = Glob.starts_with("torch") || LacksPrefix ||
                        (!Removes && IsCommandLine);
      const GlobList Pattern(Glob);
      if (Ours && none_of(allRules(), [&](const CheckInfo &C) {
            return Pattern.contains(C.Name);
          }))
        Complain(Glob, "unknown check '" + Glob +
                           "'; 'libtorch-tidy --list-checks' names them");
    }
    for (const auto &[Key, Value] : O.CheckOptions) {
      const auto Names = [&Key = Key](const CheckOption &Known) {
        return Key.split('.') == std::pair(Known.Check, Known.Name);
      };
      uint64_t Number = 0;
      if (Key.starts_with("torch-") && none_of(allCheckOptions(), Names))
        Complain(Key, "unknown option '" + Key + "'");
      else if (Key.starts_with("torch-") &&
               StringRef(Value.Value).getAsInteger(10, Number))
        Complain(Key, "'" + Key + "' takes a whole number, not '" +
                          Value.Value + "'");
    }
    for (const auto &[Filter, Overridden] :
         {std::pair(&O.HeaderFilterRegex, Opts.HeaderFilter.has_value()),
          std::pair(&O.ExcludeHeaderFilterRegex,
                    Opts.ExcludeHeaderFilter.has_value())}) {
      const std::string Pattern = Filter->value_or("");
      std::string Why;
      if (Pattern.empty() || Regex(Pattern).isValid(Why))
        continue;
      if (IsCommandLine || !Overridden)
        Complain(Pattern, "the header filter '" + Twine(Pattern) +
                              "' is not a POSIX regular expression" +
                              (IsCommandLine ? "" : ", so it hides nothing") +
                              ": " + Why);
      Filter->reset();
    }
  }

  const ClangTidyOptions &optionsFor(StringRef File) {
    const auto Own = find_if(Opts.Settings, [&](const auto &Entry) {
      return isSameFile(Entry.first, File);
    });
    const bool HasOwn = Own != Opts.Settings.end();
    const auto [It, New] =
        ByPath.try_emplace(HasOwn ? File : sys::path::parent_path(File));
    if (New)
      It->second = Provider->getOptions(Sources.locate(File));
    if (New && HasOwn) {
      It->second.Checks = Own->second.Checks;
      for (const auto &[Key, Value] : Own->second.CheckOptions)
        It->second.CheckOptions[Key] = StringRef(Value);
    }
    return It->second;
  }

  const Options &Opts;
  SourceFiles &Sources;
  std::set<std::string> Problems;
  std::set<std::string> Warnings;
  std::unique_ptr<clang::tidy::ClangTidyOptionsProvider> Provider;
  /// By folder, or by file if that has settings of its own.
  StringMap<ClangTidyOptions> ByPath;
  NoLint Comments;
};

Configuration::Configuration(const Options &Opts, SourceFiles &Sources)
    : Self(std::make_unique<Impl>(Opts, Sources)) {}

Configuration::~Configuration() = default;

ExtraFlags Configuration::flagsFor(StringRef File) {
  const ClangTidyOptions &O = Self->optionsFor(File);
  ExtraFlags F{O.ExtraArgsBefore.value_or(ClangTidyOptions::ArgList()),
               O.ExtraArgs.value_or(ClangTidyOptions::ArgList())};
  append_range(F.Before, Self->Opts.ExtraArgsBefore);
  append_range(F.After, Self->Opts.ExtraArgs);
  return F;
}

bool Configuration::isEnabled(StringRef Check, StringRef File) {
  return GlobList(Self->optionsFor(File).Checks.value_or("")).contains(Check);
}

bool Configuration::isAnyEnabled(StringRef File) {
  return any_of(allChecks(),
                [&](const Check &C) { return isEnabled(C.Name, File); });
}

uint64_t Configuration::option(const CheckOption &Which, StringRef Unit) {
  const auto &Values = Self->optionsFor(Unit).CheckOptions;
  uint64_t Number = 0;
  return StringRef(Values.lookup((Which.Check + "." + Which.Name).str()).Value)
                 .getAsInteger(10, Number)
             ? Which.Default
             : Number;
}

void Configuration::addModel(Model &M, StringRef Unit) {
  const std::string Path =
      Self->optionsFor(Unit).CheckOptions.lookup(ModelOption).Value;
  if (!Path.empty())
    if (Error E = M.addFunctions(
            sys::path::is_absolute(Path) ? Self->Sources.locate(Path) : Path,
            Self->Sources.locate(Unit)))
      Self->Problems.insert(toString(std::move(E)));
}

Configuration::Fate Configuration::judge(Finding &F, StringRef Unit) {
  // A named header is no mere part of its includers.
  if (any_of(Self->Opts.Paths,
             [&](StringRef Named) { return isSameFile(Named, F.Where.File); }))
    Unit = F.Where.File;
  if (!isEnabled(F.Check, Unit))
    return Fate::CheckOff;
  const ClangTidyOptions &O = Self->optionsFor(Unit);
  const auto Matches = [&](const std::string &Pattern) {
    return !Pattern.empty() && Regex(Pattern).match(F.Where.File);
  };
  if (F.Where.File != Unit &&
      (!Matches(O.HeaderFilterRegex.value_or(".")) ||
       Matches(O.ExcludeHeaderFilterRegex.value_or(""))))
    return Fate::HeaderFilter;
  F.IsError = GlobList(O.WarningsAsErrors.value_or("")).contains(F.Check);
  return isSilenced(F) ? Fate::NoLint : Fate::Shown;
}

bool Configuration::isSilenced(const Finding &F) {
  return Self->Comments.suppresses(
      F, [&](StringRef File) { return Self->Sources.contents(File); });
}

void Configuration::printWarnings(raw_ostream &OS) {
  for (const std::string &Warning : std::exchange(Self->Warnings, {}))
    WithColor::warning(OS, "libtorch-tidy") << printable(Warning) << '\n';
}

Error Configuration::takeErrors() {
  Self->Problems.merge(Self->Comments.Problems);
  Error All = Error::success();
  for (const std::string &Problem : std::exchange(Self->Problems, {}))
    All = joinErrors(std::move(All), createStringError(Problem));
  return All;
}

} // namespace torchtidy::driver
