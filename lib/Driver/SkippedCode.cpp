//===- SkippedCode.cpp - The tensor code that a unit leaves out -----------===//
//
// After an error Clang may drop a whole class without a trace, so this starts
// from the text and takes away what was analysed. The rest has no types to go
// by, so this errs towards calling it tensor code.
//
//===----------------------------------------------------------------------===//

#include "SkippedCode.h"
#include "Outline.h"
#include "Parse.h"
#include "Words.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/MD5.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace torchtidy::driver {
namespace {

/// By path.
using Outlines = std::map<std::string, Outline>;

/// The words that show code to be tensor code, where its types are not known:
/// LibTorch's names, and the project's for whatever may be or use a tensor.
class TensorWords {
public:
  TensorWords(const ir::Node &Root, const Outlines &Files) {
    for (const ir::Node *Decl : Root.Children)
      if (Decl->is(ir::UsesTorch) || Decl->Code == ir::Op::Variable ||
          Decl->Code == ir::Op::Class)
        Words.insert(plainName(Decl->Text));
    for (size_t Known = 0; std::exchange(Known, Words.size()) != Words.size();)
      for (const auto &[Path, File] : Files)
        addNames(File);
  }

  bool anyIn(ArrayRef<TextToken> Tokens) const {
    for (const auto [I, T] : enumerate(Tokens))
      if (T == "at" ? I + 1 < Tokens.size() && Tokens[I + 1] == "::"
                    : Words.contains(T.Text))
        return true;
    return Unqualified;
  }

private:
  void addNames(const Outline &File) {
    for (const ArrayRef<TextToken> Line : File.Directives)
      if (Line[0] == "define" && Line.size() > 2 && anyIn(Line))
        Words.insert(Line[1].Text);
    for (const TextDeclaration &D : File.Declarations) {
      const ArrayRef<TextToken> Head = D.head();
      if (Head.size() < 3 || !anyIn(Head))
        continue;
      Unqualified |= Head[0] == "using" && Head[1] == "namespace";
      if (Head[0] == "TORCH_MODULE")
        Words.insert(Head[2].Text);
      for (const StringRef Name : D.names())
        if (Name != "operator")
          Words.insert(Name);
      if (!D.Class.empty())
        Words.insert(D.Class);
    }
  }

