//===- Parse.cpp - From one file to its IR --------------------------------===//
//
// A parse shows which macros matter to the preamble, which operators are named
// unseen and which names no header declares. Another uses what it has learnt.
//
//===----------------------------------------------------------------------===//

#include "libtorch-tidy/Parse/Parse.h"
#include "Attempt.h"
#include "libtorch-tidy/IR/Text.h"

using namespace llvm;

namespace torchtidy::driver {
namespace {

constexpr unsigned MaxPreambleRounds = 3;
/// Few files need more than two.
constexpr unsigned MaxRevisions = 12;

/// The macros that `Shared` should have been built with.
std::vector<EarlyMacro> relevantMacros(const Command &C, const Attempt &A,
                                       const Preamble &Shared) {
  std::vector<EarlyMacro> All;
  for (const StringRef Flag : C.Macros) {
    const auto [Head, Body] = Flag.drop_front(2).split('=');
    if (!isLibraryMacro(macroName(Flag)) && Flag.starts_with("-D"))
      All.push_back({macroName(Flag).str(), ("#define " + Head + " " +
                                             (Flag.contains('=') ? Body : "1"))
                                                .str()});
  }
  llvm::append_range(All, A.Early);
  llvm::erase_if(All, [&](const EarlyMacro &Macro) {
    return !Shared.mentions(Macro.Name);
  });
  return All;
}

class Parser {
public:
  Parser(const Command &C, bool FullParse, Cache &Store)
      : C(C), Store(Store), Prunes(!FullParse) {}

  Entry run() {
    // With the guesses of the last run, an edit costs one parse.
    std::vector<std::string> Parts = C.identity();
    Parts.insert(Parts.end(), {C.File, Cache::loweringHash()});
    const std::string Name = Cache::nameFor(Parts, ".guesses");
    const std::optional<Entry> Earlier = Store.load(Name);
    if (Earlier)
      Guessed = Guesses::parse(Earlier->Payload);
    for (unsigned Round = 0;; ++Round) {
      Attempt A = attempt(Round < MaxRevisions);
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
      return std::move(A.Result);
    }
  }

private:
  Attempt attempt(bool MayRevise) {
    // An absent header may have been the one to include LibTorch.
    Command Whole = C;
    if (Guessed.Headers.count("<torch/torch.h>"))
      Whole.TorchHeaders.emplace_back("torch/torch.h");
    if (Prunes && !std::exchange(Scanned, true))
      Wanted.wantNamedBy(C);
    for (unsigned Round = 0; Prunes && !Unfit; ++Round) {
      const std::optional<Preamble> Shared =
          Preamble::obtain(Whole, Early, Store);
      if (!Shared)
        break;
      const std::string Operators = Wanted.includes(Shared->Omitted);
      Attempt A(Whole, {&*Shared, Operators, true, MayRevise}, Guessed);
      // LibTorch may yet be reached through a header that is guessed.
      if (!A.ReachedTorch && A.Revised && A.Revised->Headers != Guessed.Headers)
        return A;
      Unfit = !A.ReachedTorch || A.Peeked || A.Stopped ||
              (A.Clashes && !A.LacksHeader);
      std::vector<EarlyMacro> Needed = relevantMacros(C, A, *Shared);
      for (const StringRef Error : A.AboutFreeNames)
        Wanted.wantNamedIn(Error);
      if (!Unfit && Needed == Early &&
          Wanted.includes(Shared->Omitted) == Operators)
        return A;
      Early = std::move(Needed);
      Unfit |= Round + 1 == MaxPreambleRounds;
    }
    return Attempt(Whole, {nullptr, "", Prunes, MayRevise}, Guessed);
  }

  const Command &C;
  Cache &Store;
  const bool Prunes;
  /// The file cannot have a preamble.
  bool Unfit = false;
  bool Scanned = false;
  std::vector<EarlyMacro> Early;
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

Entry parseFile(const Command &C, bool FullParse, Cache &Store) {
  return Parser(C, FullParse, Store).run();
}

} // namespace torchtidy::driver
