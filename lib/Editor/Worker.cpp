//===- Worker.cpp - One run of the driver, in a process of its own --------===//

#include "Worker.h"
#include "Channel.h"
#include "libtorch-tidy/Lex/RawTokens.h"
#include "libtorch-tidy/Report/Json.h"
#include "libtorch-tidy/Support/Paths.h"
#include "libtorch-tidy/Support/Text.h"
#include "libtorch-tidy/Support/Unsaved.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include <unistd.h>

using namespace llvm;
using json::Array;
using json::Object;

namespace torchtidy::editor {

enum Level : uint8_t { AsError = 1, AsWarning = 2 };

static Object diagnostic(Range Where, const Twine &Message) {
  return Object{{"range", Where},
                {"severity", int{AsWarning}},
                {"source", "libtorch-tidy"},
                {"message", jsonText(Message.str())}};
}

json::Value notChecked(const Twine &Why) {
  return diagnostic({}, "libtorch-tidy did not check all of this file: " + Why);
}

namespace {

class Translator : public driver::EditorListener {
public:
  Translator(const Job &J, int Output) : J(J), Output(Output) {
    for (const auto &[Path, Uri] : J.Uris)
      Uris[resolvedPath(Path)] = Uri;
  }

  void parsing(StringRef File, size_t Done, size_t Total) override {
    writeMessage(Output, Object{{"parsing", jsonText(displayPath(File))},
                                {"done", Done},
                                {"total", Total}});
  }

  void found(const Results &All, SourceFiles &Files,
             ArrayRef<std::string> Read) override {
    Sources = &Files;
    StringMap<Array> ByFile;
    for (const Finding &F : All.Findings)
      ByFile[resolvedPath(F.Where.File)].push_back(translate(F));
    for (const SkippedCode &Code : All.Tensors.Unread) {
      Object Gap =
          diagnostic({{Code.Lines.First - 1, 0}, {Code.Lines.First, 0}},
                     "libtorch-tidy skipped '" + Code.Function + "' because " +
                         Code.Reason);
      Gap["lastLine"] = Code.Lines.Last - 1;
      ByFile[resolvedPath(Code.Lines.File)].push_back(std::move(Gap));
    }
    for (const FileReport &R : All.Files)
      if (R.Covered == Coverage::Failed)
        ByFile[resolvedPath(R.File)] =
            json::Array{notChecked(join(R.Reasons, "; "))};
    for (const std::string &Path : J.Files.Paths)
      for (const std::string &Why : All.Errors)
        ByFile[resolvedPath(Path)].push_back(notChecked(Why));
    writeMessage(Output, Object{{"findings", forOpenFiles(ByFile)},
                                {"read", Array(map_range(Read, jsonText))}});
  }

  void described(ArrayRef<analysis::Description> Tensors,
                 SourceFiles &) override {
    StringMap<Array> ByFile;
    for (const analysis::Description &D : Tensors) {
      // Of `a.b`, only `b` stands for the tensor.
      const StringRef Text = Sources->contents(D.File).slice(D.Begin, D.End);
      const size_t Length =
          find_if_not(reverse(Text), isInWord) - reverse(Text).begin();
      if (!Length)
        continue;
      Object One{{"range", lines(D.File).range(D.End - Length, D.End)},
                 {"text", jsonText(D.Text)}};
      if (D.IsDeclaration && !D.Shape.empty())
        One["shape"] = jsonText(D.Shape);
      ByFile[resolved(D.File)].push_back(std::move(One));
    }
    writeMessage(Output, Object{{"tensors", forOpenFiles(ByFile)}});
  }

private:
  Object forOpenFiles(const StringMap<Array> &ByResolvedPath) const {
    Object ByPath;
    for (const std::string &Path : J.Files.Paths)
      ByPath[validUtf8(Path)] = ByResolvedPath.lookup(resolvedPath(Path));
    return ByPath;
  }

  StringRef resolved(StringRef Path) {
    const auto [Known, New] = Resolved.try_emplace(Path);
    return New ? Known->second = resolvedPath(Path) : Known->second;
  }

  const Lines &lines(StringRef Path) {
    return Known.try_emplace(Path, Sources->contents(Path), J.Counts)
        .first->second;
  }

  std::string uri(StringRef Path) {
    const std::string Open = Uris.lookup(resolved(Path));
    return Open.empty() ? uriOf(Path) : Open;
  }

  /// The word that begins there, or else one character.
  Range rangeAt(const Position &Where) {
    const size_t Begin = Sources->offset(Where);
    const size_t Length =
        Sources->contents(Where.File).substr(Begin).take_while(isInWord).size();
    return lines(Where.File).range(Begin, Begin + std::max<size_t>(Length, 1));
  }

  Object action(const Twine &Title, ArrayRef<Edit> Fix, bool IsSafe) {
    Object Changes;
    for (const Edit &E : Fix)
      Changes.try_emplace(uri(E.File), Array())
          .first->second.getAsArray()
          ->push_back(Object{
              {"range", lines(E.File).range(E.Offset, E.Offset + E.Length)},
              {"newText", jsonText(E.Text)}});
    return Object{{"title", jsonText(Title.str())},
                  {"kind", "quickfix"},
                  {"isPreferred", IsSafe},
                  {"edit", Object{{"changes", std::move(Changes)}}}};
  }

  std::string titleOf(ArrayRef<Edit> Fix) {
    const std::vector<Rewrite> Changed = preview(Fix, *Sources);
    return Changed.size() == 1 && !StringRef(Changed[0].After).contains('\n')
               ? "change to: " + StringRef(Changed[0].After).trim().str()
               : "apply the fix, which keeps the results";
  }

  Object translate(const Finding &F) {
    Object D = diagnostic(rangeAt(F.Where), F.Message);
    D["code"] = F.Check;
    D["severity"] = int{F.IsError ? AsError : AsWarning};
    Array Notes, Fixes;
    if (!F.Fix.empty())
      Fixes.push_back(action(titleOf(F.Fix), F.Fix, /*IsSafe=*/true));
    for (const Note &N : F.Notes) {
      Notes.push_back(Object{{"location", Object{{"uri", uri(N.Where.File)},
                                                 {"range", rangeAt(N.Where)}}},
                             {"message", jsonText(N.Message)}});
      if (!N.Fix.empty())
        Fixes.push_back(action(N.Message, N.Fix, /*IsSafe=*/false));
    }
    D["relatedInformation"] = std::move(Notes);
    D["fixes"] = std::move(Fixes);
    return D;
  }

  const Job &J;
  const int Output;
  SourceFiles *Sources = nullptr;
  StringMap<std::string> Uris, Resolved;
  StringMap<Lines> Known;
};

} // namespace

void work(const Job &J, int Output) {
  // The cache then has what a run from the top of the project would look for.
  (void)!sys::fs::set_current_path(J.Root);
  setenv("PWD", J.Root.c_str(), /*overwrite=*/1);
  for (const auto &[Path, Text] : J.Texts)
    setUnsaved(Path, Text);
  Translator Editor(J, Output);
  driver::reviewOpenFiles(J.Files, Editor);
  _exit(0);
}

} // namespace torchtidy::editor
