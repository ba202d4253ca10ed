//===- Trial.cpp - Dropping the fixes that must not be made ---------------===//

#include "Trial.h"
#include "libtorch-tidy/Parse/Workers.h"
#include "libtorch-tidy/Project/Boundary.h"
#include "libtorch-tidy/Report/Display.h"
#include "libtorch-tidy/Report/SourceFiles.h"
#include "libtorch-tidy/Support/Files.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/WithColor.h"
#include <set>

using namespace llvm;

namespace torchtidy::driver {

static void dropFix(Finding &F) {
  F.Fix.clear();
  for (Note &N : F.Notes)
    N.Fix.clear();
}

void dropForeignFixes(MutableArrayRef<Finding> Findings,
                      ArrayRef<std::string> Paths,
                      function_ref<bool(StringRef)> IsReported) {
  StringMap<StringRef> Reasons;
  const auto IsForeign = [&](const Edit &E) {
    const auto [Why, New] = Reasons.try_emplace(E.File);
    if (New && !(Why->second = IsReported(E.File) ? whyNotOwn(E.File, Paths)
                                                  : "it was not named")
                    .empty())
      WithColor::warning(errs(), "libtorch-tidy")
          << printable(displayPath(E.File)) << " gets no fixes, because "
          << Why->second << '\n';
    return !Why->second.empty();
  };
  for (Finding &F : Findings)
    if (any_of(fixOf(F, /*WithNotes=*/true), IsForeign))
      dropFix(F);
}

namespace {

using Errors = std::multiset<std::string>;
using Fixes = std::vector<Finding *>;

class Trial {
public:
  Trial(bool WithNotes, const ParseOptions &Opts, Cache &Store)
      : WithNotes(WithNotes), Opts(Opts), Store(Store) {}

  /// Returns whether every fix stays.
  bool run(MutableArrayRef<Finding> Findings, ArrayRef<Input> Inputs) {
    std::vector<Command> Commands;
    std::vector<Fixes> Chosen;
    for (const Input &In : Inputs) {
      const Fixes Own = fixesIn(In, Findings);
      for (const Command &C : In.Sources)
        if (!Own.empty()) {
          Commands.push_back(with(C, Own));
          Chosen.push_back(Own);
        }
    }
    bool AllStay = true;
    for (const auto [C, Own, Parsed] :
         zip(Commands, Chosen, parseAll(Commands, Opts, Store))) {
      const Errors After = errorsOf(Parsed);
      if (After.empty())
        continue;
      Before = errorsWith(C, {});
      Fixes Kept;
      // A header's fix may have been dropped for an earlier file.
      AllStay &= sift(C, Own, Kept, AllStay ? After : errorsWith(C, Own));
    }
    return AllStay;
  }

private:
  Fixes fixesIn(const Input &In, MutableArrayRef<Finding> Findings) {
    StringSet<> Read;
    for (const std::string &Path : In.Reads)
      Read.insert(resolved(Path));
    Fixes Own;
    for (Finding &F : Findings)
      if (any_of(fixOf(F, WithNotes), [&](const Edit &E) {
            return Read.contains(resolved(E.File));
          }))
        Own.push_back(&F);
    return Own;
  }

  StringRef resolved(StringRef Path) {
    const auto [It, New] = RealPaths.try_emplace(Path);
    if (New)
      It->second = realPath(Path);
    return It->second;
  }

  /// A file whose edits do not fit is left as it is, here and by the fixer.
  Command with(Command C, ArrayRef<Finding *> Applied) const {
    std::vector<ArrayRef<Edit>> All;
    for (const Finding *F : Applied)
      All.push_back(fixOf(*F, WithNotes));
    C.Unsaved.emplace();
    for (const auto &[Path, Wanted] : planFixes(All))
      if (std::optional<std::string> Text =
              expectedToOptional(Wanted.applyTo(readFile(Path))))
        C.Unsaved->emplace(Path, std::move(*Text));
    return C;
  }

  /// Without their positions, which a fix moves.
  static Errors errorsOf(const Entry &Parsed) {
    Expected<Input> In = Input::from(Parsed);
    if (!In)
      return {toString(In.takeError())};
    Errors All;
    for (const ir::Node *N : In->Unit->Root->Children)
      if (is_contained({ErrorLabel, FailureLabel, AbsentLabel}, N->Label))
        All.emplace(N->Name.contains("error: ")
                        ? N->Name.split("error: ").second
                        : N->Name);
    return All;
  }

  Errors errorsWith(const Command &C, ArrayRef<Finding *> Applied) {
    return errorsOf(parseAll(with(C, Applied), Opts, Store).front());
  }

  /// Adds to `Kept` those of `Some` that can join it, by halving. `After` are
  /// the errors with them all. Returns whether they all could.
  bool sift(const Command &C, ArrayRef<Finding *> Some, Fixes &Kept,
            const Errors &After) {
    std::vector<std::string> Added;
    std::set_difference(After.begin(), After.end(), Before.begin(),
                        Before.end(), std::back_inserter(Added));
    if (Added.empty()) {
      append_range(Kept, Some);
      return true;
    }
    if (Some.size() == 1) {
      const Position &Where = Some[0]->Where;
      WithColor::warning(errs(), "libtorch-tidy")
          << printable(displayPath(Where.File)) << ':' << Where.Line
          << ": the fix is left out, because it would not compile: "
          << printable(Added.front()) << '\n';
      dropFix(*Some[0]);
      return false;
    }
    bool All = true;
    for (const ArrayRef<Finding *> Half :
         {Some.take_front(Some.size() / 2), Some.drop_front(Some.size() / 2)}) {
      Fixes Both = Kept;
      append_range(Both, Half);
      All &= sift(C, Half, Kept, errorsWith(C, Both));
    }
    return All;
  }

  bool WithNotes;
  const ParseOptions &Opts;
  Cache &Store;
  StringMap<std::string> RealPaths;
  /// Of the file that is being sifted, with no fix.
  Errors Before;
};

} // namespace

void dropBrokenFixes(MutableArrayRef<Finding> Findings, bool WithNotes,
                     ArrayRef<Input> Inputs, const ParseOptions &Opts,
                     Cache &Store) {
  // What is written must be what was parsed, so a drop starts the trial anew.
  Trial T(WithNotes, Opts, Store);
  while (!T.run(Findings, Inputs))
    ;
}

} // namespace torchtidy::driver
