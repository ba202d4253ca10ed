//===- Summary.cpp - What was read, in a few lines ------------------------===//

#include "libtorch-tidy/Report/Display.h"
#include "libtorch-tidy/Report/Formats.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/WithColor.h"
#include <map>

using namespace llvm;

namespace torchtidy {

static constexpr size_t MaxFiles = 3, MaxReasons = 3, MaxNames = 5,
                        MaxWidth = 300;
static constexpr StringLiteral Details =
    "'libtorch-tidy doctor' and --format=json";

static std::string clipped(StringRef Text) {
  return printable(Text.take_front(MaxWidth)) +
         (Text.size() > MaxWidth ? "..." : "");
}

static std::string firstOf(ArrayRef<std::string> Names) {
  std::string Text = clipped(join(Names.take_front(MaxNames), ", "));
  if (Names.size() > MaxNames)
    Text += formatv(", and {0} more", Names.size() - MaxNames);
  return Text;
}

static void printGap(const FileReport &R, raw_ostream &OS) {
  (R.Accepted ? WithColor::warning(OS, "libtorch-tidy")
              : WithColor::error(OS, "libtorch-tidy"))
      << printable(displayPath(R.File)) << ' ' << R.gap()
      << (R.Accepted ? ", as the baseline records:\n" : ":\n");
  // The first reasons are the cause, and the last says what was lost.
  for (const auto [I, Reason] : enumerate(R.Reasons))
    if (I + 1 < MaxReasons || I + 1 == R.Reasons.size())
      OS << "  " << clipped(Reason) << '\n';
}

void printGaps(ArrayRef<FileReport> Files, raw_ostream &OS) {
  std::vector<const FileReport *> Gaps;
  std::vector<std::string> Unchecked, Rest;
  for (const FileReport &R : Files)
    if (R.Covered == Coverage::Unchecked)
      Unchecked.push_back(displayPath(R.File));
    else if (R.hasGap())
      Gaps.push_back(&R);
  sort(Gaps, [](const FileReport *A, const FileReport *B) {
    return std::tuple(A->Accepted, A->Covered != Coverage::Failed, A) <
           std::tuple(B->Accepted, B->Covered != Coverage::Failed, B);
  });
  for (const auto [I, R] : enumerate(Gaps))
    if (I < MaxFiles)
      printGap(*R, OS);
    else
      Rest.push_back(displayPath(R->File));
  if (!Rest.empty())
    WithColor::note(OS, "libtorch-tidy")
        << "also not analysed in full: " << firstOf(Rest) << "; " << Details
        << " give every reason\n";
  if (Unchecked.empty())
    return;
  WithColor::warning(OS, "libtorch-tidy")
      << "no check is on for these files; to check them, add 'torch-*' to "
         "Checks in their .clang-tidy:\n  "
      << firstOf(Unchecked) << '\n';
}

void printWarnings(ArrayRef<std::string> Warnings, StringRef Elsewhere,
                   raw_ostream &OS) {
  for (const std::string &Warning : Warnings.take_front(MaxNames))
    WithColor::warning(OS, "libtorch-tidy") << printable(Warning) << '\n';
  if (Warnings.size() > MaxNames)
    WithColor::note(OS, "libtorch-tidy")
        << Elsewhere << " gives "
        << countOf(Warnings.size() - MaxNames, "more warning") << '\n';
}

/// The commonest first.
static std::vector<std::string> conditionsOf(ArrayRef<InactiveCode> All) {
  std::map<std::string, size_t> Counts;
  for (const InactiveCode &Code : All)
    ++Counts[Code.Condition];
  std::vector<std::string> Conditions;
  append_range(Conditions, make_first_range(Counts));
  sort(Conditions, [&](const std::string &A, const std::string &B) {
    return std::tie(Counts[B], A) < std::tie(Counts[A], B);
  });
  return Conditions;
}

void printAccount(const Account &Tensors, raw_ostream &OS) {
  if (const size_t Total = Tensors.Read + Tensors.Unread.size()) {
    // Rounded down, so that 100% means all.
    const size_t Permille = Tensors.Read * 1000 / Total;
    OS << formatv("tensor functions: {0} of {1} read ({2}.{3}%)\n",
                  Tensors.Read, Total, Permille / 10, Permille % 10);
  }
  const auto Line = [&](StringRef Topic, const auto &Items, auto Describe) {
    if (!Items.empty())
      OS << Topic << ": " << firstOf(to_vector(map_range(Items, Describe)))
         << '\n';
  };
  Line("unread", Tensors.Unread, [](const SkippedCode &S) -> std::string {
    return formatv("'{0}' ({1}:{2})", S.Function, displayPath(S.Lines.File),
                   S.Lines.First);
  });
  Line("also analysed with", Tensors.Configurations,
       [](const std::string &Flags) { return "'" + Flags + "'"; });
  if (!Tensors.Inactive.empty()) {
    const LineRange &First = Tensors.Inactive.front().Lines;
    OS << "inactive, so not read: tensor code in "
       << countOf(Tensors.Inactive.size(), "place") << ", such as "
       << printable(displayPath(First.File)) << ':' << First.First << ", under "
       << firstOf(conditionsOf(Tensors.Inactive)) << '\n';
  }
  Line("absent", Tensors.Absent, [](const AbsentLibrary &L) {
    return L.Name + " (" + countOf(L.Files.size(), "file") +
           (L.HasStandIns ? ", stood in for)" : ")");
  });
  if (!Tensors.Advice.empty())
    OS << "to read more: " << clipped(Tensors.Advice) << '\n';
}

} // namespace torchtidy
