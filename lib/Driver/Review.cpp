//===- Review.cpp - The findings that a configuration lets through --------===//

#include "Review.h"
#include "Account/Comparison.h"
#include "Neighbours.h"
#include "StoredRuns.h"
#include "libtorch-tidy/Support/Files.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include <map>
#include <set>

using namespace llvm;

namespace torchtidy::driver {
namespace {

using Fate = Configuration::Fate;

/// A header's function is analysed once, with any one of the units that include
/// it. Its finding is shown if the configuration of any of them wants it.
class Filter : public Preferences {
public:
  Filter(const ir::Program &Linked, Configuration &Config,
         function_ref<bool(StringRef)> IsReported)
      : Config(Config), IsReported(IsReported), Others(Linked) {
    for (const ir::UnitInfo &Unit : Linked.units())
      for (const ir::Symbol *S : Unit.Symbols)
        UnitsWith[S->Decl->Where.File].insert(Unit.Root->Name);
  }

  uint64_t option(const CheckOption &Which, StringRef Unit) override {
    return Config.option(Which, Unit);
  }

  bool accept(Finding &F, StringRef Unit) override {
    if (!IsReported(F.Where.File))
      return false;
    Fate Best = Config.judge(F, Unit);
    for (const StringRef Other : UnitsWith[F.Where.File])
      if (Best > Fate::NoLint)
        Best = std::min(Best, Config.judge(F, Other));
    if (Best == Fate::NoLint || Best == Fate::HeaderFilter)
      Hidden[Best].push_back(F);
    return Best == Fate::Shown;
  }

  bool mayBeUsedElsewhere(StringRef Name, const ir::UnitInfo &Unit) override {
    return Others.mayUse(Name, Unit);
  }

  bool mayBeIncluded(const ir::UnitInfo &Unit) override {
    return Others.mayInclude(Unit);
  }

  std::map<Fate, std::vector<Finding>> Hidden;

private:
  Configuration &Config;
  function_ref<bool(StringRef)> IsReported;
  Neighbours Others;
  StringMap<SetVector<StringRef>> UnitsWith;
};

class Review {
public:
  Review(ArrayRef<Input> Inputs, Configuration &Config)
      : Config(Config), IsReported(reportedFiles(Inputs)), Compared(Inputs) {}

