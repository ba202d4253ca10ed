//===- Parse.cpp - From one file to its IR --------------------------------===//
//
// A parse shows which macros matter to the preamble, which operators are named
// unseen and which names no header declares. Another uses what it has learnt.
//
//===----------------------------------------------------------------------===//

#include "libtorch-tidy/Parse/Parse.h"
#include "Layers.h"
#include "libtorch-tidy/IR/Text.h"
#include "libtorch-tidy/Parse/Variants.h"

using namespace llvm;

namespace torchtidy::driver {
namespace {

constexpr unsigned MaxPreambleRounds = 3;
/// Few files need more than two.
constexpr unsigned MaxRevisions = 12;

/// The macros that `Shared` should have been built with.
std::vector<Directive> relevantMacros(const Command &C, const Attempt &A,
                                      const Preamble &Shared) {
  std::vector<Directive> All = Directive::flagsOf(C);
  append_range(All, ArrayRef(A.Libraries.Steps).take_front(A.EarlySteps));
  erase_if(All, [&](const Directive &D) {
    return D.isInclude() || D.Line.empty() || !Shared.mentions(D.Macro);
  });
  return All;
}

class Parser {
public:
  Parser(const Command &C, Effort How, Cache &Store)
      : C(C), Store(Store), How(How), Prunes(How != Effort::Full),
        Extra(C, Store, How == Effort::Primed) {}

  Entry run(const FlagSet &Like) {
    // With the guesses of the last run, an edit costs one parse.
    const std::string Name = guessesName(flagSetOf(C));
    const std::optional<Entry> Earlier = Store.load(Name);
    if (Earlier)
      Guessed = Guesses::parse(Earlier->Payload);
    else if (Prunes)
      borrowGuesses(Like);
    for (unsigned Round = 0;; ++Round) {
      Attempt A = attempt(Round < MaxRevisions);
      if (A.CarriesTensors) {
        Command Own = C;
        Own.Carried.clear();
        return parseFile(Own, Like, How, Store);
      }
      if (A.Revised) {
        Guessed = std::move(*A.Revised);
        continue;
      }
      if (A.Result.Payload.empty())
        return {{},
                failedUnit(C.File, A.Errors.empty() ? "Clang did not run"
                                                    : A.Errors.front())};
      if (!C.Unsaved && (Earlier || !Guessed.empty()))
        Store.store(Name, {{}, Guessed.serialise()});
      if (Prunes && !Unfit)
        Extra.finish(A, Operators, [&](const Preamble &On, bool) {
          return Attempt(Whole, {On, Operators, true, false}, Guessed);
        });
      return std::move(A.Result);
    }
  }

private:
  std::string guessesName(const FlagSet &Flags) const {
    std::vector<std::string> Parts{C.File, Cache::loweringHash()};
    for (const uint64_t Flag : Flags)
      Parts.push_back(std::to_string(Flag));
    return Cache::nameFor(Parts, ".guesses");
  }

  /// Other flags are then like an edit, unless one defines a guessed name.
  void borrowGuesses(const FlagSet &Like) {
    const std::optional<Entry> Other = Store.load(guessesName(Like));
    if (!Other)
      return;
    Guesses Theirs = Guesses::parse(Other->Payload);
    if (none_of(C.Macros,
                [&](StringRef Flag) { return Theirs.has(macroName(Flag)); }))
      Guessed = std::move(Theirs);
  }

  Attempt attempt(bool MayRevise) {
    // An absent header may have been the one to include LibTorch.
    Whole = C;
    if (Guessed.Headers.count("<torch/torch.h>"))
      Whole.TorchHeaders.emplace_back("torch/torch.h");
    if (Prunes && !std::exchange(Scanned, true))
      Wanted.wantNamedBy(C);
    std::vector<Directive> &Early = Extra.Known.Early;
    for (unsigned Round = 0; Prunes && !Unfit; ++Round) {
      const std::optional<Preamble> Shared =
          Preamble::obtain(Whole, Early, Store);
      Unfit = !Shared;
      if (Unfit)
        break;
      Operators = Wanted.includes(Shared->Omitted);
      Attempt A = Extra.parse(*Shared, [&](const Preamble &On, bool Tokens) {
        return Attempt(Whole, {On, Operators, true, MayRevise, Tokens},
                       Guessed);
      });
      if (Shared->Path.empty())
        return A;
      // LibTorch may yet be reached through a header that is guessed.
      if (!A.ReachedTorch && A.Revised && A.Revised->Headers != Guessed.Headers)
        return A;
      Unfit = !A.ReachedTorch || A.Peeked || A.Stopped ||
              (A.Clashes && !A.LacksHeader);
      std::vector<Directive> Needed = relevantMacros(C, A, *Shared);
      for (const StringRef Error : A.AboutFreeNames)
        Wanted.wantNamedIn(Error);
      if (!Unfit && Needed == Early &&
          Wanted.includes(Shared->Omitted) == Operators)
        return A;
      Early = std::move(Needed);
      Unfit |= Round + 1 == MaxPreambleRounds;
    }
    return Attempt(Whole, {Preamble(), "", Prunes, MayRevise}, Guessed);
  }

  const Command &C;
  Cache &Store;
  const Effort How;
  const bool Prunes;
  Layers Extra;
  /// The command and the operators' includes of the last attempt.
  Command Whole;
  std::string Operators;
  /// The file cannot have a preamble.
  bool Unfit = false;
  bool Scanned = false;
  OperatorHeaders Wanted;
  Guesses Guessed;
};

} // namespace

std::string failedUnit(StringRef File, StringRef Why) {
  ir::Unit U;
  ir::Node *Reason = U.make(ir::Op::Attribute);
  Reason->Label = FailureLabel;
  Reason->Name = Why;
  ir::Node *Root = U.make(ir::Op::Unit, {Reason});
  Root->Name = File;
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  ir::print(*Root, OS);
  return Text;
}

Entry parseFile(const Command &C, const FlagSet &Like, Effort How,
                Cache &Store) {
  return Parser(C, How, Store).run(Like);
}

} // namespace torchtidy::driver
