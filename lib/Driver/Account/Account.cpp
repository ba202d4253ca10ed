//===- Account.cpp - Saying what a run has read ---------------------------===//

#include "Account.h"
#include "Ledger.h"
#include "libtorch-tidy/IR/SkipReasons.h"
#include "libtorch-tidy/Parse/Parse.h"
#include "libtorch-tidy/Project/Cuda.h"
#include "libtorch-tidy/Project/Mentions.h"
#include "libtorch-tidy/Project/Tree.h"
#include "libtorch-tidy/Report/Display.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <set>

using namespace llvm;

namespace torchtidy::driver {

/// The first errors are the cause; the rest follow from them.
static constexpr size_t MaxReasons = 3, MaxNotes = 20;

using Messages =
    SetVector<std::string, std::vector<std::string>, std::set<std::string>>;

static void appendFirst(std::vector<std::string> &To, const Messages &Errors,
                        size_t Limit) {
  const size_t Shown = Errors.size() > Limit + 1 ? Limit : Errors.size();
  append_range(To, Errors.getArrayRef().take_front(Shown));
  if (Shown < Errors.size())
    To.push_back(formatv("and {0} more errors", Errors.size() - Shown));
}

static std::string describeAbsence(const ir::Node &Header) {
  return formatv("{0}:{1}: '{2}' file not found{3}", Header.Where.File,
                 Header.Where.Line, Header.Name,
                 Header.Label == StandInLabel ? "; a stand-in was used" : "");
}

/// The error that shows the unit's file to end before its code does, if any.
static const ir::Node *cutShort(const Input &In, ProjectText &Text) {
  const FileText &File = Text.file(In.file());
  const std::vector<TextDeclaration> &All = File.Code.Declarations;
  const bool Trusted = In.hasAllHeaders();
  for (const ir::Node *E : In.remarks(ErrorLabel)) {
    const bool LacksBrace = E->Text == error_kind::MissingBrace;
    if (E->Text == error_kind::Unterminated &&
        OwnFiles(In.file())(E->Where.File))
      return E;
    if (E->Where.File == In.file() && !All.empty() &&
        E->Where.Begin >= File.offsetOf(All.back().Tokens.back()) &&
        (LacksBrace || E->Text == error_kind::Syntax) &&
        (File.Code.IsOpen ||
         (Trusted &&
          (LacksBrace ||
           !is_contained({";", "}"}, All.back().Tokens.back().Text)))))
      return E;
  }
  return nullptr;
}

/// Whether it has a type such as `ml::Tensor`, which only an absent header
/// could show to be LibTorch's.
static bool mayHideTorch(const Input &In, ProjectText &Text) {
  if (In.Supporting || !In.Unit->Root->Text.empty() ||
      In.remarks(AbsentLabel).empty())
    return false;
  const Mentions Names = mentionsIn(Text.file(In.file()).Text);
  return Names.QualifiedTensor && !Names.Torch;
}

/// `Units` are the variants of `File`, or its includers.
static FileReport reportOn(StringRef File, ArrayRef<const Input *> Units,
                           ArrayRef<Gap> Gaps, ProjectText &Text) {
  FileReport R{File.str()};
  Messages Causes, Others;
  std::map<StringRef, std::vector<std::string>> ByReason;
  for (const Gap &G : Gaps) {
    const StringRef Holder = G.Code.Lines.File;
    if (is_contained(G.Unit->AnswersFor, Holder)
            ? Holder != File
            : G.Unit->file() != File || !is_contained(Units, G.Unit))
      continue;
    R.Covered = Coverage::Partial;
    // What has no error of its own may follow from any.
    for (const ir::Node *E : G.Errors.empty() && G.Code.Reason != NoInstance
                                 ? G.Unit->remarks(ErrorLabel)
                                 : G.Errors)
      Causes.insert(E->Name.str());
    // With no fingerprint, only a baseline's record of the file accepts it.
    if (!G.IsFunction)
      R.Skipped.emplace_back();
    if (!G.IsFunction || G.Code.Reason == InFailedFile)
      continue;
    R.Skipped.push_back(G.Code);
    ByReason[G.Code.Reason].push_back(
        formatv("'{0}' ({1}:{2})", G.Code.Function,
                displayPath(G.Code.Lines.File), G.Code.Lines.First));
  }
  Messages Absent, Failures, StandIns;
  const ir::Node *Cut = nullptr;
  for (const Input *In : Units) {
    for (const ir::Node *N : In->remarks(FailureLabel))
      Failures.insert(N->Name.str());
    for (const ir::Node *N : In->remarks(AbsentLabel))
      Absent.insert(describeAbsence(*N));
    for (const ir::Node *N : In->remarks(StandInLabel))
      StandIns.insert(describeAbsence(*N));
    if (!Cut && !In->isAssumed() && In->file() == File &&
        (Cut = cutShort(*In, Text))) {
      Causes.insert(Cut->Name.str());
      R.Skipped.emplace_back();
      R.Covered = Coverage::Partial;
    }
  }
  for (const Input *In : Units)
    for (const ir::Node *E : In->remarks(ErrorLabel))
      if (!Causes.count(E->Name.str()))
        Others.insert(E->Name.str());

  const bool Hides =
      all_of(Units, [&](const Input *In) { return mayHideTorch(*In, Text); });
  if (Hides) {
    R.Covered = Coverage::Partial;
    R.Skipped.emplace_back();
  }
  if (!Failures.empty())
    R.Covered = Coverage::Failed;
  append_range(R.Reasons, Failures);
  if (R.hasGap() && !Absent.empty())
    R.Reasons.push_back(Absent.front());
  appendFirst(R.Reasons, Causes, MaxReasons);
  if (Hides)
    R.Reasons.emplace_back(
        "its 'Tensor' may be LibTorch's, by an absent header");
  if (Cut)
    R.Reasons.emplace_back("it is cut short");
  for (const auto &[Why, Functions] : ByReason)
    R.Reasons.push_back(
        formatv("skipped because {0}: {1}", Why, join(Functions, ", ")));
  append_range(R.Notes, Absent);
  append_range(R.Notes, StandIns);
  R.HeaderNotes = R.Notes.size();
  appendFirst(R.Notes, Others, MaxNotes);
  return R;
}

/// The first folder that names one, or else the header itself.
static StringRef libraryOf(StringRef Header) {
  for (const StringRef Part : split(Header, '/'))
    if (!is_contained({"", ".", "..", "include", "src"}, Part) &&
        !isVendorFolder(Part))
      return Part;
  return Header;
}

static std::vector<AbsentLibrary> absentFrom(ArrayRef<const Input *> Units) {
  std::map<StringRef, AbsentLibrary> ByName;
  const auto AddOnce = [](std::vector<std::string> &To, StringRef Text) {
    if (!is_contained(To, Text))
      To.push_back(Text.str());
  };
  for (const Input *In : Units)
    for (const StringRef Label : {AbsentLabel, StandInLabel})
      for (const ir::Node *Header : In->remarks(Label)) {
        AbsentLibrary &L = ByName[libraryOf(Header->Name)];
        L.Name = libraryOf(Header->Name);
        L.HasStandIns &= Label == StandInLabel;
        AddOnce(L.Headers, Header->Name);
        AddOnce(L.Files, In->file());
      }
  std::vector<AbsentLibrary> All;
  append_range(All, make_second_range(ByName));
  sort(All, [](const AbsentLibrary &A, const AbsentLibrary &B) {
    return std::pair(B.Files.size(), A.Name) <
           std::pair(A.Files.size(), B.Name);
  });
  return All;
}

static std::string adviseOn(StringRef Library) {
  return formatv("install '{0}', or give its folder with --extra-arg=-IDIR",
                 Library);
}

/// What might close the gap.
static std::string remedy(const Gap &G, ArrayRef<AbsentLibrary> Absent) {
  const StringRef Why = G.Code.Reason;
  const std::string File = displayPath(G.Unit->file());
  if (Why == InFailedFile)
    return "see to what stopped '" + File + "'";
  if (Why == TooManyConfigurations)
    return "give the macros of your build with --extra-arg=-DNAME, or write a "
           "compile database";
  if (Why == NoInstance)
    return "instantiate the templates in a source";
  if (Why == NotReferenced)
    return "move the code of the lambdas that were skipped into functions";
  if (Why == ir::AnalysisCrashed)
    return "report '" + G.Code.Function + "' as a fault of libtorch-tidy";
  if (ir::isTooLarge(Why))
    return "split '" + G.Code.Function + "', or check it with fewer files";
  SmallVector<StringRef> Lacking;
  for (const AbsentLibrary &L : Absent)
    if (is_contained(L.Files, G.Unit->file()))
      Lacking.push_back(L.Name);
  if (Lacking.empty())
    return "mend the errors in '" + File +
           "'; if it builds, give its flags and its LibTorch with -p and "
           "--torch";
  // An error does not show which of them it comes from.
  return Lacking.size() == 1
             ? adviseOn(Lacking[0])
             : formatv("install the libraries that '{0}' lacks, or give their "
                       "folders with --extra-arg=-IDIR: {1}",
                       File, join(Lacking, ", "));
}

static std::string advise(ArrayRef<Gap> Gaps, ArrayRef<AbsentLibrary> Absent) {
  std::map<std::string, size_t> Votes;
  std::string Best;
  size_t Most = 0;
  for (const Gap &G : Gaps)
    if (const std::string Step = remedy(G, Absent); ++Votes[Step] > Most)
      std::tie(Best, Most) = std::pair(Step, Votes[Step]);
  for (const AbsentLibrary &L : Absent)
    if (Best.empty() && !L.HasStandIns)
      Best = adviseOn(L.Name) + ", so that calls into it are understood";
  return Best;
}

void takeAccount(ArrayRef<Input> Inputs, ArrayRef<analysis::Skipped> Skipped,
                 Configuration &Config, ProjectText &Text, Results &Into) {
  // A named header has the units that include it.
  std::map<StringRef, std::vector<const Input *>> ByFile;
  for (const Input &In : Inputs) {
    // Launches are checked in files that know nothing of LibTorch.
    if (!In.IsContext && (!In.Supporting || isCudaFile(In.file())))
      ByFile[In.file()].push_back(&In);
    for (const StringRef Header : In.AnswersFor)
      ByFile[Header].push_back(&In);
  }
  SetVector<const Input *> Checked;
  std::set<std::string> Configurations;
  for (auto &[File, Units] : ByFile) {
    // The order of shards must not change the account.
    sort(Units, [](const Input *A, const Input *B) {
      return std::pair(A->isAssumed(), A->Hash) <
             std::pair(B->isAssumed(), B->Hash);
    });
    if (Config.isAnyEnabled(File))
      Checked.insert(Units.begin(), Units.end());
  }
  for (const Input *In : Checked)
    for (const Assumption &A : In->Assumptions)
      Configurations.insert(A.Configuration);

  Ledger Books = drawUpLedger(Checked.getArrayRef(), Skipped, Text);
  for (const auto &[File, Units] : ByFile)
    Into.Files.push_back(Config.isAnyEnabled(File)
                             ? reportOn(File, Units, Books.Gaps, Text)
                             : FileReport{File.str(),
                                          Coverage::Unchecked,
                                          {"no check is on for it"}});
  Account &Tensors = Into.Tensors;
  Tensors.Read = Books.Read;
  for (const Gap &G : Books.Gaps)
    if (G.IsFunction)
      Tensors.Unread.push_back(G.Code);
  Tensors.Inactive = std::move(Books.Inactive);
  Tensors.Absent = absentFrom(Checked.getArrayRef());
  append_range(Tensors.Configurations, Configurations);
  Tensors.Advice = advise(Books.Gaps, Tensors.Absent);
}

} // namespace torchtidy::driver
