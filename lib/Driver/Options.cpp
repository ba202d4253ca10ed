//===- Options.cpp - The command line -------------------------------------===//

#include "Options.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Threading.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace torchtidy::driver {

static constexpr char Overview[] =
    R"(finds risky tensor code in LibTorch programs

  libtorch-tidy [options] [PATH...] [-- compile flags]
  libtorch-tidy explain CHECK       describe a check
  libtorch-tidy doctor [PATH]       show what was found, and what is missing
  libtorch-tidy run ... -- PROGRAM  confirm findings in the running program
  libtorch-tidy report FILE...      report on a run's traces, or merge shards

  Exit status: 0 clean, 1 findings, 2 the job could not be done in full.
)";

int fail(Error E) {
  handleAllErrors(std::move(E), [](const ErrorInfoBase &One) {
    WithColor::error(errs(), "libtorch-tidy") << One.message() << '\n';
  });
  return Incomplete;
}

static Error parseShard(StringRef Text, Options &O) {
  const auto [Index, Count] = Text.split('/');
  if (Index.getAsInteger(10, O.Shard) || Count.getAsInteger(10, O.ShardCount) ||
      O.Shard < 1 || O.Shard > O.ShardCount)
    return createStringError("--shard takes I/N with I from 1 to N, not '" +
                             Text + "'");
  return Error::success();
}

Error unknownOption(StringRef Option) {
  return createStringError("unknown option '" + Option.split('=').first +
                           "'; see --help");
}

static Error needsValue(const cl::Option &Option) {
  return createStringError("'--" + Option.ArgStr + "' needs a value");
}

static void removeOptions(function_ref<bool(const cl::Option &)> Unwanted) {
  SmallPtrSet<cl::Option *, 32> Found;
  for (const auto &[Name, Option] : cl::getRegisteredOptions())
    if (Unwanted(*Option))
      Found.insert(Option);
  for (cl::Option *Option : Found)
    Option->removeArgument();
}

/// The arguments that are for LLVM to read. A program's own are not, or it
/// would expand an `@FILE` among them.
static ArrayRef<const char *> ownArguments(ArrayRef<const char *> Args,
                                           Grammar Of) {
  Args = Args.take_until([](StringRef Arg) { return Arg == "--"; });
  if (Of != Grammar::Run)
    return Args;
  size_t End = 0;
  while (End < Args.size() && Args[End][0] == '-') {
    const StringRef Name = StringRef(Args[End]).ltrim('-');
    const cl::Option *Option = cl::getRegisteredOptions().lookup(Name);
    const bool IsFlag =
        Option && Option->getValueExpectedFlag() != cl::ValueRequired;
    End += IsFlag || StringRef(Args[End]).contains('=') ? 1 : 2;
  }
  return Args.take_front(End);
}

