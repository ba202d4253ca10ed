//===- Options.cpp - The command line -------------------------------------===//

#include "Options.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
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

std::string absolutePath(StringRef Path, StringRef Base) {
  SmallString<256> Whole(sys::path::is_absolute(Path) ? "" : Base);
  sys::path::append(Whole, Path);
  if (sys::fs::make_absolute(Whole))
    return Whole.str().str();
  SmallString<256> Plain(Whole);
  sys::path::remove_dots(Plain, /*remove_dot_dot=*/true);
  // Dropping `..` after a symbolic link would name another file.
  const bool Differs = Whole.str().contains("..") && sys::fs::exists(Whole) &&
                       !sys::fs::equivalent(Whole, Plain);
  return (Differs ? Whole : Plain).str().str();
}

static Error parseShard(StringRef Text, Options &O) {
  const auto [Index, Count] = Text.split('/');
  if (Index.getAsInteger(10, O.Shard) || Count.getAsInteger(10, O.ShardCount) ||
      O.Shard < 1 || O.Shard > O.ShardCount)
    return createStringError("--shard takes I/N with I from 1 to N, not '" +
                             Text + "'");
  return Error::success();
}

Expected<Options> parseOptions(ArrayRef<const char *> Args) {
  // LLVM's libraries register hundreds of options of their own.
  const auto &Registered = cl::getRegisteredOptions();
  SmallPtrSet<cl::Option *, 32> Foreign;
  for (const auto &[Name, Option] : Registered)
    if (Name != "help" && Name != "h" && Name != "help-hidden" &&
        Name != "version" && Name != "color")
      Foreign.insert(Option);
  for (cl::Option *Option : Foreign)
    Option->removeArgument();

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
  static cl::opt<unsigned> Jobs(
      "j", cl::Prefix, value_desc("n"),
      desc("Files to parse at once (default: all cores)"));
  static String CacheDir("cache-dir", value_desc("dir"),
                         desc("Where to keep parsed code between runs"));
  static cl::opt<unsigned> CacheSize(
      "cache-size", cl::init(2048), value_desc("MiB"),
      desc("The cache's size limit (default: 2048)"));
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

  Options O;
  const auto *Dashes = find_if(Args, [](StringRef Arg) { return Arg == "--"; });
  if (Dashes != Args.end())
    O.Flags.emplace(Dashes + 1, Args.end());
  SmallVector<const char *> Argv{"libtorch-tidy"};
  Argv.append(Args.begin(), Dashes);
  cl::SetVersionPrinter([](raw_ostream &OS) {
    OS << "libtorch-tidy " TORCHTIDY_VERSION " (LLVM " LLVM_VERSION_STRING
          ")\n";
  });
  if (!cl::ParseCommandLineOptions(Argv.size(), Argv.data(), Overview, &errs()))
    return createStringError(
        "the command line is not valid; see 'libtorch-tidy --help'");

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
  if (Given(Shard))
    if (Error E = parseShard(Shard, O))
      return E;
  // Such as from a variable that is not set in CI.
  for (const String *S : {&Baseline, &WriteBaseline, &Diff})
    if (Given(*S) && S->empty())
      return createStringError("--" + S->ArgStr + " needs a value");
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
