//===- Export.cpp - Findings as clang-tidy exports them -------------------===//

#include "libtorch-tidy/Report/Formats.h"
#include "clang/Tooling/DiagnosticsYaml.h"

using namespace llvm;
using namespace clang::tooling;

namespace torchtidy {

static DiagnosticMessage convert(const Position &Where, StringRef Text,
                                 ArrayRef<Edit> Fix, SourceFiles &Sources) {
  DiagnosticMessage Message(Text);
  Message.FilePath = Where.File;
  Message.FileOffset = Sources.offset(Where);
  for (const Edit &E : Fix)
    if (Error Conflict = Message.Fix[E.File].add(
            Replacement(E.File, E.Offset, E.Length, E.Text))) {
      // Half of a fix is worse than none.
      consumeError(std::move(Conflict));
      Message.Fix.clear();
      break;
    }
  return Message;
}

void exportFixes(ArrayRef<Finding> Findings, StringRef MainFile,
                 SourceFiles &Sources, raw_ostream &OS) {
  TranslationUnitDiagnostics All;
  All.MainSourceFile = MainFile.str();
  for (const Finding &F : Findings) {
    Diagnostic &D = All.Diagnostics.emplace_back(
        F.Check, F.IsError ? Diagnostic::Error : Diagnostic::Warning, "");
    D.Message = convert(F.Where, F.Message, F.Fix, Sources);
    for (const Note &N : F.Notes)
      D.Notes.push_back(convert(N.Where, N.Message, N.Fix, Sources));
  }
  yaml::Output Yaml(OS);
  Yaml << All;
}

} // namespace torchtidy
