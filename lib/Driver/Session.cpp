//===- Session.cpp - From parsed units to the exit status -----------------===//

#include "Session.h"
#include "Account/Account.h"
#include "ParseProject.h"
#include "Review.h"
#include "Trial.h"
#include "libtorch-tidy/Parse/Workers.h"
#include "libtorch-tidy/Project/Project.h"
#include "libtorch-tidy/Report/Display.h"
#include "libtorch-tidy/Report/Fixer.h"
#include "libtorch-tidy/Report/Formats.h"
#include "libtorch-tidy/Report/Html.h"
#include "libtorch-tidy/Report/Json.h"
#include "libtorch-tidy/Support/Files.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace torchtidy::driver {

Error Session::add(const Entry &Parsed, const Command &C) {
  Expected<Input> In = Input::from(Parsed);
  if (!In)
    return In.takeError();
  In->describe(C);
  addInput(Inputs, std::move(*In));
  for (const Dependency &D : Parsed.Dependencies) {
    // A header that changed between two parses matches neither.
    const auto [It, New] = HashWhenRead.try_emplace(D.Path, D.Hash);
    if (It->second != D.Hash)
      It->second = 0;
  }
  return Error::success();
}

void Session::parse(Project &Files, Configurations &Plan, Cache &Store) {
  Problems = Files.Problems;
  PassedOver = Files.PassedOver;
  parseProject(Files, Plan, Inputs, [&](ArrayRef<Command> Commands) {
    for (const auto [C, Parsed] :
         zip(Commands, parseAll(Commands, Opts, Store)))
      if (Error E = add(Parsed, C))
        Problems.push_back("cannot read the IR of '" + C.File +
                           "': " + toString(std::move(E)));
  });
  for (const auto &[Include, Torch] : Files.Torches)
    if (Torch.isBundled())
      AssumedTorch = Torch.Version.getAsString();
}

Results Session::review(Cache *Store) {
  Results All{{}, {}, Problems};
  const std::vector<analysis::Skipped> Skipped =
      examine(Inputs, Config, Opts, Store, All);
  takeAccount(Inputs, Skipped, Config, Text, All);
  return All;
}

void Session::write(const Results &All, json::Object Extra) {
  const auto AsJson = [&] {
    json::Object Report = toJSON(All);
    Wanted.describe(Report);
    if (!AssumedTorch.empty())
      Report["assumed_libtorch"] = AssumedTorch;
    for (auto &[Key, Value] : Extra)
      Report[Key] = std::move(Value);
    return Report;
  };
  switch (Opts.Output) {
  case Format::Text:
    return printText(All.Findings, Sources, outs());
  case Format::Json:
    outs() << formatv("{0:2}\n", json::Value(AsJson()));
    return;
  case Format::Sarif:
    return writeSarif(All, Sources, outs());
  case Format::GitHub:
    return writeGitHub(All, Sources, outs());
  case Format::GitLab:
    return writeGitLab(All, outs());
  case Format::Html:
    return writeHtml(AsJson(), Sources, outs());
  }
}