  StringSet<> Words{"torch", "c10", "Tensor", "TORCH_MODULE"};
  /// There is a `using namespace torch` or the like, so any name may be one.
  bool Unqualified = false;
};

/// What a unit has made of one file, by offsets into its text.
struct Marks {
  std::vector<unsigned> Errors;
  /// The name of each skipped function, and whether it is known to use tensors
  /// or members.
  std::map<unsigned, bool> Skipped;
  /// The name of each function or global that was lowered, and its last line.
  std::map<unsigned, unsigned> Lowered;
};

std::optional<Position> positionOf(StringRef Error) {
  static const Regex Pattern("^(/.*):([0-9]+):([0-9]+): error: ");
  SmallVector<StringRef> Groups;
  unsigned Line = 0, Column = 0;
  if (!Pattern.match(Error, &Groups) || Groups[2].getAsInteger(10, Line) ||
      Groups[3].getAsInteger(10, Column))
    return std::nullopt;
  return Position{absolutePath(Groups[1]), Line, Column};
}

/// For the unit's own file, and its headers with errors or skipped functions.
std::map<std::string, Marks> marksOf(const Input &In,
                                     ArrayRef<analysis::Skipped> Skipped,
                                     SourceFiles &Sources) {
  const ir::Node &Root = *In.Unit->Root;
  const auto Offset = [&](const ir::Span &S) {
    return Sources.offset({S.File.str(), S.Line, S.Column});
  };
  std::map<std::string, Marks> ByFile{{absolutePath(In.file()), {}}};
  for (const analysis::Skipped &S : Skipped)
    if (S.Unit == &Root)
      ByFile[absolutePath(S.Where.File)].Skipped[Offset(S.Where)] |=
          any_of(Root.Children, [&](const ir::Node *Decl) {
            return Decl->Text == S.Function &&
                   (Decl->is(ir::UsesTorch) ||
                    !Decl->attribute("uses").empty());
          });
  for (const ir::Node *N : Root.Children)
    if (N->Code == ir::Op::Attribute && N->Label == ErrorLabel)
      // A library's header is outside the checkout.
      if (const std::optional<Position> At = positionOf(N->Name);
          At && (ByFile.count(At->File) ||
                 !sys::path::is_absolute(checkoutPath(At->File))))
        ByFile[At->File].Errors.push_back(Sources.offset(*At));
  for (const ir::Node *N : Root.Children) {
    if (N->Code != ir::Op::Function && N->Code != ir::Op::Variable)
      continue;
    const auto File = ByFile.find(absolutePath(N->Where.File));
    if (File == ByFile.end())
      continue;
    const std::optional<LineRange> Lines = linesOf(*N);
    unsigned &Last = File->second.Lowered[Offset(N->Where)];
    Last = std::max(Last, Lines ? Lines->Last : ~0U);
  }
  return ByFile;
}

/// Such code is never analysed, even in a file with no errors.
bool runsOnlyOnDevice(const TextDeclaration &D) {
  return is_contained(D.head(), "__global__") ||
         (is_contained(D.head(), "__device__") &&
          !is_contained(D.head(), "__host__"));
}

/// `D` spans the offsets from `Begin` to `End`, and ends in `LastLine`.
bool isSkippedTensorCode(const TextDeclaration &D, unsigned Begin, unsigned End,
                         unsigned LastLine, const Marks &M,
                         const TensorWords &Signs) {
  const auto Within = [&](const auto &ByOffset) {
    return make_range(ByOffset.lower_bound(Begin), ByOffset.lower_bound(End));
  };
  if (!Within(M.Skipped).empty())
    return is_contained(make_second_range(Within(M.Skipped)), true) ||
           Signs.anyIn(D.Tokens);
  if (!D.hasBody() || runsOnlyOnDevice(D))
    return false;
  const bool HasError =
      any_of(M.Errors, [&](unsigned At) { return Begin <= At && At < End; });
  // An error in the body would have had a function skipped.
  if (any_of(make_second_range(Within(M.Lowered)), [&](unsigned Last) {
        return Last == ~0U ? !HasError : Last >= LastLine;
      }))
    return false;
  // Nothing is known of the members of a class that Clang never saw.
  return Signs.anyIn(D.Tokens) ||
         (HasError &&
          StringRef(D.qualifiedName()).substr(D.Scope.size()).contains("::"));
}

/// Baselines store this, so what goes into it must not change.
SkippedCode describe(const TextDeclaration &D, const LineRange &Lines) {
  const std::string Name = D.qualifiedName();
  std::string Code;
  for (const TextToken &T : D.Tokens)
    Code += T.Text;
  erase_if(Code, isSpace);
  const std::string Key =
      join_items('\n', repositoryPath(Lines.File), Name, Code);
  return {Name, Lines,
          MD5::hash(arrayRefFromStringRef(Key)).digest().substr(0, 16).str()};
}

} // namespace

void addSkippedCode(const Input &In, ArrayRef<analysis::Skipped> Skipped,
                    SourceFiles &Sources, std::vector<SkippedCode> &Found) {
  const std::map<std::string, Marks> ByFile = marksOf(In, Skipped, Sources);
  Outlines Files;
  for (const std::string &File : make_first_range(ByFile))
    Files.try_emplace(File, Sources.contents(File));
  const std::string Root = checkoutRoot(sys::path::parent_path(In.file()));
  for (const std::string &File : In.Reads)
    if (StringRef(File).starts_with(Root))
      Files.try_emplace(File, Sources.contents(File));
  const TensorWords Signs(*In.Unit->Root, Files);

  for (const auto &[File, M] : ByFile) {
    const char *Text = Sources.contents(File).begin();
    for (const TextDeclaration &D : Files.at(File).Declarations) {
      const unsigned Begin = D.Tokens.front().Text.begin() - Text,
                     End = D.Tokens.back().Text.end() - Text;
      const LineRange Lines{File, Sources.position(File, Begin).Line,
                            Sources.position(File, End).Line};
      if (!isSkippedTensorCode(D, Begin, End, Lines.Last, M, Signs))
        continue;
      SkippedCode Code = describe(D, Lines);
      if (none_of(Found, [&](const SkippedCode &S) { return S.Id == Code.Id; }))
        Found.push_back(std::move(Code));
    }
  }
}

} // namespace torchtidy::driver
