//===- Diff.cpp - Which findings a change is answerable for ---------------===//

#include "Diff.h"
#include "Review.h"
#include "Words.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace torchtidy::driver {

/// Whether `Test` holds for the finding's statement or a line of its trace.
static bool anyLineOf(const Finding &F,
                      function_ref<bool(const LineRange &)> Test) {
  const auto TestAt = [&](const Position &Where) {
    return Test({Where.File, Where.Line, Where.Line});
  };
  return TestAt(F.Where) || any_of(F.Origins, Test) ||
         any_of(F.Notes, [&](const Note &N) { return TestAt(N.Where); });
}

static bool isWithin(const LineRange &Lines, ArrayRef<LineRange> Functions) {
  return any_of(Functions, [&](const LineRange &F) {
    return F.First <= Lines.First && Lines.Last <= F.Last &&
           F.File == Lines.File;
  });
}

/// The functions that the text of the `Unread` files names, and all that those
/// use. Without its callers a function can seem faulty, as when they hold the
/// guard, so the base is not known to have had the findings in these.
static std::vector<LineRange> calledFrom(const std::set<std::string> &Unread,
                                         const ir::Program &Linked,
                                         SourceFiles &Sources) {
  StringSet<> Names;
  for (const std::string &File : Unread)
    for (const StringRef Word : wordsOf(Sources.contents(File))) {
      Names.insert(Word);
      // TORCH_MODULE(Net) stands for NetImpl.
      Names.insert((Word + "Impl").str());
    }
  Names.erase("main");
  SetVector<const ir::Symbol *> Reached;
  for (const ir::UnitInfo &Unit : Linked.units())
    for (const ir::Symbol *S : Unit.Symbols)
      if (Names.contains(plainName(S->Decl->Text)) &&
          (!S->is(ir::Internal) || S->is(ir::InHeader)))
        Reached.insert(S);

  std::vector<LineRange> Functions;
  for (size_t I = 0; I < Reached.size(); ++I) {
    const ir::Symbol *S = Reached[I];
    if (const std::optional<LineRange> Lines = linesOf(*S->Decl))
      Functions.push_back(*Lines);
    ir::walk(*S->Decl, [&](const ir::Node &N) {
      if (N.Name.empty())
        return;
      if (const ir::Symbol *Used = Linked.resolve(N.Name, *S->Home))
        Reached.insert(Used);
      for (const ir::Symbol *Overrider : Linked.overriders(N.Name, *S->Home))
        Reached.insert(Overrider);
    });
  }
  return Functions;
}

const BaseUnits &Diff::base() {
  if (Base)
    return *Base;
  if (Error E = Snapshot::take(Changed, Scope).moveInto(At))
    Base.emplace().doubt("", toString(std::move(E)));
  else
    Base = Read(*At);
  for (const std::string &Folder : Changed.LostSubmodules)
    Base->doubt(Folder,
                "this clone lacks the commit that the submodule was at");
  return *Base;
}

std::vector<Finding> Diff::findingsAtBase() {
  Doubts = base().Doubts;
  if (Base->Inputs.empty())
    return {};
  SourceFiles Sources([&](StringRef Path) { return At->locate(Path); });
  const Options OptsThen = At->withConfigFile(Opts);
  Configuration Config(OptsThen, Sources);
  Results Then;
  examine(Base->Inputs, Config, Opts, /*Store=*/nullptr, Then);
  if (Error E = Config.takeErrors()) {
    Doubts[""] = At->restore(toString(std::move(E)));
    return {};
  }
  const std::vector<LineRange> Unsure =
      calledFrom(Base->Unread, link(Base->Inputs), Sources);
  erase_if(Then.Findings, [&](const Finding &F) {
    return anyLineOf(
        F, [&](const LineRange &Lines) { return isWithin(Lines, Unsure); });
  });
  return std::move(Then.Findings);
}

void Diff::apply(Results &All, const ir::Program &Linked) {
  std::vector<LineRange> Shortened;
  for (const ir::UnitInfo &Unit : Linked.units())
    for (const ir::Symbol *S : Unit.Symbols)
      if (const std::optional<LineRange> Whole = linesOf(*S->Decl);
          Whole && Changed.removedFrom(*Whole))
        Shortened.push_back(*Whole);
  const auto IsTouched = [&](const Finding &F) {
    return anyLineOf(F, [&](const LineRange &Lines) {
      return Changed.wrote(Lines) || isWithin(Lines, Shortened);
    });
  };
  if (all_of(All.Findings, IsTouched))
    return;

  // A line that was not written has one place in the base, so a finding cannot
  // be taken for another that reads the same.
  const auto Identity = [](StringRef Check, const Position &Where) {
    return std::tuple(Check.str(), resolvedPath(Where.File), Where.Line,
                      Where.Column);
  };
  // With whether the base's own flags gave it.
  std::map<std::tuple<std::string, std::string, unsigned, unsigned>, bool> Old;
  for (const Finding &F : findingsAtBase())
    Old[Identity(F.Check, F.Where)] |= F.Macros.empty();
  const size_t Before = All.Findings.size();
  erase_if(All.Findings, [&](const Finding &F) {
    const auto Was = Old.find(Identity(F.Check, Changed.before(F.Where)));
    // A change that switches faulty code on has caused the fault.
    return !IsTouched(F) && Was != Old.end() &&
           (Was->second || !F.Macros.empty());
  });
  Hidden = Before - All.Findings.size();
  if (all_of(All.Findings, IsTouched))
    Doubts.clear();
}

} // namespace torchtidy::driver
