//===- Ledger.cpp - What became of each piece of tensor code --------------===//

#include "Ledger.h"
#include "Readings.h"
#include "libtorch-tidy/Parse/Parse.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MD5.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace torchtidy::driver {
namespace {

/// A declaration of the text, over all units.
struct Piece {
  const TextDeclaration *Code = nullptr;
  const FileText *File = nullptr;
  SignsByArm Signs;
  /// The arms with signs that a unit had when it read the rest.
  SmallVector<const Arm *, 1> ReadArms;
  /// Those that a unit with the build's own macros had when it lost the rest.
  SmallVector<const Arm *, 1> LostArms;
  bool IsFunction = false;
  bool UsesTensors = false;
  /// Some unit had its text, and some unit lost nothing of it.
  bool Active = false, Read = false;
  /// The first unit that lost it, why, and the errors there.
  const Input *Loser = nullptr;
  StringRef Why;
  SmallVector<const ir::Node *, 1> Errors;
  /// No other unit makes up for that.
  bool LostForGood = false;
};

/// What is the same for all that one unit has.
struct Standing {
  explicit Standing(const Input &In)
      : In(In), HasAllHeaders(In.hasAllHeaders()),
        IsClean(In.remarks(ErrorLabel).empty() &&
                In.remarks(AbsentLabel).empty()) {}

  const Input &In;
  bool HasAllHeaders;
  /// Clang has dropped nothing.
  bool IsClean;
};

bool isTemplate(const TextDeclaration &D, const FileText &File) {
  const ArrayRef<TextToken> Head = D.head();
  return is_contained(Head, "template") ||
         any_of(Head,
                [&](const TextToken &T) {
                  return T == "auto" && T.Depth > Head[0].Depth;
                }) ||
         any_of(D.Owners, [&](unsigned Owner) {
           return is_contained(File.Code.Declarations[Owner].Tokens,
                               "template");
         });
}

/// Whether its body is that of a lambda, in an initialiser or an argument.
bool holdsLambda(const TextDeclaration &D) {
  return D.Tokens.back() == ";" &&
         any_of(D.Tokens,
                [](const TextToken &T) {
                  return T == "]" && is_contained({"(", "{"}, (&T)[1].Text);
                }) &&
         (is_contained(D.head(), "]") || !is_contained(D.head(), ")"));
}

/// Whether `Offset` is in a `__device__` lambda of `D`.
bool isOnDevice(unsigned Offset, const TextDeclaration &D, const FileText &File,
                const TensorWords &Words) {
  for (auto At = D.Tokens.begin();
       At + 3 < D.Tokens.end() && File.offsetOf(*At) < Offset; ++At)
    if (*At == "]" && Words.runsOnlyOnDevice({&At[1], 2})) {
      const auto End = std::find_if(At, D.Tokens.end(), [&](const auto &T) {
        return T == "}" && T.Depth == At->Depth;
      });
      if (End != D.Tokens.end() && Offset <= File.offsetOf(*End))
        return true;
    }
  return false;
}

/// With its class, even if that has template arguments.
std::string fullName(const TextDeclaration &D) {
  const std::string Name = D.qualifiedName();
  const StringRef Class = classOf(D);
  return Class.empty() || StringRef(Name).contains((Class + "::").str())
             ? Name
             : D.Scope + Class.str() + "::" + Name.substr(D.Scope.size());
}

bool worksOnTensors(const ir::Node &Decl) {
  bool Found = false;
  if (Decl.is(ir::UsesTorch))
    ir::walk(Decl, [&](const ir::Node &N) {
      Found |= N.Type == Kind::Tensor || N.On == Kind::Tensor;
    });
  return Found;
}

class Accountant {
public:
  Accountant(ArrayRef<const FileText *> Files, ProjectText &Text)
      : Text(Text), Words(Files) {}

  void add(const Input &In, const Readings &All) {
    const Standing Unit(In);
    for (const auto &[File, R] : All) {
      if (In.IsContext && !is_contained(In.AnswersFor, File->Path))
        continue;
      const auto [Known, New] = Pieces.insert({File, {}});
      if (New)
        for (const TextDeclaration &D : File->Code.Declarations)
          Known->second.push_back({&D, File, Words.signsOf(D, *File)});
      if (R.Entered)
        for (Piece &P : Known->second)
          if (R.Declarations.contains(P.Code) ||
              (!P.Signs.empty() && !R.IsLibrary))
            enter(P, R, Unit, File == All.front().first);
      if (!R.IsLibrary)
        Own.insert(File);
    }
    for (const auto &[Path, Offset] : In.Untried) {
      const FileText &File = Text.file(Path);
      Untried.try_emplace({&File, File.armAt(Offset)}, &In);
    }
  }

