//===- GitHub.cpp - Findings as GitHub Actions' annotations ---------------===//

#include "libtorch-tidy/Report/Display.h"
#include "libtorch-tidy/Report/Formats.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace torchtidy {

/// The runner decodes only these, and `:` and `,` only in a property.
static std::string escape(StringRef Text, bool IsProperty) {
  const StringRef Special = IsProperty ? "%\r\n:," : "%\r\n";
  std::string Escaped;
  for (const char C : Text)
    Escaped +=
        Special.contains(C) ? "%" + toHex(StringRef(&C, 1)) : std::string(1, C);
  return printable(Escaped);
}

static void annotate(bool IsError, const Twine &Place, StringRef Title,
                     StringRef Message, raw_ostream &OS) {
  OS << (IsError ? "::error " : "::warning ") << Place
     << "title=" << escape(Title, true) << "::" << escape(Message, false)
     << '\n';
}

void writeGitHub(const Results &All, SourceFiles &Sources, raw_ostream &OS) {
  const auto InFile = [](StringRef File) {
    return "file=" + escape(checkoutPath(File), true) + ",";
  };
  // GitHub shows only a step's first annotations, so the gaps go first.
  for (const std::string &Error : All.Errors)
    annotate(true, "", "libtorch-tidy", Error, OS);
  for (const FileReport &R : All.Files)
    if (R.hasGap())
      annotate(!R.Accepted, InFile(R.File), "libtorch-tidy", describeGap(R),
               OS);
  for (const Finding &F : All.Findings) {
    // The log shows the message without the annotation's properties.
    const auto Line = [](const Position &Where, StringRef Text) {
      return formatv("{0}:{1}: {2}", checkoutPath(Where.File), Where.Line, Text)
          .str();
    };
    // A run may not know the line.
    if (!F.Where.Line) {
      annotate(F.IsError, "", F.Check, F.Message, OS);
      continue;
    }
    std::string Message = Line(F.Where, F.Message);
    for (const Note &N : F.Notes)
      Message += '\n' + Line(N.Where, "note: " + N.Message);
    annotate(F.IsError,
             InFile(F.Where.File) + "line=" + Twine(F.Where.Line) +
                 ",col=" + Twine(Sources.utf16Column(F.Where)) + ",",
             F.Check, Message, OS);
  }
}

} // namespace torchtidy
