//===- Text.cpp - Findings as text ----------------------------------------===//

#include "libtorch-tidy/Report/Display.h"
#include "libtorch-tidy/Report/Formats.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Locale.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace torchtidy {
namespace {

class Printer {
public:
  Printer(SourceFiles &Sources, raw_ostream &OS) : Sources(Sources), OS(OS) {}

  void message(const Position &Where, HighlightColor Color, StringRef Level,
               const Twine &Text) {
    WithColor(OS, raw_ostream::SAVEDCOLOR, /*Bold=*/true)
        << printable(Where.File) << ':' << Where.Line << ':' << Where.Column
        << ": ";
    WithColor(OS, Color) << Level << ": ";
    OS << printable(Text.str()) << '\n';
  }

  void excerpt(const Position &Where) {
    const StringRef Line = Sources.line(Where.File, Where.Line);
    if (Line.empty())
      return;
    OS << format("%5u", Where.Line) << " | " << printable(Line) << '\n';
    const std::string Before = printable(Line.take_front(Where.Column - 1));
    const int Width = sys::locale::columnWidth(Before);
    (OS << "      | ").indent(Width < 0 ? Before.size() : Width);
    WithColor(OS, HighlightColor::String) << "^\n";
  }

  /// Shows each line that the edits touch as it would then read.
  void fix(ArrayRef<Edit> Edits) {
    for (const Rewrite &R : preview(Edits, Sources))
      for (const StringRef Part : split(R.After, '\n'))
        if (!Part.empty())
          WithColor(OS << "  fix | ", HighlightColor::String)
              << printable(Part.rtrim('\r')) << '\n';
  }

private:
  SourceFiles &Sources;
  raw_ostream &OS;
};

} // namespace

std::string describeGap(const FileReport &R) {
  std::string Text = checkoutPath(R.File) + " " + R.gap() + ":";
  for (const std::string &Reason : R.Reasons)
    Text += "\n" + Reason;
  return Text;
}

void printText(ArrayRef<Finding> Findings, SourceFiles &Sources,
               raw_ostream &OS) {
  Printer P(Sources, OS);
  for (const Finding &F : Findings) {
    P.message(F.Where,
              F.IsError ? HighlightColor::Error : HighlightColor::Warning,
              F.IsError ? "error" : "warning",
              F.Message + " [" + F.Check +
                  (F.IsError ? ",-warnings-as-errors]" : "]"));
    P.excerpt(F.Where);
    P.fix(F.Fix);
    for (const Note &N : F.Notes) {
      P.message(N.Where, HighlightColor::Note, "note", N.Message);
      if (Sources.offset(N.Where) != Sources.offset(F.Where) ||
          N.Where.File != F.Where.File)
        P.excerpt(N.Where);
      P.fix(N.Fix);
    }
  }
}

} // namespace torchtidy