  Ledger finish() {
    Ledger All;
    for (const auto &[File, InFile] : Pieces)
      for (const Piece &P : InFile)
        if (P.Active || Own.contains(File))
          settle(P, All);
    return All;
  }

private:
  /// Whether the unit has all of the declaration, and not just a lambda in it.
  bool isLowered(const Piece &P, const Marks &M, bool HasErrors) {
    if (M.Lowered.empty())
      return false;
    const unsigned Last =
        Text.lines(*P.File, 0, P.File->endOf(*P.Code) - 1).Last;
    return !HasErrors || any_of(M.Lowered, [&](const ir::Node *N) {
      const std::optional<LineRange> Lines = linesOf(*N);
      return Lines && (Lines->Last >= Last || holdsLambda(*P.Code));
    });
  }

  /// A broken member makes Clang drop each statement that uses it.
  bool isInTensorClass(const Piece &Member) {
    const ArrayRef<unsigned> Owners = Member.Code->Owners;
    return !Owners.empty() && any_of(Pieces[Member.File], [&](const Piece &P) {
      return is_contained(P.Code->Owners, Owners.back()) &&
             is_contained(make_second_range(P.Signs), Sign::Strong);
    });
  }

  /// Why a unit does not have a body that seems to use tensors. Empty if it is
  /// more likely that the body uses none.
  static StringRef whyMissing(const Piece &P, Sign Shown, bool HasErrors,
                              const Standing &Unit, bool InMainFile) {
    if (Shown == Sign::None)
      return "";
    if (Unit.In.failed())
      return InFailedFile;
    if (HasErrors)
      return LostToError;
    if (isTemplate(*P.Code, *P.File))
      return Shown == Sign::Strong ? StringRef(NoInstance) : "";
    if (holdsLambda(*P.Code))
      return Shown == Sign::Strong ? StringRef(NotReferenced) : "";
    // Of a header, only the functions that use LibTorch are lowered.
    return !Unit.IsClean && (InMainFile || Shown == Sign::Strong)
               ? StringRef(LostToError)
               : "";
  }

  void enter(Piece &P, const Reading &R, const Standing &Unit,
             bool InMainFile) {
    const TextDeclaration &D = *P.Code;
    Marks M = R.Declarations.lookup(&D);
    if (!R.isActive(P.File->armOf(D.Tokens.back())) && M.Lowered.empty())
      return;
    if (Words.runsOnlyOnDevice(D.head()) && M.Lowered.empty())
      return;
    erase_if(M.Errors, [&](const ir::Node *E) {
      return isOnDevice(E->Where.Begin, D, *P.File, Words);
    });
    Sign Shown = Sign::None;
    for (const auto &[In, Found] : P.Signs)
      if (R.isActive(In))
        Shown = std::max(Shown, Found);
    const auto AnyLowered = [&](function_ref<bool(const ir::Node &)> Test) {
      return any_of(M.Lowered, [&](const ir::Node *N) { return Test(*N); });
    };
    const bool HasTorch =
        AnyLowered([](const ir::Node &N) { return N.is(ir::UsesTorch); });
    P.Active = true;
    P.IsFunction |=
        D.hasBody() || !M.Skipped.empty() || AnyLowered([](const ir::Node &N) {
          return N.Code == ir::Op::Function;
        });
    P.UsesTensors = P.UsesTensors || Shown == Sign::Strong ||
                    (Shown == Sign::Weak && HasTorch) ||
                    AnyLowered(worksOnTensors);

    const bool InBrokenClass = any_of(D.Owners, [&](unsigned Owner) {
      return !R.Declarations.lookup(&P.File->Code.Declarations[Owner])
                  .Errors.empty();
    });
    StringRef Why;
    if (!M.GivenUp.empty())
      Why = M.GivenUp;
    else if (!M.Skipped.empty())
      Why = M.SkippedUsesTorch || Shown != Sign::None ? M.Skipped : "";
    else if (Unit.HasAllHeaders && !M.Errors.empty() &&
             (P.UsesTensors ||
              (P.IsFunction ? Shown != Sign::None : isInTensorClass(P))))
      Why = HasError;
    else if (P.IsFunction && !isLowered(P, M, !M.Errors.empty()))
      Why = whyMissing(P, Shown, !M.Errors.empty() || InBrokenClass, Unit,
                       InMainFile);
    else if (P.IsFunction && !HasTorch && !Unit.IsClean &&
             Unit.In.Unit->Root->Text.empty() && Shown == Sign::Strong &&
             is_contained(D.Tokens, "Tensor"))
      Why = WithoutTorch;

    if (Why.empty()) {
      // A unit that only passes it by says nothing against one that lost it.
      P.Read |= !M.Lowered.empty() || !P.IsFunction;
      if (!M.Lowered.empty() || !P.IsFunction || Shown != Sign::Strong)
        for (const Arm *In : make_first_range(P.Signs))
          if (R.isActive(In) && !is_contained(P.ReadArms, In))
            P.ReadArms.push_back(In);
      return;
    }
    P.UsesTensors = true;
    for (const Arm *In : make_first_range(P.Signs))
      if (!Unit.In.isAssumed() && R.isActive(In))
        P.LostArms.push_back(In);
    lose(P, Why, M, Unit);
  }

