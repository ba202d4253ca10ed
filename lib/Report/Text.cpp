//===- Text.cpp - Findings as text ----------------------------------------===//

#include "libtorch-tidy/Report/Formats.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/JSON.h"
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
        << Where.File << ':' << Where.Line << ':' << Where.Column << ": ";
    WithColor(OS, Color) << Level << ": ";
    OS << Text << '\n';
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
  void fix(std::vector<Edit> Edits) {
    stable_sort(Edits, [](const Edit &A, const Edit &B) {
      return std::tie(A.File, A.Offset) < std::tie(B.File, B.Offset);
    });
    for (ArrayRef<Edit> Rest = Edits; !Rest.empty();) {
      const Position At = Sources.position(Rest[0].File, Rest[0].Offset);
      const unsigned Start = Rest[0].Offset + 1 - At.Column;
      const StringRef Line = Sources.line(At.File, At.Line);
      std::string Fixed;
      unsigned Done = 0;
      do {
        Fixed += Line.slice(Done, Rest[0].Offset - Start).str() + Rest[0].Text;
        Done = Rest[0].Offset - Start + Rest[0].Length;
        Rest = Rest.drop_front();
      } while (!Rest.empty() && Rest[0].File == At.File &&
               Rest[0].Offset <= Start + Line.size());
      Fixed += Line.substr(Done);
      for (const StringRef Part : split(Fixed, '\n'))
        if (!Part.empty())
          WithColor(OS << "  fix | ", HighlightColor::String)
              << printable(Part.rtrim('\r')) << '\n';
    }
  }

private:
  /// Keeps a stray control character from acting on the terminal.
  static std::string printable(StringRef Text) {
    Text.consume_front("\xEF\xBB\xBF");
    std::string Shown;
    for (const char C : Text)
      Shown += C == '\t' ? "    " : C >= 0 && C < ' ' ? "?" : std::string(1, C);
    return json::isUTF8(Shown) ? Shown : json::fixUTF8(Shown);
  }

  SourceFiles &Sources;
  raw_ostream &OS;
};

} // namespace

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