void Session::summarise(const Results &All, unsigned Fixed) const {
  const std::vector<Finding> &Findings = All.Findings;
  const auto FilesThat = [&](Coverage C) {
    return count_if(All.Files,
                    [&](const FileReport &R) { return R.Covered == C; });
  };
  errs() << countOf(FilesThat(Coverage::Whole), "file") << " analysed, "
         << FilesThat(Coverage::Partial) << " partly analysed, "
         << FilesThat(Coverage::Failed) + Problems.size() << " failed";
  if (const size_t Count = FilesThat(Coverage::Unchecked))
    errs() << ", " << Count << " not checked";
  // A launcher that is called is analysed after all.
  if (const size_t Count = count_if(PassedOver, [&](StringRef File) {
        return none_of(All.Files,
                       [&](const FileReport &R) { return R.File == File; });
      }))
    errs() << ", " << Count << " passed over (no LibTorch)";
  errs() << "; " << countOf(Findings.size(), "finding");
  if (Opts.Fix)
    errs() << ", " << Fixed << " fixed";
  Wanted.summarise(errs());
  if (All.Filtered)
    errs() << ", " << All.Filtered << " more hidden by the header filter";
  if (All.Silenced)
    errs() << ", " << All.Silenced << " more hidden by NOLINT";
  errs() << '\n';
  for (const Check &C : allChecks())
    if (const auto Count = count_if(
            Findings, [&](const Finding &F) { return F.Check == C.Name; }))
      errs() << formatv("{0,5}  {1}\n", Count, C.Name);
  const size_t OnNotes = count_if(Findings, [](const Finding &F) {
    return any_of(F.Notes, [](const Note &N) { return !N.Fix.empty(); });
  });
  if (Opts.Fix && !Opts.FixNotes && OnNotes)
    errs() << countOf(OnNotes, "more fix")
           << " might change results; read the notes, then apply with "
              "--fix-notes\n";
  StringSet<> Context;
  for (const Input &In : Inputs)
    if (In.IsContext && !In.failed())
      Context.insert(In.file());
  if (!Context.empty())
    errs() << "Calls were followed through "
           << countOf(Context.size(), "other file") << '\n';
  printAccount(All.Tensors, errs());
  if (!AssumedTorch.empty())
    errs() << "No LibTorch was found, so " << AssumedTorch
           << " was assumed; name yours with --torch=PREFIX\n";
}

int Session::finish(json::Object Extra, Cache *Store) {
  Results All = review(Store);
  std::vector<Finding> &Findings = All.Findings;
  fingerprint(Findings, Sources);
  handleAllErrors(Config.takeErrors(), [&](const ErrorInfoBase &E) {
    All.Errors.push_back(E.message());
  });
  Wanted.apply(All, link(Inputs), Sources);
  if (const bool Exports = !Opts.ExportFixes.empty(); Exports || Opts.Fix) {
    dropForeignFixes(Findings, Wanted.scope(), reportedFiles(Inputs));
    if (Store)
      dropBrokenFixes(Findings, Exports || Opts.FixNotes, Inputs, Opts, *Store);
  }
  write(All, std::move(Extra));
  outs().flush();

  Error Failures = Error::success();
  const auto Add = [&](Error E) {
    Failures = joinErrors(std::move(Failures), std::move(E));
  };
  for (const std::string &Problem : All.Errors)
    Add(createStringError(printable(Problem)));
  if (outs().has_error())
    Add(createStringError("cannot write the findings: " +
                          outs().error().message()));
  outs().clear_error();
  if (!Opts.ExportFixes.empty()) {
    std::string Yaml;
    raw_string_ostream OS(Yaml);
    exportFixes(Findings, All.Files.empty() ? "" : All.Files.front().File,
                Sources, OS);
    if (Error E = writeFile(Opts.ExportFixes, Yaml))
      Add(createStringError("cannot write the fixes to '" + Opts.ExportFixes +
                            "': " + toString(std::move(E))));
  }
  unsigned Fixed = 0;
  if (Opts.Fix)
    Add(applyFixes(Findings, Opts.FixNotes, HashWhenRead, Fixed));

  int Status = !All.isComplete()  ? Incomplete
               : Findings.empty() ? Clean
                                  : HasFindings;
  Config.printWarnings(errs());
  printGaps(All.Files, errs());
  for (const Input &In : Inputs)
    if (In.IsContext && In.failed())
      WithColor::warning(errs(), "libtorch-tidy")
          << printable("calls through '" + displayPath(In.file()) +
                       "' were not followed: " +
                       In.Unit->Root->attribute(FailureLabel).str())
          << '\n';
  Wanted.printWarnings(errs());
  if (Failures)
    Status = fail(std::move(Failures));
  if (!Opts.Quiet)
    summarise(All, Fixed);
  return Status;
}

} // namespace torchtidy::driver