  static void lose(Piece &P, StringRef Why, const Marks &M,
                   const Standing &Unit) {
    const bool ForGood = !M.GivenUp.empty();
    // A header's function is told of with the source of the same name.
    const auto Rank = [&](const Input &In) {
      return std::pair(!In.isAssumed(), sys::path::stem(In.file()) ==
                                            sys::path::stem(P.File->Path));
    };
    if (P.Loser &&
        (P.LostForGood || (!ForGood && Rank(Unit.In) <= Rank(*P.Loser))))
      return;
    P.Loser = &Unit.In;
    P.Why = Why;
    P.Errors = M.Errors;
    P.LostForGood = ForGood;
  }

  /// Baselines store the fingerprint, so what goes into it must not change.
  SkippedCode describe(const Piece &P, StringRef Why) {
    const std::string Name = P.Code->qualifiedName();
    std::string Code;
    for (const TextToken &T : P.Code->Tokens)
      Code += T.Text;
    erase_if(Code, isSpace);
    const std::string Key =
        join_items('\n', repositoryPath(P.File->Path), Name, Code);
    return {
        fullName(*P.Code),
        Text.lines(*P.File, P.File->beginOf(*P.Code), P.File->endOf(*P.Code)),
        MD5::hash(arrayRefFromStringRef(Key)).digest().substr(0, 16).str(),
        Why.str()};
  }

  void list(const Piece &P, const Arm *In, StringRef Why, Ledger &Into) {
    const unsigned Begin = P.File->beginOf(*P.Code),
                   End = P.File->endOf(*P.Code);
    Into.Inactive.push_back(
        {fullName(*P.Code),
         In ? Text.lines(*P.File, std::max(Begin, In->Begin),
                         std::min(End, In->End))
            : Text.lines(*P.File, Begin, End),
         In ? In->spelling() : "a conditional #include", Why.str()});
  }

  void settle(const Piece &P, Ledger &Into) {
    const Arm *Home = P.File->armOf(P.Code->Tokens.back());
    if (P.Loser &&
        (P.LostForGood || !P.Read || any_of(P.LostArms, [&](const Arm *In) {
           return !is_contained(P.ReadArms, In);
         }))) {
      // With all its headers, code that needs assumed macros and has errors is
      // more likely out of use than misread.
      if (P.Loser->isAssumed() && !P.LostForGood && !P.Errors.empty() &&
          P.Loser->remarks(AbsentLabel).empty())
        return list(P, Home,
                    "it does not compile with the macros that it needs", Into);
      Into.Gaps.push_back({P.Loser,
                           describe(P, P.Why),
                           P.IsFunction,
                           {P.Errors.begin(), P.Errors.end()}});
      return;
    }
    if (!P.IsFunction && !P.Code->hasBody())
      return;
    const bool Counts =
        P.UsesTensors || is_contained(make_second_range(P.Signs), Sign::Strong);
    SmallVector<const Arm *> Hidden;
    for (const Arm *In : make_first_range(P.Signs))
      if (Counts && !is_contained(P.ReadArms, In) &&
          (!P.Active || (In && In != Home)))
        Hidden.push_back(In);
    for (const Arm *In : Hidden)
      if (const Input *Unit = Untried.lookup({P.File, In}))
        return Into.Gaps.push_back({Unit, describe(P, TooManyConfigurations)});
    Into.Read += P.Read && P.UsesTensors;
    if (!P.Active && !Hidden.empty())
      Hidden = {Home};
    for (const Arm *In : Hidden)
      list(P, In, "no configuration that was analysed compiles it", Into);
  }

  ProjectText &Text;
  TensorWords Words;
  MapVector<const FileText *, std::vector<Piece>> Pieces;
  DenseSet<const FileText *> Own;
  DenseMap<std::pair<const FileText *, const Arm *>, const Input *> Untried;
};

} // namespace

Ledger drawUpLedger(ArrayRef<const Input *> Units,
                    ArrayRef<analysis::Skipped> Skipped, ProjectText &Text) {
  std::vector<Readings> All;
  SetVector<const FileText *> Files;
  for (const Input *In : Units)
    for (const auto &[File, R] :
         All.emplace_back(readingsOf(*In, Skipped, Text)))
      if (!R.IsLibrary)
        Files.insert(File);
  Accountant Books(Files.getArrayRef(), Text);
  for (const auto [In, Seen] : zip(Units, All))
    Books.add(*In, Seen);
  return Books.finish();
}

} // namespace torchtidy::driver