  /// Runs every check on one of the ways in which the project is built.
  void add(StringRef Macros, const ir::Program &Linked,
           const Examination &Seen);
  /// Fills in the findings of them all, and the counts of hidden ones.
  void finish(Results &Into);

private:
  Configuration &Config;
  std::function<bool(StringRef)> IsReported;
  size_t Programs = 0;
  bool Assumes = false;
  Comparison Compared;
  std::vector<Finding> Filtered, Silenced;
};

} // namespace

/// Gives a file that is reached through several links the first of its names,
/// so that it is reported and fixed once.
static void unifyPaths(std::vector<Finding> &Findings) {
  StringMap<std::string> ByName, ByRealPath;
  const auto Unify = [&](std::string &File) {
    const auto [It, New] = ByName.try_emplace(File);
    if (New)
      It->second = ByRealPath.try_emplace(realPath(File), File).first->second;
    File = It->second;
  };
  const auto UnifyWithFix = [&](auto &FindingOrNote) {
    Unify(FindingOrNote.Where.File);
    for (Edit &E : FindingOrNote.Fix)
      Unify(E.File);
  };
  for (Finding &F : Findings) {
    UnifyWithFix(F);
    for_each(F.Notes, UnifyWithFix);
    for (OtherPlace &Other : F.Also)
      Unify(Other.Where.File);
  }
}

static std::vector<Finding> distinct(std::vector<Finding> All) {
  unifyPaths(All);
  std::vector<Finding> Distinct;
  std::map<std::pair<StringRef, unsigned>, std::vector<const Finding *>> ByLine;
  for (const Finding &F : All) {
    auto &Earlier = ByLine[{F.Where.File, F.Where.Line}];
    // A macro can put several stores in one place.
    if (any_of(Earlier, [&](const Finding *Old) {
          return repeats(F, *Old) ||
                 (F.Check == Old->Check && F.Where.Column == Old->Where.Column);
        }))
      continue;
    Earlier.push_back(&F);
    Distinct.push_back(F);
  }
  return Distinct;
}

static Model modelFor(const ir::Program &Linked, Configuration &Config) {
  Model M = Model::builtin();
  for (const ir::UnitInfo &Unit : Linked.units())
    Config.addModel(M, Unit.Root->Name);
  return M;
}

void Review::add(StringRef Macros, const ir::Program &Linked,
                 const Examination &Seen) {
  Filter Wishes(Linked, Config, IsReported);
  std::vector<Finding> All;
  for (const Check &C : allChecks())
    append_range(All, findingsOf(C, Linked, Seen, Wishes));
  ++Programs;
  Assumes |= !Macros.empty();
  Compared.add(Macros, Linked, distinct(std::move(All)));
  append_range(Filtered, Wishes.Hidden[Fate::HeaderFilter]);
  append_range(Silenced, Wishes.Hidden[Fate::NoLint]);
}

void Review::finish(Results &Into) {
  const std::vector<Finding> Shown = Compared.findings();
  Into.Findings = distinct(Shown);
  Into.Filtered = distinct(Filtered).size();
  Into.Silenced = distinct(Silenced).size();
  // A fix changes every build, so it is safe only if each of them says so.
  for (Finding &F : Into.Findings) {
    const auto HasThisFix = [&](const Finding &One) {
      return One.Fix == F.Fix;
    };
    if (Programs > 1 && !F.Fix.empty() &&
        static_cast<size_t>(count_if(Shown, HasThisFix)) < Programs)
      F.Notes.push_back(
          {F.Where,
           Assumes ? "the fix may not suit this code under other macros"
                   : "the fix may not suit the compile database's other "
                     "entries for this code",
           std::exchange(F.Fix, {})});
  }
}

/// The units of a configuration: its variant of each command that has one, and
/// else the command's own.
static std::vector<Variant> unitsOf(StringRef Macros, ArrayRef<Input> Inputs) {
  std::set<std::pair<StringRef, FlagSet>> Replaced;
  std::vector<Variant> Units;
  for (const Input &In : Inputs) {
    Units.push_back({In.Unit.get(), {}});
    for (const Assumption &A : In.Assumptions)
      if (A.Configuration == Macros) {
        Replaced.emplace(In.file(), A.Base);
        Units.back().Commands.push_back(A.Base);
      }
  }
  for (const auto [In, Unit] : zip(Inputs, Units))
    for (const FlagSet &Flags : In.Commands)
      if (!Replaced.count({In.file(), Flags}))
        Unit.Commands.push_back(Flags);
  erase_if(Units, [](const Variant &V) { return V.Commands.empty(); });
  return Units;
}

/// Visits each way in which the inputs are built, with the macros it assumes.
static void
forEachBuild(ArrayRef<Input> Inputs,
             function_ref<void(StringRef, const ir::Program &)> Visit) {
  // The build's own macros come first, and then the fewest that are assumed.
  std::set<std::pair<size_t, StringRef>> Configurations{{0, ""}};
  for (const Input &In : Inputs)
    for (const Assumption &A : In.Assumptions)
      Configurations.emplace(count(A.Configuration, ' '), A.Configuration);
  CrashRecoveryContext::Enable();
  for (const StringRef Macros : make_second_range(Configurations))
    forEachProgram(unitsOf(Macros, Inputs),
                   [&](const ir::Program &Linked) { Visit(Macros, Linked); });
  CrashRecoveryContext::Disable();
}

std::vector<analysis::Skipped> examine(ArrayRef<Input> Inputs,
                                       Configuration &Config,
                                       const Options &Opts, Cache *Store,
                                       Results &Into) {
  const Model M = modelFor(link(Inputs), Config);
  Review Checked(Inputs, Config);
  StoredRuns Runs(Store);
  std::vector<analysis::Skipped> Skipped;
  forEachBuild(Inputs, [&](StringRef Macros, const ir::Program &Linked) {
    const Examination Seen =
        examineProgram(Linked, M, {Opts.Probe, Opts.Jobs, &Runs});
    for (const auto &[Where, Claim] : Seen.Runs.Claims)
      outs() << Where.second << ": " << Claim << '\n';
    append_range(Skipped, Seen.Runs.SkippedFunctions);
    if (Opts.Probe.empty())
      Checked.add(Macros, Linked, Seen);
  });
  Checked.finish(Into);
  return Skipped;
}

std::vector<analysis::Description> describeTensors(ArrayRef<Input> Inputs,
                                                   Configuration &Config,
                                                   const Options &Opts,
                                                   Cache *Store) {
  const Model M = modelFor(link(Inputs), Config);
  StoredRuns Runs(Store);
  analysis::Describer Tensors;
  forEachBuild(Inputs, [&](StringRef, const ir::Program &Linked) {
    Tensors.add(Linked, M, {"", Opts.Jobs, &Runs});
  });
  return Tensors.finish(reportedFiles(Inputs));
}

} // namespace torchtidy::driver
