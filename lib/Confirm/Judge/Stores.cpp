//===- Stores.cpp - Whether a finding's store is the one that ran ---------===//

#include "Stores.h"
#include "libtorch-tidy/Support/Files.h"
#include "libtorch-tidy/Support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace torchtidy::confirm {
namespace {

struct LineToken {
  StringRef Text;
  unsigned Line = 0;
};

bool isOneOf(const LineToken &T, std::initializer_list<StringRef> Words) {
  return is_contained(Words, T.Text);
}

/// The line of the first token of `Range` that is a `Leaves` of the block, or
/// a case label of it, or one of `Jumps` at any depth.
template <typename Tokens>
unsigned boundary(const Tokens &Range, StringRef Enters, StringRef Leaves,
                  std::initializer_list<StringRef> Jumps) {
  int Depth = 0;
  for (const LineToken &T : Range) {
    Depth += (T.Text == Enters) - (T.Text == Leaves);
    if (Depth < 0 || isOneOf(T, Jumps) ||
        (!Depth && isOneOf(T, {"case", "default"})))
      return T.Line;
  }
  return 0;
}

/// The lines between these two, exclusive, run only together with `S`.
std::pair<unsigned, unsigned> straightLines(const std::string &Source,
                                            const Statement &S) {
  std::vector<LineToken> Tokens;
  const char *Counted = Source.data();
  unsigned Line = 1;
  forEachToken(Source, [&](const RawToken &T) {
    Line += std::count(Counted, T.Text.begin(), '\n');
    Counted = T.Text.begin();
    if (!T.InDirective)
      Tokens.push_back({T.Text, Line});
  });
  const ArrayRef<LineToken> Before = ArrayRef(Tokens).take_while(
      [&](const LineToken &T) { return T.Line < S.First; });
  const ArrayRef<LineToken> Rest = ArrayRef(Tokens).drop_front(Before.size());
  if (any_of(Rest.take_while([&](auto &T) { return T.Line <= S.Last; }),
             [](const LineToken &T) {
               return isOneOf(T, {"if", "else", "for", "while", "case", "?"});
             }))
    return {};
  return {boundary(reverse(Before), "}", "{",
                   {"return", "break", "continue", "goto", "throw"}),
          boundary(Rest, "{", "}", {})};
}

} // namespace

bool isSameFile(StringRef A, StringRef B) {
  return A == B || (sys::path::filename(A) == sys::path::filename(B) &&
                    (!sys::fs::exists(A) || !sys::fs::exists(B)));
}

bool hasSurelyRun(const Position &Where, ArrayRef<Process> Processes,
                  SourceText &Sources) {
  const std::string File = canonicalPath(Where.File);
  const Statement *S = Sources.statementAt(File, Where.Line);
  if (!S)
    return false;
  const std::pair<unsigned, unsigned> Lines = straightLines(readFile(File), *S);
  for (const Process &P : Processes)
    for (const Call &C : P.Calls)
      for (const SourceFrame &F : C.Frames)
        if (Lines.first < F.Where.Line && F.Where.Line < Lines.second &&
            isSameFile(File, F.Where.File))
          return true;
  return false;
}

int holderLikeness(const Finding &F, StringRef Holder, SourceText &Sources) {
  StringSet<> Words;
  const auto Read = [&](const Position &Where) {
    if (const Statement *S = Sources.statementAt(Where.File, Where.Line))
      for (const RawToken &T : S->Tokens)
        Words.insert(T.Text);
  };
  Read(F.Where);
  for (const Note &N : F.Notes)
    Read(N.Where);
  int64_t Best = 0;
  for (const StringRef One : split(Holder, ", ")) {
    SmallVector<StringRef> Parts;
    SplitString(splitPart(One).first, Parts, ".:[]");
    if (!Parts.empty() && Words.contains(Parts.back()))
      Best = std::max<int64_t>(Best, count_if(Parts, [&](StringRef Part) {
                                 return Words.contains(Part);
                               }));
  }
  return static_cast<int>(Best);
}

} // namespace torchtidy::confirm