Expected<Options> parseOptions(ArrayRef<const char *> Args, Grammar Of) {
  // LLVM's libraries register hundreds of options of their own.
  removeOptions([](const cl::Option &Option) {
    return !is_contained({"help", "h", "help-hidden", "version", "color"},
                         Option.ArgStr);
  });

  using String = cl::opt<std::string>;
  using Flag = cl::opt<bool>;
  using List = cl::list<std::string>;
  using cl::desc, cl::value_desc;
  static List Paths(cl::Positional, desc("[PATH...] [-- compile flags]"));
  static String BuildPath("p", value_desc("dir"),
                          desc("The folder that holds compile_commands.json"));
  static String Torch("torch", value_desc("prefix"),
                      desc("The LibTorch to parse against"));
  static List ExtraArgs("extra-arg", value_desc("flag"),
                        desc("Append a compile flag"));
  static List ExtraArgsBefore("extra-arg-before", value_desc("flag"),
                              desc("Prepend a compile flag"));
  static String Checks("checks", value_desc("globs"),
                       desc("Checks to add, or with '-' to remove"));
  static String AsErrors("warnings-as-errors", value_desc("globs"),
                         desc("Checks to report as errors"));
  static String Headers("header-filter", value_desc("regex"),
                        desc("Report only in the headers that match"));
  static String NotHeaders("exclude-header-filter", value_desc("regex"),
                           desc("Do not report in the headers that match"));
  static String Config("config", value_desc("yaml"),
                       desc("Use this in place of .clang-tidy"));
  static String ConfigFile("config-file", value_desc("file"),
                           desc("Use this file in place of .clang-tidy"));
  static cl::opt<Format> Output(
      "format", desc("Output format"), cl::init(Format::Text),
      cl::values(
          clEnumValN(Format::Text, "text", "Clang's form"),
          clEnumValN(Format::Json, "json", "For tools, and for 'run'"),
          clEnumValN(Format::Sarif, "sarif", "SARIF 2.1.0"),
          clEnumValN(Format::GitHub, "github",
                     "Annotations for GitHub Actions"),
          clEnumValN(Format::GitLab, "gitlab", "A GitLab Code Quality report"),
          clEnumValN(Format::Html, "html", "One self-contained page")));
  static String Baseline("baseline", value_desc("file"),
                         desc("Leave out the findings that this file records"));
  static String WriteBaseline("write-baseline", value_desc("file"),
                              desc("Record the findings in this file"));
  static String Diff("diff", value_desc("rev"),
                     desc("Report only what the changes since this git "
                          "revision cause or touch"));
  static String ExportFixes(
      "export-fixes", value_desc("file"),
      desc("Write fixes as YAML for clang-apply-replacements"));
  static Flag Fix("fix",
                  desc("Apply the fixes that keep the program's results"));
  static Flag FixNotes("fix-notes",
                       desc("Also apply the fixes that might change them"));
  static Flag ListChecks("list-checks", desc("List the enabled checks"));
  static Flag Quiet("quiet", desc("No progress and no summary"));
  static cl::opt<unsigned> Jobs("j", cl::Prefix, value_desc("n"),
                                desc("Files to parse, and entry points to "
                                     "analyse, at once (default: all cores)"));
  static String CacheDir("cache-dir", value_desc("dir"),
                         desc("Where to keep parsed code between runs"));
  static cl::opt<unsigned> CacheSize(
      "cache-size", cl::init(ParseOptions().CacheBytes >> 20),
      value_desc("MiB"), desc("The cache's size limit (default: 2048)"));
  static Flag NoCache("no-cache", desc("Neither read nor write the cache"));
  static Flag FullParse(
      "full-parse",
      desc("Parse each file in full, as a compiler does; implies --no-cache"));
  static String Shard(
      "shard", value_desc("I/N"),
      desc("Do one of N parts of the work, for 'report' to merge"));
  static Flag DumpIR("dump-ir", cl::Hidden,
                     desc("Print the IR instead of findings"));
  static String Probe(
      "probe", cl::Hidden, value_desc("function"),
      desc("Print what is known of each tensor passed to this function"));
  static String Findings("findings"), Report("report"), TraceDir("trace-dir"),
      Binaries("binaries");
  static Flag FindNan("find-nan");
  static List Unknown(cl::Sink);

  using OptionList = SmallVector<const cl::Option *>;
  const OptionList OfAll{&Output,     &Checks,   &Config,
                         &ConfigFile, &Baseline, &WriteBaseline};
  const OptionList OfRun{&Findings, &Report, &TraceDir, &Torch, &FindNan};
  const OptionList OfTraces{&Findings, &Report, &Binaries};
  removeOptions([&](const cl::Option &Option) {
    if (Of == Grammar::Run)
      return !is_contained(OfRun, &Option) && !is_contained(OfAll, &Option);
    return &Option == &TraceDir || &Option == &FindNan ||
           (Of == Grammar::Check && is_contained(OfTraces, &Option));
  });

  Options O;
  const ArrayRef<const char *> Own = ownArguments(Args, Of);
  ArrayRef<const char *> Rest = Args.drop_front(Own.size());
  const bool HasDashes = !Rest.empty() && StringRef(Rest.front()) == "--";
  if (Rest = Rest.drop_front(HasDashes); Of == Grammar::Run)
    O.Program.assign(Rest.begin(), Rest.end());
  else if (HasDashes)
    O.Flags.emplace(Rest.begin(), Rest.end());

  if (Of == Grammar::Check) {
    // LLVM then suggests the nearest option.
    Unknown.removeArgument();
  } else if (is_contained(Own, StringRef("--help")) ||
             is_contained(Own, StringRef("-h"))) {
    O.Help = true;
    return O;
  } else if (StringRef Last = Own.empty() ? "" : Own.back();
             Last.consume_front("--")) {
    if (const cl::Option *Option = cl::getRegisteredOptions().lookup(Last);
        Option && Option->getValueExpectedFlag() == cl::ValueRequired)
      return needsValue(*Option);
  }
  SmallVector<const char *> Argv{"libtorch-tidy"};
  append_range(Argv, Own);
  cl::SetVersionPrinter([](raw_ostream &OS) {
    OS << "libtorch-tidy " TORCHTIDY_VERSION " (LLVM " LLVM_VERSION_STRING
          ")\n";
  });
  if (!cl::ParseCommandLineOptions(Argv.size(), Argv.data(), Overview, &errs()))
    return createStringError(
        "the command line is not valid; see 'libtorch-tidy --help'");
  if (!Unknown.empty())
    return unknownOption(Unknown.front());
  for (const auto &[Name, Option] : cl::getRegisteredOptions())
    if (Option->getNumOccurrences() && !is_contained(OfAll, Option))
      (is_contained(OfTraces, Option) ? O.OnlyForTraces : O.OnlyForShards) =
          ((Name.size() == 1 ? "-" : "--") + Name).str();

  const auto Given = [](const String &S) {
    return S.getNumOccurrences() ? std::optional(S.getValue()) : std::nullopt;
  };
  O.Paths = Paths;
  O.BuildPath = BuildPath;
  O.Torch = Torch;
  O.ExtraArgs = ExtraArgs;
  O.ExtraArgsBefore = ExtraArgsBefore;
  O.Checks = Given(Checks);
  O.WarningsAsErrors = Given(AsErrors);
  O.HeaderFilter = Given(Headers);
  O.ExcludeHeaderFilter = Given(NotHeaders);
  O.Config = Given(Config);
  O.ConfigFile = Given(ConfigFile);
  O.Output = Output;
  O.Baseline = Baseline;
  O.WriteBaseline = WriteBaseline;
  O.Diff = Diff;
  O.ExportFixes = ExportFixes;
  O.Fix = Fix || FixNotes;
  O.FixNotes = FixNotes;
  O.ListChecks = ListChecks;
  O.Quiet = Quiet;
  O.Jobs = hardware_concurrency(Jobs).compute_thread_count();
  O.CacheDir = CacheDir;
  O.CacheBytes = uint64_t{std::max(CacheSize.getValue(), 1U)} << 20;
  O.NoCache = NoCache || FullParse;
  O.FullParse = FullParse;
  O.DumpIR = DumpIR;
  O.Probe = Probe;
  O.Findings = Findings;
  O.Report = Report;
  O.TraceDir = TraceDir;
  O.Binaries = Binaries;
  O.FindNan = FindNan;
  if (Given(Shard))
    if (Error E = parseShard(Shard, O))
      return E;
  // Such as from a variable that is not set in CI.
  for (const String *S : {&Baseline, &WriteBaseline, &Diff})
    if (Given(*S) && S->empty())
      return createStringError("--" + S->ArgStr + " needs a value");
  for (const String *S : {&Findings, &Report, &TraceDir, &Binaries, &Torch})
    if (Given(*S) && S->empty() && (S != &Torch || Of == Grammar::Run))
      return needsValue(*S);
  // A baseline of a part of the findings would lose the rest.
  for (const String *S : {&Baseline, &Diff, &Shard})
    if (Given(WriteBaseline) && Given(*S))
      return createStringError("--write-baseline cannot be used with --" +
                               S->ArgStr);
  if (Given(WriteBaseline) && O.Fix)
    return createStringError("--write-baseline cannot be used with --fix");
  return O;
}

} // namespace torchtidy::driver
